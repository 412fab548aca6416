"""All that grouping knows of an article's text: its weighted terms, the keys that find its neighbours, its meaning."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from mdsum_udfs.models import embedder
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.language_guess import guess_language
from mdsum_udfs.text.scan import scan
from mdsum_udfs.vectors.tfidf import TERMS, TermWeights, Vector, content_terms, vector

MOST_TERMS = 400
# A story is told by its rare words, mostly names, more than plain TF-IDF allows.
_EXTRA_RARITY = 0.5
_SINGLE_KEYS = 10
# In a large archive every single term is common, and two together still mark a story.
_PAIRED = np.triu_indices(5, 1)
_LEAD_CHARACTERS = 700
_ENTRY = np.dtype([("term", "<i4"), ("value", "<f2")])

_COLUMNS = pa.schema(
    {
        "terms": pa.binary(),
        "keys": pa.list_(pa.int64()),
        "strengths": pa.list_(pa.float32()),
        "meaning": pa.binary(),
    }
)


def describe(batches: Iterator[pa.RecordBatch], settings: Settings, weights: TermWeights) -> Iterator[pa.RecordBatch]:
    """Replace the `text` and `language` of each row with its profile."""
    is_shared = np.zeros(TERMS, np.bool_)
    is_shared[weights.terms] = True
    for batch in batches:
        texts = batch["text"].to_pylist()
        rows = []
        for text, language, meaning in zip(
            texts, batch["language"].to_pylist(), _meanings(texts, settings), strict=True
        ):
            terms, values = _weighted(text, language or settings.language, weights)
            # A term that no other article uses has had its effect, on the vector's length.
            strongest = np.argsort(-values * is_shared[terms], kind="stable")[: min(MOST_TERMS, is_shared[terms].sum())]
            rows.append(
                _profile(terms[strongest], values[strongest]) | {"meaning": meaning if len(strongest) else None}
            )
        profiles = pa.RecordBatch.from_pylist(rows, _COLUMNS)
        kept = batch.drop_columns(["text", "language"])
        yield pa.record_batch(kept.columns + profiles.columns, names=kept.schema.names + _COLUMNS.names)


def unpack_terms(packed: bytes) -> Vector:
    entries = np.frombuffer(packed, _ENTRY)
    return entries["term"].astype(np.int64), entries["value"].astype(np.float32)


def unpack_meaning(packed: bytes) -> NDArray[np.float32]:
    return np.frombuffer(packed, "<f2").astype(np.float32)


def _weighted(text: str, language: str | None, weights: TermWeights) -> Vector:
    terms, values = vector(content_terms(scan(text), language or guess_language([text])), weights)
    values = values * weights.idf[terms] ** _EXTRA_RARITY
    return terms, values / max(np.linalg.norm(values), np.float32(1e-9))


def _profile(terms: NDArray[np.int64], values: NDArray[np.float32]) -> dict[str, Any]:
    entries = np.empty(len(terms), _ENTRY)
    entries["term"], entries["value"] = terms, values
    first, second = (side[_PAIRED[1] < len(terms)] for side in _PAIRED)
    pairs = (1 + np.maximum(terms[first], terms[second])) * TERMS + np.minimum(terms[first], terms[second])
    return {
        "terms": entries.tobytes(),
        "keys": np.concatenate([terms[:_SINGLE_KEYS], pairs]),
        "strengths": np.concatenate([values[:_SINGLE_KEYS], values[second]]),
    }


def _meanings(texts: list[str], settings: Settings) -> list[bytes] | list[None]:
    if not settings.sbert_grouping:
        return [None] * len(texts)
    vectors = embedder(settings)([text[:_LEAD_CHARACTERS] for text in texts])
    return [row.tobytes() for row in vectors.astype("<f2")]
