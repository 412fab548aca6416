"""Writes a run's index: its parts by story, their words, and the catalogue of the front page."""

import contextlib
import itertools
import sqlite3
from collections.abc import Callable, Iterator
from pathlib import Path

import msgspec
import pyarrow as pa

from mdsum_spark.explorer.catalogue import SCHEMA, ranked_stories
from mdsum_spark.explorer.index import CATALOGUE_FILE, DATABASE_FILE, select_parts
from mdsum_spark.explorer.matching import folded
from mdsum_spark.explorer.parts import Kind, Parts, Row, by_kind, cluster_of, parts_of, tables_of
from mdsum_spark.runs.folder import RunFolder
from mdsum_udfs.core.cluster import Document
from mdsum_udfs.grouping.front_page import best_first, describe_story, is_junk
from mdsum_udfs.grouping.outlets import outlet_of
from mdsum_udfs.settings import Settings

Report = Callable[[float], None]

_STORIES_A_BATCH = 512
# Of the time, roughly: when copying ends, and when describing the stories of a format-1 run does.
_COPIED, _DESCRIBED = 0.2, 0.6
# A draft that is cut short is thrown away, so it needs no journal.
_TABLES = """
    PRAGMA page_size = 16384;
    PRAGMA journal_mode = OFF;
    PRAGMA synchronous = OFF;
    CREATE TABLE parts (id TEXT, kind TEXT, row BLOB);
    CREATE VIRTUAL TABLE words USING fts5(title, text, removed, content='', tokenize='ascii');
    INSERT INTO words (words, rank) VALUES ('hashsize', 33554432);
"""


def write_index(run: RunFolder, folder: Path, report: Report) -> None:
    """`report` is given the share that is done. It may raise, to stop the work."""
    total = max(run.record["counts"].get("clusters", 0), 1)
    with contextlib.closing(sqlite3.connect(folder / DATABASE_FILE)) as database:
        database.executescript(_TABLES)
        _copy(run, database, lambda done: report(_COPIED * min(done / total, 1)))
        if run.has("stories"):
            start, stories = _COPIED, ranked_stories(run)
        else:
            start = _DESCRIBED
            stories = _described(database, lambda done: report(_COPIED + (start - _COPIED) * min(done / total, 1)))
        entries = itertools.count()
        with pa.ipc.new_file(str(folder / CATALOGUE_FILE), SCHEMA) as catalogue:
            for first in range(0, len(stories), _STORIES_A_BATCH):
                report(start + (1 - start) * first / len(stories))
                rows = [_enter(story, database, entries) for story in stories[first:][:_STORIES_A_BATCH].to_pylist()]
                catalogue.write_batch(pa.RecordBatch.from_pylist(rows, SCHEMA))
        database.commit()


def _copy(run: RunFolder, database: sqlite3.Connection, report: Report) -> None:
    done = 0
    for table_kind, table in tables_of(run).items():
        for batch in run.batches(table):
            report(done := done + len(batch) * (table_kind == "story"))
            parts = (
                (row["cluster_id"], kind, msgspec.json.encode(part))
                for row in batch.to_pylist()
                for kind, part in parts_of(table_kind, row)
            )
            database.executemany("INSERT INTO parts VALUES (?, ?, ?)", parts)
    database.execute("CREATE INDEX parts_by_id ON parts (id)")


def _described(database: sqlite3.Connection, report: Report) -> pa.Table:
    """What `stories/` would hold, for a run of format 1."""
    rows: list[Row] = []
    settings = Settings()
    for (cluster_id,) in database.execute("SELECT DISTINCT id FROM parts"):
        report(len(rows))
        parts = by_kind(select_parts(database, cluster_id))
        junk = set() if parts["article"] else {row["doc_id"] for row in parts["removed"]}
        parts["article"] = parts["article"] or [{"doc_id": r["doc_id"], "text": r["text"]} for r in parts["removed"]]
        articles = len(parts["article"]) + (0 if junk else len(parts["removed"]))
        rows.append(describe_story(cluster_of(cluster_id, parts), settings, junk) | {"articles": articles})
    return pa.Table.from_pylist(best_first(rows, len(rows)))


def _enter(story: Row, database: sqlite3.Connection, entries: Iterator[int]) -> Row:
    """Index a story's parts, and return its row of the catalogue. Entries are numbered in the order of rank."""
    parts = select_parts(database, story["cluster_id"])
    words = [(next(entries), *_words(kind, row, story)) for kind, row in parts]
    database.executemany("INSERT INTO words (rowid, title, text, removed) VALUES (?, ?, ?, ?)", words)
    return story | _facts(by_kind(parts)) | {"entries": len(words)}


def _words(kind: Kind, row: Row, story: Row) -> tuple[str, str, str]:
    if kind == "story":
        return folded(story["headline"] or ""), folded(story["cluster_id"]), ""
    title, text = folded(row.get("title") or ""), folded(row.get("text") or row.get("summary") or "")
    return ("", "", f"{title}\n{text}") if kind in ("removed", "cut") else (title, text, "")


def _facts(parts: Parts) -> Row:
    reports = parts["article"] + [row for row in parts["removed"] if not is_junk(row["reason"])]
    fields = ("date", "local_day", "url", "source")
    documents = [Document("", "", **{name: row.get(name) for name in fields}) for row in reports]
    days = [document.day for document in documents]
    return {
        "status": parts["summary"][0]["status"] if parts["summary"] else None if parts["article"] else "removed",
        "removed": len(parts["removed"]),
        "first_day": min(filter(None, days), default=None),
        "last_day": max(filter(None, days), default=None),
        "days": days,
        "sources": [(document.source or "").strip() or outlet_of(document) for document in documents],
    }
