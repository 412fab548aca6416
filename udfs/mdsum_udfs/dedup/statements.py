"""A text as the statements that it makes, and what one sentence changes in another."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple

from mdsum_udfs.text import word_set
from mdsum_udfs.text.candidate import Candidate
from mdsum_udfs.text.furniture import LISTED_FURNITURE
from mdsum_udfs.text.language import get_language
from mdsum_udfs.text.scan import scan
from mdsum_udfs.text.words import MONTHS, SPELLED_NUMBERS, WEEKDAYS, words

Kind = Literal["word", "name", "time", "number"]

# An editor adds, drops and swaps these without changing a fact. Other stop words can: "not", "before", "may", "she".
_STYLE = word_set(
    """a an the that which who and also of on s has have had is was are were been mr mrs ms dr said says told
    stated added"""
)
_TIMES = word_set("jan feb aug sept oct nov dec today yesterday tomorrow").union(WEEKDAYS, MONTHS)
# A thesaurus is no use here: WordNet has "million" and "billion" as synonyms.
_SYNONYMS = [
    word_set(alike)
    for alike in (
        *("began started", "begin start", "about around approximately roughly", "almost nearly", "but however"),
        *("morethan over", "happened occurred tookplace", "people persons", "while whilst", "among amongst"),
    )
]
_SAME_SPELLING = 0.8
_AMERICAN = {"our": "or", "is": "iz", "ll": "l", "tre": "ter", "ence": "ense", "mme": "m", "wards": "ward"}
_BRITISH = re.compile(r"(?<=\w\w\w)(?:our|is(?=e|ing|at)|ll(?=ed|ing|er)|tre|ence|mme)|wards")
_HOUSE_STYLE = re.compile(r"( ?per ?cent\b)|(?<=\b[A-Z])\.(?=[A-Z]\b)|(?<=\d),(?=\d{3}\b)")
_NUMBER = "#"


class Change(NamedTuple):
    """The words that stand at one place in each of two sentences. One side may have none."""

    first: tuple[str, ...]
    second: tuple[str, ...]
    kind: Kind

    @property
    def only_names_more(self) -> bool:
        """One side adds a name, which contradicts nothing."""
        return self.kind == "name" and not (self.first and self.second)


@dataclass(eq=False)
class Statement:
    candidate: Candidate
    language: str

    def __post_init__(self) -> None:
        text = self._text = _HOUSE_STYLE.sub(lambda found: "%" if found[1] else "", self.candidate.text)
        self._words = scan(text)
        self.key = self._words.hashes.tobytes()
        self.is_cased = bool(self._words.is_capitalized.any()) and not text.isupper()

    @cached_property
    def kinds(self) -> list[Kind]:
        stop_words = get_language(self.language).stop_words

        def kind(token: str, is_capitalized: bool) -> Kind:
            if token.startswith(_NUMBER) or token in SPELLED_NUMBERS:
                return "number"
            if token in _TIMES:
                return "time"
            # Where capitals mark no names, any word may be one.
            return "name" if (is_capitalized or not self.is_cased) and token not in stop_words else "word"

        return list(map(kind, self.tokens, self._words.is_capitalized.tolist()))

    @cached_property
    def tokens(self) -> list[str]:
        """Its words. A number is its hash, which has its sign and unit in it."""
        text, scanned = self._text, self._words
        spans = pairwise([*scanned.starts.tolist(), len(text)])
        return [
            "".join(words(text[start:end])[:1]) if masked else f"{_NUMBER}{value}"
            for (start, end), value, masked in zip(spans, scanned.hashes.tolist(), scanned.masked.tolist(), strict=True)
        ]

    @cached_property
    def outline(self) -> frozenset[str]:
        """The words by which its counterpart is found. All numbers are alike, and each place of a name counts."""
        names = self.kinds.count("name") * self.is_cased
        plain = (_NUMBER if token.startswith(_NUMBER) else token for token in self.tokens)
        return frozenset([*plain, *(f"{_NUMBER}{place}" for place in range(names))])

    @property
    def particulars(self) -> list[str]:
        """Its numbers, and the last word of each name that is more than a sentence's first capital."""
        kinds = pairwise([*self.kinds[1:], "word"])
        pairs = zip(self.tokens[1:], kinds, strict=True)
        return [token for token, (kind, following) in pairs if kind == "number" or kind == "name" != following]

    @property
    def has_number(self) -> bool:
        return not self._words.masked.all()

    @property
    def is_sentence(self) -> bool:
        return self.candidate.flaw not in (*LISTED_FURNITURE, "headline", "title", "fragment")


def changes_between(first: Statement, second: Statement, first_words: set[str], second_words: set[str]) -> list[Change]:
    """The differences that are more than style. The two sets hold all the words of each one's text."""
    changes = []
    for action, *bounds in SequenceMatcher(None, first.tokens, second.tokens, autojunk=False).get_opcodes():
        if action == "equal":
            continue
        (ours, our_kinds), (theirs, their_kinds) = _telling(first, *bounds[:2]), _telling(second, *bounds[2:])
        kinds = {*our_kinds, *their_kinds}
        if not (ours and theirs):
            # One outlet spells out the date, or gives in full a name that the other gave earlier.
            is_date = "time" in kinds and kinds <= {"time", "number"} and "may" not in ours + theirs
            is_known = kinds <= {"name"} and first.is_cased and (first_words & second_words).issuperset(ours + theirs)
            if not (is_date or is_known):
                changes.append(Change(ours, theirs, "name" if kinds == {"name"} and first.is_cased else "word"))
        elif not _mean_the_same(ours, theirs):
            changes.append(Change(ours, theirs, _kind_of(our_kinds, their_kinds)))
    return changes


def _telling(statement: Statement, start: int, end: int) -> tuple[tuple[str, ...], list[Kind]]:
    style = _STYLE if statement.language == "en" else ()
    places = [place for place in range(start, end) if statement.tokens[place] not in style]
    return tuple(statement.tokens[place] for place in places), [statement.kinds[place] for place in places]


def _kind_of(first: list[Kind], second: list[Kind]) -> Kind:
    """A stretch that was mostly reworded is no slot of a template, whatever names it has."""
    is_slot = all(2 * kinds.count("word") <= len(kinds) for kinds in (first, second))
    slots: tuple[Kind, ...] = ("name", "time", "number")
    return next((kind for kind in slots if is_slot and kind in first and kind in second), "word")


def _mean_the_same(first: tuple[str, ...], second: tuple[str, ...]) -> bool:
    """As do "work force" and "workforce", "colour" and "color", or "began" and "started"."""
    ours, theirs = (_in_one_spelling("".join(side)) for side in (first, second))
    return ours == theirs or any({ours, theirs} <= alike for alike in _SYNONYMS)


def _in_one_spelling(word: str) -> str:
    return _BRITISH.sub(lambda found: _AMERICAN[found.group()], word)


def is_respelling(change: Change) -> bool:
    """Whether it mends the spelling of a name."""
    return SequenceMatcher(None, " ".join(change.first), " ".join(change.second)).ratio() >= _SAME_SPELLING
