import numpy as np
import pytest
from scipy import stats

from mdsum_udfs.evaluation.statistics import interval, intervals, paired_test

VALUES = np.random.default_rng(0).beta(2, 5, 300)


def test_the_interval_agrees_with_scipy():
    ours = interval(VALUES, resamples=5000)
    theirs = stats.bootstrap((VALUES,), np.mean, method="percentile", random_state=0).confidence_interval
    assert ours.mean == pytest.approx(VALUES.mean(), abs=1e-15)
    assert (ours.low, ours.high) == pytest.approx(tuple(theirs), abs=0.001)


def test_the_seed_alone_decides_the_interval():
    assert interval(VALUES, seed=1) == interval(VALUES, seed=1) != interval(VALUES, seed=-1)
    assert intervals(np.c_[1 - VALUES, VALUES], seed=1)[1].low == pytest.approx(interval(VALUES, seed=1).low)


def test_the_p_value_agrees_with_the_exact_permutation_test():
    first, second = VALUES[:12] + 0.08, VALUES[12:24]
    exact = stats.permutation_test((first - second,), np.mean, permutation_type="samples").pvalue
    assert paired_test(first, second, resamples=20_000).p_value == pytest.approx(exact, abs=0.01)


def test_pairing_finds_a_small_steady_gain():
    comparison = paired_test(VALUES + np.random.default_rng(1).normal(0.002, 0.005, 300), VALUES)
    assert 0 < comparison.low < comparison.difference < comparison.high < 0.003
    assert comparison.p_value == 1 / 1001


def test_a_system_does_not_differ_from_itself():
    comparison = paired_test(VALUES, VALUES)
    assert (comparison.difference, comparison.low, comparison.high, comparison.p_value) == (0, 0, 0, 1)


def test_unequal_or_missing_items_are_refused():
    with pytest.raises(ValueError, match="same items"):
        paired_test([1, 2], [1])
    with pytest.raises(ValueError, match="at least one"):
        interval([])
