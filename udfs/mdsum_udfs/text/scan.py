"""Text as arrays of hashed words: the one scan that every fingerprint is made from.

Letter case, punctuation and white space leave no trace in the hashes, so two saves of one page agree. In
scripts written without spaces, each character is a word.

Here and in the modules beside it, NumPy makes the arrays and Numba only fills them: array functions inside
Numba cost seconds to compile, on every machine's first run.
"""

import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

Hashes = NDArray[np.int64]

# What stands between a word and the one before it.
SPACE, SENTENCE_BREAK, PARAGRAPH_BREAK = 0, 1, 2

# Cutting words short joins most inflections in any language, with no stemmer to choose.
STEM_LETTERS = 5

_OTHER, _BLANK, _NEWLINE, _STOP, _WIDE_STOP, _SILENT, _LOWER, _LETTER, _DIGIT, _UNSPACED = range(10)
_UNSPACED_BLOCKS = ((0x0E00, 0x0EFF), (0x1000, 0x109F), (0x1780, 0x17FF), (0x3040, 0x9FFF), (0xF900, 0xFAFF))
_BASIC_PLANE = 0x10000
_FNV_PRIME = 0x100000001B3
_FNV_OFFSET = 0x4BF29CE484222325


class Words(NamedTuple):
    """One entry a word, in reading order."""

    hashes: Hashes
    masked: Hashes  # the same, but all numbers are alike
    stems: Hashes
    starts: NDArray[np.int32]  # in characters
    breaks: NDArray[np.int8]


def scan(text: str) -> Words:
    """Split `text` into words and hash them."""
    characters = np.frombuffer(text.encode("utf-32-le", "replace"), dtype=np.uint32)
    hashes = np.empty((3, len(characters)), np.int64)
    starts, breaks = np.empty(len(characters), np.int32), np.empty(len(characters), np.int8)
    count = _scan(characters, *_character_tables(), *hashes, starts, breaks)
    # Copies, so that the unused ends are freed.
    plain, masked, stems = hashes[:, :count].copy()
    return Words(plain, masked, stems, starts[:count].copy(), breaks[:count].copy())


class Vocabulary:
    """A fixed set of words, as one flag for each of a million hashes. One other word in thousands is taken for one."""

    def __init__(self, words: Iterable[str]) -> None:
        self._flags = np.zeros(1 << 20, bool)
        for hashes in (scan(word).hashes for word in words):
            if len(hashes) == 1:
                self._flags[hashes & (len(self._flags) - 1)] = True

    def holds(self, hashes: Hashes) -> NDArray[np.bool_]:
        return self._flags.take(hashes & (len(self._flags) - 1))


@cache
def _character_tables() -> tuple[NDArray[np.int8], NDArray[np.int32]]:
    """The kind and the lower-case form of each character of the basic plane."""
    characters = [chr(code) for code in range(_BASIC_PLANE)]
    by_category = {"Ll": _LOWER, "Nd": _DIGIT, "Zs": _BLANK, "Cf": _SILENT}
    by_category |= dict.fromkeys(("Lu", "Lt", "Lm", "Lo", "Mn", "Mc"), _LETTER)
    kinds = np.array([by_category.get(unicodedata.category(c), _OTHER) for c in characters], dtype=np.int8)
    for first, last in _UNSPACED_BLOCKS:
        block = kinds[first : last + 1]
        block[block == _LETTER] = _UNSPACED
    for marks, kind in (("\t\r", _BLANK), ("\n\u2029", _NEWLINE), (".!?؟।", _STOP), ("。！？", _WIDE_STOP)):
        kinds[[ord(mark) for mark in marks]] = kind
    return kinds, np.array([ord(c.lower()[0]) for c in characters], dtype=np.int32)


@njit(cache=True)
def mix(value: int) -> int:
    """SplitMix64's finalizer: every bit of the result depends on every bit of `value`."""
    bits = np.uint64(value)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(bits ^ (bits >> np.uint64(31)))  # type: ignore[return-value]


@njit(cache=True)
def _scan(
    characters: NDArray[np.uint32],
    kinds: NDArray[np.int8],
    lower: NDArray[np.int32],
    hashes: Hashes,
    masked: Hashes,
    stems: Hashes,
    starts: NDArray[np.int32],
    breaks: NDArray[np.int8],
) -> int:
    size = len(characters)
    count, at, newlines = 0, 0, 0
    gap, after_stop, after_unspaced = PARAGRAPH_BREAK, False, False
    while at < size:
        kind = kinds[characters[at]] if characters[at] < _BASIC_PLANE else _OTHER
        if kind < _LOWER:
            if kind == _WIDE_STOP or (after_stop and _BLANK <= kind <= _NEWLINE):
                gap = gap or SENTENCE_BREAK
            # The stop after an initial ends no sentence.
            after_stop = after_stop or (kind == _STOP and not (count and at == starts[count - 1] + 1))
            after_unspaced = False
            newlines += kind == _NEWLINE
            at += 1
            continue

        # Hard-wrapped text has single newlines inside its sentences.
        is_wrapped = newlines == 1 and kind == _LOWER and not after_stop
        breaks[count] = PARAGRAPH_BREAK if newlines and not is_wrapped else gap
        starts[count] = at
        word = stem = (_FNV_OFFSET ^ lower[characters[at]]) * _FNV_PRIME
        at += 1
        while kind != _UNSPACED and at < size and characters[at] < _BASIC_PLANE:
            following = kinds[characters[at]]
            if following < _SILENT or following == _UNSPACED:
                break
            if following != _SILENT:
                word = (word ^ lower[characters[at]]) * _FNV_PRIME
                if at - starts[count] < STEM_LETTERS:
                    stem = word
            at += 1

        hashes[count] = mix(word)
        masked[count] = 0 if kind == _DIGIT else hashes[count]
        # One character says little in an unspaced script, so its stem takes in the character before it.
        stems[count] = mix(stem + hashes[count - 1] if after_unspaced and kind == _UNSPACED else stem)
        count += 1
        gap, newlines, after_stop, after_unspaced = SPACE, 0, False, kind == _UNSPACED
    return count
