"""The few lines that end a run: what was read, removed, summarized and scored."""

from collections.abc import Iterator, Mapping
from typing import Any

from mdsum_spark.cli.terminal import printable, table
from mdsum_spark.report.figures import commonest, p_value
from mdsum_spark.runs.folder import RunFolder

Row = tuple[object, ...]


def closing_table(run: RunFolder) -> str:
    metrics = run.metrics or {}
    parts = [table([*_count_rows(run.record["counts"]), *_score_rows(metrics, {})])]
    for name, system in metrics.get("systems", {}).items():
        title = f"{name} ({system['empty']:,} empty, {system.get('missing', 0):,} missing)"
        parts.append(table(_score_rows(system, metrics["comparisons"].get(name, {})), title=title))
    ending = printable(f"Results are in {run.folder}, with an overview in report.html.")
    return "\n\n".join(parts) + "\n" + ending


def _count_rows(counts: Mapping[str, Any]) -> Iterator[Row]:
    for name, count in counts.items():
        label = name.replace("_", " ")
        if name.endswith("_by_system"):
            continue  # each system has them in its title
        if isinstance(count, dict):
            yield label, sum(count.values())
            yield from ((f"  {part}", size) for part, size in commonest(count).items())
        elif count or name == "rejected":
            yield label, count


def _score_rows(metrics: Mapping[str, Any], tests: Mapping[str, Any]) -> Iterator[Row]:
    for name, (low, high) in metrics.get("intervals", {}).items():
        if not name.endswith(("_p", "_r")):
            row = name.replace("_f", " F1"), 100 * metrics["means"][name], f"({100 * low:.2f} to {100 * high:.2f})"
            test = tests.get(name)
            yield (*row, f"{100 * test['difference']:+.2f} on the first, {p_value(test['p_value'])}") if test else row
    if metrics.get("length") is not None:
        yield "mean length", f"{metrics['length']:.1f}"
