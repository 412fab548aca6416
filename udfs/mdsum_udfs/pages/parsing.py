"""From a page's bytes to its tree, unless building the tree would take too long or too much memory."""

import numpy as np
from numpy.typing import NDArray
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser
from w3lib.encoding import html_to_unicode

from mdsum_udfs.core.compiled import compiled
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.pages.markup import (
    BLOCK,
    CELL,
    DRAWING,
    FORMATTING,
    LIST_ITEM,
    RAW_TEXT,
    SELF_ENDING,
    VOID,
    Bytes,
    comment_end,
    find,
    is_letter,
    name_end,
    name_hash,
    name_tables,
)

# Each is many times what the largest real pages have.
MAX_PAGE_BYTES = 32_000_000
MAX_ELEMENTS = 300_000
# For each tag, the HTML Standard has the parser look through the open elements, and compare attributes in pairs.
_MAX_PARSER_STEPS = 100_000_000
# What takes the parser as much memory as an element.
_ATTRIBUTES_AN_ELEMENT, _ELEMENT_BYTES = 3, 100


class NoArticleError(UsageError):
    """A page gives no article, for the reason in the message."""


def parse(page: bytes | str, content_type: str | None = None) -> LexborHTMLParser:
    """`content_type` is the HTTP header, whose charset wins over the page's own, as in a browser."""
    if len(page) > MAX_PAGE_BYTES:
        raise NoArticleError(f"the page is larger than the limit of {MAX_PAGE_BYTES:,} bytes")
    text = page if isinstance(page, str) else html_to_unicode(content_type, page)[1]
    markup = text.removeprefix("\ufeff").encode(errors="replace")
    elements, steps = _parser_load(np.frombuffer(markup, np.uint8), name_tables()[0])
    if steps > _MAX_PARSER_STEPS:
        raise NoArticleError("the page's elements are nested too deeply, or have too many attributes")
    if elements > MAX_ELEMENTS:
        raise NoArticleError(f"the page has more than the limit of {MAX_ELEMENTS:,} elements")
    return LexborHTMLParser(markup, options=LexborDocumentOptions.WO_EVENTS)


@compiled()
def _parser_load(text: Bytes, traits: NDArray[np.uint32]) -> tuple[int, int]:
    """Estimate the elements that the parser will make, and its steps. Counting stops once either is over its limit."""
    open_tags = [0]
    # The parser copies each formatting element that was left open into every later block: its tag, look and weight.
    left_open = [(0, 0, 0)]
    at = elements = steps = drawing_depth = before_cell = 0
    while elements <= MAX_ELEMENTS and steps <= _MAX_PARSER_STEPS:
        at = find(text, at, ord("<"))
        if at >= len(text) - 2:
            break
        is_end = text[at + 1] == ord("/")
        start = at + 1 + is_end
        if not is_letter(text[start]):
            is_comment = text[start] == ord("!") or text[start] == ord("?")
            at, elements = comment_end(text, at) if is_comment else start, elements + is_comment
            continue
        end = name_end(text, start)
        tag = name_hash(text, start, end)
        trait = traits[tag]
        at, attributes = _tag_end(text, end)
        steps += len(open_tags) + len(left_open) + attributes * attributes
        if trait & FORMATTING and (is_end or trait & SELF_ENDING):
            _forget(left_open, tag)
        if is_end:
            # A stray </p> or </br> makes an element.
            elements += trait & (SELF_ENDING | VOID) > 0
            _close(open_tags, tag, traits)
            drawing_depth *= len(open_tags) > drawing_depth
            continue
        weight = 1 + attributes // _ATTRIBUTES_AN_ELEMENT
        elements += weight
        if trait & FORMATTING:
            entry = (tag, 0 if trait & SELF_ENDING else name_hash(text, end, at), weight + (at - end) // _ELEMENT_BYTES)
            if left_open.count(entry) < 3:  # the parser keeps no more that are alike
                left_open.append(entry)
        elif trait & CELL:
            # What a cell leaves open ends with it.
            before_cell = before_cell or len(left_open)
            while len(left_open) > before_cell:
                left_open.pop()
        elif trait & BLOCK:
            for _, _, copied in left_open:
                elements += copied
        if trait & RAW_TEXT:
            at = _raw_text_end(text, at, tag)
        elif not (
            trait & (VOID | SELF_ENDING)
            or (trait & LIST_ITEM and open_tags[-1] == tag)
            or (drawing_depth and not trait and text[at - 1] == ord("/"))
        ):
            drawing_depth = drawing_depth or (len(open_tags) if trait & DRAWING else 0)
            open_tags.append(tag)
    return elements, steps


@compiled()
def _tag_end(text: Bytes, at: int) -> tuple[int, int]:
    """The place of a tag's `>`, and about how many attributes come before it."""
    attributes = 0
    while at < len(text) and text[at] != ord(">"):
        byte, before = text[at], text[at - 1]
        if before == ord("=") and (byte == ord('"') or byte == ord("'")):
            at = find(text, at + 1, np.int64(byte))
            attributes += at + 1 < len(text) and is_letter(text[at + 1])
        elif byte > ord(" ") and (before <= ord(" ") or before == ord("/")):
            attributes += 1
        at += 1
    return min(at, len(text)), attributes


@compiled()
def _raw_text_end(text: Bytes, start: int, tag: int) -> int:
    at = find(text, start, ord("<"))
    while at < len(text) - 2:
        # No such tag has a name of over eight letters.
        if text[at + 1] == ord("/") and name_hash(text, at + 2, name_end(text[: at + 11], at + 2)) == tag:
            break
        at = find(text, at + 1, ord("<"))
    return at


@compiled()
def _close(open_tags: list[int], tag: int, traits: NDArray[np.uint32]) -> None:
    """An end tag closes what was opened after its start tag, but an inline element's cannot close a block."""
    for depth in range(0 if traits[tag] & SELF_ENDING else len(open_tags) - 1, 0, -1):
        if open_tags[depth] == tag:
            while len(open_tags) > depth:
                open_tags.pop()
            return
        if traits[open_tags[depth]] & BLOCK and not traits[tag] & BLOCK:
            return


@compiled()
def _forget(left_open: list[tuple[int, int, int]], tag: int) -> None:
    for place in range(len(left_open) - 1, 0, -1):
        if left_open[place][0] == tag:
            left_open.pop(place)
            return
