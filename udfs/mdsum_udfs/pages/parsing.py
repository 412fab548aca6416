"""From a page's bytes to its tree, unless building the tree would take too long or too much memory.

Most of a page is scripts, styles and attributes that nothing here reads. The parser is spared those.
"""

import numpy as np
from numpy.typing import NDArray
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser
from w3lib.encoding import html_to_unicode

from mdsum_udfs.core.compiled import compiled
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.pages.markup import (
    BLOCK,
    CELL,
    CODE,
    DRAWING,
    FORMATTING,
    HIDDEN,
    LIST_ITEM,
    METADATA,
    NAMING,
    RAW_TEXT,
    SELF_ENDING,
    STYLE,
    TELLING,
    VOID,
    Bytes,
    comment_end,
    find,
    holds,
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
_READ = NAMING | HIDDEN | STYLE | TELLING


class NoArticleError(UsageError):
    """A page gives no article, for the reason in the message."""


def parse(page: bytes | str, content_type: str | None = None) -> LexborHTMLParser:
    """`content_type` is the HTTP header, whose charset wins over the page's own, as in a browser."""
    if len(page) > MAX_PAGE_BYTES:
        raise NoArticleError(f"the page is larger than the limit of {MAX_PAGE_BYTES:,} bytes")
    text = page if isinstance(page, str) else html_to_unicode(content_type, page)[1]
    markup = np.frombuffer(text.removeprefix("\ufeff").encode(errors="replace"), np.uint8)
    needed = np.empty_like(markup)
    elements, steps, size = _survey(markup, name_tables()[0], needed)
    if steps > _MAX_PARSER_STEPS:
        raise NoArticleError("the page's elements are nested too deeply, or have too many attributes")
    if elements > MAX_ELEMENTS:
        raise NoArticleError(f"the page has more than the limit of {MAX_ELEMENTS:,} elements")
    return LexborHTMLParser(needed[:size].tobytes(), options=LexborDocumentOptions.WO_EVENTS)


@compiled()
def _survey(text: Bytes, traits: NDArray[np.uint32], needed: Bytes) -> tuple[int, int, int]:
    """Estimate the elements that the parser will make, and its steps. Counting stops once either is over its limit.

    Also copy what the parser needs of the page, and give its size.
    """
    open_tags = [0]
    # The parser copies each formatting element that was left open into every later block: its tag, look and weight.
    left_open = [(0, 0, 0)]
    at = elements = steps = drawing_depth = before_cell = copied_to = size = 0
    is_in_step = True  # nothing is left out once the parser may be reading as text what is here taken for tags
    while elements <= MAX_ELEMENTS and steps <= _MAX_PARSER_STEPS:
        at = find(text, at, ord("<"))
        if at >= len(text) - 2:
            break
        is_end = text[at + 1] == ord("/")
        start = at + 1 + is_end
        if not is_letter(text[start]):
            is_comment = text[start] == ord("!") or text[start] == ord("?")
            is_in_step &= not (is_comment and holds(text, at, min(at + 9, len(text)), b"cdata"))
            at, elements = comment_end(text, at) if is_comment else start, elements + is_comment
            continue
        end = name_end(text, start)
        tag = name_hash(text, start, end)
        trait = traits[tag]
        at, attributes = end, 0
        while True:
            first, last, at = _attribute(text, at)
            if first == at:
                break
            attributes += 1
            may_go = is_in_step and not trait & METADATA and _is_space(text[first - 1])
            if may_go and not traits[name_hash(text, first, last)] & _READ:
                size, copied_to = _copy(text, copied_to, first, needed, size), at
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
            # In a drawing these elements can hold tags, and can close themselves.
            may_hold_tags = drawing_depth > 0 or text[at - 1] == ord("/")
            body = at + 1
            at, is_sure = _raw_text_end(text, at, tag, may_hold_tags)
            is_in_step &= is_sure
            is_linked_data = holds(text, end, min(body, at), b"/ld")  # application/ld+json, whose + may be escaped
            if is_in_step and trait & CODE and body < at and not is_linked_data:
                size, copied_to = _copy(text, copied_to, body, needed, size), at
        elif not (
            trait & (VOID | SELF_ENDING)
            or (trait & LIST_ITEM and open_tags[-1] == tag)
            or (drawing_depth and not trait and text[at - 1] == ord("/"))
        ):
            drawing_depth = drawing_depth or (len(open_tags) if trait & DRAWING else 0)
            open_tags.append(tag)
    return elements, steps, _copy(text, copied_to, len(text), needed, size)


@compiled()
def _copy(text: Bytes, start: int, end: int, copy: Bytes, size: int) -> int:
    """Append to a copy of `size` bytes, and give its new size."""
    source, target = text[start:end], copy[size:]
    for place in range(len(source)):
        target[place] = source[place]
    return size + len(source)


@compiled()
def _is_space(byte: int) -> bool:
    return (byte == ord(" ")) | (byte == ord("\n")) | (byte == ord("\t")) | (byte == ord("\r")) | (byte == ord("\f"))


@compiled()
def _ends_name(byte: int) -> bool:
    return _is_space(byte) | (byte == ord("=")) | (byte == ord(">")) | (byte == ord("/"))


@compiled()
def _after_spaces(text: Bytes, at: int) -> int:
    while at < len(text) and _is_space(text[at]):
        at += 1
    return at


@compiled()
def _attribute(text: Bytes, at: int) -> tuple[int, int, int]:
    """Where the next attribute starts, its name ends and its value ends. With none left, thrice where the tag ends."""
    while at < len(text) and (_is_space(text[at]) or text[at] == ord("/")):
        at += 1
    if at == len(text) or text[at] == ord(">"):
        return at, at, at
    start, end = at, at + 1
    while end < len(text) and not _ends_name(text[np.uint64(end)]):
        end += 1
    at = _after_spaces(text, end)
    if at == len(text) or text[at] != ord("="):
        return start, end, end
    at = _after_spaces(text, at + 1)
    if at < len(text) and (text[at] == ord('"') or text[at] == ord("'")):
        return start, end, min(find(text, at + 1, np.int64(text[at])) + 1, len(text))
    while at < len(text) and not _is_space(text[at]) and text[at] != ord(">"):
        at += 1
    return start, end, at


@compiled()
def _raw_text_end(text: Bytes, start: int, tag: int, may_hold_tags: bool) -> tuple[int, bool]:
    """The place of the end tag, and whether the parser is sure to end the element there."""
    at, is_sure, has_comment = find(text, start, ord("<")), True, False
    while at < len(text) - 2:
        is_end = text[at + 1] == ord("/")
        # No such tag has a name of over eight letters.
        name = at + 1 + is_end
        is_own = (is_end or has_comment) and name_hash(text, name, name_end(text[: at + 11], name)) == tag
        if is_own and is_end:
            return at, is_sure
        # After `<!--`, a script's tag within a script keeps the next end tag for itself.
        has_comment |= text[at + 1] == ord("!") and text[at + 2] == ord("-")
        is_sure &= not (may_hold_tags or is_own)
        at = find(text, at + 1, ord("<"))
    return at, False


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
