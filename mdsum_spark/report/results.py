"""The results of the commands that train, tune and experiment, each as a table with a sentence about it."""

import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from mdsum_spark.report.figures import duration, p_value
from mdsum_spark.runs.folder import RunFolder

COHERENCE_TASKS = {
    "sources": "The source sentences closest to each reference sentence",
    "shuffled": "Shuffled reference summaries",
    "pairs": "Consecutive source sentences, against the same two inverted",
}
_COHERENCE_MEASURES = {"tau": "Kendall's tau", "adjacent": "adjacent-pair accuracy"}


class Result(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    finding: str = ""  # for the report's opening


def read_results(run: RunFolder) -> list[Result]:
    readers: dict[str, Callable[[Any], Iterator[Result]]] = {
        "coherence.json": _coherence,
        "tables.json": _tables,
        "thresholds.json": _thresholds,
        "training.json": _training,
    }
    names = (name for name in readers if name in run.record["files"])
    return [result for name in names for result in readers[name](json.loads((run.folder / name).read_bytes()))]


def _coherence(results: list[dict[str, Any]]) -> Iterator[Result]:
    for task, measure in sorted({(row["task"], row["measure"]) for row in results}, key=lambda key: key[1] != "tau"):
        rows = [row for row in results if (row["task"], row["measure"]) == (task, measure)]
        rows.sort(key=lambda row: -row["mean"])
        cells = [
            [
                ", ".join(filter(None, (row["orderer"], row["model"]))),
                f"{row['mean']:.3f}",
                f"{row['low']:.3f} to {row['high']:.3f}",
                "{:+.3f}, {}".format(gain["difference"], p_value(gain["p_value"])) if gain else "",
            ]
            for row in rows
            for gain in [row["orderer"] != "position" and row["over_position"]]
        ]
        texts, name = COHERENCE_TASKS[task], _COHERENCE_MEASURES.get(measure, measure)
        title = f"{texts}: {name}, on {rows[0]['count']:,} stories"
        finding = f"On {texts.lower()}, “{cells[0][0]}” leads, with a tau of {cells[0][1]}." * (measure == "tau")
        yield Result(title, ["Orderer", "Mean", "95% interval", "Against position"], cells, finding)


def _tables(tables: list[dict[str, Any]]) -> Iterator[Result]:
    for number, table in enumerate(tables):
        finding = "" if number else f"The paper's {len(tables)} tables were rebuilt. They are also in tables.md."
        yield Result(table["title"], table["header"], [list(map(_cell, row)) for row in table["rows"]], finding)


def _thresholds(choice: dict[str, Any]) -> Iterator[Result]:
    rows = [
        [f"{point['threshold']:g}{' (best)' * (point['threshold'] == choice['threshold'])}"]
        + [f"{point[name]:.3f}" for name in ("silhouette", "davies_bouldin")]
        for point in choice["curve"]
    ]
    header = ["Threshold", "Silhouette (higher is better)", "Davies-Bouldin (lower is better)"]
    yield Result("Thresholds", header, rows, f"The best threshold is {choice['threshold']:g}.")


def _training(record: dict[str, Any]) -> Iterator[Result]:
    finding = "An order model was trained. No pairs were left to validate it on."
    if accuracy := record["validation_accuracy"]:
        share = "{mean:.1%} ({low:.1%} to {high:.1%})".format(**accuracy)
        finding = f"The model prefers the true order of {share} of {record['validation_pairs']:,} held-out pairs."
    facts = record["recipe"] | {name: record[name] for name in ("device", "precision", "steps")}
    rows = [[name.replace("_", " "), str(value)] for name, value in facts.items()]
    yield Result("Training", ["", ""], [*rows, ["time", duration(record["seconds"])]], finding)


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:,.2f}"
    return f"{value:,}" if isinstance(value, int) else "" if value is None else str(value)
