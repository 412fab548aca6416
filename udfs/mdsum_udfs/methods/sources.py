"""Which of a story's documents and sentences a summary may draw on, given what the others say."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from mdsum_udfs.core.arrays import distinct
from mdsum_udfs.core.cluster import Document
from mdsum_udfs.dedup.facts import Report, compare, is_before
from mdsum_udfs.dedup.partners import earlier_partners
from mdsum_udfs.dedup.shingles import shingles
from mdsum_udfs.methods.figures import Figure, disagreements, mentions, tolls_in
from mdsum_udfs.methods.strangers import strangers
from mdsum_udfs.refinement.story import Text, comparable_parts
from mdsum_udfs.refinement.topic import LEAST_FOR_A_SUMMARY, LEAST_FOR_THE_CORPUS, strays
from mdsum_udfs.text.candidate import Candidate
from mdsum_udfs.text.hashes import Hashes
from mdsum_udfs.text.prepared import LeftOut
from mdsum_udfs.text.scan import scan
from mdsum_udfs.vectors.tfidf import NO_TERM, TermWeights, content_terms

# Two documents are compared sentence by sentence when they share this much of the shorter one's wording.
_RELATED = 0.35
_FEW_WORDS = 30
_BRIEF_TO_FULL = (100, 250)  # words
_NO_WEIGHTS = TermWeights()


@dataclass
class Sources:
    left_out: list[LeftOut] = field(default_factory=list)
    conflicts: list[tuple[Candidate, Candidate]] = field(default_factory=list)
    older: set[int] = field(default_factory=set)  # documents with a later version
    apart: set[int] = field(default_factory=set)  # reports from one template, whose sentences must not be mixed


def choose_sources(
    documents: tuple[Document, ...], candidates: list[list[Candidate]], language: str, query: str
) -> Sources:
    """Empties the candidates of a document on another subject, and gives a flaw to what is stale or disputed."""
    sources = Sources()
    if len(documents) < 2:
        return sources
    texts = [
        Text(number, document, f"{document.title or ''}\n{prose}", language, _NO_WEIGHTS)
        for number, (document, own) in enumerate(zip(documents, candidates, strict=True))
        if (prose := "\n".join(each.text for each in own if each.flaw in (None, "quotation")))
    ]

    def without(unwanted: list[Text], reason: str) -> list[Text]:
        for text in _unless_asked_for(unwanted, texts, query):
            sources.left_out.append(LeftOut(text.document.doc_id, reason))
            candidates[text.position].clear()
        return [text for text in texts if candidates[text.position]]

    # Short texts and rich inflection lower every cosine, and then only the clearest strays are known.
    longest = max((text.length for text in texts), default=0) * (language == "en")
    least = float(np.interp(longest, _BRIEF_TO_FULL, (LEAST_FOR_THE_CORPUS, LEAST_FOR_A_SUMMARY)))
    texts = without(
        [part[each] for part in comparable_parts(texts) for each in strays(part, least).places], "off_topic"
    )
    _compare_versions(texts, candidates, sources)
    mixable = [text for text in texts if text.position not in sources.apart]
    without([text for part in comparable_parts(mixable) for text in strangers(part)], "another_event")
    _settle_figures(
        documents, [[] if number in sources.apart else own for number, own in enumerate(candidates)], language, sources
    )
    return sources


def _compare_versions(texts: list[Text], candidates: list[list[Candidate]], sources: Sources) -> None:
    reports = {text: Report(text.document, text.language, candidates[text.position]) for text in texts}
    corrections: dict[str, Document] = {}
    for older, later in _related(texts):
        comparison = compare(reports[older], reports[later])
        if not comparison.is_one_report:
            sources.apart.update((older.position, later.position))
        elif is_before(older.document, later.document):
            corrections |= {revision.first.candidate.text: later.document for revision in comparison.revisions}
    # By their wording, since copies of the older version say the same.
    for text in texts if corrections else ():
        for candidate in candidates[text.position]:
            correction = corrections.get(candidate.text)
            if correction and (is_before(text.document, correction) or not text.document.date):
                _mark_stale(candidate, text.document, correction, sources)
                sources.older.add(text.position)


def _settle_figures(
    documents: tuple[Document, ...], candidates: list[list[Candidate]], language: str, sources: Sources
) -> None:
    """The latest figure is told. Where dates do not say which that is, the one with more articles behind it is."""
    pairs = list(disagreements(candidates, language))
    votes = Counter((figure.measure, figure.value) for figure in {figure for pair in pairs for figure in pair})
    dated, undecided = [], []
    for pair in pairs:
        first, second = sorted(pair, key=lambda each: documents[each.sentence.document].date or "")
        is_dated = is_before(*(documents[each.sentence.document] for each in (first, second)))
        if is_dated and not mentions(candidates[first.sentence.document], second.value):
            dated.append((first, second))
        elif not is_dated and not any(
            mentions(candidates[a.sentence.document], b.value) for a, b in (pair, pair[::-1])
        ):
            # A toll more often rises than falls.
            undecided.append(sorted(pair, key=lambda each: (votes[each.measure, each.value], each.value)))
    latest: dict[str, float] = {}
    for _, told in sorted(dated, key=lambda pair: documents[pair[1].sentence.document].date or ""):
        latest[told.measure] = told.value
    for old, told in dated:
        for sentence in _repeating(old, candidates) if old.value != latest[old.measure] else ():
            _mark_stale(sentence, documents[sentence.document], documents[told.sentence.document], sources)
    for other, told in undecided:
        if not (other.sentence.flaw or told.sentence.flaw):
            sources.conflicts.append((told.sentence, other.sentence))
            for sentence in _repeating(other, candidates):
                sentence.flaw = "disputed"


def _repeating(figure: Figure, candidates: list[list[Candidate]]) -> list[Candidate]:
    """The figure's sentence, and the others of its document that give the same toll."""
    own = (each for each in candidates[figure.sentence.document] if not each.flaw)
    return [each for each in own if each is figure.sentence or any(toll[:2] == figure[:2] for toll in tolls_in(each))]


def _mark_stale(candidate: Candidate, document: Document, later: Document, sources: Sources) -> None:
    candidate.flaw = "stale"
    sources.left_out.append(LeftOut(document.doc_id, "superseded", later.doc_id, candidate.text))


def _unless_asked_for(found: list[Text], texts: list[Text], query: str) -> list[Text]:
    if not (found and query):
        return found
    asked = distinct(content_terms(scan(query), texts[0].language))
    asked = asked[asked != NO_TERM]
    unanswered = np.setdiff1d(asked, np.concatenate([text.vector[0] for text in texts if text not in found]))
    return [text for text in found if 2 * np.isin(unanswered, text.vector[0]).sum() <= len(asked)]


def _related(texts: list[Text]) -> Iterator[tuple[Text, Text]]:
    """Pairs of similar texts, the older first, and in the order of the later one's date."""
    if len(texts) < 2:
        return
    by_date = sorted(texts, key=lambda text: (text.document.date or "", text.document.updated or ""))
    wordings = [_wording(text) for text in by_date]
    for later, partners in enumerate(earlier_partners(wordings)):
        for older, shared in partners:
            if shared >= _RELATED * min(len(wordings[older]), len(wordings[later])):
                yield by_date[older], by_date[later]


def _wording(text: Text) -> Hashes:
    """Its shingles as they stand, which find a version, and with no names or numbers, which find a template."""
    words = text.words
    frame = words.hashes[~words.is_capitalized & (words.masked != 0)]
    # In a sentence or two, one changed word changes most shingles.
    single = words.hashes[: text.length * (text.length <= _FEW_WORDS)]
    return distinct(np.concatenate([shingles(words.hashes), shingles(frame), single]))
