"""Tables 6 to 10 of the NTCIR-4 paper, and a paired test of each of its claims. Scores are times 100."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd

from mdsum_udfs.evaluation.extract_measures import ANSWER_MEASURES, EXTRACT_MEASURES
from mdsum_udfs.evaluation.statistics import paired_test
from mdsum_udfs.papers.ntcir import experiments
from mdsum_udfs.papers.ntcir.experiments import BEST, FILTERED, METHODS, UNCLUSTERED, System
from mdsum_udfs.papers.table import Table

MEASURES = {
    "coverage": "Coverage",
    "precision": "Precision",
    "extract_redundancy": "Redundancy",
    "responsiveness_exact": "Exact",
    "responsiveness_edit": "Edit",
    "rouge1": "R-1",
    "rouge2": "R-2",
}
_EXACT = "responsiveness_exact"
_TOPICS_LISTED = 7

_COMPLETE = System("complete")
# A claim, its measure, and the two systems of which it says that the first scores higher.
_CLAIMS = [
    ("Euclidean distance beats cosine", "coverage", _COMPLETE, replace(_COMPLETE, distance="cosine")),
    ("Raw TF beats normalized", "coverage", _COMPLETE, replace(_COMPLETE, vectors="normalized")),
    ("Ward beats complete link", "coverage", BEST, _COMPLETE),
    ("Ward beats group average", "coverage", BEST, System("average")),
    ("Ward beats no clustering", "coverage", BEST, UNCLUSTERED),
    ("No clustering is more redundant than Ward", "extract_redundancy", UNCLUSTERED, BEST),
    ("Few clusters beat many", "coverage", BEST, System(factor=2.0)),
    ("One sentence a cluster beats two", "coverage", BEST, System(per_cluster=2)),
    ("Headings help", "coverage", UNCLUSTERED, experiments.TABLE_8["TF"]),
    ("TF helps", "coverage", UNCLUSTERED, experiments.TABLE_8["Heading"]),
    ("Position harms", "coverage", UNCLUSTERED, experiments.TABLE_8["Heading, TF and position"]),
    ("Questions raise coverage", "coverage", BEST, System(questions=False)),
    ("Questions raise responsiveness", _EXACT, BEST, System(questions=False)),
    ("The type filter raises responsiveness", _EXACT, FILTERED, BEST),
]


def build_tables(scores: pd.DataFrame, seed: int = 0) -> list[Table]:
    """`scores` has a row for each cluster, system and length."""
    scores = scores.sort_values(["cluster_id", "length", "system"])
    scores[list(MEASURES)] *= 100
    by_system = {name: rows.set_index(["cluster_id", "length"]) for name, rows in scores.groupby("system")}

    def table(title: str, systems: Mapping[str, System], measures: Sequence[str], takes: Sequence[int] = (1,)) -> Table:
        columns = [(take, measure) for take in takes for measure in measures]
        header = [MEASURES[measure] + (f", {take} a cluster" if len(takes) > 1 else "") for take, measure in columns]
        rows = [
            [label, *(float(by_system[replace(system, per_cluster=n).name][measure].mean()) for n, measure in columns)]
            for label, system in systems.items()
        ]
        return Table(title, ["", *header], rows)

    return [
        table("Table 6. Vectors and distances, with complete link", experiments.TABLE_6, EXTRACT_MEASURES, (1, 2)),
        table("Table 7. Algorithms and numbers of clusters", experiments.TABLE_7, EXTRACT_MEASURES, (1, 2)),
        table("Table 8. Clues, with no clustering", experiments.TABLE_8, EXTRACT_MEASURES),
        table("Table 9. Questions and total frequencies", experiments.TABLE_9, EXTRACT_MEASURES + ANSWER_MEASURES),
        _filtering(by_system[BEST.name], by_system[FILTERED.name]),
        _claims(by_system, seed),
        _methods(by_system),
    ]


def _filtering(plain: pd.DataFrame, filtered: pd.DataFrame) -> Table:
    """The paper lists only the topics that gained. The rows after those give the whole picture."""
    both = pd.concat([plain[list(ANSWER_MEASURES)], filtered[list(ANSWER_MEASURES)]], axis=1)
    gain = filtered[_EXACT] - plain[_EXACT]
    best = gain[gain > 0].sort_values(ascending=False, kind="stable").index[:_TOPICS_LISTED]
    rows = [[*topic, *both.loc[topic].tolist(), filtered.loc[topic, "added"]] for topic in best]
    for name, chosen in {"gained": gain > 0, "lost": gain < 0, "in all": gain.notna()}.items():
        if chosen.any():
            rows.append([f"{chosen.sum():,} {name}", "both", *both[chosen].mean().tolist(), ""])
    header = ["Topic", "Length", "Exact", "Edit", "Exact, filtered", "Edit, filtered", "Type added"]
    return Table("Table 10. Responsiveness with sentence-type filtering", header, rows)


def _claims(by_system: Mapping[str, pd.DataFrame], seed: int) -> Table:
    rows = []
    for claim, measure, first, second in _CLAIMS:
        # A cluster's short and long summaries are not independent, so they count as one item.
        means = (by_system[system.name][measure].groupby("cluster_id").mean() for system in (first, second))
        test = paired_test(next(means), next(means), seed)
        verdict = "holds" if test.low > 0 else "reversed" if test.high < 0 else "not shown"
        rows.append([claim, MEASURES[measure], test.difference, f"{test.low:.2f} to {test.high:.2f}", verdict])
    return Table("The paper's claims", ["Claim", "Measure", "Difference", "95% interval", "Verdict"], rows)


def _methods(by_system: Mapping[str, pd.DataFrame]) -> Table:
    measures = ["rouge1", "rouge2", *ANSWER_MEASURES]
    rows = [[name, *by_system[name][measures].mean().tolist()] for name in METHODS]
    return Table("Methods at their default length", ["Method", *(MEASURES[measure] for measure in measures)], rows)
