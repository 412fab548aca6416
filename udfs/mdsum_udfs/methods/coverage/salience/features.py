"""What the salience model knows of a concept. Changing a feature changes the model's format version."""

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from mdsum_udfs.core.arrays import Floats, Integers
from mdsum_udfs.methods.coverage.concepts import Concepts, sentence_weights
from mdsum_udfs.text.prepared import PreparedCluster
from mdsum_udfs.text.voice import reporting_voice

FEATURES = 29
_PAIR_MIX = np.uint64(0x9E3779B97F4A7C15)


def concept_features(cluster: PreparedCluster, concepts: Concepts, expected: Floats) -> NDArray[np.float32]:
    """A row for each concept. The first column is the untrained expected count, which the model corrects."""
    prose = cluster.prose
    uses = np.bincount(concepts.concept)
    sizes = np.diff(prose.offsets)
    document_size = np.bincount(prose.document, sizes)
    documents = np.count_nonzero(document_size)

    def mean(of_rows: NDArray[np.generic]) -> Floats:
        return concepts.total(of_rows[concepts.row]) / uses

    def most(of_rows: Floats) -> Floats:
        highest = np.zeros(len(concepts))
        np.maximum.at(highest, concepts.concept, of_rows[concepts.row])
        return highest

    def row_mean(of_concepts: NDArray[np.generic], among: NDArray[np.bool_]) -> Floats:
        counted = among[concepts.concept]
        rows = concepts.row[counted]
        total = np.bincount(rows, of_concepts[concepts.concept[counted]].astype(np.float64), len(sizes))
        return total / np.maximum(np.bincount(rows, minlength=len(sizes)), 1)

    is_number = np.array([name[0].isdigit() for name in prose.stem_names])
    place_in_sentence = np.arange(len(concepts.row)) - np.searchsorted(concepts.row, concepts.row)
    weights = sentence_weights(prose, concepts)
    centrality = row_mean(np.log1p(5 * expected), ~concepts.is_pair & (concepts.stop_share == 0))
    centrality /= centrality.mean() + 1e-9
    of_the_concept = (
        expected,
        concepts.is_pair,
        concepts.stop_share,
        uses,
        concepts.stop_share[concepts.first],
        uses / np.minimum(uses[concepts.first], uses[concepts.second]),
        concepts.total(place_in_sentence) / uses,
        concepts.documents,
        concepts.documents / documents,
        np.minimum(expected[concepts.first], expected[concepts.second]),
        np.maximum(expected[concepts.first], expected[concepts.second]),
        concepts.total(concepts.is_quoted) / uses,
        np.array([len(name) for name in prose.stem_names])[concepts.first],
        is_number[concepts.first],
    )
    of_its_sentences = (
        most(1 / (1.0 + prose.position)),
        most(weights / (weights * sizes).sum()),
        mean(centrality),
        most(centrality),
        mean(row_mean(concepts.documents > 1, concepts.is_pair)),
        mean(sizes),
        mean(prose.position / np.bincount(prose.document)[prose.document]),
        mean(np.bincount(prose.row, is_number[prose.stem])),
        mean(np.pad(reporting_voice(cluster), (0, len(sizes) - len(cluster.sentences)), constant_values=1)),
        mean(np.bincount(prose.row, prose.is_quoted) / sizes),
        mean(np.arange(len(sizes)) >= len(cluster.sentences)),
        mean(document_size[prose.document]),
        mean(prose.document / len(document_size)),
    )
    of_the_cluster = (np.full(len(concepts), documents), np.full(len(concepts), len(prose.stem)))
    return np.column_stack([*of_the_concept, *of_its_sentences, *of_the_cluster]).astype(np.float32)


def concept_keys(cluster: PreparedCluster, concepts: Concepts) -> Integers:
    """Numbers that are the same in every cluster: of each concept, of its first stem and of its second."""
    stems = np.array([xxh3_64_intdigest(name.encode()) for name in cluster.prose.stem_names], np.uint64)
    first, second = stems[concepts.first], stems[concepts.second]
    own = np.where(concepts.is_pair, first * _PAIR_MIX + second, first)
    return np.column_stack([own, first, second]).view(np.int64)


def look_up(known: Integers, values: NDArray[np.generic], keys: Integers, missing: float) -> Floats:
    """The value of each of `keys` in a table sorted by key."""
    if not len(known):
        return np.full(keys.shape, missing)
    at = np.minimum(np.searchsorted(known, keys), len(known) - 1)
    return np.where(known[at] == keys, values[at].astype(np.float64), missing)


def with_spread(features: NDArray[np.float32], spread: Floats) -> NDArray[np.float32]:
    """Add how many other stories use the concept, its rarer stem and its commoner stem."""
    return np.column_stack([features, spread[:, 0], np.sort(spread[:, 1:])]).astype(np.float32)
