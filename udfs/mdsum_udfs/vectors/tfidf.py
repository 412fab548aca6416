"""TF-IDF vectors over hashed word stems, which need no vocabulary."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.arrays import distinct
from mdsum_udfs.core.compiled import compiled
from mdsum_udfs.text.hashes import Hashes
from mdsum_udfs.text.scan import Words, scan, stop_vocabulary
from mdsum_udfs.vectors.idf import idf

TERMS = 1 << 20
NO_TERM = -1

# In a handful of texts, a term that all of them use is their subject, not a common word. Counting as if
# this many other texts had been seen keeps its weight.
_UNSEEN_TEXTS = 1000

Vector = tuple[Hashes, NDArray[np.float32]]  # ascending terms, and their values at unit length


@dataclass(frozen=True)
class TermWeights:
    """How many of `total` texts use each of `terms`. A term that is not listed counts as used once."""

    terms: NDArray[np.int32] = field(default_factory=lambda: np.empty(0, np.int32))
    counts: NDArray[np.float32] = field(default_factory=lambda: np.empty(0, np.float32))
    total: int = 0

    @classmethod
    def of(cls, texts: Sequence[str]) -> "TermWeights":
        terms, counts = np.unique(np.concatenate([np.empty(0, np.int64), *map(terms_used, texts)]), return_counts=True)
        return cls(terms[counts > 1].astype(np.int32), counts[counts > 1].astype(np.float32), len(texts))

    @cached_property
    def idf(self) -> NDArray[np.float32]:
        # With no terms listed, one value stands for all, and no look-up misses the processor's cache.
        counts = np.ones(TERMS if len(self.terms) else 1, np.float32)
        counts[self.terms] = self.counts
        return np.broadcast_to(idf(counts + 1, self.total + _UNSEEN_TEXTS).astype(np.float32), TERMS)


def terms_used(text: str) -> Hashes:
    """The distinct terms of a text, stop words included."""
    return distinct(scan(text).stems & (TERMS - 1))


def content_terms(words: Words, language: str) -> Hashes:
    """Each word's term, or NO_TERM for a stop word."""
    terms = words.stems & (TERMS - 1)
    terms[stop_vocabulary(language).holds(words.hashes)] = NO_TERM
    return terms


def vector(terms: Hashes, weights: TermWeights) -> Vector:
    """Sublinear TF-IDF."""
    ordered, values = np.sort(terms), np.zeros(len(terms), np.float32)
    count = _tally(ordered, values)
    values = (1 + np.log(values[:count])) * weights.idf[ordered[:count]]
    return ordered[:count], values / np.float32(math.sqrt(values.dot(values)) or 1)


def cosine(first: Vector, second: Vector) -> float:
    return float(cosines([first, second])[0, 1])


def cosines(rows: Sequence[Vector]) -> NDArray[np.float32]:
    """The cosine of every pair."""
    terms, values = (np.concatenate(column) for column in zip(*rows, strict=True))
    owners = np.arange(len(rows)).repeat([len(row[0]) for row in rows])
    order = (terms * len(rows) + owners).argsort()
    products = np.zeros((len(rows), len(rows)), np.float32)
    _add_products(terms[order], values[order], owners[order], products)
    return products


@compiled()
def _tally(ordered: Hashes, uses: NDArray[np.float32]) -> int:
    """Move the distinct terms to the front, count the uses of each, and return how many there are."""
    count = 0
    for term in ordered:
        if term != NO_TERM:
            if count == 0 or term != ordered[count - 1]:
                ordered[count] = term
                count += 1
            uses[count - 1] += 1
    return count


@compiled()
def _add_products(terms: Hashes, values: NDArray[np.float32], owners: Hashes, products: NDArray[np.float32]) -> None:
    """SciPy's sparse product takes longer to set up than this takes to run on a usual cluster."""
    first = 0
    for entry in range(len(terms)):
        if terms[entry] != terms[first]:
            first = entry
        for earlier in range(first, entry):
            products[owners[entry], owners[earlier]] += values[entry] * values[earlier]
    for row in range(len(products)):
        products[row, row] = 1
        for column in range(row):
            products[column, row] = products[row, column]
