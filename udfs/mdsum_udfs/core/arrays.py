"""The small array operations that the algorithms share."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Number = TypeVar("Number", np.int64, np.uint32)


def distinct(values: NDArray[Number]) -> NDArray[Number]:
    """np.unique, at a fraction of its cost on short arrays."""
    ordered = np.sort(values)
    is_new = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_new[1:])
    return ordered[is_new]


def owners_of(offsets: NDArray[np.integer]) -> Integers:
    """The row of each item, where row `i` has the items from `offsets[i]` to `offsets[i + 1]`."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
