"""Reads a run's index. Each part of a story is an entry, and the entries are numbered in the order of rank."""

import json
import sqlite3
import threading
from pathlib import Path

import msgspec
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from mdsum_spark.explorer.matching import Search
from mdsum_spark.explorer.parts import Part

DATABASE_FILE, CATALOGUE_FILE = "parts.sqlite", "catalogue.arrow"

# A word counts most in a title, and least in what was removed.
_SCORE = "-bm25(words, 4, 1, 0.3)"


def select_parts(database: sqlite3.Connection, cluster_id: str, first: int = 0, count: int = -1) -> list[Part]:
    statement = "SELECT kind, row FROM parts WHERE id = ? ORDER BY rowid LIMIT ? OFFSET ?"
    return [(kind, msgspec.json.decode(row)) for kind, row in database.execute(statement, (cluster_id, count, first))]


class Index:
    def __init__(self, folder: Path) -> None:
        self.catalogue = pa.ipc.open_file(pa.memory_map(str(folder / CATALOGUE_FILE))).read_all()
        self._lock = threading.Lock()
        self._database = sqlite3.connect(
            f"{(folder / DATABASE_FILE).absolute().as_uri()}?immutable=1", uri=True, check_same_thread=False
        )
        self.matches(Search("probe"))  # so that a damaged file fails now

    def close(self) -> None:
        with self._lock:
            self._database.close()

    def parts(self, cluster_id: str, first: int = 0, count: int = -1) -> list[Part]:
        with self._lock:
            return select_parts(self._database, cluster_id, first, count)

    def matches(self, search: Search) -> NDArray[np.int64]:
        """The entries that hold every term, in order. One string carries them faster than rows would."""
        statement = "SELECT group_concat(rowid) FROM words WHERE words MATCH ?"
        with self._lock:
            (joined,) = self._database.execute(statement, (search.expression,)).fetchone()
        return np.sort(np.fromstring(joined or "", np.int64, sep=","))

    def scores(self, search: Search, entries: NDArray[np.int64]) -> list[float]:
        """For some of the search's matches."""
        # The plus keeps SQLite from running the search again for each entry.
        statement = f"""SELECT {_SCORE} FROM words WHERE words MATCH ? AND rowid BETWEEN ? AND ?
            AND +rowid IN (SELECT value FROM json_each(?)) ORDER BY rowid"""
        values = search.expression, int(entries[0]), int(entries[-1]), json.dumps(entries.tolist())
        with self._lock:
            return [score for (score,) in self._database.execute(statement, values)]
