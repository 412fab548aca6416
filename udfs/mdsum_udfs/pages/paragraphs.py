"""From the blocks that are kept to an article's paragraphs."""

from mdsum_udfs.core.arrays import Integers
from mdsum_udfs.pages import markup
from mdsum_udfs.pages import outline as column
from mdsum_udfs.pages.features import COLON, Blocks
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
    paragraphs: list[list[str]] = []
    for block, joins_row, may_go_on in zip(kept.tolist(), [False, *is_new_cell], [False, *is_wrapped], strict=False):
        text = blocks.text(block).strip()
        if paragraphs and (joins_row or (may_go_on and text[:1].islower())):
            paragraphs[-1] += (" | " if joins_row else " ", text)
        elif text and (text != title or len(paragraphs) > 2):
            paragraphs.append([text])
    # Pages hold text twice for wide and narrow screens.
    texts = {
        text if len(text) >= _SHORTEST_COPY else place: text for place, text in enumerate(map("".join, paragraphs))
    }
    return tuple(filter(None, (RepairedText(text).text.strip() for text in texts.values())))
