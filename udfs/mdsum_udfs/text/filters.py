"""Read one document into candidates: its sentences, each with a verdict on whether a summary may use it."""

import re
from collections.abc import Iterator
from itertools import groupby, takewhile

from mdsum_udfs.text.candidate import Candidate
from mdsum_udfs.text.context import link, mark_rebutted
from mdsum_udfs.text.datelines import dateline_length
from mdsum_udfs.text.furniture import describes_scene, furniture
from mdsum_udfs.text.labels import is_update, label_of
from mdsum_udfs.text.quotations import quotations
from mdsum_udfs.text.repair import RepairedText
from mdsum_udfs.text.sentence_model import mark_furniture
from mdsum_udfs.text.sentences import Span, has_capitals, split_sentences
from mdsum_udfs.text.shape import is_glued, lacks_verb, misshapen
from mdsum_udfs.text.verbs import is_command, narrates
from mdsum_udfs.text.words import count_unspaced_words, count_words, words

# Text with no punctuation, such as a transcript, is cut into pieces that a summary has room for.
_LONGEST_CHARACTERS = 1500
_LONGEST_WORDS = 180
_PIECE = re.compile(r"\S(?:.{0,198}\S(?!\S)|\S{0,199})", re.DOTALL)
_SHORT_PARAGRAPH = 4
_SIGNATURE_WORDS = 2
_QUOTATION_SENTENCES = 8
_OPENING_PARAGRAPHS = 6
_GLUED_SENTENCES = 3
_NEARBY = 3000
_TITLE_WORDS = 25
_REPORT_WORDS = 12
_DATE_LINE_WORDS = 6
_YEAR = re.compile(r"\b\d{4}\b")
_DATE_STAMP = re.compile(r"\d+[/-]\d\d?[/-]\d+\b")


def read_candidates(original: str, document: int, language: str, filters: bool) -> list[Candidate]:
    candidates = candidates_by_rules(original, document, language, filters)
    if filters and candidates:
        cased = _is_cased(original)
        if cased and language == "en":
            mark_furniture(candidates)
        for candidate in candidates if language == "en" else ():
            if not candidate.flaw and is_command(candidate.text):
                candidate.flaw = "command"
        mark_rebutted(candidates)
        link(candidates, language, original if cased else None)
    return candidates


def candidates_by_rules(original: str, document: int, language: str, filters: bool) -> list[Candidate]:
    """Judged by shape and by the listed wordings alone, which is how the sentence model gets them."""
    repaired = RepairedText(original)
    candidates: list[Candidate] = []
    paragraph_before = -1
    body: int | None = None
    for start, end, paragraph in _spans(repaired.text, language):
        if filters:
            opens_article = paragraph != paragraph_before and paragraph < _OPENING_PARAGRAPHS
            dropped, is_place = dateline_length(repaired.text[start:end], repaired.text, opens_article, language)
            if is_place and opens_article and body is None:
                body = len(candidates)
            start += dropped
            paragraph_before = paragraph
        pieces = repaired.text[start:end].split()
        text = " ".join(pieces)
        if tokens := words(text):
            span = repaired.original_span(start, end)
            quoted, unpaired = quotations(text)
            length = len(pieces) + count_unspaced_words(text)
            candidates.append(Candidate(text, document, *span, paragraph, tokens, length, quoted, unpaired > 0))
    if filters:
        _judge(candidates, language, original, body if body and body <= _OPENING_PARAGRAPHS else 0)
    return candidates


def _spans(text: str, language: str) -> Iterator[Span]:
    for span in split_sentences(text, language):
        size = span.end - span.start
        if size <= _LONGEST_WORDS or (
            size <= _LONGEST_CHARACTERS and count_words(text[span.start : span.end]) <= _LONGEST_WORDS
        ):
            yield span
        else:
            yield from (Span(*piece.span(), span.paragraph) for piece in _PIECE.finditer(text, span.start, span.end))


def _judge(candidates: list[Candidate], language: str, original: str, body: int) -> None:
    cased = _is_cased(original)
    for candidate in candidates:
        candidate.flaw = furniture(candidate.text, candidate.tokens) or misshapen(
            candidate.text, candidate.length, cased
        )
        if candidate.length <= _DATE_LINE_WORDS and is_update(candidate.text) and not narrates(candidate.text):
            candidate.flaw = "fragment"
        if cased and language == "en" and not candidate.flaw and lacks_verb(candidate.text, candidate.tokens):
            candidate.flaw = "fragment"
    for candidate in candidates[:_GLUED_SENTENCES]:
        if cased and language == "en" and not candidate.flaw and is_glued(candidate.text, original[:_NEARBY]):
            candidate.flaw = "run-on"
    if _opens_with_title(candidates):
        candidates[0].flaw = "title"
    for _, group in groupby(candidates, key=lambda candidate: candidate.paragraph):
        paragraph = list(group)
        if len(paragraph) == 1 and not paragraph[0].flaw and describes_scene(paragraph[0].text, paragraph[0].tokens):
            paragraph[0].flaw = "caption"
        _spread_furniture(paragraph)
        _mark_cut_quotations(paragraph)
    # Above the dateline stand only headlines, teasers and captions, unless an update was put there.
    for candidate in takewhile(lambda each: not is_update(label_of(each.text)[0]), candidates[:body]):
        if candidate.length < _REPORT_WORDS or not narrates(candidate.text):
            candidate.flaw = candidate.flaw or "title"


def _is_cased(text: str) -> bool:
    return has_capitals(text) and not text.isupper()


def _opens_with_title(candidates: list[Candidate]) -> bool:
    """A headline may end in a full stop, but then a line with the date or the author gives it away."""
    if len(candidates) < 3 or candidates[0].paragraph == candidates[1].paragraph or candidates[0].length > _TITLE_WORDS:
        return False
    first, second, third = candidates[:3]
    is_date_line = (
        second.length <= _DATE_LINE_WORDS and third.paragraph > second.paragraph and _YEAR.search(second.text)
    )
    return first.flaw == "headline" or (first.flaw is None and bool(is_date_line or _DATE_STAMP.match(first.text)))


def _spread_furniture(paragraph: list[Candidate]) -> None:
    """A short paragraph with a photo credit in it is all caption, and likewise for a notice."""
    marked = next((each for each in paragraph if each.flaw in ("caption", "notice")), None)
    if marked and len(paragraph) <= _SHORT_PARAGRAPH:
        # An agency signs its reports as it does its photographs, and a flash has its notice on the same line.
        spares_reports = marked.length <= _SIGNATURE_WORDS or marked.flaw == "notice"
        for candidate in paragraph:
            if not (spares_reports and narrates(candidate.text)):
                candidate.flaw = marked.flaw


def _mark_cut_quotations(paragraph: list[Candidate]) -> None:
    """Mark the sentences that hold one end of a quotation, and those between its ends."""
    left_open = 0
    for candidate in paragraph:
        is_cut = candidate.has_unpaired_quote
        if is_cut or left_open:
            candidate.flaw = candidate.flaw or "quotation"
        if is_cut:
            left_open = 0 if left_open or candidate.text[-1] in "\"”»'’" else _QUOTATION_SENTENCES
        elif left_open:
            left_open -= 1
