"""A parsed page as arrays: its elements, and its blocks, which are the lines of text that a browser would show.

The parser writes its tree out as regular markup, in which every element is closed and every attribute is quoted.
Compiled code reads that in one pass, so no Python object is made for a node.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from selectolax.lexbor import LexborHTMLParser

from mdsum_udfs.core.arrays import Integers
from mdsum_udfs.core.compiled import compiled
from mdsum_udfs.pages import markup
from mdsum_udfs.pages.markup import Bytes, comment_end, find, holds, is_letter, name_end, name_hash
from mdsum_udfs.pages.parsing import NoArticleError

# Several times the longest live blog. It bounds the memory of the features.
MAX_BLOCKS = 50_000
MAX_TEXT_BYTES = 5_000_000
_MAX_RAW_TEXT = 2 * MAX_TEXT_BYTES  # with its white space
_TOO_LONG = f"the page's text is over the limit of {MAX_BLOCKS:,} lines or {MAX_TEXT_BYTES:,} bytes"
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
    # Written out, an endless text could be several times as long.
    if tree.body and len(tree.raw_html) > _MAX_RAW_TEXT and len(tree.body.text()) > _MAX_RAW_TEXT:
        raise NoArticleError(_TOO_LONG)
    written = ((tree.body and tree.body.html) or "<body></body>").encode(errors="replace")
    page = np.frombuffer(written, np.uint8)
    tags = int(np.count_nonzero(page == ord("<")))
    elements = np.empty((tags, TAG + 1), np.int64)
    blocks = np.zeros((min(tags, MAX_BLOCKS + 1) + 1, CAPITALS + 1), np.int64)
    names = np.empty(min(tags * (_MAX_NAMES + 1), len(written)), np.int64)
    text = np.empty(len(written), np.uint8)
    element_count, block_count, name_count, text_bytes = _read(
        page, markup.name_tables(), elements, blocks, names, text
    )
    if block_count > MAX_BLOCKS or text_bytes > MAX_TEXT_BYTES:
        raise NoArticleError(_TOO_LONG)
    return Outline(
        elements[:element_count],
        blocks[:block_count],
        names[:name_count],
        text[:text_bytes].tobytes().decode(errors="replace"),
    )


@compiled()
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
            size = blocks[block, SIZE]
            if page[at] <= ord(" ") and not size:  # most text is the white space between tags
                at += 1
                continue
            end = find(page, at, ord("<"))
            if not within[current] & markup.HIDDEN:
                if not size:
                    blocks[block, START] = characters
                text_bytes, characters = _copy_text(page, at, end, blocks, block, text, text_bytes, characters)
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
        if traits & markup.VOID:
            at = _tag_end(page, end)
            continue
        element = element_count
        elements[element, PARENT], elements[element, FIRST], elements[element, END] = current, block, -1
        elements[element, DEPTH] = elements[current, DEPTH] + 1 if element else 0
        elements[element, TAG], elements[element, LOOK], elements[element, TRAITS] = tag, tag, traits
        elements[element, KIND], elements[element, PARTS] = tables[1, tag], tables[2, tag]
        # A tag's name has another bucket than the same word in a class.
        elements[element, NAMES], names[name_count] = name_count, tag ^ 1
        at, name_count = _read_attributes(page, end, tables, elements, element, names, name_count + 1)
        if traits & markup.BLOCK:
            # Pages hide whole articles until a script has run, so only the trees may drop a hidden block.
            holders[element], within[element] = element, within[current] & ~markup.HIDDEN
        else:
            holders[element], within[element] = holders[current], within[current] | elements[element, TRAITS]
        current, element_count = element, element_count + 1
    _set_boxes(elements[:element_count], block)
    return element_count, block, name_count, text_bytes


@compiled()
def _copy_text(
    page: Bytes, at: int, end: int, blocks: Integers, block: int, text: Bytes, text_bytes: int, characters: int
) -> tuple[int, int]:
    """Add text to a block, with entities undone and each run of white space as one space."""
    size = commas = digits = capitals = 0
    is_spaced = not blocks[block, SIZE] or text[text_bytes - 1] == ord(" ")
    while at < end:
        byte: int = max(page[np.uint64(at)], ord(" "))
        if byte == ord("&") and at + 3 < end:
            # The parser writes only &amp; &lt; &gt; and &nbsp;
            letter = page[at + 1]
            byte = 38 if letter == ord("a") else 60 if letter == ord("l") else 62 if letter == ord("g") else 32
            at = find(page, at, ord(";"))
        # No branches here, as a processor cannot predict text.
        is_space, starts_character = byte == ord(" "), byte & 0xC0 != 0x80
        is_kept, is_spaced = not (is_space & is_spaced), is_space
        size += (starts_character & (not is_space)) + (_WIDE_SIZE - 1) * ((byte >= 0xE3) & (byte <= 0xED))
        commas += byte == ord(",")
        digits += (byte >= ord("0")) & (byte <= ord("9"))
        capitals += (byte >= ord("A")) & (byte <= ord("Z"))
        text[np.uint64(text_bytes)] = byte
        at, text_bytes, characters = at + 1, text_bytes + is_kept, characters + (is_kept & starts_character)
    blocks[block, SIZE] += size
    blocks[block, COMMAS] += commas
    blocks[block, DIGITS] += digits
    blocks[block, CAPITALS] += capitals
    return text_bytes, characters


@compiled()
def _attribute(page: Bytes, at: int) -> tuple[int, int]:
    """For the attribute after the space at `at`, the places of its `=` and of its closing quote."""
    equals = find(page, at + 2, ord("="))
    return equals, find(page, equals + 2, ord('"'))


@compiled()
def _tag_end(page: Bytes, at: int) -> int:
    while at < len(page) and page[at] != ord(">"):
        at = _attribute(page, at)[1] + 1
    return at + 1


@compiled()
def _read_attributes(
    page: Bytes, at: int, tables: NDArray[np.uint32], elements: Integers, element: int, names: Integers, name_count: int
) -> tuple[int, int]:
    """Note an element's names and whether it is hidden. Gives the place after its tag, and the new count of names."""
    while at < len(page) and page[at] != ord(">"):
        equals, end = _attribute(page, at)
        traits, is_class = tables[0, name_hash(page, at + 1, equals)], page[min(at + 1, len(page) - 1)] == ord("c")
        start, at = equals + 2, end + 1
        if traits & markup.HIDDEN or (traits & markup.STYLE and holds(page, start, end, b"display:none")):
            elements[element, TRAITS] |= markup.HIDDEN
            elements[element, PARTS] |= _HIDDEN_PART
        elif traits & markup.NAMING:
            first = name_count
            name_count = _read_names(page, start, end, names, name_count, elements[element, NAMES] + _MAX_NAMES)
            may_be_unseen = False
            for name in range(first, name_count):
                elements[element, PARTS] |= tables[3, names[name]]
                may_be_unseen |= tables[0, names[name]] & markup.UNSEEN > 0
                if is_class:
                    elements[element, LOOK] = (elements[element, LOOK] * 31 + names[name]) & 0xFFFFFFFF
            is_inline = not elements[element, TRAITS] & markup.BLOCK
            if may_be_unseen and is_class and is_inline and _is_for_screen_readers(page, start, end):
                elements[element, TRAITS] |= markup.HIDDEN
    return at + 1, name_count


@compiled()
def _read_names(page: Bytes, start: int, stop: int, names: Integers, count: int, limit: int) -> int:
    """The words of a value such as `story-body relatedLinks`."""
    while start < stop and count < limit:
        end = start + 1
        if is_letter(page[start]):
            while end < stop and is_letter(page[end]) and not page[end] < ord("a") <= page[end - 1]:
                end += 1
        if end - start > 1:
            names[count] = name_hash(page, start, min(end, start + markup.NAME_LETTERS))
            count += 1
        start = end
    return count


@compiled()
def _is_for_screen_readers(page: Bytes, start: int, end: int) -> bool:
    return (
        holds(page, start, end, b"sr-only")
        or holds(page, start, end, b"visuallyhidden")
        or holds(page, start, end, b"screenreader")
    )


@compiled()
def _set_boxes(elements: Integers, block_count: int) -> None:
    for element in range(len(elements)):
        if not 0 <= elements[element, END] <= block_count:
            elements[element, END] = block_count
        parent = elements[element, PARENT]
        is_same = (
            elements[parent, FIRST] == elements[element, FIRST] and elements[parent, END] == elements[element, END]
        )
        elements[element, BOX] = elements[parent, BOX] if element and is_same else parent
