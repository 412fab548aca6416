"""Concepts, which are stems and pairs of stems, and how often a good summary is expected to use each."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.arrays import Floats, Integers, distinct
from mdsum_udfs.text.prepared import Prose

# docs/coverage.md explains each constant and measures what it is worth.
POSITION_DECAY = 0.35
DECAY_A_DOCUMENT = 0.2
FEW_DOCUMENTS = 4
STEEPEST_DECAY = 1.5
LEAST_CENTRALITY = 0.1
TITLE = 2.5
QUOTED_WORD = 1.5
QUOTED_PAIR = 2.5
PAIR_SURVIVAL = 0.45


class Emphasis(NamedTuple):
    """The constants that depend on a summary's length."""

    document_size_decay: float
    agreement: float
    pair_worth: float
    reused_words: float


FULL = Emphasis(0.2, 0.5, 1.1, 200)
# A brief tells what all outlets agree on, in words of its own.
BRIEF = Emphasis(0.7, 1.3, 0.5, 64)
_BRIEF_WORDS, _FULL_WORDS = 80, 250


def emphasis_for(words: int | None) -> Emphasis:
    lengths = _BRIEF_WORDS, _FULL_WORDS
    return (
        Emphasis(*(float(np.interp(words, lengths, ends)) for ends in zip(BRIEF, FULL, strict=True))) if words else FULL
    )


@dataclass(frozen=True, slots=True)
class Concepts:
    """The first `len(stem_names)` concepts are the stems, and the rest are pairs."""

    first: Integers  # for each concept, its first stem
    second: Integers  # and its second, or the first again
    is_pair: NDArray[np.bool_]
    stop_share: Floats  # the share of its words that are stop words
    documents: Integers  # how many documents use it
    concept: Integers  # for each use of a concept, row by row
    row: Integers
    is_quoted: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.first)

    def total(self, of_uses: NDArray[np.generic]) -> Floats:
        """Sum a value over each concept's uses."""
        return np.bincount(self.concept, of_uses.astype(np.float64), len(self)).astype(np.float64, copy=False)


def find_concepts(prose: Prose) -> Concepts:
    stems = len(prose.stem_names)
    starts_pair = np.flatnonzero(prose.row[:-1] == prose.row[1:])
    pairs, pair = np.unique(prose.stem[starts_pair] * stems + prose.stem[starts_pair + 1], return_inverse=True)
    first = np.concatenate([np.arange(stems), pairs // stems])
    second = np.concatenate([np.arange(stems), pairs % stems])
    is_stop = np.ones(stems)
    is_stop[prose.stem[prose.is_content]] = 0

    token = np.concatenate([np.arange(len(prose.stem)), starts_pair])
    order = np.argsort(token, kind="stable")
    concept = np.concatenate([prose.stem, stems + pair])[order]
    row = prose.row[token[order]]
    in_documents = distinct(prose.document[row] * len(first) + concept) % len(first)
    return Concepts(
        first=first,
        second=second,
        is_pair=np.arange(len(first)) >= stems,
        stop_share=(is_stop[first] + is_stop[second]) / 2,
        documents=np.bincount(in_documents),
        concept=concept,
        row=row,
        is_quoted=prose.is_quoted[token[order]],
    )


def sentence_weights(prose: Prose, concepts: Concepts, emphasis: Emphasis = FULL) -> Floats:
    """How likely a summary is to draw on each row: early, in a short and central article, and borne out by others."""
    rows = len(prose.document)
    content_rows = prose.row[prose.is_content]
    is_shared = concepts.documents[prose.stem[prose.is_content]] > 1
    agreement = np.bincount(content_rows, is_shared, rows) / np.maximum(np.bincount(content_rows, minlength=rows), 1)
    document_size = np.bincount(prose.document, np.diff(prose.offsets))[prose.document]
    # The more articles share one summary, the less of each it can tell beyond the lead.
    crowding = max(len(distinct(prose.document)) - FEW_DOCUMENTS, 0)
    decay = min(POSITION_DECAY + DECAY_A_DOCUMENT * crowding, STEEPEST_DECAY)
    # Many articles tend to follow a story over time, and then the least typical may hold the newest turn.
    centrality = (LEAST_CENTRALITY + _centrality(prose)) ** (1 / (1 + crowding))
    of_document = (30 + document_size) ** -emphasis.document_size_decay * centrality[prose.document]
    return (
        (1.0 + prose.position) ** -decay * of_document * np.exp(emphasis.agreement * agreement) * TITLE**prose.is_title
    )


def _centrality(prose: Prose) -> Floats:
    """Each document's mean cosine with the others."""
    stems, documents = len(prose.stem_names), prose.document.max() + 1
    cells, counts = np.unique((prose.document[prose.row] * stems + prose.stem)[prose.is_content], return_counts=True)
    document, stem = np.divmod(cells, stems)
    weight = np.log1p(counts)
    weight /= np.sqrt(np.bincount(document, weight**2))[document]
    others = np.bincount(stem, weight)[stem] - weight
    return np.bincount(document, weight * others, documents) / max(len(distinct(document)) - 1, 1)


def expected_counts(prose: Prose, concepts: Concepts, weights: Floats, emphasis: Emphasis = FULL) -> Floats:
    """Each concept's count in the cluster, weighted and shrunk to the size of a summary."""
    weights = weights * emphasis.reused_words / (weights * np.diff(prose.offsets)).sum()
    # A summary rewords a reporter's sentence, but it keeps a speaker's words as they were.
    quoted = np.where(concepts.is_pair, QUOTED_PAIR, QUOTED_WORD)[concepts.concept]
    counts = concepts.total(weights[concepts.row] * np.where(concepts.is_quoted, quoted, 1.0))
    return counts * np.where(concepts.is_pair, PAIR_SURVIVAL, 1.0)
