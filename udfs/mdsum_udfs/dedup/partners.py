"""For each text of a story, the few earlier ones that are worth comparing with it, in near-linear time."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.arrays import Floats, Integers
from mdsum_udfs.core.compiled import compiled
from mdsum_udfs.text.hashes import Hashes, count_shared

_PARTNERS = 4
# Of the texts that hold a shingle, only the first few get its vote, so a sentence that all share costs linear time.
_VOTES = 16


def earlier_partners(sets: Sequence[Hashes]) -> list[list[tuple[int, int]]]:
    """Each ascending set's likest earlier ones, the likest first, with how many shingles it shares with each."""
    if len(sets) <= _PARTNERS + 1:
        chosen = [list(range(text)) for text in range(len(sets))]
    else:
        chosen = [[other for other in row if other >= 0] for row in _elect(sets).tolist()]
    shared = (
        [(other, count_shared(sets[other], own)) for other in others] for own, others in zip(sets, chosen, strict=True)
    )
    return [sorted(pairs, key=lambda pair: (-pair[1], pair[0])) for pairs in shared]


def _elect(sets: Sequence[Hashes]) -> Integers:
    sizes = np.array([len(each) for each in sets])
    shingles = np.concatenate(sets)
    order = np.argsort(shingles, kind="stable")
    starts = np.flatnonzero(np.append(True, np.diff(shingles[order]) != 0))
    counts = np.diff(starts, append=len(order))
    first, holders = np.empty((2, len(order)), np.int64)
    first[order], holders[order] = np.repeat(starts, counts), np.repeat(counts, counts)
    owners = np.repeat(np.arange(len(sets)), sizes)[order]
    partners = np.full((len(sets), _PARTNERS), -1)
    offsets = np.append(0, np.cumsum(sizes))
    _vote(offsets, first, holders, owners, np.zeros(len(sets)), np.empty(len(sets), np.int64), partners)
    return partners


@compiled()
def _vote(
    offsets: Integers,
    first: Integers,
    holders: Integers,
    owners: Integers,
    votes: Floats,
    voted: NDArray[np.int64],
    partners: Integers,
) -> None:
    """A shingle's vote weighs less the more texts hold it, so that a true copy wins over a common template."""
    for text in range(len(partners)):
        count = 0
        for entry in range(offsets[text], offsets[text + 1]):
            for place in range(first[entry], first[entry] + min(holders[entry], _VOTES)):
                other = owners[place]
                if other >= text:
                    break
                if votes[other] == 0:
                    voted[count] = other
                    count += 1
                votes[other] += 1 / holders[entry]
        for rank in range(min(count, _PARTNERS)):
            best = voted[0]
            for other in voted[:count]:
                if votes[other] > votes[best]:
                    best = other
            partners[text, rank], votes[best] = best, 0
        for other in voted[:count]:
            votes[other] = 0
