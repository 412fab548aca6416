"""The few lines that end a run: what was read, removed, summarized and scored."""

from collections.abc import Iterator, Mapping
from typing import Any

from mdsum_spark.runs.folder import RunFolder


def closing_table(run: RunFolder) -> str:
    lines = _aligned([*_count_rows(run), *_score_rows(run.metrics or {}, {})])
    return "\n".join([*lines, f"Results are in {run.folder}, with an overview in report.html."])


def evaluation_lines(metrics: Mapping[str, Any]) -> str:
    """What `mdsum evaluate` prints below that table."""
    lines = []
    for name, system in metrics.get("systems", {}).items():
        rows = list(_score_rows(system, metrics["comparisons"].get(name, {})))
        lines += ["", f"{name} ({system['empty']:,} empty)", *(f"  {line}" for line in _aligned(rows))]
    if metrics.get("redundancy", {}).get("mean"):
        lines.append("redundancy: mean {mean:.2f}, max {max:.2f}".format(**metrics["redundancy"]))
    return "\n".join([*lines, f"signature: {metrics['signature']}"])


def _aligned(rows: list[tuple[str, str]]) -> list[str]:
    width = max((len(label) for label, _ in rows), default=0)
    return [f"{label:<{width}}  {value}" for label, value in rows]


def _count_rows(run: RunFolder) -> Iterator[tuple[str, str]]:
    for name, count in run.record["counts"].items():
        label = name.replace("_", " ")
        if isinstance(count, dict):
            yield label, f"{sum(count.values()):>9,}"
            yield from ((f"  {part}", f"{size:>9,}") for part, size in sorted(count.items(), key=lambda item: -item[1]))
        elif count or name == "rejected":
            yield label, f"{count:>9,}"


def _score_rows(metrics: Mapping[str, Any], tests: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for name, (low, high) in metrics.get("intervals", {}).items():
        if not name.endswith(("_p", "_r")):
            value = f"{100 * metrics['means'][name]:>9.2f}  ({100 * low:.2f} to {100 * high:.2f})"
            if test := tests.get(name):
                value += f"  {100 * test['difference']:+.2f} on the first, p = {test['p_value']:.3f}"
            yield name.replace("_f", " F1"), value
    if metrics.get("length") is not None:
        yield "mean length", f"{metrics['length']:>9.1f}"
