"""What each part of the coverage method is worth, and what the ideas that were not kept would add.

python scripts/bench/coverage_ideas.py DEV.jsonl [--encoder]
"""

import argparse
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

import numpy as np

from coverage_quality import HEADER, figures, read_clusters
from harness import print_table
from mdsum_udfs.methods import coverage
from mdsum_udfs.methods.coverage import concepts
from mdsum_udfs.methods.prepare import prepare
from mdsum_udfs.settings import Settings
from mdsum_udfs.text import lexicon
from mdsum_udfs.text.prepared import PreparedCluster

# The package's name `cover` is the function, which hides the module.
cover = import_module("mdsum_udfs.methods.coverage.cover")

SWITCHED_OFF = {
    "Without position": [(concepts, "POSITION_DECAY", 0), (concepts, "DECAY_A_DOCUMENT", 0)],
    "Without the weight of each document": [(concepts, "DOCUMENT_SIZE_DECAY", 0), (concepts, "LEAST_CENTRALITY", 1e6)],
    "Without agreement": [(concepts, "AGREEMENT", 0)],
    "Without the weight of quotations": [(concepts, "QUOTED_WORD", 1), (concepts, "QUOTED_PAIR", 1)],
    "Without word pairs": [(cover, "PAIR_WORTH", 0)],
    "With a fixed length": [(coverage, "TOKEN_GROWTH", 0), (coverage, "DOCUMENT_GROWTH", 0)],
    "Without the voice, surname, key word and rewording rules": [
        (cover, "reporting_voice", lambda cluster: np.ones(len(cluster.sentences))),
        (cover, "introductions", lambda cluster, opening: {}),
        (cover, "REPEAT_COSINE", 1.0),
        (cover, "REPEAT_COSINE_OF_OPENING", 1.0),
        (cover, "KEY_STEMS", None),
    ],
}


def with_synonyms_merged(cluster: PreparedCluster) -> PreparedCluster:
    """A noun joins the commonest of its WordNet synonyms in the cluster."""
    uses = np.bincount(cluster.prose.stem)
    stem_of = dict(zip(cluster.words, cluster.stems.tolist(), strict=True))
    merged = np.arange(len(uses))
    for word, is_stop in zip(cluster.words, cluster.is_stop_word, strict=True):
        if not is_stop and lexicon.commonest_part_of_speech(word) == "noun":
            present = sorted(stem_of[name] for name in lexicon.synonyms(word, "noun") | {word} if name in stem_of)
            merged[stem_of[word]] = max(present, key=uses.__getitem__)
    kept, stem = np.unique(merged[cluster.prose.stem], return_inverse=True)
    names = [cluster.prose.stem_names[number] for number in kept]
    return replace(cluster, prose=replace(cluster.prose, stem=stem, stem_names=names))


def page_rank(cluster: PreparedCluster) -> np.ndarray:
    bags = np.zeros((len(cluster.prose.document), len(cluster.prose.stem_names)), np.float32)
    bags[cluster.prose.content_sets] = 1
    edges = bags @ bags.T
    np.fill_diagonal(edges, 0)
    rank = np.ones(len(edges))
    for _ in range(20):
        rank = 0.15 + 0.85 * edges @ (rank / np.maximum(edges.sum(axis=0), 1))
    return rank**0.5


def centroid_closeness(cluster: PreparedCluster) -> np.ndarray:
    from mdsum_udfs.models import embedder

    vectors = embedder(Settings())([sentence.text for sentence in cluster.sentences])
    closeness = vectors @ vectors.mean(axis=0) / np.linalg.norm(vectors.mean(axis=0))
    return np.pad(np.exp(closeness), (0, len(cluster.prose.document) - len(vectors)), mode="mean")


def summaries(
    clusters: list[PreparedCluster],
    settings: Settings,
    of_rows: Callable[[PreparedCluster], np.ndarray | float] = lambda cluster: 1.0,
    of_stems: Callable[[str], float] = lambda name: 1.0,
) -> list[str]:
    """The method, with a further weight on each sentence or on each stem."""
    texts = []
    for cluster in clusters:
        found = concepts.find_concepts(cluster.prose)
        weights = concepts.sentence_weights(cluster.prose, found) * of_rows(cluster)
        stem_weights = np.array([of_stems(name) for name in cluster.prose.stem_names])
        expected = concepts.expected_counts(cluster.prose, found, weights)
        expected *= np.sqrt(stem_weights[found.first] * stem_weights[found.second])
        budget = coverage.default_budget(cluster, coverage.TYPICAL_WORDS)
        picks = cover.cover(cluster, found, expected, budget, settings).scores
        texts.append("\n".join(cluster.sentences[pick].text for pick in sorted(picks)))
    return texts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clusters", type=Path)
    parser.add_argument("--encoder", action="store_true", help="also try SBERT, which embeds every sentence")
    arguments = parser.parse_args()
    settings = Settings()
    sources = read_clusters(arguments.clusters)
    clusters = [prepare(source, settings) for source in sources]
    results = {"As it is": summaries(clusters, settings)}
    for name, changes in SWITCHED_OFF.items():
        with ExitStack() as stack:
            for change in changes:
                stack.enter_context(patch.object(*change))
            results[name] = summaries(clusters, settings)
    results["Without exchanges"] = summaries(clusters, Settings(exchanges=0))
    results["With synonym sets as concepts"] = summaries(list(map(with_synonyms_merged, clusters)), settings)
    results["With PageRank as a weight"] = summaries(clusters, settings, of_rows=page_rank)
    stories = Counter(name for cluster in clusters for name in cluster.prose.stem_names)
    for name, power in (("rare", -0.05), ("common", 0.05)):
        results[f"With more weight on stems that are {name} in the corpus"] = summaries(
            clusters, settings, of_stems=lambda stem, power=power: (10 * stories[stem] / len(clusters)) ** power
        )
    if arguments.encoder:
        results["With closeness to the SBERT centroid"] = summaries(clusters, settings, of_rows=centroid_closeness)
    print_table(["Variant", *HEADER], [[name, *figures(sources, texts)] for name, texts in results.items()])


if __name__ == "__main__":
    main()
