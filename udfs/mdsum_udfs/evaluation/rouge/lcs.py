"""Compiled longest common subsequences, 64 reference tokens to a machine word."""

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros
from numpy.typing import NDArray

from mdsum_udfs.core.arrays import Integers
from mdsum_udfs.core.compiled import compiled
from mdsum_udfs.evaluation.rouge.numbering import Flags, Numbers, Pairs, sides

Bits = NDArray[np.uint64]

_NONE = np.uint64(0)
_ONE = np.uint64(1)
_ALL = ~_NONE


@compiled(nogil=True)
def lcs_lengths(pairs: Pairs) -> Integers:
    lengths = np.zeros(len(pairs.shared), np.int64)
    for pair, shared in enumerate(pairs.shared):
        if shared == 0:
            continue
        prediction, reference = sides(pairs.tokens, pairs.starts, pair)
        one_line = np.zeros(len(prediction), np.bool_)
        for bits in _rises(prediction, one_line, _places(reference, shared))[:, -1]:
            while bits:
                bits &= bits - _ONE
                lengths[pair] += 1
    return lengths


@compiled(nogil=True)
def union_lcs(pairs: Pairs) -> Flags:
    """Mark each reference token that is in the LCS of its line and some line of the prediction."""
    marks = np.zeros(len(pairs.tokens), np.bool_)
    for pair, shared in enumerate(pairs.shared):
        first, middle, last = pairs.starts[2 * pair], pairs.starts[2 * pair + 1], pairs.starts[2 * pair + 2]
        prediction, ends_line = pairs.tokens[first:middle], pairs.ends_line[first:middle]
        start = middle
        for end in range(middle + 1, last + 1):
            if pairs.ends_line[end - 1]:
                _trace_back(prediction, ends_line, _places(pairs.tokens[start:end], shared), marks[start:end])
                start = end
    return marks


@compiled()
def _places(reference: Numbers, shared: int) -> Bits:
    """For each block of 64 tokens and each shared word, a bit for each place that holds the word."""
    places = np.zeros(((len(reference) + 63) // 64, shared + 1), np.uint64)
    for at, word in enumerate(reference):
        places[at // 64, word] |= np.uint64(word != shared) << np.uint64(at % 64)
    return places


@compiled()
def _rises(prediction: Numbers, ends_line: Flags, places: Bits) -> Bits:
    """Each line's LCS table in bits: for each of its tokens, the reference places where the length rises by one."""
    rises = np.empty((len(places), len(prediction)), np.uint64)
    carries = np.zeros(len(prediction), np.uint64)
    for block in range(len(places)):
        level = _ALL
        for at, word in enumerate(prediction):
            matched = level & places[block, word]
            total = level + matched + carries[at]
            carries[at] = (matched | (level & ~total)) >> np.uint64(63)
            level = total | (level ^ matched)
            rises[block, at] = ~level
            level |= _ALL * np.uint64(ends_line[at])
    return rises


@compiled()
def _trace_back(prediction: Numbers, ends_line: Flags, places: Bits, marks: Flags) -> None:
    """Mark the LCSs that ROUGE finds: from the end, take a match, else go back in the reference where that is free."""
    rises = _rises(prediction, ends_line, places)
    block, open_places = 0, _NONE
    for at in range(len(prediction) - 1, -1, -1):
        if ends_line[at]:
            block, open_places = len(places) - 1, _ALL
        word = prediction[at]
        stops = (places[block, word] | rises[block, at]) & open_places
        while not stops and block > 0:
            block -= 1
            stops = places[block, word] | rises[block, at]
        if stops:
            bit = np.uint64(63) - leading_zeros(stops)
            matched = (places[block, word] >> bit) & _ONE
            marks[64 * block + np.int64(bit)] |= matched != _NONE
            open_places = (_ALL >> (np.uint64(63) - bit)) >> matched
        else:
            open_places = _NONE
