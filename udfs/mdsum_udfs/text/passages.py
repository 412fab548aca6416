"""Passages, the unit in which boilerplate is counted and cut.

A passage is roughly a sentence, and never crosses a paragraph break. Many archives have lost their paragraph
breaks, and a footer's sentences are repeated whether or not they have.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.arrays import distinct
from mdsum_udfs.core.compiled import compiled
from mdsum_udfs.text import abbreviations
from mdsum_udfs.text.furniture import page_words
from mdsum_udfs.text.hashes import Hashes, fingerprint_between, holds
from mdsum_udfs.text.scan import PARAGRAPH_BREAK, SENTENCE_BREAK, Vocabulary, Words, scan


class Passages(NamedTuple):
    bounds: Hashes  # passage i is the words from bounds[i] up to bounds[i + 1]
    keys: Hashes  # equal for passages that differ only in their numbers

    @property
    def sizes(self) -> Hashes:
        return self.bounds[1:] - self.bounds[:-1]


def find_passages(words: Words) -> Passages:
    bounds, keys = np.empty(len(words.hashes) + 1, np.int64), np.empty(len(words.hashes), np.int64)
    count = _find(words.masked, words.breaks, _abbreviations(), bounds, keys)
    return Passages(bounds[: count + 1].copy(), keys[:count].copy())


@cache
def page_vocabulary() -> Vocabulary:
    return Vocabulary(page_words())


@cache
def _abbreviations() -> Hashes:
    """A break after one of these would cut the "Gov." that opens an article along with the banner before it."""
    return distinct(scan(" ".join(abbreviations.titles("en") | abbreviations.AMBIGUOUS)).hashes)


@compiled()
def _find(masked: Hashes, breaks: NDArray[np.int8], short_forms: Hashes, bounds: Hashes, keys: Hashes) -> int:
    count = bounds[0] = 0
    for end in range(1, len(masked) + 1):
        gap = breaks[end] if end < len(masked) else PARAGRAPH_BREAK
        if gap == PARAGRAPH_BREAK or (gap == SENTENCE_BREAK and not holds(short_forms, masked[end - 1])):
            # Inverted, so that a passage of four words is not taken for the shingle of the same words.
            keys[count] = ~fingerprint_between(masked, bounds[count], end)
            count += 1
            bounds[count] = end
    return count
