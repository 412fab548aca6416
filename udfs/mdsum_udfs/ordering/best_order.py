"""The exact best order of a few items, by dynamic programming over their subsets."""

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.arrays import Floats
from mdsum_udfs.core.compiled import compiled

# The table has a row for each subset.
MOST_ITEMS = 13


def best_order(before: Floats, link: Floats, start: Floats) -> NDArray[np.int64]:
    """The order with the highest total.

    It gains `start[i]` if item i is first, `before[i, j]` if i stands anywhere before j, and `link[i, j]` if straight
    before it.
    """
    count = len(start)
    totals, previous = np.full((1 << count, count), -np.inf), np.zeros((1 << count, count), np.int8)
    _fill_tables(before, link, start, totals, previous, np.empty(count, np.uint64))
    order = np.empty(count, np.int64)
    placed, item = len(totals) - 1, int(totals[-1].argmax())
    for place in range(count - 1, -1, -1):
        order[place] = item
        placed, item = placed ^ 1 << item, previous.item(placed, item)
    return order


@compiled()
def _fill_tables(
    before: Floats, link: Floats, start: Floats, totals: Floats, previous: NDArray[np.int8], members: NDArray[np.uint64]
) -> None:
    """For each subset and its last item: the highest total, and the item before that one."""
    count = len(start)
    for placed in range(len(totals) - 1):
        size = 0
        for item in range(count):
            members[size] = item
            size += placed >> item & 1
        for item in range(count):
            if placed >> item & 1:
                continue
            best, gain, last = (-np.inf if placed else start[item]), 0.0, np.uint64(0)
            for member in range(size):
                other = members[member]
                gain += before[other, item]
                total = totals[placed, other] + link[other, item]
                last = other if total > best else last
                best = total if total > best else best
            totals[placed | 1 << item, item], previous[placed | 1 << item, item] = best + gain, last
