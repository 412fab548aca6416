"""The boilerplate that a run knows: what it found in the corpus, and what the user's table says."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from mdsum_udfs.core.arrays import distinct
from mdsum_udfs.dedup.shingles import shingles
from mdsum_udfs.text.hashes import Hashes, contains
from mdsum_udfs.text.passages import find_passages
from mdsum_udfs.text.scan import scan

LEAST_CLUSTERS = 3
# One bit a subject counts distinct subjects well enough, with no second shuffle.
SUBJECT_BITS = 64
# In a large corpus, plain sentences ("No one was hurt.") recur too. So a passage with no page furniture in
# it must also stand in one cluster of this many.
_WIDESPREAD_ONE_IN = 2000

_NONE = np.empty(0, np.int64)


class Entry(NamedTuple):
    """A row of the boilerplate table."""

    action: Literal["auto", "deny", "allow"]
    kind: str  # page or paragraph; the user's own rows need none
    text: str
    documents: int | None = None


class Boilerplate(NamedTuple):
    """Ascending sets of passage keys and shingles."""

    repeated: Hashes = _NONE
    varied: Hashes = _NONE  # the repeated marks that stand in different articles, and not in copies of one
    widespread: Hashes = _NONE
    denied: Hashes = _NONE
    allowed: Hashes = _NONE

    @classmethod
    def of(cls, keys: Hashes, clusters: Hashes, subjects: Hashes, total: int, table: Sequence[Entry]) -> "Boilerplate":
        """From the marks found, each with its count of clusters and of subjects (which saturates at 64)."""
        is_varied = subjects >= np.clip(clusters // 3, LEAST_CLUSTERS, 16)
        is_widespread = is_varied & (clusters * _WIDESPREAD_ONE_IN >= total)
        known = _marks(entry for entry in table if entry.action == "auto")
        allowed = _marks(entry for entry in table if entry.action == "allow")

        def unless_allowed(*parts: Hashes) -> Hashes:
            marks = distinct(np.concatenate(parts))
            return marks[~contains(allowed, marks)]

        return cls(
            unless_allowed(keys, known),
            unless_allowed(keys[is_varied], known),
            unless_allowed(keys[is_widespread], known),
            unless_allowed(_marks(entry for entry in table if entry.action == "deny")),
            allowed,
        )


def is_boilerplate(clusters: Any, stray: Any) -> Any:
    """Whether a mark stands in several clusters and is stray in most. The counts are arrays or Spark's columns."""
    return (clusters >= LEAST_CLUSTERS) & (2 * stray > clusters)


def merge_entries(given: Sequence[Entry], found: Iterable[Entry]) -> list[Entry]:
    """The user's rows, so that edits last from run to run, and then the found ones that add to them."""
    if not given:
        return list(found)
    known = _marks(given)
    return [*given, *(entry for entry in found if contains(known, _marks([entry])).mean() < 0.75)]


def _marks(entries: Iterable[Entry]) -> Hashes:
    marks = [_NONE]
    for entry in entries:
        words = scan(entry.text)
        if entry.action != "auto" or entry.kind == "page":
            marks.append(shingles(words.masked))
        if entry.action != "auto" or entry.kind != "page":
            marks.append(find_passages(words).keys)
    return distinct(np.concatenate(marks))
