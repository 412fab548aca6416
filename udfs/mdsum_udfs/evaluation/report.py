"""From a table of scores to the figures in `metrics.json`.

In a pooled table, a row holds the means of POOLED_ROWS scores that agree in their TRAITS, and `cluster_id` is its pool.
"""

from collections import defaultdict
from dataclasses import asdict
from typing import Any

import pandas as pd

from mdsum_udfs.evaluation.rouge.variant import Variant
from mdsum_udfs.evaluation.statistics import Interval, intervals, paired_tests
from mdsum_udfs.settings import Settings

POOLED_ROWS, MOST_REDUNDANCY = "pooled_rows", "most_redundancy"
TRAITS = ("system", "empty", "missing", "tokenizer", "reference_count")
_NOT_SCORES = {"cluster_id", "length", "redundancy", POOLED_ROWS, MOST_REDUNDANCY, *TRAITS}


def describe(scores: pd.DataFrame, settings: Settings, version: str) -> dict[str, Any]:
    """Every further numeric column gets a mean and an interval too, over the rows that have it."""
    variant = Variant.of(settings)
    # Sorted, so that neither the sums nor the resampling depend on the partitions.
    scores = scores.sort_values(["cluster_id", *variant.columns], ignore_index=True)
    means, sizes = _units(scores)
    found: dict[str, Interval] = {}
    for table, own_sizes in _complete_tables(means, sizes):
        found |= dict(zip(table.columns, intervals(table, settings.seed, settings.resamples, own_sizes), strict=True))
    rows = _rows(scores)
    tokenizers = rows.groupby(scores["tokenizer"]).sum().to_dict()
    is_empty = scores["empty"].eq(True)
    missing = int(rows[scores["missing"].eq(True)].sum()) if "missing" in scores else 0
    most_redundancy = scores.get(MOST_REDUNDANCY, scores["redundancy"]).max()
    metrics = {
        "count": int(rows.sum()),
        "empty": int(rows[is_empty].sum()) - missing,
        "missing": missing,
        "signature": _signature(scores, settings, version),
        "means": {name: each.mean for name, each in found.items()},
        "intervals": {name: [each.low, each.high] for name, each in found.items()},
        "bootstrap": {"resamples": settings.resamples, "seed": settings.seed},
        "length": _mean(scores, "length"),
        "redundancy": {"mean": _mean(scores, "redundancy"), "max": _number(most_redundancy)},
        "tokenizers": tokenizers,
    }
    if 0 < is_empty.sum() < len(scores):
        metrics["means_without_empty"] = {name: _mean(scores[~is_empty], name) for name in found}
    if POOLED_ROWS in scores:
        metrics["bootstrap"] = {"resamples": settings.resamples, "seed": settings.seed, "pools": len(means)}
    elif variant.perl and tokenizers:
        from mdsum_udfs.evaluation.rouge.script_average import script_averages

        scored = scores.dropna(subset="tokenizer")
        averages = script_averages(scored["cluster_id"].tolist(), scored[variant.columns].to_numpy(float))
        metrics["script_averages"] = dict(zip(variant.columns, averages, strict=True))
    return metrics


def compare_systems(scores: pd.DataFrame, names: list[str], settings: Settings, version: str) -> dict[str, Any]:
    """Describe each system of a table with a `system` column, and test each later one against the first."""
    tables = {name: scores[scores["system"] == name] for name in names}
    systems = {name: describe(table, settings, version) for name, table in tables.items()}
    return {
        "count": systems[names[0]]["count"],
        "signature": _signature(scores, settings, version),
        "systems": systems,
        "baseline": names[0],
        "comparisons": {name: compare(tables[name], tables[names[0]], settings) for name in names[1:]},
    }


def compare(first: pd.DataFrame, second: pd.DataFrame, settings: Settings) -> dict[str, dict[str, float]]:
    """A paired test of each score on the ids that both tables hold. Differences are `first` less `second`."""
    (ours, sizes), (theirs, _) = _units(first), _units(second)
    ours, theirs = ours.sort_index().align(theirs.sort_index(), join="inner")
    tests: dict[str, dict[str, float]] = {}
    for table, own_sizes in _complete_tables(ours.where(theirs.notna()), sizes.reindex_like(ours)):
        other = theirs.loc[table.index, table.columns]
        results = paired_tests(table, other, settings.seed, settings.resamples, own_sizes)
        tests |= dict(zip(table.columns, map(asdict, results), strict=True))
    return tests


def _signature(scores: pd.DataFrame, settings: Settings, version: str) -> str:
    # The scores of a run of format 1 have no count of references.
    counts = scores["reference_count"].dropna().unique() if "reference_count" in scores else ()
    return Variant.of(settings).signature(scores["tokenizer"].dropna().unique(), counts, version)


def _rows(scores: pd.DataFrame) -> pd.Series:
    return scores.get(POOLED_ROWS, pd.Series(1, scores.index))


def _units(scores: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """By id or pool, what is resampled: the mean of each score, and the number of rows behind it."""
    by_id = scores.set_index("cluster_id")
    means = by_id[[name for name in by_id.select_dtypes("number") if name not in _NOT_SCORES]]
    sizes = means.notna() * _rows(by_id).to_numpy()[:, None]
    if POOLED_ROWS not in scores:
        return means, sizes
    totals, sizes = (each.groupby("cluster_id").sum() for each in (means * sizes, sizes))
    return totals / sizes, sizes


def _complete_tables(means: pd.DataFrame, sizes: pd.DataFrame) -> list[tuple[pd.DataFrame, pd.Series]]:
    """The columns without their nulls. Those that rest on the same rows stay together and are resampled once."""
    sizes = sizes * means.notna()
    groups = defaultdict(list)
    for name in means.columns[means.notna().any()]:
        groups[sizes[name].to_numpy().tobytes()].append(name)
    return [(means[names].dropna(), sizes[names[0]][sizes[names[0]] > 0]) for names in groups.values()]


def _mean(scores: pd.DataFrame, name: str) -> float | None:
    known = scores.dropna(subset=name)
    return float((known[name] * _rows(known)).sum() / _rows(known).sum()) if len(known) else None


def _number(value: float) -> float | None:
    return None if pd.isna(value) else float(value)
