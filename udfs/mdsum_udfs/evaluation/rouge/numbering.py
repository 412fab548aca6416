"""Turns a batch of texts into arrays of word numbers, without making a Python string per word."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.arrays import Integers
from mdsum_udfs.core.compiled import compiled

Numbers = NDArray[np.int32]
Flags = NDArray[np.bool_]
Bytes = NDArray[np.uint8]

_SPACE = ord(" ")
_NEWLINE = ord("\n")
_END_OF_TEXT = 0
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)


class Texts(NamedTuple):
    """Text `t` is `tokens[starts[t]:starts[t + 1]]`; `ends_line` marks each line's last token."""

    tokens: Numbers
    ends_line: Flags
    starts: Integers


class Pairs(NamedTuple):
    """Texts in which each prediction is followed by its reference, and each pair has its own numbers.

    The `shared[pair]` words that both texts hold count from 0, and every other word is `shared[pair]`.
    That keeps a pair's tables within the processor's first cache.
    """

    tokens: Numbers
    ends_line: Flags
    starts: Integers
    shared: Integers


def number_words(texts: Sequence[bytes]) -> tuple[Texts, list[str]]:
    """Number the words of UTF-8 texts that hold nothing but words, spaces and newlines.

    Returns the numbered texts, and the word that each number stands for.
    """
    data = np.frombuffer(b"\0".join([*texts, b""]), np.uint8)
    # The word table is much quicker while it fits the cache, so it starts at the size that prose needs.
    slot_bits = 8 + len(data).bit_length() * 2 // 5
    while True:
        tokens, ends_line, starts, spellings = _number_words(data, len(texts), slot_bits)
        if len(starts):
            return Texts(tokens, ends_line, starts), spellings.tobytes().decode().split(" ")[:-1]
        slot_bits += 2


def pair_up(texts: Texts) -> Pairs:
    tokens, shared = _renumber(texts.tokens, texts.starts, int(texts.tokens.max(initial=0)) + 1)
    return Pairs(tokens, texts.ends_line, texts.starts, shared)


@compiled()
def sides(tokens: Numbers, starts: Integers, pair: int) -> tuple[Numbers, Numbers]:
    """A pair's prediction and reference."""
    return tokens[starts[2 * pair] : starts[2 * pair + 1]], tokens[starts[2 * pair + 1] : starts[2 * pair + 2]]


@compiled(nogil=True)
def count_occurrences(texts: Texts, counted: Flags, chosen: Integers) -> tuple[Integers, Integers]:
    """How many tokens of the `counted` words each `chosen` text holds, and how many distinct ones."""
    occurrences, distinct = np.zeros(len(chosen), np.int64), np.zeros(len(chosen), np.int64)
    last_seen_in = np.zeros(len(counted), np.int64)
    for row, text in enumerate(chosen):
        for word in texts.tokens[texts.starts[text] : texts.starts[text + 1]]:
            occurrences[row] += counted[word]
            distinct[row] += counted[word] & (last_seen_in[word] <= row)
            last_seen_in[word] = row + 1
    return occurrences, distinct


@compiled(nogil=True)
def _renumber(tokens: Numbers, starts: Integers, word_count: int) -> tuple[Numbers, Integers]:
    renumbered = np.empty(starts[-1], np.int32)
    shared = np.zeros(len(starts) // 2, np.int64)
    absent, predicted = word_count, word_count + 1
    numbers = np.empty(word_count, np.int32)
    numbers[:] = absent
    for pair in range(len(shared)):
        prediction, reference = sides(tokens, starts, pair)
        for word in prediction:
            numbers[word] = predicted
        count = 0
        for word in reference:
            if numbers[word] == predicted:
                numbers[word] = count
                count += 1
        for at in range(starts[2 * pair], starts[2 * pair + 2]):
            renumbered[at] = min(numbers[tokens[at]], count)
        for word in prediction:
            numbers[word] = absent
        shared[pair] = count
    return renumbered, shared


@compiled(nogil=True)
def _number_words(data: Bytes, text_count: int, slot_bits: int) -> tuple[Numbers, Flags, Integers, Bytes]:
    """Returns empty arrays if the table proves too small."""
    most_tokens = len(data) // 2 + 1
    # An open-addressing table of word number + 1. Spellings are compared, so collisions are safe.
    slots = np.zeros(1 << slot_bits, np.int32)
    spellings = np.empty(len(data), np.uint8)
    spelling_starts = np.empty(len(slots), np.int64)
    spelling_starts[0] = 0
    tokens = np.empty(most_tokens, np.int32)
    ends_line = np.zeros(most_tokens, np.bool_)
    starts = np.zeros(text_count + 1, np.int64)

    token_count = word_count = text = at = 0
    while at < len(data):
        first = at
        digest = np.uint64(0)
        while data[at] > _SPACE:
            digest = (digest + data[at]) * _HASH_FACTOR
            at += 1
        if at > first:
            slot = np.int64(digest >> np.uint64(64 - slot_bits))
            while slots[slot] and not _spells(spellings, spelling_starts[slots[slot] - 1], data, first, at):
                slot = (slot + 1) & (len(slots) - 1)
            if not slots[slot]:
                if word_count > len(slots) // 2:
                    return tokens[:0], ends_line[:0], starts[:0], spellings[:0]
                free = spelling_starts[word_count]
                for offset in range(at - first):
                    spellings[free + offset] = data[first + offset]
                spellings[free + at - first] = _SPACE
                word_count += 1
                spelling_starts[word_count] = free + at - first + 1
                slots[slot] = word_count
            tokens[token_count] = slots[slot] - 1
            token_count += 1
        if token_count and (data[at] == _NEWLINE or data[at] == _END_OF_TEXT):
            ends_line[token_count - 1] = True
        if data[at] == _END_OF_TEXT:
            text += 1
            starts[text] = token_count
        at += 1
    return (
        tokens[:token_count],
        ends_line[:token_count],
        starts,
        spellings[: spelling_starts[word_count]],
    )


@compiled(inline="always")
def _spells(spellings: Bytes, start: int, data: Bytes, first: int, end: int) -> bool:
    matched = 0
    while first + matched < end and spellings[start + matched] == data[first + matched]:
        matched += 1
    return bool(first + matched == end and spellings[start + matched] == _SPACE)
