"""Compiled counts of the n-grams and skip-bigrams that each prediction shares with its reference."""

import numpy as np

from mdsum_udfs.core.arrays import Integers
from mdsum_udfs.core.compiled import compiled
from mdsum_udfs.evaluation.rouge.numbering import Numbers, Pairs, sides


@compiled(nogil=True)
def ngram_hits(pairs: Pairs, n: int, ignore_last: int) -> Integers:
    """Leave out the `ignore_last` tokens that end each text."""
    hits = np.zeros(len(pairs.shared), np.int64)
    for pair, shared in enumerate(pairs.shared):
        prediction, reference = sides(pairs.tokens, pairs.starts, pair)
        hits[pair] = _ngram_hits(
            prediction[: len(prediction) - ignore_last], reference[: len(reference) - ignore_last], shared, n
        )
    return hits


@compiled(nogil=True)
def skip_bigram_hits(pairs: Pairs, gap: int) -> Integers:
    """At most `gap` tokens stand between the two words; with a negative `gap`, any number."""
    hits = np.zeros(len(pairs.shared), np.int64)
    for pair, shared in enumerate(pairs.shared):
        prediction, reference = sides(pairs.tokens, pairs.starts, pair)
        if gap < 0:
            hits[pair] = _ordered_pair_hits(prediction, reference, shared)
        else:
            hits[pair] = _skip_hits(prediction, reference, shared, gap)
    return hits


@compiled()
def _chain(tokens: Numbers, count: int, shared: int) -> Numbers:
    """Link the first `count` places by word: `links[len(tokens) + word]` heads each chain."""
    links = np.empty(len(tokens) + shared + 1, np.int32)
    links[:] = -1
    for at in range(count):
        head = len(tokens) + tokens[at]
        links[at], links[head] = links[head], at
    return links


@compiled()
def _ngram_hits(prediction: Numbers, reference: Numbers, shared: int, n: int) -> int:
    links = _chain(reference, len(reference) - n + 1, shared)
    hits = 0
    for start in range(len(prediction) - n + 1):
        if prediction[start] == shared or prediction[start + n - 1] == shared:
            continue
        before = len(reference) + prediction[start]
        while links[before] >= 0:
            at = links[before]
            length = 1
            while length < n and prediction[start + length] == reference[at + length] != shared:
                length += 1
            if length == n:
                links[before] = links[at]  # Each n-gram of the reference is matched once.
                hits += 1
                break
            before = at
    return hits


@compiled()
def _skip_hits(prediction: Numbers, reference: Numbers, shared: int, gap: int) -> int:
    prediction_links = _chain(prediction, len(prediction), shared)
    reference_links = _chain(reference, len(reference), shared)
    unmatched = np.zeros(shared + 1, np.int32)
    hits = 0
    for first in range(shared):
        unmatched[:] = 0
        at = prediction_links[len(prediction) + first]
        while at >= 0:
            for after in range(at + 1, min(at + gap + 2, len(prediction))):
                unmatched[prediction[after]] += 1
            at = prediction_links[at]
        unmatched[shared] = 0
        at = reference_links[len(reference) + first]
        while at >= 0:
            for after in range(at + 1, min(at + gap + 2, len(reference))):
                hits += unmatched[reference[after]] > 0
                unmatched[reference[after]] -= 1
            at = reference_links[at]
    return hits


@compiled()
def _ordered_pair_hits(prediction: Numbers, reference: Numbers, shared: int) -> int:
    hits = 0
    for low in range(0, shared, 128):
        width = min(128, shared - low)
        ours = _count_ordered_pairs(prediction, shared, low, width)
        theirs = _count_ordered_pairs(reference, shared, low, width)
        for second in range(shared):
            for first in range(width):
                hits += min(ours[second, first], theirs[second, first])
    return hits


@compiled()
def _count_ordered_pairs(tokens: Numbers, shared: int, low: int, width: int) -> Integers:
    """Count how often each of `width` words from `low` stands before each shared word."""
    counts = np.zeros((shared, width), np.int64)
    seen = np.zeros(width, np.int64)
    for second in tokens:
        if second < shared:
            for first in range(width):
                counts[second, first] += seen[first]
            if low <= second < low + width:
                seen[second - low] += 1
    return counts
