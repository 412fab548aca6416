"""From a table of scores to the figures in `metrics.json`."""

from collections import defaultdict
from dataclasses import asdict
from typing import Any

import pandas as pd

from mdsum_udfs.evaluation.rouge.variant import Variant
from mdsum_udfs.evaluation.statistics import Interval, intervals, paired_tests
from mdsum_udfs.settings import Settings

_NOT_SCORES = {"system", "cluster_id", "length", "redundancy", "empty", "missing", "tokenizer", "reference_count"}


def describe(scores: pd.DataFrame, settings: Settings, version: str) -> dict[str, Any]:
    """Every further numeric column gets a mean and an interval too, over the rows that have it."""
    variant = Variant.of(settings)
    # Sorted, so that neither the sums nor the resampling depend on the partitions.
    scores = scores.sort_values(["cluster_id", *variant.columns])
    found: dict[str, Interval] = {}
    for table in _complete_tables(scores):
        found |= dict(zip(table.columns, intervals(table, settings.seed, settings.resamples), strict=True))
    tokenizers = scores["tokenizer"].value_counts().sort_index().to_dict()
    is_empty = scores["empty"].eq(True)
    missing = int(scores["missing"].eq(True).sum()) if "missing" in scores else 0
    metrics = {
        "count": len(scores),
        "empty": int(is_empty.sum()) - missing,
        "missing": missing,
        "signature": _signature(scores, settings, version),
        "means": {name: each.mean for name, each in found.items()},
        "intervals": {name: [each.low, each.high] for name, each in found.items()},
        "bootstrap": {"resamples": settings.resamples, "seed": settings.seed},
        "length": _number(scores["length"].mean()),
        "redundancy": {"mean": _number(scores["redundancy"].mean()), "max": _number(scores["redundancy"].max())},
        "tokenizers": tokenizers,
    }
    if 0 < is_empty.sum() < len(scores):
        metrics["means_without_empty"] = {name: _number(scores.loc[~is_empty, name].mean()) for name in found}
    if variant.perl and tokenizers:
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
    ours, theirs = (scores.set_index("cluster_id").sort_index() for scores in (first, second))
    ours, theirs = ours.align(theirs, join="inner")
    tests: dict[str, dict[str, float]] = {}
    for table in _complete_tables(ours.where(theirs.notna())):
        results = paired_tests(table, theirs.loc[table.index, table.columns], settings.seed, settings.resamples)
        tests |= dict(zip(table.columns, map(asdict, results), strict=True))
    return tests


def _signature(scores: pd.DataFrame, settings: Settings, version: str) -> str:
    # The scores of a run of format 1 have no count of references.
    counts = scores["reference_count"].dropna().unique() if "reference_count" in scores else ()
    return Variant.of(settings).signature(scores["tokenizer"].dropna().unique(), counts, version)


def _complete_tables(scores: pd.DataFrame) -> list[pd.DataFrame]:
    """The score columns without nulls. Those that are null in the same rows stay together and are resampled once."""
    groups = defaultdict(list)
    for name in scores.select_dtypes("number").columns:
        if name not in _NOT_SCORES and scores[name].notna().any():
            groups[scores[name].isna().to_numpy().tobytes()].append(name)
    return [scores[names].dropna() for names in groups.values()]


def _number(value: float) -> float | None:
    return None if pd.isna(value) else float(value)
