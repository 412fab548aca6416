"""What the sentence model sees of each sentence of an English document: its wording, shape, position and topic."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.arrays import Floats, Integers
from mdsum_udfs.core.compiled import compiled
from mdsum_udfs.text.candidate import Candidate
from mdsum_udfs.text.furniture import FURNITURE
from mdsum_udfs.text.hashes import Hashes, mix
from mdsum_udfs.text.language import get_language
from mdsum_udfs.text.passages import page_vocabulary
from mdsum_udfs.text.scan import Vocabulary, scan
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
        return np.add.reduceat(weights[self.wording], self.offsets[:-1]) / np.sqrt(np.diff(self.offsets))

    def with_scores(self, scores: Floats) -> NDArray[np.float32]:
        """The table, with what a linear model makes of each sentence's wording, and of that around it."""
        rows = np.empty((len(scores), COLUMNS), np.float32)
        rows[:, :-4] = self.table
        rows[:, -4], rows[:, -3] = scores, scores - scores.mean()
        rows[1:, -2], rows[:-1, -1] = scores[:-1], scores[1:]
        rows[0, -2] = rows[-1, -1] = scores.mean()
        return rows


def features_of(candidates: Sequence[Candidate]) -> Features:
    texts = [candidate.text for candidate in candidates]
    words = scan("\n".join(texts))
    bounds = np.searchsorted(words.starts, np.cumsum([0, *(len(text) + 1 for text in texts)]))
    is_content = ~_vocabularies()[0].holds(words.hashes)
    _, stem, uses = np.unique(words.stems, return_inverse=True, return_counts=True)
    flags = np.array(
        [
            is_content,
            is_content & (uses[stem] > 1),
            is_content & (uses[stem] > 3),
            words.is_capitalized,
            words.masked == 0,
            page_vocabulary().holds(words.hashes),
            _vocabularies()[1].holds(words.hashes),
        ]
    )
    own = np.array([_own(candidate) for candidate in candidates], np.float32)
    offsets = 2 * bounds + 3 * np.arange(len(bounds))
    wording, table = np.empty(offsets[-1], np.int64), np.zeros((len(texts), COLUMNS - 4), np.float32)
    _hash_wording(words.masked, words.is_capitalized & is_content, bounds, wording)
    _fill_table(flags, bounds, own, table)
    return Features(wording, offsets, table)


def _own(candidate: Candidate) -> tuple[float, ...]:
    text = candidate.text
    return (
        *(candidate.flaw in FURNITURE, candidate.flaw is not None, candidate.length, candidate.paragraph),
        *(text.count("ed "), text.count("ing "), text.count("s "), text.count(","), "(" in text or ":" in text),
        *(len(candidate.quoted), text[-1] in "?!"),
    )


@cache
def _vocabularies() -> tuple[Vocabulary, Vocabulary]:
    return Vocabulary(get_language("en").stop_words), Vocabulary(NARRATIVE_VERBS)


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
            for word in range(bounds[row], bounds[row + 1]):
                table[row, flag] += flags[flag, word]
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
