"""Which of a story's documents and sentences a summary may draw on, given what the others say."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mdsum_udfs.core.arrays import distinct
from mdsum_udfs.core.cluster import Document
from mdsum_udfs.dedup.facts import Report, compare
from mdsum_udfs.dedup.partners import earlier_partners
from mdsum_udfs.dedup.shingles import shingles
from mdsum_udfs.refinement.story import Text, comparable_parts
from mdsum_udfs.refinement.topic import LEAST_FOR_A_SUMMARY, LEAST_FOR_THE_CORPUS, strays
from mdsum_udfs.text.candidate import Candidate
from mdsum_udfs.text.hashes import Hashes
from mdsum_udfs.text.prepared import LeftOut
from mdsum_udfs.text.scan import scan
from mdsum_udfs.vectors.tfidf import NO_TERM, TermWeights, content_terms

# Two documents are compared sentence by sentence when they share this much of the shorter one's wording.
_RELATED = 0.35
_NO_WEIGHTS = TermWeights()


class Sources(NamedTuple):
    left_out: list[LeftOut]
    older: set[int]  # documents with a later version
    apart: set[int]  # different reports from one template, whose sentences must not be mixed


def choose_sources(
    documents: tuple[Document, ...], candidates: list[list[Candidate]], language: str, query: str
) -> Sources:
    """Empties the candidates of a document that is off topic, and gives the flaw `stale` to what was corrected."""
    sources = Sources([], set(), set())
    texts = [
        Text(number, document, prose, language, _NO_WEIGHTS)
        for number, (document, own) in enumerate(zip(documents, candidates, strict=True))
        if len(documents) > 1 and (prose := "\n".join(each.text for each in own if each.flaw in (None, "quotation")))
    ]
    for text in _off_topic(texts, query):
        sources.left_out.append(LeftOut(text.document.doc_id, "off_topic"))
        candidates[text.position].clear()
    texts = [text for text in texts if candidates[text.position]]
    reports = {text: Report(text.document, language, candidates[text.position]) for text in texts}
    corrections: dict[str, Document] = {}
    for older, later in _related(texts):
        comparison = compare(reports[older], reports[later])
        if not comparison.is_one_report:
            sources.apart.update((older.position, later.position))
        elif older.document.date and _is_before(older.document, later.document):
            corrections |= {revision.first.candidate.text: later.document for revision in comparison.revisions}
    # By their wording, since copies of the older version say the same.
    for text in texts if corrections else ():
        for candidate in candidates[text.position]:
            if (correction := corrections.get(candidate.text)) and _is_before(text.document, correction):
                candidate.flaw = "stale"
                sources.older.add(text.position)
                sources.left_out.append(LeftOut(text.document.doc_id, "superseded", correction.doc_id, candidate.text))
    return sources


def _off_topic(texts: list[Text], query: str) -> list[Text]:
    """A document that the question asks about stays."""
    # Richer inflection lowers every cosine.
    least = LEAST_FOR_A_SUMMARY if texts and texts[0].language == "en" else LEAST_FOR_THE_CORPUS
    found = [part[each] for part in comparable_parts(texts) for each in strays(part, least).places]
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
    by_date = sorted(texts, key=lambda text: text.document.date or "")
    wordings = [_wording(text) for text in by_date]
    for later, partners in enumerate(earlier_partners(wordings)):
        for older, shared in partners:
            if shared >= _RELATED * min(len(wordings[older]), len(wordings[later])):
                yield by_date[older], by_date[later]


def _wording(text: Text) -> Hashes:
    """Its shingles as they stand, which find a version, and with no names or numbers, which find a template."""
    words = text.words
    frame = words.hashes[~words.is_capitalized & (words.masked != 0)]
    return distinct(np.concatenate([shingles(words.hashes), shingles(frame)]))


def _is_before(first: Document, second: Document) -> bool:
    return (first.date or "") < (second.date or "")
