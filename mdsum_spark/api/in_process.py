"""What needs no JVM."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from mdsum_spark.runs.folder import RunFolder
from mdsum_udfs.core.cluster import Cluster
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.methods import check_query
from mdsum_udfs.methods.summarizer import Summary, summarize_clusters
from mdsum_udfs.readers.records import RecordReader
from mdsum_udfs.settings import Settings


def summarize(
    documents: Iterable[str | Mapping[str, Any]] | str,
    settings: Settings | None = None,
    *,
    references: Iterable[str] | str = (),
    **options: Any,
) -> Summary:
    """Summarize one story. A document is a text, or a record with `text` and optionally `doc_id`, `title` and `date`.

    Options are those of `mdsum summarize`, such as `preset`, `method`, `words` and `query`. Only the `oracle` method
    reads `references`.
    """
    settings = Settings.of(settings, **options)
    check_query(settings)
    row = {"documents": _listed(documents), "summaries": _listed(references)}
    record = RecordReader(settings).read(row, "story", "", settings.day_first)
    (summary,) = summarize_clusters([Cluster.from_row(record)], settings)
    if summary.status in ("refused", "failed"):
        raise (UsageError if summary.status == "refused" else RuntimeError)(summary.note)
    return summary


def open_run(folder: str | os.PathLike[str]) -> RunFolder:
    """A finished run: its `record`, its `metrics`, and the `rows` or Arrow `batches` of each table."""
    return RunFolder(folder)


def _listed(items: Iterable[Any]) -> list[Any]:
    return [items] if isinstance(items, str | Mapping) else list(items)
