"""The scores as a LaTeX table, which needs only the booktabs package."""

import re
from collections.abc import Mapping
from typing import Any

from mdsum_spark.report.figures import scores
from mdsum_spark.runs.folder import RunFolder
from mdsum_udfs.core.errors import UsageError

_MARKS = {0.001: "***", 0.01: "**", 0.05: "*"}
_SPELLED = {
    "\\": "textbackslash", "~": "textasciitilde", "^": "textasciicircum", "|": "textbar", "<": "textless",
    ">": "textgreater",
}  # fmt: skip


def scores_table(run: RunFolder) -> str:
    metrics = run.metrics
    if not metrics or not (metrics.get("intervals") or metrics.get("systems")):
        raise UsageError(f"{run.folder} has no scores: its stories had no references")
    own_name = run.record["settings"]["method"] if run.has("summaries") else run.folder.name
    systems = metrics.get("systems", {own_name: metrics})
    measures = dict.fromkeys(name for system in systems.values() for name in system["intervals"])
    shown = [name for name in measures if not name.endswith(("_p", "_r"))]
    titles = dict.fromkeys(score.name for score in scores(metrics))
    tests = metrics.get("comparisons", {})
    rows = [
        [f"{{{_escaped(name)}}}", *(_cell(system, measure, tests.get(name, {})) for measure in shown)]
        for name, system in systems.items()
    ]
    caption = f"Scores ($\\times 100$; F1 for ROUGE) on {metrics['count']:,} stories, with 95\\% bootstrap intervals."
    if tests:
        levels = ", ".join(f"$^{{{mark}}}p<{level}$" for level, mark in reversed(_MARKS.items()))
        caption += f" Paired test against {_escaped(metrics['baseline'])}: {levels}."
    signature = _escaped(metrics["signature"]).replace(r"\textbar{}", r"\textbar\allowbreak{}")
    lines = [
        r"% Needs \usepackage{booktabs}",
        f"% {' '.join(metrics['signature'].split())}",
        r"\begin{table}",
        r"\centering\small",
        rf"\begin{{tabular}}{{l{'c' * len(shown)}}}",
        r"\toprule",
        _row(["System", *map(_escaped, titles)]),
        r"\midrule",
        *map(_row, rows),
        r"\bottomrule",
        r"\end{tabular}",
        rf"\caption{{{caption} Signature: \texttt{{{signature}}}}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _cell(system: Mapping[str, Any], measure: str, tests: Mapping[str, Any]) -> str:
    if measure not in system["intervals"]:
        return "--"
    low, high = system["intervals"][measure]
    p_value = tests.get(measure, {}).get("p_value", 1)
    mark = next((f"$^{{{mark}}}$" for level, mark in _MARKS.items() if p_value < level), "")
    return rf"{100 * system['means'][measure]:.2f}{mark} {{\scriptsize[{100 * low:.2f}, {100 * high:.2f}]}}"


def _row(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"


def _escaped(text: str) -> str:
    def escape(found: re.Match[str]) -> str:
        return f"\\{_SPELLED[found[0]]}{{}}" if found[0] in _SPELLED else f"\\{found[0]}"

    return re.sub(r"[\\~^|<>&%$#_{}]", escape, " ".join(text.split()))
