"""Fingerprints of whole texts and of their runs of words."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from mdsum_udfs.text.scan import Hashes, mix

SHINGLE_WORDS = 4

_MULTIPLIER = 0x2545F4914F6CDD1D


@njit(cache=True)
def fingerprint(words: Hashes) -> int:
    """One 64-bit hash of a run of words."""
    value = 0
    for word in words:
        value = value * _MULTIPLIER + word + 1
    return mix(value)


def shingles(words: Hashes) -> Hashes:
    """The fingerprint of every run of SHINGLE_WORDS words. A shorter text is its own single shingle."""
    width = min(SHINGLE_WORDS, len(words))
    result = np.empty(len(words) - width + 1 if width else 0, np.int64)
    _fingerprint_runs(words, width, result)
    return result


def contains(ordered: Hashes, values: Hashes) -> NDArray[np.bool_]:
    """For each of `values`, whether the ascending set holds it."""
    found = np.zeros(len(values), bool)
    if len(ordered):
        _look_up(ordered, values, found)
    return found


@njit(cache=True)
def holds(ordered: Hashes, value: int) -> bool:
    """A binary search of a set that is not empty. Its step has no branch, since hashes defeat prediction."""
    base, size = np.uint64(0), np.uint64(len(ordered))
    while size > 1:
        half = size >> np.uint64(1)
        base += half * np.uint64(ordered[base + half] <= value)
        size -= half
    return ordered[base] == value


@njit(cache=True)
def _look_up(ordered: Hashes, values: Hashes, found: NDArray[np.bool_]) -> None:
    for index in range(len(values)):
        found[index] = holds(ordered, values[index])


@njit(cache=True)
def _fingerprint_runs(words: Hashes, width: int, result: Hashes) -> None:
    for start in range(len(result)):
        result[start] = fingerprint(words[start : start + width])
