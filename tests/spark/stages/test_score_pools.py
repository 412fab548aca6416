import numpy as np
import pandas as pd
import pytest
from scipy import stats

from mdsum_spark.stages.score_pools import MOST_ROWS, collect_scores
from mdsum_udfs.evaluation.report import compare_systems
from mdsum_udfs.settings import Settings

COUNT = 20_000
SETTINGS = Settings(metrics="rouge1", resamples=400)


@pytest.fixture(scope="module")
def scores():
    """Two systems a little apart, with empty predictions, two tokenizers, and a score that only some stories have."""
    chance = np.random.default_rng(0)
    base, has_extract = chance.beta(2, 5, COUNT), chance.random(COUNT) < 0.3

    def system(name, gain):
        is_empty = chance.random(COUNT) < 0.02
        score = (base + gain + chance.normal(0, 0.05, COUNT)).clip(0, 1) * ~is_empty
        return pd.DataFrame(
            {"system": name, "cluster_id": np.arange(COUNT).astype(str), "rouge1_p": base, "rouge1_r": score}
            | {"rouge1_f": score, "coverage": np.where(has_extract, score / 2, np.nan), "empty": is_empty}
            | {"length": chance.integers(300, size=COUNT), "redundancy": np.where(is_empty, np.nan, 1 + score)}
            | {"tokenizer": np.where(base < 0.1, "unicode", "ascii"), "reference_count": 1}
        )

    return pd.concat([system("a", 0), system("b", 0.004)], ignore_index=True)


def test_pooled_scores_give_the_figures_of_their_rows_on_any_partitions(spark, scores):
    frame = spark.createDataFrame(scores)
    tables = [collect_scores(frame.repartition(partitions), MOST_ROWS + 1, 0) for partitions in (1, 5)]
    pooled, again, whole = (compare_systems(table, ["a", "b"], SETTINGS, "1") for table in (*tables, scores))
    assert pooled == again
    assert tables[0]["cluster_id"].nunique() <= 8192
    ours, exact = pooled["systems"]["b"], whole["systems"]["b"]
    for name in ("count", "empty", "tokenizers", "signature"):
        assert ours[name] == exact[name]
    for name in ("means", "means_without_empty", "redundancy", "length"):
        assert ours[name] == pytest.approx(exact[name], abs=1e-9)
    first, second = (scores[scores["system"] == name] for name in "ab")
    for name in ("rouge1_f", "coverage"):
        low, high = ours["intervals"][name]
        assert high - low == pytest.approx(2 * 1.96 * stats.sem(second[name].dropna()), rel=0.15)
        test = pooled["comparisons"]["b"][name]
        assert test["difference"] == pytest.approx(second[name].mean() - first[name].mean(), abs=1e-9)
        assert test["p_value"] == pytest.approx(
            stats.ttest_rel(second[name].dropna(), first[name].dropna())[1], abs=0.05
        )
