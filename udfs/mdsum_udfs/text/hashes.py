"""Arrays of 64-bit hashes: mixing them, joining runs of them, and looking them up."""

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.compiled import compiled
from mdsum_udfs.core.inlined import inlined

Hashes = NDArray[np.int64]

_MULTIPLIER = 0x2545F4914F6CDD1D


@compiled()
def mix(value: int) -> int:
    """SplitMix64's finalizer: every bit of the result depends on every bit of `value`."""
    bits = np.uint64(value)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(bits ^ (bits >> np.uint64(31)))  # type: ignore[return-value]


@compiled()
def fingerprint(words: Hashes) -> int:
    """One 64-bit hash of a run of words."""
    return fingerprint_between(words, 0, len(words))


@inlined
def fingerprint_between(words: Hashes, start: int, end: int) -> int:
    """For compiled loops, in which a slice would cost more than its hash."""
    value = 0
    for at in range(start, end):
        value = value * _MULTIPLIER + words[np.uint64(at)] + 1
    return mix(value)


def frequencies(hashes: Hashes) -> NDArray[np.int64]:
    """For each of `hashes`, how many of them are equal to it."""
    found = np.empty(len(hashes), np.int64)
    _count(hashes, np.zeros((2, 2 << len(hashes).bit_length()), np.int64), found)
    return found


@compiled()
def _count(hashes: Hashes, table: Hashes, found: NDArray[np.int64]) -> None:
    """The table has a hash and its count in each column, and is never half full."""
    last = table.shape[1] - 1
    for index in range(len(hashes)):
        slot = hashes[index] & last
        while table[1, slot] and table[0, slot] != hashes[index]:
            slot = (slot + 1) & last
        table[0, slot], found[index] = hashes[index], slot
        table[1, slot] += 1
    for index in range(len(hashes)):
        found[index] = table[1, found[index]]


def contains(ordered: Hashes, values: Hashes) -> NDArray[np.bool_]:
    """For each of `values`, whether the ascending set holds it."""
    found = np.zeros(len(values), bool)
    if len(ordered):
        _look_up(ordered, values, found)
    return found


@compiled()
def count_shared(first: Hashes, second: Hashes) -> int:
    """How many values two ascending sets have in common."""
    shared = left = right = np.uint64(0)
    while left < len(first) and right < len(second):
        ours, theirs = first[left], second[right]
        shared += np.uint64(ours == theirs)
        left += np.uint64(ours <= theirs)
        right += np.uint64(theirs <= ours)
    return int(shared)


@inlined
def holds(ordered: Hashes, value: int) -> bool:
    """A binary search of a set that is not empty. Its step has no branch, since hashes defeat prediction."""
    base, size = np.uint64(0), np.uint64(len(ordered))
    while size > 1:
        half = size >> np.uint64(1)
        base += half * np.uint64(ordered[base + half] <= value)
        size -= half
    return ordered[base] == value


@compiled()
def _look_up(ordered: Hashes, values: Hashes, found: NDArray[np.bool_]) -> None:
    for index in range(len(values)):
        found[index] = holds(ordered, values[index])
