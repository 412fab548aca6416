"""Sets of sentences whose right order is known from a reference summary."""

from dataclasses import replace
from random import Random
from typing import NamedTuple

import numpy as np

from mdsum_udfs.core.cluster import Cluster
from mdsum_udfs.methods.prepare import prepare
from mdsum_udfs.ordering.pairs import reference_sentences
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.language import get_language
from mdsum_udfs.text.prepared import PreparedCluster
from mdsum_udfs.text.words import words
from mdsum_udfs.vectors.bags import stem_counts
from mdsum_udfs.vectors.idf import idf

LEAST_SENTENCES = 3


class Puzzle(NamedTuple):
    cluster: PreparedCluster
    answer: list[int]


def closest_sources(cluster: PreparedCluster, reference: str) -> Puzzle:
    """The source sentence with the highest TF-IDF cosine to each reference sentence, at its first mention."""
    if not cluster.sentences:
        return Puzzle(cluster, [])
    language = get_language(cluster.language)
    numbers = dict(zip(language.stems(cluster.words), cluster.stems.tolist(), strict=True))
    used = stem_counts(cluster).sign()
    weights = idf(used.sum(axis=0), len(cluster.sentences)) ** 2
    norms = np.sqrt(used @ weights).clip(1e-9)
    answer = []
    for sentence in reference_sentences(reference, cluster.language):
        wanted = np.zeros(len(weights))
        wanted[[numbers[stem] for stem in language.stems(words(sentence)) if stem in numbers]] = 1
        closeness = used @ (wanted * weights) / norms
        if closeness.any():
            answer.append(int(closeness.argmax()))
    return Puzzle(cluster, list(dict.fromkeys(answer)))


def shuffled_reference(cluster: PreparedCluster, reference: str, settings: Settings) -> Puzzle:
    """The reference's own sentences, each as a document of its own, so that no position gives the answer away."""
    texts = reference_sentences(reference, cluster.language)
    places = list(range(len(texts)))
    cluster_id = cluster.source.cluster_id
    Random(f"{settings.seed} {cluster_id} reference").shuffle(places)
    pieces = Cluster.from_texts([texts[place] for place in places], cluster_id, language=cluster.language)
    prepared = prepare(pieces, replace(settings, filters=False))
    found = prepared.sentences
    return Puzzle(prepared, sorted(range(len(found)), key=lambda index: (places[found[index].document], index)))
