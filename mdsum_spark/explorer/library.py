"""A run's stories, to list, search and open. It answers from the run itself until the index is there."""

import shutil
import sqlite3
import threading
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from mdsum_spark.explorer.cache import CacheEntry
from mdsum_spark.explorer.catalogue import Catalogue, Choice, Mask, Numbers, first_catalogue
from mdsum_spark.explorer.index import Index
from mdsum_spark.explorer.matching import Search
from mdsum_spark.explorer.parts import Parts, Row, by_kind, read_parts, tables_of
from mdsum_spark.report.direction import direction_of
from mdsum_spark.runs.folder import RunFolder
from mdsum_udfs.core.errors import UsageError

PAGE_SIZE = 25
# Scoring takes microseconds a match. Past this many, those of lower-ranked stories follow in the order of rank.
MOST_SCORED = 2000
# A story ranks by its best match, and this much by all of them, so that one about the words leads one that has them.
_BREADTH = 0.2
# Until there is an index, a search reads the headlines of this many leading stories.
_MOST_HEADLINES = 20_000


class _StoppedError(Exception):
    pass


class Library:
    def __init__(self, run: RunFolder, cache: Path) -> None:
        if not tables_of(run):
            raise UsageError(f"{run.folder} has no stories to explore: it was made by mdsum {run.record['job']}")
        self._run, self._entry = run, CacheEntry(run, cache)
        self._stop = threading.Event()
        self._share, self._fault = 0.0, ""
        self._shelf: tuple[Catalogue, Index | None]  # replaced as one, while requests read it
        try:
            self._open_index()
        except (OSError, sqlite3.Error, pa.ArrowException):
            shutil.rmtree(self._entry.folder, ignore_errors=True)
            self._shelf = first_catalogue(run), None

    @property
    def catalogue(self) -> Catalogue:
        return self._shelf[0]

    @property
    def progress(self) -> dict[str, Any] | None:
        """None once there is an index."""
        return None if self._shelf[1] else {"share": self._share, "fault": self._fault}

    def build_index(self) -> None:
        from mdsum_spark.explorer.indexing import write_index

        try:
            self._entry.make_room()
            if self.progress:
                with self._entry.draft() as folder:
                    write_index(self._run, folder, self._report)
                self._open_index()
        except _StoppedError:
            pass
        except Exception as error:  # the page goes on without an index, and says why
            self._fault = f"No index could be written in {self._entry.folder.parent}: {error}"

    def stop_indexing(self) -> None:
        self._stop.set()

    def close(self) -> None:
        if index := self._shelf[1]:
            index.close()

    def parts(self, cluster_id: str) -> Parts:
        index = self._shelf[1]
        parts = by_kind(index.parts(cluster_id) if index else read_parts(self._run, cluster_id))
        if not parts:
            raise UsageError(f"this run has no story {cluster_id!r}")
        return parts

    def list_stories(self, choice: Choice) -> dict[str, Any]:
        progress, (catalogue, index), search = self.progress, self._shelf, Search(choice.search)
        stories = np.full(len(catalogue), not choice.search.strip())
        entries = owners = np.zeros(0, np.int64)
        if search and index:
            entries = index.matches(search)
            owners = np.searchsorted(catalogue.first_entries, entries, "right") - 1
            stories[owners] = True
        elif search:
            headlines = catalogue.table["headline"][:_MOST_HEADLINES].to_pylist()
            stories[: len(headlines)] = [search.is_in(headline or "") for headline in headlines]
        stories, bars = catalogue.narrow(stories, choice)
        order = catalogue.order(choice.sort)
        listed = order[stories[order]]
        entries, owners = entries[stories[owners]], owners[stories[owners]]
        scores = np.zeros(len(entries))
        if index and len(entries):
            scores[:MOST_SCORED] = index.scores(search, entries[:MOST_SCORED])
            listed = listed if choice.sort else _by_relevance(stories, owners, scores)
        first = min(choice.page - 1, max(len(listed) - 1, 0) // PAGE_SIZE) * PAGE_SIZE
        rows = []
        for number in listed[first : first + PAGE_SIZE].tolist():
            row = catalogue.row(number)
            if index and len(entries):
                own = slice(*np.searchsorted(owners, [number, number + 1]))
                best_first = entries[own][np.argsort(-scores[own], kind="stable")] - catalogue.first_entries[number]
                row["match"] = _match(index, search, row, best_first)
            rows.append(row | {"direction": direction_of(row["headline"] or "", row["language"])})
        return {
            "total": len(listed),
            "first": first,
            "page": first // PAGE_SIZE + 1,
            "stories": rows,
            "bars": [bar._asdict() for bar in bars],
            "offers": catalogue.offers,
            "indexing": progress,
        }

    def _open_index(self) -> None:
        index = Index(self._entry.folder)
        self._shelf = Catalogue(index.catalogue), index

    def _report(self, share: float) -> None:
        if self._stop.is_set():
            raise _StoppedError
        self._share = share


def _by_relevance(stories: Mask, owners: Numbers, scores: np.ndarray) -> Numbers:
    best, total = np.zeros(len(stories)), np.bincount(owners, scores, len(stories))
    np.maximum.at(best, owners[:MOST_SCORED], scores[:MOST_SCORED])
    listed = np.flatnonzero(stories)
    relevance = best[listed] ** (1 - _BREADTH) * total[listed] ** _BREADTH
    return listed[np.argsort(-relevance, kind="stable")]


def _match(index: Index, search: Search, story: Row, places: Numbers) -> Row | None:
    """A snippet of the best-matching article, or else of the summary. A headline needs none."""
    # A story has two parts that are no article's.
    parts = [part for place in places[:3].tolist() for part in index.parts(story["cluster_id"], place, 1)]
    for kind, row in sorted((part for part in parts if part[0] != "story"), key=lambda part: part[0] == "summary"):
        passage, spans = search.snippet(row.get("text") or row.get("summary") or "")
        if not spans:
            passage, spans = search.snippet(row.get("title") or "")
        return {
            "kind": kind,
            "doc_id": row.get("doc_id"),
            "source": row.get("source"),
            "text": passage,
            "spans": spans,
            "direction": direction_of(passage, story["language"]),
        }
    return None
