"""Faults that the trees make because they judge one block at a time."""

import re

import numpy as np

from mdsum_udfs.core.arrays import Floats, Integers
from mdsum_udfs.pages import markup
from mdsum_udfs.pages import outline as column
from mdsum_udfs.pages.blocks import HEADLINE, PROSE_SIZE, REPEATED, STOP, Blocks

_SURE = 2.0  # log-odds
_LONG_GAP = 10  # blocks: more than an advert or a box of teasers within an article has
_LINES_OF_A_VALUE = 2  # a cell with more may be a column of the page's layout
_SHORTEST_QUOTE = 50
# More than real pages have, which bounds the time.
_MOST_QUOTES, _MOST_HEADLINES = 30, 30
_AROUND_QUOTE = '"“”„«» .'
_POINTER = re.compile(r"[^\d:：]{3,24}[:：]")
_PARAGRAPH = markup.tag_kind("p")


def corrected(blocks: Blocks, log_odds: Floats, kept: Integers) -> Integers:
    if not len(kept):
        return kept
    kept = _without_strays(blocks, log_odds, _before_next_article(blocks, kept))
    return _with_whole_rows(blocks, _without_pull_quotes(blocks, log_odds, _without_pointers(blocks, kept)))


def _before_next_article(blocks: Blocks, kept: Integers) -> Integers:
    """A page that scrolls without end has other articles below, each under a headline that is set like the first."""
    title = blocks.title
    if blocks.kind[title] != HEADLINE or blocks.in_title[title] <= 0.5:
        return kept
    for block in (blocks.look == blocks.look[title]).nonzero()[0][: _MOST_HEADLINES + 1].tolist():
        is_apart = blocks.boxes[0, block] != blocks.boxes[0, title] and blocks.in_title[block] < 0.5
        if is_apart and max(title, kept[0]) < block < kept[-1] and block not in kept:
            return kept[kept < block]
    return kept


def _without_strays(blocks: Blocks, log_odds: Floats, kept: Integers) -> Integers:
    """Doubtful text far below the article, and set unlike it, is a comment or a teaser."""
    is_sure = log_odds[kept] > _SURE
    body = kept[is_sure & (blocks.size[kept] > PROSE_SIZE / 2)]
    tail = kept[kept >= body[-1]] if len(body) else body
    gaps = (tail[1:] - tail[:-1] > _LONG_GAP).nonzero()[0]
    if not len(gaps):
        return kept
    return kept[(kept <= tail[gaps[0]]) | is_sure | np.isin(blocks.look[kept], blocks.look[body])]


def _without_pointers(blocks: Blocks, kept: Integers) -> Integers:
    """A label and then a linked headline, such as "Read more: ...", in any language."""
    linked = kept[blocks.linked[kept] > 0.5]
    pointers = [
        block
        for block in linked[(blocks.kind[linked] <= _PARAGRAPH) & (blocks.ending[linked] != STOP)].tolist()
        if (label := _POINTER.match(blocks.text(block)))
        and blocks.word_counts[block] > 5
        and blocks.size[block] * (1 - blocks.linked[block]) <= label.end()
    ]
    return np.setdiff1d(kept, pointers) if pointers else kept


def _without_pull_quotes(blocks: Blocks, log_odds: Floats, kept: Integers) -> Integers:
    """A doubtful line that a longer paragraph has word for word."""
    may_repeat = (blocks.measures[REPEATED] > 0.8) & (blocks.size >= _SHORTEST_QUOTE) & (log_odds < _SURE)
    doubtful = kept[may_repeat[kept]][:_MOST_QUOTES].tolist()
    lines = list(map(blocks.text, kept.tolist())) if doubtful else []

    def is_quoted(line: str) -> bool:
        words = line.strip(_AROUND_QUOTE)
        return any(len(other) > len(line) and words in other for other in lines)

    quotes = [block for block in doubtful if is_quoted(blocks.text(block))]
    return np.setdiff1d(kept, quotes) if quotes else kept


def _with_whole_rows(blocks: Blocks, kept: Integers) -> Integers:
    """A table's row that lost a cell would show its values under the wrong headings."""
    elements = blocks.outline.elements
    cells = (elements[blocks.holder, column.TRAITS] & markup.CELL).nonzero()[0]
    if not len(cells):
        return kept
    holders = elements[blocks.holder[cells]]
    is_value = holders[:, column.END] - holders[:, column.FIRST] <= _LINES_OF_A_VALUE
    cells, rows = cells[is_value], holders[is_value, column.PARENT]
    is_kept, sizes = np.zeros(blocks.count, bool), blocks.size[cells]
    is_kept[kept] = True
    is_kept[cells] |= (2 * np.bincount(rows, sizes * is_kept[cells]) > np.bincount(rows, sizes))[rows]
    return is_kept.nonzero()[0]
