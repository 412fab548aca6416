"""A parsed page as arrays: its elements, and its blocks, which are the lines of text that a browser would show.

The parser writes its tree out as regular markup, in which every element is closed and every attribute is quoted.
Compiled code reads that in one pass, so no Python object is made for a node.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray
from selectolax.lexbor import LexborHTMLParser

from mdsum_udfs.core.arrays import Integers
from mdsum_udfs.pages import markup
from mdsum_udfs.pages.markup import Bytes, comment_end, find, is_letter, name_end, name_hash
from mdsum_udfs.pages.parsing import NoArticleError

# Several times the longest live blog. It bounds the memory of the features.
MAX_BLOCKS = 50_000
MAX_TEXT_BYTES = 5_000_000
_NOT_SHOWN = [
    "script", "style", "svg", "template", "iframe", "select", "textarea", "title", "xmp", "plaintext", "noembed",
    "noframes", "annotation",
]  # fmt: skip
_MAX_NAMES = 24  # of one element: more are a style sheet written as classes
_HIDDEN_PART = 1 << list(markup.PARTS).index("hidden")
# A Chinese, Japanese or Korean character says about as much as this many letters.
_WIDE_SIZE = 3

# Columns of `Outline.elements`. An element holds the blocks from FIRST to END. BOX is its nearest ancestor that holds
# more of them. Elements with the same tag and class have one LOOK. Its names start at NAMES, and end at the next's.
PARENT, BOX, FIRST, END, DEPTH, KIND, TRAITS, PARTS, LOOK, NAMES, TAG = range(11)
# Columns of `Outline.blocks`. HOLDER is the nearest block element, and OWNER the innermost element around all the
# text. START is a place in `Outline.text`. BREAKS and IMAGES count those since the last block.
HOLDER, OWNER, START, BREAKS, SIZE, LINKED, BOLD, ITALIC, LINKS, IMAGES, COMMAS, DIGITS, CAPITALS = range(13)


class Outline(NamedTuple):
    elements: Integers  # in the page's order, from <body>
    blocks: Integers
    names: Integers  # the buckets of each element's tag and class words
    text: str  # a block a line


def outline_of(tree: LexborHTMLParser) -> Outline:
    """This takes scripts and the like out of the tree."""
    # The reading of a Japanese word would run into the word, unless the page has brackets for it.
    tree.strip_tags(_NOT_SHOWN if tree.tags("rp") else [*_NOT_SHOWN, "rt"])
    written = ((tree.body and tree.body.html) or "<body></body>").encode(errors="replace")
    tags = written.count(b"<")
    elements = np.empty((tags, TAG + 1), np.int64)
    blocks = np.zeros((min(tags, MAX_BLOCKS + 1) + 1, CAPITALS + 1), np.int64)
    names = np.empty(min(tags * (_MAX_NAMES + 1), len(written)), np.int64)
    text = np.empty(len(written), np.uint8)
    element_count, block_count, name_count, text_bytes = _read(
        np.frombuffer(written, np.uint8), markup.name_tables(), elements, blocks, names, text
    )
    if block_count > MAX_BLOCKS or text_bytes > MAX_TEXT_BYTES:
        raise NoArticleError(f"the page's text is over the limit of {MAX_BLOCKS:,} lines or {MAX_TEXT_BYTES:,} bytes")
    return Outline(
        elements[:element_count],
        blocks[:block_count],
        names[:name_count],
        text[:text_bytes].tobytes().decode(errors="replace"),
    )


@njit(cache=True)
def _read(
    page: Bytes, tables: NDArray[np.uint32], elements: Integers, blocks: Integers, names: Integers, text: Bytes
) -> tuple[int, int, int, int]:
    """Fill the last four arrays, and say how much of each is used."""
    # By element: the nearest block element, and the traits of it and its ancestors together.
    holders, within = np.zeros(len(elements), np.int64), np.zeros(len(elements), np.int64)
    at = element_count = block = name_count = text_bytes = characters = 0
    current = shallowest = 0  # the open element, and the outermost that has been so since the last text
    while at < len(page) - 1 and block <= MAX_BLOCKS:
        if page[at] != ord("<"):
            end, size = find(page, at, ord("<")), blocks[block, SIZE]
            if not within[current] & markup.HIDDEN:
                if not size:
                    blocks[block, START] = characters
                text_bytes, characters = _copy_text(page[at:end], blocks[block], text, text_bytes, characters)
            added = blocks[block, SIZE] - size
            if added:
                blocks[block, HOLDER] = holders[current]
                blocks[block, OWNER] = min(blocks[block, OWNER], shallowest) if size else current
                blocks[block, LINKED] += added * (within[current] & markup.LINK > 0)
                blocks[block, BOLD] += added * (within[current] & markup.BOLD > 0)
                blocks[block, ITALIC] += added * (within[current] & markup.ITALIC > 0)
                shallowest = current
            at = end
            continue
        is_end = page[at + 1] == ord("/")
        if not is_end and not is_letter(page[at + 1]):
            at = comment_end(page, at)
            continue
        end = name_end(page, at + 1 + is_end)
        tag = name_hash(page, at + 1 + is_end, end)
        traits = np.int64(tables[0, tag]) & ~markup.HIDDEN
        if traits & (markup.BLOCK | markup.LINE_BREAK):
            if blocks[block, SIZE]:
                if text[text_bytes - 1] != ord(" "):
                    text_bytes, characters = text_bytes + 1, characters + 1
                text[text_bytes - 1] = ord("\n")
                block += 1
            blocks[block, BREAKS] += traits & markup.LINE_BREAK > 0
            blocks[block, LINKS] = 0
        if is_end:
            if current and elements[current, TAG] == tag:
                elements[current, END] = block + (blocks[block, SIZE] > 0)
                current = elements[current, PARENT]
                shallowest = min(shallowest, current)
            at = end + 1
            continue
        blocks[block, IMAGES] += traits & markup.IMAGE > 0
        blocks[block, LINKS] += traits & markup.LINK > 0
        element = elements[element_count]
        element[PARENT], element[FIRST], element[END] = current, block, -1
        element[DEPTH] = elements[current, DEPTH] + 1 if element_count else 0
        element[TAG], element[LOOK], element[TRAITS] = tag, tag, traits
        element[KIND], element[PARTS] = tables[1, tag], tables[2, tag]
        element[NAMES], names[name_count] = name_count, tag ^ 1
        at, name_count = _read_attributes(page, end, tables, element, names, name_count + 1)
        if not traits & markup.VOID:
            if traits & markup.BLOCK:
                # Pages hide whole articles until a script has run, so only the trees may drop a hidden block.
                holders[element_count], within[element_count] = element_count, within[current] & ~markup.HIDDEN
            else:
                holders[element_count], within[element_count] = holders[current], within[current] | element[TRAITS]
            current, element_count = element_count, element_count + 1
        else:
            name_count = element[NAMES]
    _set_boxes(elements[:element_count], block)
    return element_count, block, name_count, text_bytes


@njit(cache=True)
def _copy_text(piece: Bytes, block: Integers, text: Bytes, text_bytes: int, characters: int) -> tuple[int, int]:
    """Add text to a block, with entities undone and each run of white space as one space."""
    at = size = commas = digits = capitals = 0
    is_spaced = not block[SIZE] or text[text_bytes - 1] == ord(" ")
    while at < len(piece):
        byte = np.int64(piece[at])
        if byte == ord("&") and at + 3 < len(piece):
            # The parser writes only &amp; &lt; &gt; and &nbsp;
            letter = piece[at + 1]
            byte = 38 if letter == ord("a") else 60 if letter == ord("l") else 62 if letter == ord("g") else 32
            at = find(piece, at, ord(";"))
        at += 1
        if byte <= ord(" "):
            if is_spaced:
                continue
            byte = ord(" ")
        elif byte & 0xC0 != 0x80:
            size += _WIDE_SIZE if 0xE3 <= byte <= 0xED else 1
            commas += byte == ord(",")
            digits += ord("0") <= byte <= ord("9")
            capitals += ord("A") <= byte <= ord("Z")
        text[text_bytes], is_spaced = byte, byte == ord(" ")
        text_bytes, characters = text_bytes + 1, characters + (byte & 0xC0 != 0x80)
    block[SIZE] += size
    block[COMMAS] += commas
    block[DIGITS] += digits
    block[CAPITALS] += capitals
    return text_bytes, characters


@njit(cache=True)
def _read_attributes(
    page: Bytes, at: int, tables: NDArray[np.uint32], element: Integers, names: Integers, name_count: int
) -> tuple[int, int]:
    """Note an element's names and whether it is hidden. Gives the place after its tag, and the new count of names."""
    while at < len(page) and page[at] != ord(">"):
        start = at + 1
        equals = find(page, start + 1, ord("="))
        end = find(page, equals + 2, ord('"'))
        traits = tables[0, name_hash(page, start, min(equals, len(page)))]
        value, at = page[equals + 2 : end], end + 1
        if traits & markup.HIDDEN or (traits & markup.STYLE and _holds(value, b"display:none")):
            element[TRAITS] |= markup.HIDDEN
            element[PARTS] |= _HIDDEN_PART
        elif traits & markup.NAMING:
            first, name_count = name_count, _read_names(value, names, name_count, element[NAMES] + _MAX_NAMES)
            is_class = page[start] == ord("c")
            for name in names[first:name_count]:
                element[PARTS] |= tables[3, name]
                element[LOOK] = (element[LOOK] * 31 + name) & 0xFFFFFFFF if is_class else element[LOOK]
            if is_class and not element[TRAITS] & markup.BLOCK and _is_for_screen_readers(value):
                element[TRAITS] |= markup.HIDDEN
    return at + 1, name_count


@njit(cache=True)
def _read_names(value: Bytes, names: Integers, count: int, limit: int) -> int:
    """The words of a value such as `story-body relatedLinks`."""
    start = 0
    while start < len(value) and count < limit:
        end = start + 1
        if is_letter(value[start]):
            while end < len(value) and is_letter(value[end]) and not value[end] < ord("a") <= value[end - 1]:
                end += 1
        if end - start > 1:
            names[count] = name_hash(value, start, min(end, start + markup.NAME_LETTERS))
            count += 1
        start = end
    return count


@njit(cache=True)
def _is_for_screen_readers(classes: Bytes) -> bool:
    return _holds(classes, b"sr-only") or _holds(classes, b"visuallyhidden") or _holds(classes, b"screenreader")


@njit(cache=True)
def _holds(value: Bytes, wanted: bytes) -> bool:
    """Whether `value` holds `wanted`, apart from letter case and from further spaces and hyphens."""
    matched = 0
    for byte in value:
        if byte | 0x20 == wanted[matched]:
            matched += 1
            if matched == len(wanted):
                return True
        elif byte != ord(" ") and byte != ord("-"):
            matched = int(byte | 0x20 == wanted[0])
    return False


@njit(cache=True)
def _set_boxes(elements: Integers, block_count: int) -> None:
    for element in elements:
        parent = elements[element[PARENT]]
        if not 0 <= element[END] <= block_count:
            element[END] = block_count
        is_same = element[DEPTH] > 0 and parent[FIRST] == element[FIRST] and parent[END] == element[END]
        element[BOX] = parent[BOX] if is_same else element[PARENT]
