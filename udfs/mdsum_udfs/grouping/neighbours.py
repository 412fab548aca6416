"""Finds each article's likest others in an archive of any size, at a fixed cost an article."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from mdsum_udfs.core.compiled import compiled
from mdsum_udfs.grouping.profiles import ENTRY
from mdsum_udfs.settings import Settings
from mdsum_udfs.vectors.tfidf import TERMS

KEYED = pa.schema({"key": pa.int64(), "day": pa.int32(), "beside": pa.int32(), "node": pa.int64(), "top": pa.binary()})
LINKS = pa.schema({"src": pa.int64(), "dst": pa.int64(), "strength": pa.float32()})

# Neighbours are compared on their strongest terms, which hold most of a cosine.
_TOP_TERMS = 32
_SINGLE_KEYS = 8
# In a large archive every single term is common, and two together still mark a story.
_FIRSTS, _SECONDS = np.triu_indices(3, 1)
# Under each key an article meets this many on each side, so a key of any frequency costs a linear number of pairs.
_NEIGHBOURS = 96
_LEAST_STRENGTH = 0.05


def list_keys(batches: Iterator[pa.RecordBatch], settings: Settings) -> Iterator[pa.RecordBatch]:
    """Profiles in; KEYED out. `beside` is the article's strongest other term, which sorts its like next to it."""
    for batch in batches:
        tops = [terms[: _TOP_TERMS * ENTRY.itemsize] for terms in batch["terms"].to_pylist()]
        terms, values = _unpack(tops)
        low, high = (end(terms[:, _FIRSTS], terms[:, _SECONDS]) for end in (np.minimum, np.maximum))
        keys = np.hstack([terms[:, :_SINGLE_KEYS], (1 + high) * TERMS + low])
        rows, columns = np.nonzero(np.hstack([values[:, :_SINGLE_KEYS], values[:, _SECONDS]]))
        beside = terms[rows, (columns == 0).astype(int)].astype(np.int32)
        columns_out = [keys[rows, columns], batch["day"].take(rows), beside, batch["node"].take(rows)]
        yield pa.record_batch([*columns_out, pa.array(tops, pa.binary()).take(rows)], KEYED)


def find_links(batches: Iterator[pa.RecordBatch], settings: Settings) -> Iterator[pa.RecordBatch]:
    """KEYED in order in; LINKS out, from each row to the likest near it. Where batches end makes no difference."""
    rows, done = None, 0
    for batch in batches:
        rows = batch if rows is None else pa.concat_batches([rows, batch])
        ready = max(done, len(rows) - _NEIGHBOURS)
        yield _links(rows, done, ready, settings)
        done = min(ready, _NEIGHBOURS)
        rows = rows.slice(ready - done)
    if rows is not None:
        yield _links(rows, done, len(rows), settings)


def _links(rows: pa.RecordBatch, start: int, end: int, settings: Settings) -> pa.RecordBatch:
    strengths, partners = np.zeros(len(rows), np.float32), np.zeros(len(rows), np.int64)
    days = rows["day"].to_numpy(zero_copy_only=False).astype(np.float32)
    terms, values = _unpack(rows["top"].to_pylist())
    keys, weights = rows["key"].to_numpy(), np.zeros(TERMS, np.float32)
    _compare(keys, days, terms, values, start, end, settings.story_days, weights, strengths, partners)
    linked = np.flatnonzero(strengths >= _LEAST_STRENGTH)
    nodes = rows["node"].to_numpy()
    return pa.record_batch([nodes[linked], nodes[partners[linked]], strengths[linked]], LINKS)


def _unpack(tops: list[bytes]) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """At unit length, with zeros where an article has fewer terms."""
    padded = b"".join(top.ljust(_TOP_TERMS * ENTRY.itemsize, b"\0") for top in tops)
    entries = np.frombuffer(padded, ENTRY).reshape(-1, _TOP_TERMS)
    values = entries["value"].astype(np.float32)
    return entries["term"].astype(np.int64), values / np.linalg.norm(values, axis=1, keepdims=True).clip(1e-9)


@compiled()
def _compare(
    keys: NDArray[np.int64],
    days: NDArray[np.float32],
    terms: NDArray[np.int64],
    values: NDArray[np.float32],
    start: int,
    end: int,
    most_days: int,
    weights: NDArray[np.float32],
    strengths: NDArray[np.float32],
    partners: NDArray[np.int64],
) -> None:
    for row in range(start, end):
        for place in range(_TOP_TERMS):
            weights[terms[row, place]] += values[row, place]
        for other in range(max(row - _NEIGHBOURS, 0), min(row + _NEIGHBOURS + 1, len(keys))):
            if keys[other] != keys[row] or other == row or abs(days[row] - days[other]) > most_days:
                continue
            cosine = np.float32(0)
            for place in range(_TOP_TERMS):
                cosine += weights[terms[other, place]] * values[other, place]
            if cosine > strengths[row]:
                strengths[row], partners[row] = cosine, other
        for place in range(_TOP_TERMS):
            weights[terms[row, place]] = 0
