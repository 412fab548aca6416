"""A run's stories in a temporary SQLite file, so that one opens at once and memory stays flat on any run."""

import sqlite3
import threading
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import msgspec

from mdsum_spark.runs.folder import RunFolder
from mdsum_udfs.core.errors import UsageError

PAGE_SIZE = 50

_OPENING_CHARACTERS = 200
_MOST_SEARCH_WORDS = 20

_TABLES = """
    CREATE TABLE parts (id TEXT, kind TEXT, row BLOB);
    CREATE TEMP TABLE facts (id TEXT, title TEXT, lead TEXT, opening TEXT, kept INT, removed INT, words TEXT);
"""
_GATHER = """
    CREATE INDEX parts_by_id ON parts (id);
    CREATE TABLE stories AS
        SELECT id, coalesce(max(title), max(lead), max(opening), id) AS headline, sum(kept) AS kept,
            sum(removed) AS removed, group_concat(words, ' ') AS words
        FROM facts GROUP BY id ORDER BY id;
    CREATE INDEX stories_by_id ON stories (id);
    DROP TABLE facts;
"""


class StoryIndex:
    def __init__(self, run: RunFolder) -> None:
        tables = {"story": run.stories, "summary": "summaries", "removed": "removed", "cut": "cuts"}
        present = {kind: table for kind, table in tables.items() if table and run.has(table)}
        if not present:
            raise UsageError(f"{run.folder} has no stories to explore: it was made by mdsum {run.record['job']}")
        self._lock = threading.Lock()
        # With no name, SQLite makes a private file and deletes it however the process ends.
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.row_factory = sqlite3.Row
        self._database.executescript(_TABLES)
        for kind, table in present.items():
            for batch in run.batches(table):
                rows = batch.to_pylist()
                parts = ((row["cluster_id"], kind, msgspec.json.encode(row)) for row in rows)
                self._database.executemany("INSERT INTO parts VALUES (?, ?, ?)", parts)
                self._database.executemany("INSERT INTO facts VALUES (?, ?, ?, ?, ?, ?, ?)", _facts(kind, rows))
        self._database.executescript(_GATHER)

    def search(self, text: str, page: int) -> dict[str, Any]:
        """A page of the stories whose id, titles, openings and summary hold every word of `text`."""
        wanted = _folded(text).split()[:_MOST_SEARCH_WORDS]
        condition = " AND ".join(["instr(words, ?)"] * len(wanted)) or "true"
        rows = self._select(
            f"""SELECT id, headline, kept, removed, total FROM stories JOIN (
                SELECT rowid AS number, count(*) OVER () AS total FROM stories WHERE {condition}
                ORDER BY number LIMIT ? OFFSET ?
            ) ON stories.rowid = number ORDER BY number""",
            *wanted,
            PAGE_SIZE,
            page * PAGE_SIZE,
        )
        stories = [{name: row[name] for name in ("id", "headline", "kept", "removed")} for row in rows]
        return {"total": rows[0]["total"] if rows else 0, "first": page * PAGE_SIZE, "stories": stories}

    def headline(self, cluster_id: str) -> str:
        for row in self._select("SELECT headline FROM stories WHERE id = ?", cluster_id):
            return row["headline"]
        raise UsageError(f"this run has no story {cluster_id!r}")

    def rows(self, cluster_id: str) -> dict[str, list[dict[str, Any]]]:
        """A story's rows of each kind: `story`, `summary`, `removed` and `cut`."""
        found = defaultdict(list)
        for kind, row in self._select("SELECT kind, row FROM parts WHERE id = ?", cluster_id):
            found[kind].append(msgspec.json.decode(row))
        return found

    def _select(self, statement: str, *values: str | int) -> list[sqlite3.Row]:
        with self._lock:
            return self._database.execute(statement, values).fetchall()


def _facts(kind: str, rows: list[dict[str, Any]]) -> Iterator[tuple[Any, ...]]:
    """What each row adds to its story's entry in the list."""
    for row in rows:
        documents = row["documents"] if kind == "story" else []
        summary = row["summary"] if kind == "summary" else None
        titles = [document["title"] for document in documents if document["title"]]
        openings = [document["text"][:_OPENING_CHARACTERS] for document in documents]
        lead = summary.partition("\n")[0][:_OPENING_CHARACTERS] if summary else None
        words = _folded(" ".join([row["cluster_id"], summary or "", *titles, *openings]))
        title, opening = next(iter(titles), None), next(filter(str.strip, openings), None)
        yield row["cluster_id"], title, lead, opening, len(documents), kind == "removed", words


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
