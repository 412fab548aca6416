"""Seeded intervals and paired tests for means of per-item scores.

The results depend on the items' order, so sort them by id first. With `sizes`, each row is the mean of a pool of that
many items, and whole pools are resampled. That is as good if the items were dealt into pools at random.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

_DRAWS_AT_ONCE = 4_000_000


@dataclass(frozen=True)
class Interval:
    """An exact mean and its 95% percentile bootstrap interval."""

    mean: float
    low: float
    high: float


@dataclass(frozen=True)
class Comparison:
    """The mean of the first system's scores less the second's, its 95% interval, and a two-sided p-value."""

    difference: float
    low: float
    high: float
    p_value: float


def interval(values: ArrayLike, seed: int = 0, resamples: int = 1000) -> Interval:
    return intervals(np.reshape(values, (-1, 1)), seed, resamples)[0]


def paired_test(first: ArrayLike, second: ArrayLike, seed: int = 0, resamples: int = 1000) -> Comparison:
    return paired_tests(np.reshape(first, (-1, 1)), np.reshape(second, (-1, 1)), seed, resamples)[0]


def intervals(table: ArrayLike, seed: int = 0, resamples: int = 1000, sizes: ArrayLike = 1) -> list[Interval]:
    """An interval for each column of a table with a row for each item. All columns share the resampled rows."""
    values = np.asarray(table, np.float64)
    count = len(values)
    if count == 0:
        raise ValueError("an interval needs at least one item")
    weights = np.full(count, sizes, np.float64)
    totals = values * weights[:, None]
    random = _generator(seed)
    means = []
    for size in _chunks(resamples, count):
        draws = [np.bincount(random.integers(count, size=count), minlength=count) for _ in range(size)]
        times_drawn = np.array(draws, np.float64)
        means.append(times_drawn @ totals / (times_drawn @ weights)[:, None])
    lows, highs = np.percentile(np.concatenate(means), [2.5, 97.5], axis=0)
    return list(map(Interval, (totals.sum(axis=0) / weights.sum()).tolist(), lows.tolist(), highs.tolist()))


def paired_tests(
    first: ArrayLike, second: ArrayLike, seed: int = 0, resamples: int = 1000, sizes: ArrayLike = 1
) -> list[Comparison]:
    """Compare two tables of the same items, column by column, by swapping the systems at random within items."""
    if np.shape(first) != np.shape(second):
        raise ValueError("a paired test needs the same items from both systems")
    differences = np.asarray(first, np.float64) - np.asarray(second, np.float64)
    ranges = intervals(differences, seed, resamples, sizes)
    differences *= np.reshape(sizes, (-1, 1))
    # The allowance keeps rounding from hiding a swap that is exactly as extreme.
    observed = np.abs(differences.sum(axis=0)) - 1e-9 * np.abs(differences).sum(axis=0)
    random = _generator(seed)
    as_extreme = np.zeros(len(ranges))
    for size in _chunks(resamples, len(differences)):
        signs = random.integers(2, size=(size, len(differences)), dtype=np.int8) * 2.0 - 1.0
        as_extreme += (np.abs(signs @ differences) >= observed).sum(axis=0)
    p_values = ((as_extreme + 1) / (resamples + 1)).tolist()
    return [Comparison(each.mean, each.low, each.high, p) for each, p in zip(ranges, p_values, strict=True)]


def _generator(seed: int) -> np.random.Generator:
    return np.random.default_rng(seed % 2**64)


def _chunks(resamples: int, count: int) -> Iterator[int]:
    step = max(1, _DRAWS_AT_ONCE // count)
    return (min(step, resamples - done) for done in range(0, resamples, step))
