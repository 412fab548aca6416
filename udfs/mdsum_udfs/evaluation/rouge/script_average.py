"""The averages that ROUGE-1.5.5 prints, which are means of its bootstrap samples and not of the scores."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.compiled import compiled

_RESAMPLES = 1000  # the script's default, and that of every named set of flags


def script_averages(ids: Sequence[str], table: NDArray[np.float64]) -> list[float]:
    """What the script prints for each column when its evaluations have these ids."""
    keys = [f"{name}.".encode() for name in ids]
    in_script_order = table[sorted(range(len(keys)), key=keys.__getitem__)]
    means = _times_drawn(len(keys)) @ in_script_order / (len(keys) * _RESAMPLES)
    return [round(mean, 5) for mean in means.tolist()]


@compiled()
def _times_drawn(count: int) -> NDArray[np.int64]:
    """Sample `i` follows `srand(i)`. Since 5.20, Perl's `rand` is POSIX's drand48 on every platform."""
    times = np.zeros(count, np.int64)
    for sample in range(_RESAMPLES):
        state = (sample << 16) + 0x330E
        for _ in range(count):
            state = (state * 0x5DEECE66D + 0xB) & (2**48 - 1)
            times[int(state / 2.0**48 * count)] += 1
    return times
