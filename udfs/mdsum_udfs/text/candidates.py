"""Read one document into passages: its sentences, each with a verdict on whether a summary may use it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from mdsum_udfs.text.datelines import dateline_length, names_a_place
from mdsum_udfs.text.furniture import describes_scene, furniture
from mdsum_udfs.text.leaning import leans
from mdsum_udfs.text.quotations import quotations
from mdsum_udfs.text.repair import RepairedText
from mdsum_udfs.text.sentences import Span, has_capitals, split_sentences
from mdsum_udfs.text.shape import is_glued, lacks_verb, misshapen
from mdsum_udfs.text.words import count_words, words

# Text with no punctuation, such as a transcript, is cut into pieces that a summary has room for.
_LONGEST_CHARACTERS = 1500
_LONGEST_WORDS = 180
_PIECE = re.compile(r"\S(?:.{0,198}\S(?!\S)|\S{0,199})", re.DOTALL)
_SHORT_PARAGRAPH = 4
_QUOTATION_SENTENCES = 8
_OPENING_PARAGRAPHS = 6
_GLUED_PASSAGES = 3
_NEARBY = 3000
_TITLE_WORDS = 25
_DATE_LINE_WORDS = 6
_YEAR = re.compile(r"\b\d{4}\b")
_DATE_STAMP = re.compile(r"\d+[/-]\d\d?[/-]\d+\b")


@dataclass(slots=True)
class Passage:
    text: str
    document: int
    start: int
    end: int
    paragraph: int
    tokens: list[str]
    length: int
    quoted: list[range]
    has_unpaired_quote: bool
    flaw: str | None = None
    leans: bool = False


def read_passages(original: str, document: int, language: str, filters: bool) -> list[Passage]:
    repaired = RepairedText(original)
    passages: list[Passage] = []
    paragraph_before = -1
    body: int | None = None
    for start, end, paragraph in _spans(repaired.text, language):
        if filters:
            opens_article = paragraph != paragraph_before and paragraph < _OPENING_PARAGRAPHS
            dropped = dateline_length(repaired.text[start:end], opens_article)
            if dropped and opens_article and body is None and names_a_place(repaired.text[start : start + dropped]):
                body = len(passages)
            start += dropped
            paragraph_before = paragraph
        pieces = repaired.text[start:end].split()
        text = " ".join(pieces)
        if tokens := words(text):
            span = repaired.original_span(start, end)
            quoted, unpaired = quotations(text)
            length = len(pieces) if text.isascii() else count_words(text)
            passages.append(Passage(text, document, *span, paragraph, tokens, length, quoted, unpaired > 0))
    if filters:
        _judge(passages, language, original)
        # Above the dateline stand only headlines, teasers and captions.
        for passage in passages[: body if body and body <= _OPENING_PARAGRAPHS else 0]:
            passage.flaw = passage.flaw or "title"
    return passages


def _spans(text: str, language: str) -> Iterator[Span]:
    for span in split_sentences(text, language):
        size = span.end - span.start
        if size <= _LONGEST_WORDS or (
            size <= _LONGEST_CHARACTERS and count_words(text[span.start : span.end]) <= _LONGEST_WORDS
        ):
            yield span
        else:
            yield from (Span(*piece.span(), span.paragraph) for piece in _PIECE.finditer(text, span.start, span.end))


def _judge(passages: list[Passage], language: str, original: str) -> None:
    cased = has_capitals(original) and not original.isupper()
    for passage in passages:
        passage.flaw = furniture(passage.text, passage.tokens) or misshapen(passage.text, passage.length, cased)
        if cased and language == "en" and not passage.flaw and lacks_verb(passage.text, passage.tokens):
            passage.flaw = "fragment"
    for passage in passages[:_GLUED_PASSAGES]:
        if cased and language == "en" and not passage.flaw and is_glued(passage.text, original[:_NEARBY]):
            passage.flaw = "run-on"
    if _opens_with_title(passages):
        passages[0].flaw = "title"
    for _, group in groupby(passages, key=lambda passage: passage.paragraph):
        paragraph = list(group)
        if len(paragraph) == 1 and not paragraph[0].flaw and describes_scene(paragraph[0].text, paragraph[0].tokens):
            paragraph[0].flaw = "caption"
        _spread_furniture(paragraph)
        _mark_cut_quotations(paragraph)
    for passage in passages:
        if passage.flaw is None:
            nearby = original[max(0, passage.start - _NEARBY) : passage.end + _NEARBY] if cased else None
            passage.leans = leans(passage.text, passage.tokens, passage.quoted, language, nearby)


def _opens_with_title(passages: list[Passage]) -> bool:
    """A headline may end in a full stop, but then a line with the date or the author gives it away."""
    if len(passages) < 3 or passages[0].paragraph == passages[1].paragraph or passages[0].length > _TITLE_WORDS:
        return False
    first, second, third = passages[:3]
    is_date_line = (
        second.length <= _DATE_LINE_WORDS and third.paragraph > second.paragraph and _YEAR.search(second.text)
    )
    return first.flaw == "headline" or (first.flaw is None and bool(is_date_line or _DATE_STAMP.match(first.text)))


def _spread_furniture(paragraph: list[Passage]) -> None:
    """A short paragraph with a photo credit in it is all caption, and likewise for a notice."""
    if len(paragraph) <= _SHORT_PARAGRAPH:
        flaw = next((passage.flaw for passage in paragraph if passage.flaw in ("caption", "notice")), None)
        for passage in paragraph:
            passage.flaw = flaw or passage.flaw


def _mark_cut_quotations(paragraph: list[Passage]) -> None:
    """Mark the sentences that hold one end of a quotation, and those between its ends."""
    left_open = 0
    for passage in paragraph:
        is_cut = passage.has_unpaired_quote
        if is_cut or left_open:
            passage.flaw = passage.flaw or "quotation"
        if is_cut:
            left_open = 0 if left_open or passage.text[-1] in "\"”»'’" else _QUOTATION_SENTENCES
        elif left_open:
            left_open -= 1
