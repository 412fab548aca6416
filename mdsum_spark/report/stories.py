"""What the report says of a run's stories: the leading ones, their days, and those that stand out."""

import heapq
from collections import Counter, defaultdict
from typing import Any, NamedTuple

import pyarrow.compute as pc

from mdsum_spark.report.days import Bar, bars_of
from mdsum_spark.report.figures import score_name
from mdsum_spark.runs.folder import RunFolder

Row = dict[str, Any]

_TOP_STORIES = 10
# A run of format 1 has no ranks, and describing a story takes a millisecond or more.
_MOST_DESCRIBED = 3000
_NAMED_A_STATUS = 50
_WIDEST_GAPS = 5


class Gaps(NamedTuple):
    """The stories on which a system is furthest above the baseline and below it: id, its score, the baseline's."""

    system: str
    measure: str
    stories: list[tuple[str, float, float]]


def leading_stories(run: RunFolder) -> list[Row]:
    if run.has("stories"):
        batches = (batch.filter(pc.less_equal(batch["rank"], _TOP_STORIES)) for batch in run.batches("stories"))
        rows = [row for batch in batches for row in batch.to_pylist() if row["outlets"]]
    elif run.record["format_version"] == 1 and run.stories and run.record["counts"]["clusters"] <= _MOST_DESCRIBED:
        from mdsum_spark.runs.top_stories import top_stories

        rows = top_stories(run, _TOP_STORIES)
    else:
        return []
    return sorted(rows, key=lambda row: row["rank"])


def articles_a_day(run: RunFolder) -> list[Bar]:
    """Of the articles that the run kept, on their publishers' calendars."""
    if run.stories is None:
        return []
    fields = run.schema(run.stories).field("documents").type.value_type.names
    names = [name for name in ("local_day", "date") if name in fields]
    is_parquet = run.record["format"] == "parquet"
    columns = [f"documents.list.element.{name}" for name in names] if is_parquet else ["documents"]
    by_day: Counter[str] = Counter()
    for batch in run.batches(run.stories, columns):
        documents = pc.list_flatten(batch["documents"])
        days = pc.utf8_slice_codeunits(pc.coalesce(*map(documents.field, names)), 0, 10).drop_null()
        by_day.update({each["values"]: each["counts"] for each in pc.value_counts(days).to_pylist()})
    return bars_of(by_day)


def without_summary(run: RunFolder) -> dict[str, list[Row]]:
    """The first stories of each status but `ok`."""
    found: dict[str, list[Row]] = defaultdict(list)
    if set(run.record["counts"].get("summaries", ())) - {"ok"}:
        for batch in run.batches("summaries", ["cluster_id", "status", "note"]):
            for row in batch.filter(pc.not_equal(batch["status"], "ok")).to_pylist():
                if len(found[row["status"]]) < _NAMED_A_STATUS:
                    found[row["status"]].append(row | {"note": row["note"] or ""})
    return {status: sorted(rows, key=lambda row: row["cluster_id"]) for status, rows in sorted(found.items())}


def widest_gaps(run: RunFolder) -> list[Gaps]:
    metrics = run.metrics or {}
    gaps = []
    for system, tests in metrics.get("comparisons", {}).items():
        if measure := next((name for name in tests if not name.endswith(("_p", "_r"))), None):
            scores: dict[str, dict[str, float]] = defaultdict(dict)
            for row in run.rows("scores", ["system", "cluster_id", measure]):
                if row[measure] is not None and row["system"] in (system, metrics["baseline"]):
                    scores[row["system"]][row["cluster_id"]] = 100 * row[measure]
            ours, theirs = scores[system], scores[metrics["baseline"]]
            leads = [(ours[story] - theirs[story], story) for story in ours if story in theirs]
            above = [story for lead, story in heapq.nlargest(_WIDEST_GAPS, leads) if lead > 0]
            below = [story for lead, story in heapq.nsmallest(_WIDEST_GAPS, leads) if lead < 0]
            stories = [(story, ours[story], theirs[story]) for story in above + below[::-1]]
            gaps.append(Gaps(system, score_name(measure), stories))
    return gaps
