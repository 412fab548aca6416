"""Text as arrays of hashed words: the one scan that every fingerprint is made from.

Letter case, punctuation and white space leave no trace in the hashes, so two saves of one page agree. The marks that
change a number's value do: its sign, its currency, and what joins it to the number before.

NumPy makes the arrays and Numba only fills them: array functions inside Numba cost seconds to compile, on every
machine's first run.
"""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from mdsum_udfs.core.compiled import compiled
from mdsum_udfs.core.inlined import inlined
from mdsum_udfs.text.hashes import Hashes, mix
from mdsum_udfs.text.language import get_language
from mdsum_udfs.text.words import INVISIBLE, MARK, SPACED_LETTER, UNSPACED_LETTER

# What stands between a word and the one before it.
SPACE, SENTENCE_BREAK, PARAGRAPH_BREAK = 0, 1, 2

# Cutting words short joins most inflections in any language, with no stemmer to choose.
STEM_LETTERS = 5

_OTHER, _BLANK, _NEWLINE, _STOP, _WIDE_STOP, _DASH, _JOINER, _UNIT = range(8)
_SILENT, _MARK, _LOWER, _UPPER, _LETTER, _DIGIT, _UNSPACED = range(8, 15)
# A later kind wins over an earlier one.
_CHARACTERS = {
    _LETTER: SPACED_LETTER,
    _LOWER: r"\p{Ll}",
    _UPPER: r"[\p{Lu}\p{Lt}]",
    _DIGIT: r"\p{Nd}",
    _MARK: MARK,
    _UNSPACED: UNSPACED_LETTER,
    _SILENT: INVISIBLE,
    _BLANK: r"[\p{Zs}\t\r]",
    _NEWLINE: r"[\n\u2029]",
    _STOP: "[.!?؟।]",
    _WIDE_STOP: "[。！？]",
    _DASH: "[-‐‑‒–−－]",
    _JOINER: "[,:/]",
    _UNIT: r"[\p{Sc}%‰％<>≤≥±▲▼]",
}
_BASIC_PLANE = 0x10000
_VOCABULARY_BITS = 1 << 20
_FNV_PRIME = 0x100000001B3
_FNV_OFFSET = 0x4BF29CE484222325


class Words(NamedTuple):
    """One entry a word, in reading order."""

    hashes: Hashes
    masked: Hashes  # the same, but all numbers are alike
    stems: Hashes
    starts: NDArray[np.int32]  # in characters
    breaks: NDArray[np.int8]
    is_capitalized: NDArray[np.bool_]


def scan(text: str) -> Words:
    """Split `text` into words and hash them."""
    characters = np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)
    hashes = np.empty((3, len(characters)), np.int64)
    starts, flags = np.empty(len(characters), np.int32), np.empty((2, len(characters)), np.int8)
    count = _scan(characters, *_character_tables(), hashes, starts, flags)
    # Copies, so that the unused ends are freed.
    hashes, flags = hashes[:, :count].copy(), flags[:, :count].copy()
    return Words(hashes[0], hashes[1], hashes[2], starts[:count].copy(), flags[0], flags[1].view(np.bool_))


class Vocabulary:
    """A fixed set of words, as one flag for each of a million hashes. One other word in thousands is taken for one."""

    def __init__(self, words: Iterable[str]) -> None:
        # As bits, all vocabularies fit in the processor's cache together.
        self.bits = np.zeros(_VOCABULARY_BITS // 8, np.uint8)
        for hashes in (scan(word).hashes.tolist() for word in words):
            if len(hashes) == 1:
                self.bits[hashes[0] % _VOCABULARY_BITS // 8] |= 1 << hashes[0] % 8

    def holds(self, hashes: Hashes) -> NDArray[np.bool_]:
        found = np.empty(len(hashes), np.bool_)
        _look_up(self.bits, hashes, found)
        return found


@cache
def stop_vocabulary(language: str) -> Vocabulary:
    return Vocabulary(get_language(language).stop_words)


@inlined
def is_in(bits: NDArray[np.uint8], word: int) -> bool:
    """`Vocabulary.holds` for one word, in compiled code."""
    return bits[(word & (_VOCABULARY_BITS - 1)) >> 3] >> (word & 7) & 1 == 1


@compiled()
def _look_up(bits: NDArray[np.uint8], hashes: Hashes, found: NDArray[np.bool_]) -> None:
    for index in range(len(hashes)):
        found[index] = is_in(bits, hashes[index])


@cache
def _character_tables() -> tuple[NDArray[np.int8], NDArray[np.int32]]:
    """The kind and the lower-case form of each character of the basic plane."""
    characters = np.arange(_BASIC_PLANE, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")
    kinds = np.full(_BASIC_PLANE, _OTHER, np.int8)
    for kind, pattern in _CHARACTERS.items():
        for run in regex.finditer(f"(?V1){pattern}+", characters):
            kinds[run.start() : run.end()] = kind
    lower = np.arange(_BASIC_PLANE, dtype=np.int32)
    for found in regex.finditer(r"\p{Changes_When_Lowercased}", characters):
        lower[found.start()] = ord(found.group().lower()[0])
    return kinds, lower


@compiled()
def _scan(
    characters: NDArray[np.uint32],
    kinds: NDArray[np.int8],
    lower: NDArray[np.int32],
    hashed: Hashes,
    starts: NDArray[np.int32],
    flags: NDArray[np.int8],
) -> int:
    hashes, masked, stems, breaks, is_capitalized = hashed[0], hashed[1], hashed[2], flags[0], flags[1]
    size = len(characters)
    count, at, newlines = 0, 0, 0
    gap, after_stop, after_unspaced = PARAGRAPH_BREAK, False, False
    while at < size:
        kind = kinds[characters[at]] if characters[at] < _BASIC_PLANE else _OTHER
        if kind < _MARK:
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
        start = starts[count] = at
        is_capitalized[count] = kind == _UPPER
        word = stem = (_FNV_OFFSET ^ lower[characters[at]]) * _FNV_PRIME
        at += 1
        while at < size and characters[at] < _BASIC_PLANE:
            following = kinds[characters[at]]
            if following < _SILENT or following == _UNSPACED or (kind == _UNSPACED and following != _MARK):
                break
            if following != _SILENT:
                word = (word ^ lower[characters[at]]) * _FNV_PRIME
                if at - start < STEM_LETTERS:
                    stem = word
            at += 1

        if kind == _DIGIT:
            word += _value_marks(characters, kinds, start, at)
        hashes[count] = mix(word)
        masked[count] = 0 if kind == _DIGIT else hashes[count]
        # One character says little in an unspaced script, so its stem takes in the character before it.
        stems[count] = mix(stem + hashes[count - 1] if after_unspaced and kind == _UNSPACED else stem)
        count += 1
        gap, newlines, after_stop, after_unspaced = SPACE, 0, False, kind == _UNSPACED
    return count


@inlined
def _value_marks(characters: NDArray[np.uint32], kinds: NDArray[np.int8], start: int, end: int) -> int:
    """Tells -2 from 2, $2 from £2 and 2%, and the 5 of 2.5 from that of 2-5."""
    marks = 0
    for at in (start - 1, end + (_kind_at(characters, kinds, end) == _BLANK)):
        if _kind_at(characters, kinds, at) == _UNIT:
            marks += characters[at]
    start -= _kind_at(characters, kinds, start - 1) == _UNIT
    mark, before = _kind_at(characters, kinds, start - 1), _kind_at(characters, kinds, start - 2)
    if mark == _DASH and (before == _DIGIT or (before < _MARK and before != _DASH)):
        return marks + 1
    return marks + characters[start - 1] if before == _DIGIT and mark in (_STOP, _JOINER) else marks


@inlined
def _kind_at(characters: NDArray[np.uint32], kinds: NDArray[np.int8], at: int) -> int:
    return kinds[characters[at]] if 0 <= at < len(characters) and characters[at] < _BASIC_PLANE else _OTHER
