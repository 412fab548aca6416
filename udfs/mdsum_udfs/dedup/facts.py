"""What two similar texts are to each other: copies, versions of one report, or different reports from one template.

Texts that differ in a number, a sign, a name or a negation do not say the same, however alike they look.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from mdsum_udfs.core.cluster import Document
from mdsum_udfs.dedup.statements import Change, Statement, changes_between, is_respelling
from mdsum_udfs.text.candidate import Candidate
from mdsum_udfs.text.filters import candidates_by_rules
from mdsum_udfs.text.furniture import LISTED_FURNITURE, is_news
from mdsum_udfs.text.language import get_language
from mdsum_udfs.text.lexicon import is_city
from mdsum_udfs.text.verbs import narrates

# Two sentences are counterparts when they share this much of their words, by Dice's coefficient.
_COUNTERPARTS = 0.55
# Past this many pairs of differing sentences, two texts are not worth aligning: each has much that is its own.
_MOST_PAIRS = 40_000
# A report names its subject in its first sentences.
_LEAD_SENTENCES = 2
# One new name is a correction only among this many names and numbers that stay.
_ANCHORS = 4
# An update changes a few figures of a long text. A form has one to fill in every few words.
_FEWEST_FILLINGS = 3
_WORDS_A_FILLING = 14
_LONGEST_REVISION = timedelta(days=14)
_NO_TIME = "T00:00:00Z"
_DATE_STAMP = re.compile(r"\b(?:19|20)\d\d\b|\d:\d\d|\d/\d\d?/\d| ago\b| min(?:ute)?s?\b|(?i:comment|share|view|like)")


class Report:
    """A document, as far as it is news."""

    def __init__(self, document: Document, language: str, candidates: Sequence[Candidate] | None = None) -> None:
        self.document, self.language, self._candidates = document, language, candidates

    @cached_property
    def statements(self) -> list[Statement]:
        """Its sentences, and the lines that give figures. Outlets put their own headlines and credits on a copy."""
        candidates = self._candidates or candidates_by_rules(self.document.text, 0, self.language, filters=True)
        found = [
            Statement(each, self.language)
            for each in candidates
            if each.flaw not in LISTED_FURNITURE or _is_story(each)
        ]
        body = [place for place, each in enumerate(found) if each.is_sentence] or range(len(found))
        return [
            each
            for place, each in enumerate(found)
            if body[0] <= place <= body[-1]
            or _is_story(each.candidate)
            or (each.has_number and not _DATE_STAMP.search(each.candidate.text))
        ]

    @cached_property
    def words(self) -> set[str]:
        return {token for statement in self.statements for token in statement.candidate.tokens}


class Revision(NamedTuple):
    first: Statement
    second: Statement
    changes: list[Change]


@dataclass(frozen=True)
class Comparison:
    revisions: list[Revision]  # the sentences that say something else in the other text
    first_adds: bool  # it has news that the other lacks
    second_adds: bool
    is_one_report: bool  # and not two from one template

    @property
    def kinds(self) -> set[str]:
        return {change.kind for revision in self.revisions for change in revision.changes}


def compare(first: Report, second: Report) -> Comparison:
    ours, theirs = _unsaid(first, second), _unsaid(second, first)
    if len(ours) * len(theirs) > _MOST_PAIRS:
        return Comparison([], True, True, True)
    pairs = _counterparts(ours, theirs)
    paired = {statement for pair in pairs for statement in pair}
    first_adds = _adds_news(first, [each for each in ours if each not in paired], second)
    second_adds = _adds_news(second, [each for each in theirs if each not in paired], first)
    revisions = []
    for one, other in pairs:
        changes = changes_between(one, other, first.words, second.words)
        if contradicting := [change for change in changes if not change.only_names_more]:
            revisions.append(Revision(one, other, contradicting))
        for change in filter(attrgetter("only_names_more"), changes):
            first_adds |= _names_more(change.first, one, first)
            second_adds |= _names_more(change.second, other, second)
    return Comparison(revisions, first_adds, second_adds, _is_one_report(first, second, revisions))


def _names_more(names: tuple[str, ...], statement: Statement, report: Report) -> bool:
    """A city at the very start is a dateline that trimming did not dare to take."""
    opens_text = statement is report.statements[0] and tuple(statement.tokens[: len(names)]) == names
    return bool(names) and not (opens_text and is_city(" ".join(names)))


def is_before(first: Document, second: Document) -> bool:
    """Whether the first is known to be the older. A time of capture orders only the versions at one address."""
    if share_address(first, second) and first.updated and second.updated and first.updated != second.updated:
        return first.updated < second.updated
    if not (first.date and second.date):
        return False
    is_timed = not any(document.date and document.date.endswith(_NO_TIME) for document in (first, second))
    return first.date < second.date if is_timed else first.date[:10] < second.date[:10]


def time_between(first: Document, second: Document) -> timedelta:
    """Nothing, where one has no date."""
    moments = [datetime.fromisoformat(document.date[:19]) for document in (first, second) if document.date]
    return max(moments) - min(moments) if moments else timedelta()


def share_address(first: Document, second: Document) -> bool:
    return bool(first.url) and _address(first) == _address(second)


def _address(document: Document) -> str:
    return re.sub(r"^https?://(?:www\.)?|[?&]utm_\w+=[^&#]*|/?#.*|/$", "", document.url or "")


def _is_story(candidate: Candidate) -> bool:
    """A filter that keeps a sentence out of a summary is no reason to lose it from the corpus."""
    return candidate.flaw not in ("credit", "title") and candidate.length > 7 and narrates(candidate.text)


def _unsaid(report: Report, other: Report) -> list[Statement]:
    """The statements that the other text lacks, wherever it ends its sentences."""
    keys = {statement.key for statement in other.statements}
    rest = [statement for statement in report.statements if statement.key not in keys]
    whole, starts, size = b"".join(statement.key for statement in other.statements), {0}, 0
    for statement in other.statements:
        starts.add(size := size + len(statement.key))

    def is_said(statement: Statement) -> bool:
        start = whole.find(statement.key)
        is_cut_short = statement is report.statements[-1] and not statement.is_sentence
        return start in starts and (is_cut_short or start + len(statement.key) in starts)

    ours = b"".join(statement.key for statement in rest)
    joined = (
        [each.key for each in other.statements if len(each.key) <= len(ours) and each.key in ours]
        if len(rest) > 1
        else []
    )
    return [each for each in rest if not is_said(each) and not any(each.key in key for key in joined)]


def _counterparts(ours: list[Statement], theirs: list[Statement]) -> list[tuple[Statement, Statement]]:
    def likeness(pair: tuple[Statement, Statement]) -> float:
        first, second = pair[0].outline, pair[1].outline
        return 2 * len(first & second) / max(1, len(first) + len(second))

    alike = [(first, second) for first in ours for second in theirs if likeness((first, second)) >= _COUNTERPARTS]
    pairs: list[tuple[Statement, Statement]] = []
    taken: set[Statement] = set()
    for pair in sorted(alike, key=likeness, reverse=True):
        if taken.isdisjoint(pair):
            pairs.append(pair)
            taken.update(pair)
    return pairs


def _adds_news(report: Report, own: list[Statement], other: Report) -> bool:
    """An outlet's sign-off stands at an end, tells of no event, and has nothing to do with the rest."""
    shared = [place for place, statement in enumerate(report.statements) if statement not in own]
    inside = set(report.statements[shared[0] : shared[-1]]) if shared else set(own)
    stop_words = get_language(report.language).stop_words

    def is_own_news(statement: Statement) -> bool:
        text = statement.candidate.text
        if not statement.is_sentence:
            return statement.has_number or _is_story(statement.candidate)
        if statement in inside or statement.candidate.quoted:
            return True
        if not is_news(text, report.language):
            return False
        is_related = not other.words.isdisjoint(set(statement.candidate.tokens) - stop_words)
        return report.language != "en" or is_related or statement.has_number or narrates(text) or not statement.is_cased

    return any(map(is_own_news, own))


def _is_one_report(first: Report, second: Report, revisions: list[Revision]) -> bool:
    changes = {change for revision in revisions for change in revision.changes if change.kind != "word"}
    changes = {change for change in changes if change.kind != "name" or not is_respelling(change)}
    if not changes:
        return True
    shorter = min(first, second, key=lambda report: len(report.statements))
    fillings = sum(len(change.first) if change.kind == "number" else 1 for change in changes)
    length = sum(len(statement.tokens) for statement in shorter.statements)
    if fillings >= _FEWEST_FILLINGS and fillings * _WORDS_A_FILLING > length:
        return False
    if share_address(first.document, second.document):
        return True
    if time_between(first.document, second.document) > _LONGEST_REVISION:
        return False
    lead = first.statements[:_LEAD_SENTENCES]
    in_lead = {change for revision in revisions if revision.first in lead for change in revision.changes}
    if not any(change.kind == "name" for change in changes & in_lead):
        return True
    changed = {token for change in changes for token in change.first + change.second}
    anchors = {token for statement in shorter.statements for token in statement.particulars} - changed
    new_names = {change.first[-1] for change in changes}
    return len(new_names) == 1 and len(anchors) >= _ANCHORS
