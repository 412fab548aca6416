"""What the report draws from a run's record and metrics."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, NamedTuple

from mdsum_udfs.settings import Settings, flag

_MOST_KINDS = 30
_SHOWN_ELSEWHERE = {"clusters", "loose_articles", "documents", "rejected", "kept", "removed", "summaries", "scored"}
_SCORE_NAMES = {
    "coverage": "Coverage",
    "precision": "Precision",
    "extract_redundancy": "Precision less coverage",
    "responsiveness_exact": "Responsiveness, exact",
    "responsiveness_edit": "Responsiveness, edit",
}


class Step(NamedTuple):
    """Of what came into a stage, how much went on and how much left."""

    stage: str
    unit: str
    passed: int
    passed_as: str
    lost: Mapping[str, int]


class Score(NamedTuple):
    name: str
    system: str
    mean: float
    low: float
    high: float
    precision: float | None
    recall: float | None
    against_baseline: str


def flow(counts: Mapping[str, Any]) -> list[Step]:
    steps = []
    if "documents" in counts:
        # In a continued run, `documents` counts the earlier articles too.
        read = counts["new_articles"] + counts["seen_before"] if "new_articles" in counts else counts["documents"]
        steps.append(Step("Read", "items", read, "articles", {"rejected": counts.get("rejected", 0)}))
    if counts.get("loose_articles") and counts.get("clusters"):
        stories = counted(counts["clusters"], "story", "stories")
        steps.append(Step("Group", "articles", counts["documents"], f"in {stories}", {}))
    if "kept" in counts:
        steps.append(Step("Refine", "articles", counts["kept"], "kept", {"removed": sum(counts["removed"].values())}))
    if "summaries" in counts:
        statuses = dict(counts["summaries"])
        steps.append(Step("Summarize", "stories", statuses.pop("ok", 0), "summarized", statuses))
    return steps


def other_counts(counts: Mapping[str, Any]) -> dict[str, str]:
    """Those that no other part of the report shows, such as unreadable dates."""
    return {
        name.replace("_", " "): ", ".join(f"{size:,} {part}" for part, size in commonest(count).items())
        if isinstance(count, Mapping)
        else f"{count:,}"
        for name, count in counts.items()
        if count and name not in _SHOWN_ELSEWHERE and not name.startswith(("empty_", "missing_"))
    }


def scores(metrics: Mapping[str, Any]) -> list[Score]:
    """Each score that has an interval, times 100, for one system or several. ROUGE's score is its F1."""
    systems = metrics.get("systems", {"": metrics})
    measures = dict.fromkeys(name for system in systems.values() for name in system.get("intervals", ()))
    return [
        _score(measure, name, system, metrics.get("comparisons", {}).get(name, {}).get(measure))
        for measure in measures
        for name, system in systems.items()
        if measure in system["intervals"] and not measure.endswith(("_p", "_r"))
    ]


def _score(measure: str, system: str, metrics: Mapping[str, Any], comparison: Mapping[str, float] | None) -> Score:
    means = {name: 100 * mean for name, mean in metrics["means"].items()}
    low, high = metrics["intervals"][measure]
    stem = measure.removesuffix("_f")
    return Score(
        score_name(measure),
        system,
        *(means[measure], 100 * low, 100 * high),
        *(means.get(f"{stem}_p"), means.get(f"{stem}_r")),
        f"{100 * comparison['difference']:+.2f}, {p_value(comparison['p_value'])}" if comparison else "",
    )


def changed_settings(settings: Mapping[str, Any]) -> dict[str, str]:
    """The preset, and the options that differ from it, by flag."""
    usual = asdict(Settings(preset=settings["preset"]))
    return {
        flag(name): _shown(value)
        for name, value in settings.items()
        if name == "preset" or _shown(value) != _shown(usual.get(name))
    }


def commonest(counts: Mapping[str, int]) -> dict[str, int]:
    """The largest counts, in order, and the sum of the others. A user's rule may give any number of reasons."""
    ranked = Counter(counts).most_common()
    rest = ranked[_MOST_KINDS:]
    return dict(ranked[:_MOST_KINDS]) | ({f"{len(rest):,} others": sum(count for _, count in rest)} if rest else {})


def score_name(measure: str) -> str:
    return _SCORE_NAMES.get(measure, measure.removesuffix("_f").replace("rouge", "ROUGE-"))


def p_value(value: float) -> str:
    return "p < 0.001" if value < 0.001 else f"p = {value:.3f}"


def counted(count: int, noun: str, nouns: str = "") -> str:
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"


def duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.1f} s"
    return f"{seconds / 60:.1f} min" if seconds < 7200 else f"{seconds / 3600:.1f} h"


def _shown(value: Any) -> str:
    return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
