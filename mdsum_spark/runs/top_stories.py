"""The leading stories of a finished run, with their summaries and sources. Memory follows how many are asked for."""

import heapq
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from mdsum_spark.runs.folder import RunFolder
from mdsum_udfs.core.cluster import Cluster
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.grouping.front_page import best_first, describe_story
from mdsum_udfs.settings import Settings

Row = dict[str, Any]
_TOLD = "sentences", "update", "conflicts"


def top_stories(run: RunFolder, count: int) -> list[Row]:
    """Rows of `stories/`, by rank, each with the lists in _TOLD. Those that are only junk are left out."""
    if run.stories is None:
        raise UsageError(f"{run.folder} is a run with no stories in it")
    if run.has("stories"):
        rows = (row for row in run.rows("stories") if row["outlets"])
        stories = heapq.nsmallest(count, rows, key=lambda row: row["rank"])
    else:
        described = (describe_story(Cluster.from_row(row), Settings()) for row in run.rows(run.stories))
        stories = [row | {"change": "new"} for row in best_first(described, count)]
    summaries = {row["cluster_id"]: row for row in rows_of(run, "summaries", [row["cluster_id"] for row in stories])}
    return [
        story | {name: summaries.get(story["cluster_id"], {}).get(name) or [] for name in _TOLD} for story in stories
    ]


def rows_of(
    run: RunFolder, table: str | None, ids: Collection[str], columns: Sequence[str] | None = None
) -> Iterator[Row]:
    """Those of the stories `ids`, if the run has the table."""
    wanted = pa.array(ids, pa.string())
    for batch in run.batches(table, columns) if table and run.has(table) else ():
        yield from batch.filter(pc.is_in(batch["cluster_id"].cast(pa.string()), wanted)).to_pylist()


def days_of(story: Row) -> str:
    """Such as "2027-01-04 to 2027-01-06"."""
    return " to ".join(dict.fromkeys(date[:10] for date in (story["first_date"], story["last_date"]) if date))


def facts_of(story: Row) -> list[str]:
    nouns = {"articles": "article", "outlets": "independent outlet"}
    counts = (f"{story[name]:,} {noun}{'s' * (story[name] != 1)}" for name, noun in nouns.items())
    return [*filter(None, [days_of(story)]), *counts]


def with_days(sentences: Sequence[Row]) -> Iterator[tuple[str | None, Row]]:
    """Each sentence, with its day where that changes. "On Monday" needs it only if the days are several."""
    has_several = len({sentence.get("date") for sentence in sentences} - {None}) > 1
    before = None
    for sentence in sentences:
        day = sentence.get("date")
        yield day if has_several and day != before else None, sentence
        before = day
