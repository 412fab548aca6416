"""Query-focused summaries from clusters of paragraphs: Algorithm 1 and section 5.2 of the NTCIR-4 TSC system F0301."""

import numpy as np

from mdsum_udfs.methods.paragraph_clusters.clustering import cluster_paragraphs, number_paragraphs
from mdsum_udfs.methods.paragraph_clusters.conjunctions import leading_conjunction
from mdsum_udfs.methods.paragraph_clusters.terms import Terms, count_terms
from mdsum_udfs.methods.paragraph_clusters.weights import Labels, add_rows, rank_rows, weigh_sentences
from mdsum_udfs.methods.selection import Budget, Selection, take
from mdsum_udfs.methods.sentence_types import classify
from mdsum_udfs.settings import Settings
from mdsum_udfs.settings.paragraphs import SentenceType
from mdsum_udfs.text.prepared import PreparedCluster

DEFAULT_BUDGET = Budget(words=260)

# Clustering is quadratic, so a larger story is cut to its most relevant paragraphs.
MOST_PARAGRAPHS = 2_000

# The paper's best numbers of clusters for each sentence wanted.
SHORT_FACTOR, LONG_FACTOR = 1.5, 1.0
LONG_SENTENCES = 8


def select(cluster: PreparedCluster, budget: Budget, settings: Settings) -> Selection:
    return extract(cluster, count_terms(cluster), budget.otherwise(DEFAULT_BUDGET), settings)


def extract(cluster: PreparedCluster, terms: Terms, budget: Budget, settings: Settings) -> Selection:
    """`select`, for callers that try several settings on one count of the terms."""
    if not cluster.sentences:
        return Selection({})
    labels, is_listed, note = _label_sentences(cluster, terms, _cluster_count(cluster, budget, settings), settings)
    frequencies = add_rows(terms.nouns, labels)
    weights = weigh_sentences(cluster, terms, labels, frequencies, settings)
    types = classify(cluster) if settings.summary_type or settings.type_filter else []

    groups: dict[int, list[int]] = {label: [] for label in rank_rows(frequencies, terms).tolist()}
    for index in np.argsort(-weights, kind="stable").tolist():
        if is_listed[index]:
            groups[int(labels[index])].append(index)
    first, spare = _deal([group for group in groups.values() if group], types, settings)

    chosen = take(cluster, first, budget)
    # Further sentences of a cluster serve only where the clusters ran out before the limit did.
    if budget.sentences or not chosen or set(chosen) >= set(first):
        chosen = take(cluster, first + spare, budget)
    conjunctions = {index: leading_conjunction(cluster.sentences[index].text, cluster.language) for index in chosen}
    return Selection(
        {index: float(weights[index]) for index in chosen},
        "; ".join(filter(None, (terms.note, note))) or None,
        {index: length for index, length in conjunctions.items() if length},
    )


def _cluster_count(cluster: PreparedCluster, budget: Budget, settings: Settings) -> int:
    if budget.words:
        wanted = budget.words / max(float(cluster.lengths.mean()), 1)
    elif budget.characters:
        wanted = budget.characters / float(np.mean([len(sentence.text) + 1 for sentence in cluster.sentences]))
    else:
        wanted = budget.sentences or 1
    factor = settings.cluster_factor or (SHORT_FACTOR if wanted < LONG_SENTENCES else LONG_FACTOR)
    return max(1, round(factor * wanted))


def _label_sentences(
    cluster: PreparedCluster, terms: Terms, count: int, settings: Settings
) -> tuple[Labels, list[bool], str | None]:
    """Each sentence's paragraph cluster, whether it is on the short list, and a note if any is not."""
    paragraphs = number_paragraphs(cluster)
    vectors = add_rows(terms.nouns, paragraphs)
    total = vectors.shape[0]
    if total <= MOST_PARAGRAPHS or settings.paragraph_linkage == "none":
        return cluster_paragraphs(vectors, count, settings)[paragraphs], [True] * len(paragraphs), None
    listed = np.sort(rank_rows(vectors, terms)[:MOST_PARAGRAPHS])
    listed_labels = cluster_paragraphs(vectors[listed], count, settings)
    left_out = int(listed_labels.max()) + 1
    labels = np.full(total, left_out)
    labels[listed] = listed_labels
    note = f"clustered the {MOST_PARAGRAPHS:,} most relevant of {total:,} paragraphs"
    return labels[paragraphs], (labels[paragraphs] != left_out).tolist(), note


def _deal(groups: list[list[int]], types: list[SentenceType], settings: Settings) -> tuple[list[int], list[int]]:
    """What the clusters give in their turns, and then every sentence, a round of the clusters at a time."""
    first = [index for group in groups for index in _turn(group, types, settings)]
    if settings.summary_type:
        of_type = [[index for index in group if types[index] == settings.summary_type] for group in groups]
        first = _in_rounds(of_type) + first
    return first, _in_rounds(groups)


def _in_rounds(groups: list[list[int]]) -> list[int]:
    depths = {index: depth for group in groups for depth, index in enumerate(group)}
    return sorted(depths, key=depths.__getitem__)


def _turn(group: list[int], types: list[SentenceType], settings: Settings) -> list[int]:
    if not settings.type_filter:
        return group[: settings.sentences_per_cluster]
    new_kinds = {"opinion", "prospective"} - {types[group[0]]}
    return [group[0], *[index for index in group[1:3] if types[index] in new_kinds][:1]]
