"""From the blocks that are kept to an article's paragraphs."""

from mdsum_udfs.core.arrays import Integers
from mdsum_udfs.pages import markup
from mdsum_udfs.pages import outline as column
from mdsum_udfs.pages.blocks import COLON, Blocks
from mdsum_udfs.text.repair import RepairedText

# A shorter line may well stand twice in an article, as a label or a refrain.
_SHORTEST_COPY = 60


def paragraphs_of(blocks: Blocks, kept: Integers, title: str | None) -> tuple[str, ...]:
    """A table's row is one paragraph, and so is a sentence that a line break cuts. The headline is left out."""
    elements, holders = blocks.outline.elements, blocks.holder[kept]
    is_cell = elements[holders, column.TRAITS] & markup.CELL > 0
    rows = elements[holders, column.PARENT]
    is_new_cell = is_cell[1:] & is_cell[:-1] & (rows[1:] == rows[:-1]) & (holders[1:] != holders[:-1])
    is_wrapped = (holders[1:] == holders[:-1]) & (blocks.outline.blocks[kept[1:], column.BREAKS] == 1)
    is_wrapped &= blocks.ending[kept[:-1]] >= COLON
    pieces: list[str] = []
    text, starts = blocks.outline.text, blocks.starts.tolist()
    joins = zip(kept.tolist(), [False, *is_new_cell.tolist()], [False, *is_wrapped.tolist()], strict=False)
    for block, joins_row, may_go_on in joins:
        line = text[starts[block] : starts[block + 1] - 1]
        if line != title or block > kept[:3][-1]:
            pieces += (" | " if joins_row else " " if may_go_on and line[0].islower() else "\n", line)
    lines = filter(None, map(str.strip, RepairedText("".join(pieces[1:])).text.split("\n")))
    # Pages hold text twice for wide and narrow screens.
    return tuple({line if len(line) >= _SHORTEST_COPY else place: line for place, line in enumerate(lines)}.values())
