"""Turn a cluster and its references into training rows."""

from collections import Counter
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from mdsum_udfs.core.arrays import Floats, Integers
from mdsum_udfs.methods.coverage.concepts import expected_counts, find_concepts, sentence_weights
from mdsum_udfs.methods.coverage.salience.features import concept_features, concept_keys
from mdsum_udfs.text.language import get_language
from mdsum_udfs.text.prepared import PreparedCluster
from mdsum_udfs.text.words import words

# Most concepts are neither expected nor used. A sample of those, weighted up, teaches as much.
_ALWAYS_KEPT_FROM = 0.25
_LEAST_CHANCE = 0.1


class Examples(NamedTuple):
    all_keys: Integers  # of every concept in the cluster, sampled or not
    reference_tokens: float
    keys: Integers
    features: NDArray[np.float32]
    counts: Floats  # mean uses in a reference
    weights: Floats


def examples_of(cluster: PreparedCluster, seed: int) -> Examples | None:
    """None for a cluster with no sentences or no reference."""
    language = get_language(cluster.language)
    references = [language.stems(tokens) for tokens in map(words, cluster.source.references) if tokens]
    if not references or not cluster.sentences:
        return None
    concepts = find_concepts(cluster.prose)
    expected = expected_counts(cluster.prose, concepts, sentence_weights(cluster.prose, concepts))
    used = Counter(chain.from_iterable(chain(stems, pairwise(stems)) for stems in references))
    names = cluster.prose.stem_names
    pairs = zip(concepts.first[len(names) :].tolist(), concepts.second[len(names) :].tolist(), strict=True)
    counts = np.array([*(used[name] for name in names), *(used[names[one], names[other]] for one, other in pairs)])

    chance = np.where(counts > 0, 1.0, np.clip(expected / _ALWAYS_KEPT_FROM, _LEAST_CHANCE, 1.0))
    random = np.random.default_rng(xxh3_64_intdigest(f"{seed} {cluster.source.cluster_id}".encode()))
    kept = random.random(len(concepts)) < chance
    keys = concept_keys(cluster, concepts)
    return Examples(
        all_keys=keys[:, 0],
        reference_tokens=sum(map(len, references)) / len(references),
        keys=keys[kept],
        features=concept_features(cluster, concepts, expected)[kept],
        counts=counts[kept] / len(references),
        weights=1 / chance[kept],
    )
