"""What needs no JVM."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

from mdsum_spark.runs.folder import RunFolder
from mdsum_udfs.core.cluster import Cluster, Document
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.methods import check_query
from mdsum_udfs.methods.summarizer import Summary, summarize_clusters
from mdsum_udfs.readers.corpus import CorpusReader
from mdsum_udfs.readers.records import RecordReader
from mdsum_udfs.refinement.rules.user_rules import judge_documents
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.prepared import LeftOut

if TYPE_CHECKING:
    from mdsum_spark.api.small_archive import Story

_LOOKS_LIKE_PATH = re.compile(r"[!-~]*(?:[/\\][!-~]*|\.[a-z]{2,7})")


def summarize(
    documents: Iterable[str | Mapping[str, Any] | Document] | str,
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
    row = {"documents": list(map(_as_record, _listed(documents))), "summaries": _listed(references)}
    record = RecordReader(settings).read(row, "story", "", settings.day_first)
    cluster, ruled_out = _apply_rules(Cluster.from_row(record), settings)
    (summary,) = summarize_clusters([cluster], settings)
    if summary.status in ("refused", "failed"):
        raise (UsageError if summary.status == "refused" else RuntimeError)(summary.note)
    return replace(summary, left_out=(*ruled_out, *summary.left_out))


def summarize_articles(
    articles: Iterable[str | Mapping[str, Any] | Document], settings: Settings | None = None, **options: Any
) -> "list[Story]":
    """Group loose articles into stories, clean them, and summarize each. The leading story comes first.

    An article is a text, or a record with the columns that a file may have.
    """
    from mdsum_spark.api.small_archive import stories_of  # One story's summary need not wait for grouping's libraries.

    settings = Settings.of(settings, **options)
    check_query(settings)
    reader = CorpusReader(settings)
    rows = ({"text": each} if isinstance(each, str) else each for each in map(_as_record, _listed(articles)))
    records = (each for number, row in enumerate(rows) for each in reader.records_of_row(row, str(number), number))
    return stories_of((record for record in records if record["kind"] != "other_language"), settings)


def open_run(folder: str | os.PathLike[str]) -> RunFolder:
    """A finished run: its `record`, its `metrics`, and the `rows` or Arrow `batches` of each table."""
    return RunFolder(folder)


def _as_record(document: Any) -> Any:
    if isinstance(document, os.PathLike) or (isinstance(document, str) and _is_path(document)):
        raise UsageError(
            f"summarize takes texts, and {os.fspath(document)!r} is a path: read the file, or use `mdsum summarize`"
        )
    return asdict(document) if isinstance(document, Document) else document


def _is_path(text: str) -> bool:
    return "\n" not in text and (os.path.exists(text) or _LOOKS_LIKE_PATH.fullmatch(text) is not None)


def _apply_rules(cluster: Cluster, settings: Settings) -> tuple[Cluster, list[LeftOut]]:
    reasons, failure = judge_documents(cluster.documents, settings)
    if failure:
        raise RuntimeError(failure)
    judged = list(zip(cluster.documents, reasons, strict=True))
    kept = tuple(document for document, reason in judged if not reason)
    return replace(cluster, documents=kept), [LeftOut(document.doc_id, reason) for document, reason in judged if reason]


def _listed(items: Iterable[Any]) -> list[Any]:
    return [items] if isinstance(items, str | Mapping | Document | os.PathLike) else list(items)
