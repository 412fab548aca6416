"""From a page's expected text to a label for each of its blocks."""

from collections import Counter

import numpy as np

from mdsum_udfs.pages.blocks import Blocks
from mdsum_udfs.text.scan import scan

_RUN = 4


def _runs(words: list[int], length: int) -> list[tuple[int, ...]]:
    return list(zip(*(words[start:] for start in range(length)), strict=False))


def label_blocks(blocks: Blocks, expected: str) -> np.ndarray:
    truth = scan(expected).hashes.tolist()
    words = [scan(blocks.text(block)).hashes.tolist() for block in range(blocks.count)]
    runs = [_runs(block, _RUN) for block in words]
    unused, on_page = Counter(_runs(truth, _RUN)), Counter(run for block in runs for run in block)

    def is_mostly(block: int, test) -> bool:
        return sum(map(test, runs[block])) > len(runs[block]) / 2

    matches = [block for block in range(blocks.count) if is_mostly(block, lambda run: run in unused)]
    anchors = [block for block in matches if is_mostly(block, lambda run: on_page[run] <= unused[run])] or matches
    looks = Counter(blocks.look[anchors].tolist())

    # Of a paragraph and its copy in a teaser or pull quote, the one that is most like the rest of the article wins.
    def oddness(block: int) -> tuple[bool, int, int]:
        distance = min(abs(block - anchor) for anchor in anchors)
        return distance > 0, -looks[blocks.look[block]], distance

    labels = np.zeros(blocks.count, bool)
    for block in sorted(matches, key=oddness):
        if is_mostly(block, lambda run: unused[run] > 0):
            labels[block] = True
            unused.subtract(runs[block])

    # A short block counts where the expected text has it next to the words of a block that counts.
    short_runs = {run for length in range(2, 2 * _RUN) for run in _runs(truth, length)}
    for step, order in ((1, range(blocks.count)), (-1, range(blocks.count - 1, -1, -1))):
        context: list[int] = []
        for block in order:
            own = words[block][::step]
            if context and 0 < len(own) < _RUN and tuple((context + own)[::step]) in short_runs:
                labels[block] = True
            if labels[block]:
                context = (context + own)[-3:]
    return labels
