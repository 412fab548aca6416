"""The exact best order of a few items, by dynamic programming over their subsets."""

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.arrays import Floats
from mdsum_udfs.core.compiled import compiled

# The table has a row for each subset.
MOST_ITEMS = 13


@compiled()
def best_order(before: Floats, link: Floats, start: Floats) -> NDArray[np.int64]:
    """The order with the highest total.

    It gains `start[i]` if item i is first, `before[i, j]` if i stands anywhere before j, and `link[i, j]` if straight
    before it.
    """
    count = len(start)
    everything = (1 << count) - 1
    totals = np.full((everything + 1, count), -np.inf)
    previous = np.zeros((everything + 1, count), np.int8)
    for placed in range(everything):
        for item in range(count):
            if placed >> item & 1:
                continue
            best, gain = (-np.inf if placed else start[item]), 0.0
            grown = placed | 1 << item
            for other in range(count):
                if placed >> other & 1:
                    gain += before[other, item]
                    if totals[placed, other] + link[other, item] > best:
                        best = totals[placed, other] + link[other, item]
                        previous[grown, item] = other
            totals[grown, item] = best + gain
    order = np.empty(count, np.int64)
    placed, item = everything, int(totals[everything].argmax())
    for place in range(count - 1, -1, -1):
        order[place] = item
        placed, item = placed ^ 1 << item, previous[placed, item]
    return order
