"""What the sentence model sees of each sentence of an English document: its wording, shape, position and topic."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.arrays import Floats, Integers
from mdsum_udfs.core.compiled import compiled
from mdsum_udfs.text.candidate import Candidate
from mdsum_udfs.text.furniture import FURNITURE
from mdsum_udfs.text.hashes import Hashes, frequencies, mix
from mdsum_udfs.text.passages import page_vocabulary
from mdsum_udfs.text.scan import Vocabulary, is_in, scan, stop_vocabulary
from mdsum_udfs.text.verbs import NARRATIVE_VERBS

BUCKETS = 1 << 17
_COUNTS = 7
_OF_NEIGHBOURS = 4
# The columns of `with_scores`.
COLUMNS = _COUNTS + 2 * _OF_NEIGHBOURS + 19


class Features(NamedTuple):
    wording: Integers  # a bucket for each word and word pair, sentence after sentence
    offsets: Integers
    table: NDArray[np.float32]

    def wording_scores(self, weights: NDArray[np.float32]) -> Floats:
        starts, ends = self.offsets[:-1], self.offsets[1:]
        return np.add.reduceat(weights.take(self.wording), starts) / np.sqrt(ends - starts)

    def with_scores(self, scores: Floats) -> NDArray[np.float32]:
        """The table, with what a linear model makes of each sentence's wording, and of that around it."""
        rows = np.empty((len(scores), COLUMNS), np.float32)
        rows[:, :-4] = self.table
        mean = scores.sum() / len(scores)
        rows[:, -4], rows[:, -3] = scores, scores - mean
        rows[1:, -2], rows[:-1, -1] = scores[:-1], scores[1:]
        rows[0, -2] = rows[-1, -1] = mean
        return rows


def features_of(candidates: Sequence[Candidate]) -> Features:
    texts = [candidate.text for candidate in candidates]
    words = scan("\n".join(texts))
    bounds = words.starts.searchsorted(np.array([0, *accumulate([len(text) + 1 for text in texts])], np.int32))
    flags = np.empty((_COUNTS, len(words.hashes)), np.bool_)
    _flag_words(words.hashes, words.masked, words.is_capitalized, frequencies(words.stems), *_vocabularies(), flags)
    own = np.fromiter(chain.from_iterable(map(_own, candidates)), np.float32).reshape(len(texts), -1)
    offsets = 2 * bounds + 3 * np.arange(len(bounds))
    wording, table = np.empty(offsets[-1], np.int64), np.zeros((len(texts), COLUMNS - 4), np.float32)
    _hash_wording(words.masked, words.is_capitalized & flags[0], bounds, wording)
    _fill_table(flags, bounds, own, table)
    return Features(wording, offsets, table)


def _own(candidate: Candidate) -> tuple[float, ...]:
    text = candidate.text
    return (
        candidate.flaw in FURNITURE, candidate.flaw is not None, candidate.length, candidate.paragraph,
        text.count("ed "), text.count("ing "), text.count("s "), text.count(","), "(" in text or ":" in text,
        len(candidate.quoted), text[-1] in "?!",
    )  # fmt: skip


@cache
def _vocabularies() -> tuple[NDArray[np.uint8], ...]:
    return stop_vocabulary("en").bits, page_vocabulary().bits, Vocabulary(NARRATIVE_VERBS).bits


@compiled()
def _flag_words(
    words: Hashes,
    masked: Hashes,
    is_capitalized: NDArray[np.bool_],
    uses: Integers,
    stop_words: NDArray[np.uint8],
    page_words: NDArray[np.uint8],
    verbs: NDArray[np.uint8],
    flags: NDArray[np.bool_],
) -> None:
    for at in range(len(words)):
        is_content = not is_in(stop_words, words[at])
        flags[0, at], flags[1, at], flags[2, at] = is_content, is_content & (uses[at] > 1), is_content & (uses[at] > 3)
        flags[3, at], flags[4, at] = is_capitalized[at], masked[at] == 0
        flags[5, at], flags[6, at] = is_in(page_words, words[at]), is_in(verbs, words[at])


@compiled()
def _hash_wording(words: Hashes, is_name: NDArray[np.bool_], bounds: Integers, wording: Integers) -> None:
    """Each word, each pair, and both ends. In a pair all names are alike, so that no story is learnt."""
    at = 0
    for sentence in range(len(bounds) - 1):
        before, opening = 1, 0
        for word in range(bounds[sentence], bounds[sentence + 1]):
            this = 2 if is_name[word] and word > bounds[sentence] else words[word]
            wording[at], wording[at + 1] = words[word] % BUCKETS, mix(3 * before + this) % BUCKETS
            opening = 3 * opening + this if word < bounds[sentence] + 3 else opening
            before, at = this, at + 2
        wording[at], wording[at + 1], wording[at + 2] = mix(before + 5) % BUCKETS, mix(opening) % BUCKETS, 0
        at += 3


@compiled()
def _fill_table(
    flags: NDArray[np.bool_], bounds: Integers, own: NDArray[np.float32], table: NDArray[np.float32]
) -> None:
    count, width = own.shape
    for row in range(count):
        for flag in range(_COUNTS):
            total = 0
            for word in range(bounds[row], bounds[row + 1]):
                total += flags[flag, word]
            table[row, flag] = total
        content = table[row, 0]
        for flag in range(_COUNTS):
            table[row, flag] /= max(1, content if flag in (1, 2) else bounds[row + 1] - bounds[row])
        for column in range(width):
            table[row, _COUNTS + column] = own[row, column]
        at = _COUNTS + width
        for side, other in enumerate((row - 1, row + 1)):
            for column in range(_OF_NEIGHBOURS):
                is_there = 0 <= other < count
                value = (own[other, column] if column < 3 else own[other, 3] == own[row, 3]) if is_there else -1
                table[row, at + side * _OF_NEIGHBOURS + column] = value
        at += 2 * _OF_NEIGHBOURS
        table[row, at], table[row, at + 1] = row, count - row
        table[row, at + 2], table[row, at + 3] = row / count, own[count - 1, 3] / count
