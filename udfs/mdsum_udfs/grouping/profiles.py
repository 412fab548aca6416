"""All that grouping knows of an article's text: its weighted terms, its opening, and its meaning to SBERT."""

from base64 import b64decode, b64encode
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from mdsum_udfs.grouping.templates import pack_opening
from mdsum_udfs.models import embedder
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.language_guess import guess_language
from mdsum_udfs.text.scan import scan
from mdsum_udfs.vectors.tfidf import NO_TERM, TermWeights, Vector, content_terms

# A text with its copies of one day, which are compared as one. It has `node` (its number), `doc_id` and `date` (of the
# earliest copy), `day`, `outlet`, `story` (the id that it already has, if any), and the fields of PROFILE.
Node = dict[str, Any]

PROFILE = pa.schema({"terms": pa.binary(), "length": pa.int32(), "opening": pa.binary(), "meaning": pa.string()})
ENTRY = np.dtype([("term", "<i4"), ("value", "<f2")])
MEANING_CHARACTERS = 300

_MOST_TERMS = 400
# A story is told by its rare words, mostly names, more than plain TF-IDF allows.
_RARITY_POWER = 1.25
_REPEAT_WEIGHT = 0.7
# The title and the lead say what happened. A term's extra weight halves over this many words.
_LEAD_WEIGHT = 1.3
_LEAD_WORDS = 40


def describe(batches: Iterator[pa.RecordBatch], settings: Settings, weights: TermWeights) -> Iterator[pa.RecordBatch]:
    """Replace the `title`, `text`, `language` and any known `meaning` of each row with its PROFILE."""
    used = ["title", "text", "language", "meaning"]
    for batch in batches:
        described = pa.RecordBatch.from_pylist(profiles(batch.select(used).to_pylist(), settings, weights), PROFILE)
        kept = batch.drop_columns(used)
        yield pa.record_batch(kept.columns + described.columns, names=kept.schema.names + PROFILE.names)


def profiles(articles: Sequence[dict[str, Any]], settings: Settings, weights: TermWeights) -> list[dict[str, Any]]:
    is_shared = np.zeros(len(weights.idf), np.bool_)
    is_shared[weights.terms] = True
    texts = [whole_text(article["title"], article["text"]) for article in articles]
    rows = []
    for article, text, meaning in zip(articles, texts, _meanings(articles, texts, settings), strict=True):
        language = article["language"] or settings.language or guess_language([text])
        (terms, values), length = _weighted(text, language, weights)
        # A term that no other article uses has had its effect, on the vector's length.
        strongest = np.argsort(-values * is_shared[terms], kind="stable")[: min(_MOST_TERMS, is_shared[terms].sum())]
        entries = np.empty(len(strongest), ENTRY)
        entries["term"], entries["value"] = terms[strongest], values[strongest]
        opening = pack_opening(article["text"] or text, language)
        rows.append({"terms": entries.tobytes(), "length": length, "opening": opening, "meaning": meaning})
    return rows


def whole_text(title: str | None, text: str) -> str:
    return text if title is None else f"{title}\n{text}"


def unpack_terms(packed: bytes) -> Vector:
    """The strongest come first."""
    entries = np.frombuffer(packed, ENTRY)
    return entries["term"].astype(np.int64), entries["value"].astype(np.float32)


def unpack_meaning(packed: str) -> NDArray[np.float32]:
    values = np.frombuffer(b64decode(packed), np.int8).astype(np.float32)
    return values / max(np.linalg.norm(values), np.float32(1))


def _weighted(text: str, language: str, weights: TermWeights) -> tuple[Vector, int]:
    every = content_terms(scan(text), language)
    places = np.flatnonzero(every != NO_TERM)
    terms, firsts, counts = np.unique(every[places], return_index=True, return_counts=True)
    early = 1 + _LEAD_WEIGHT * _LEAD_WORDS / (_LEAD_WORDS + places[firsts])
    values = (1 + _REPEAT_WEIGHT * np.log(counts)) * early * weights.idf[terms] ** _RARITY_POWER
    return (terms, (values / (np.sqrt(values @ values) or 1)).astype(np.float32)), len(places)


def _meanings(articles: Sequence[dict[str, Any]], texts: list[str], settings: Settings) -> list[str | None]:
    """A byte a dimension, as text, so that a run of any format can keep it for the next."""
    meanings = [article.get("meaning") if settings.sbert_grouping else None for article in articles]
    missing = [place for place, meaning in enumerate(meanings) if meaning is None]
    if settings.sbert_grouping and missing:
        vectors = embedder(settings)([texts[place][:MEANING_CHARACTERS] for place in missing])
        scaled = np.rint(127 * vectors / np.abs(vectors).max(axis=1, keepdims=True).clip(1e-9)).astype(np.int8)
        for place, row in zip(missing, scaled, strict=True):
            meanings[place] = b64encode(row.tobytes()).decode()
    return meanings
