"""Tables 1 to 5 of Huang et al., and a paired test of each claim that they support."""

from collections.abc import Iterator

import pandas as pd

from mdsum_udfs.evaluation.statistics import paired_tests
from mdsum_udfs.papers.huang.systems import BASELINES, K_MEANS, NOUNS, SYNONYMS, UNCLUSTERED
from mdsum_udfs.papers.table import Table
from mdsum_udfs.settings import Settings

_ROUGE = {"R-1": "rouge1_f", "R-2": "rouge2_f", "R-SU": "rougeSU_f"}
_MAIN_SYSTEMS = (*BASELINES, *SYNONYMS)


def build_tables(sizes: pd.DataFrame, scores: pd.DataFrame, settings: Settings) -> list[Table]:
    """`sizes` has a row for each cluster, and `scores` one for each cluster, version of the data and system."""
    scores = scores.set_index("cluster_id").sort_index()
    tables = [_sizes(sizes)]
    refined = _by_system(scores[scores["data"] == "refined"])
    if not refined:
        return tables
    tables.append(_coverage(scores, "all clusters"))
    is_test = scores.index.isin(sizes.loc[sizes["split"] == "test", "cluster_id"])
    if (is_test & (scores["data"] == "refined")).any() and not is_test.all():
        tables.append(_coverage(scores[is_test], "the test split"))
    original = _by_system(scores[scores["data"] == "original"])
    return [*tables, *_ablations(refined), _claims(refined, original, settings)]


def _by_system(scores: pd.DataFrame) -> dict[str, pd.DataFrame]:
    return dict(iter(scores.groupby("system")))


def _sizes(sizes: pd.DataFrame) -> Table:
    splits = sizes["split"].fillna("all" if sizes["split"].isna().all() else "no split")
    columns = {
        f"{data}, {split}": sizes.loc[splits == split, data].dropna().astype(int).value_counts()
        for data in ("original", "refined")
        for split in sorted(splits.unique())
    }
    counts = pd.DataFrame(columns).fillna(0).astype(int).sort_index()
    rows = [*counts.reset_index().to_numpy().tolist(), ["Total", *counts.sum().tolist()]]
    return Table("Table 1. Clusters by number of documents", ["Documents", *columns], rows)


def _coverage(scores: pd.DataFrame, scope: str) -> Table:
    refined, original = (scores[scores["data"] == data] for data in ("refined", "original"))
    versions = {
        "Refined": refined,
        "Original, same ids": original[original.index.isin(refined.index)],
        "Original": original,
    }
    means = [version.groupby("system")[list(_ROUGE.values())].mean() for version in versions.values()]
    lengths = refined.groupby("system")["length"].mean()
    rows = [
        [name, *(100 * value for mean in means for value in mean.loc[name].tolist()), round(lengths[name])]
        for name in _MAIN_SYSTEMS
    ]
    counts = f"{refined.index.nunique():,} refined, {original.index.nunique():,} original"
    header = ["Method", *(f"{version} {metric}" for version in versions for metric in _ROUGE), "Refined length"]
    return Table(f"Table 2. ROUGE F1 x 100 on {scope} ({counts})", header, rows)


def _ablations(refined: dict[str, pd.DataFrame]) -> Iterator[Table]:
    def rouge1(name: str) -> float:
        return 100 * float(refined[name]["rouge1_f"].mean())

    def length(name: str) -> int:
        return round(refined[name]["length"].mean())

    def redundancy(name: str, statistic: str) -> float | None:
        values = refined[name]["redundancy"].dropna()
        return float(values.agg(statistic)) if len(values) else None

    yield Table(
        "Table 3. Occurrences of a distinct word in a summary, refined",
        ["Method", "Max", "Mean"],
        [[name, redundancy(name, "max"), redundancy(name, "mean")] for name in _MAIN_SYSTEMS],
    )
    yield Table(
        "Table 4. R-1 with and without clustering, refined",
        ["Method", "With", "Without", "Length with", "Length without"],
        [[name, rouge1(name), rouge1(plain), length(name), length(plain)] for name, plain in UNCLUSTERED.items()],
    )
    techniques = {"Hierarchical": NOUNS, "K-means": K_MEANS}
    yield Table(
        "Table 5. Clustering techniques, refined",
        ["Technique", "R-1", "Mean occurrences", "Length"],
        [[technique, rouge1(name), redundancy(name, "mean"), length(name)] for technique, name in techniques.items()],
    )


def _claims(refined: dict[str, pd.DataFrame], original: dict[str, pd.DataFrame], settings: Settings) -> Table:
    nouns = refined[NOUNS]
    rivals = {name: refined[name] for name in (*_MAIN_SYSTEMS, UNCLUSTERED[NOUNS], K_MEANS) if name != NOUNS}
    rivals[f"{NOUNS} on the original documents"] = original[NOUNS].loc[nouns.index]
    columns = ["rouge1_f", "rouge2_f"]
    rows = []
    for name, rival in rivals.items():
        tests = paired_tests(100 * nouns[columns], 100 * rival[columns], settings.seed, settings.resamples)
        rows.append([name, *(cell for test in tests for cell in (test.difference, f"{test.p_value:.3f}"))])
    header = ["Against", "R-1 gain", "p", "R-2 gain", "p"]
    return Table(f"Paired tests of {NOUNS} on the refined clusters", header, rows)
