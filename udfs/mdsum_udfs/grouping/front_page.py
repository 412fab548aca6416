"""A story's row of `stories/`."""

import heapq
import math
from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from typing import Any

import pyarrow as pa

from mdsum_udfs.core.cluster import Cluster
from mdsum_udfs.core.languages import named_language
from mdsum_udfs.grouping.headlines import headline_of
from mdsum_udfs.grouping.outlets import independent_outlets
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.language_guess import guess_language

DESCRIBED = pa.schema(
    {
        "cluster_id": pa.string(),
        "headline": pa.string(),
        "first_date": pa.string(),
        "last_date": pa.string(),
        "articles": pa.int32(),
        "outlets": pa.int32(),
        "language": pa.string(),
    }
)
# Stories rank by these, the greatest first, and then by id.
RANKED_BY = ("outlets", "articles", "last_date")
# Refinement removes these for saying what another article says. Any other that it removes is no report of the story.
_REPEATS = ("duplicate", "near_duplicate", "superseded")


def describe_story(story: Cluster, settings: Settings, junk: Collection[str] = ()) -> dict[str, Any]:
    """A row of DESCRIBED. `junk` has the ids of articles that are no news of the story, which lend it no outlet."""
    reports = [document for document in story.documents if document.doc_id not in junk]
    shown = reports or story.documents
    dates = [document.date for document in shown if document.date]
    language = named_language(story.language) or settings.language or guess_language([each.text for each in shown])
    return {
        "cluster_id": story.cluster_id,
        "headline": headline_of(shown, language),
        "first_date": min(dates, default=None),
        "last_date": max(dates, default=None),
        "articles": len(story.documents),
        "outlets": independent_outlets(reports) if reports else 0,
        "language": language,
    }


def is_junk(reason: str) -> bool:
    return reason not in _REPEATS


def best_first(rows: Iterable[dict[str, Any]], count: int) -> list[dict[str, Any]]:
    """The `count` leading rows of DESCRIBED, each with its `rank`."""

    def order(row: dict[str, Any]) -> tuple[int, int, float, str]:
        latest = datetime.fromisoformat(row["last_date"]).timestamp() if row["last_date"] else -math.inf
        return -row["outlets"], -row["articles"], -latest, row["cluster_id"]

    return [row | {"rank": rank} for rank, row in enumerate(heapq.nsmallest(count, rows, key=order), 1)]


def describe_stories(batches: Iterator[pa.RecordBatch], settings: Settings) -> Iterator[pa.RecordBatch]:
    """Clusters in, each with the `doc_id` and `reason` of its `removed` articles; DESCRIBED out."""
    for batch in batches:
        rows = []
        for row in batch.to_pylist():
            junk = {each["doc_id"] for each in row["removed"] or () if is_junk(each["reason"])}
            rows.append(describe_story(Cluster.from_row(row), settings, junk))
        yield pa.RecordBatch.from_pylist(rows, DESCRIBED)
