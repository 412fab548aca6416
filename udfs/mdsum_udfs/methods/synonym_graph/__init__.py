"""Huang, Pornvattanavichai, Calderon Alvarado and Chen: PageRank on a synonym graph, then one sentence a group."""

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.arrays import Floats
from mdsum_udfs.core.batching import Asking
from mdsum_udfs.methods.selection import Budget, Selection, take
from mdsum_udfs.methods.synonym_graph.graph import occurrences, sentence_ranks
from mdsum_udfs.methods.synonym_graph.sentence_groups import Labels, hierarchical_groups, kmeans_groups
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.prepared import PreparedCluster

DEFAULT_BUDGET = Budget(sentences=9)
# Grouping is quadratic, so in a larger cluster only the earliest sentences take part. Position picks among them anyway.
MOST_SENTENCES = 3000
# English sentences at this SBERT cosine or more also share words: their stems have at least the second cosine.
_PARAPHRASE_COSINE, _NEIGHBOUR_COSINE = 0.9, 0.4
_ENGLISH_STOP_WORD_SHARE = 0.2


def needs_encoder(settings: Settings) -> bool:
    return settings.clustering != "none"


def select(cluster: PreparedCluster, budget: Budget, settings: Settings) -> Asking[str, Selection]:
    choice = _Choice(cluster, budget.otherwise(DEFAULT_BUDGET), sentence_ranks(cluster, settings))
    if settings.clustering == "none":
        picks = take(cluster, np.argsort(-choice.ranks, kind="stable"), choice.budget)
        return Selection({pick: float(choice.ranks[pick]) for pick in picks})
    if settings.clustering == "hierarchical" and _words_reveal_groups(cluster, settings):
        picks = yield from _pick_lazily(choice, settings.threshold)
    else:
        vectors = yield choice.texts(np.arange(len(choice.candidates)))
        if settings.clustering == "kmeans":
            picks = choice.picks(kmeans_groups(vectors, choice.sentences_wanted(), settings.seed))
        else:
            picks = choice.picks(hierarchical_groups(vectors, settings.threshold))
    is_cut = len(cluster.sentences) > MOST_SENTENCES
    note = f"grouped the {MOST_SENTENCES:,} earliest of {len(cluster.sentences):,} sentences" if is_cut else None
    return Selection({pick: float(choice.ranks[pick]) for pick in picks}, note)


class _Choice:
    """Top-N selection (3.3.1): each group's best sentence, and of those the earliest."""

    def __init__(self, cluster: PreparedCluster, budget: Budget, ranks: Floats) -> None:
        self.cluster, self.budget, self.ranks = cluster, budget, ranks
        positions = np.array([sentence.position for sentence in cluster.sentences])
        self.candidates = np.lexsort((-ranks, positions))[:MOST_SENTENCES]
        self._best_first = np.argsort(-ranks[self.candidates], kind="stable")

    def picks(self, groups: Labels) -> list[int]:
        """`groups` has a label for each candidate."""
        _, firsts = np.unique(groups[self._best_first], return_index=True)
        return take(self.cluster, self.candidates[np.sort(self._best_first[firsts])], self.budget)

    def texts(self, places: NDArray[np.intp]) -> list[str]:
        return [self.cluster.sentences[index].text for index in self.candidates[places]]

    def sentences_wanted(self) -> int:
        return self.budget.sentences or max(1, len(take(self.cluster, self.candidates, self.budget)))


def _pick_lazily(choice: _Choice, threshold: float) -> Asking[str, list[int]]:
    """Pick as if each sentence were its own group, then embed just what could share a group with a pick, and repeat."""
    cluster, count = choice.cluster, len(choice.candidates)
    stems = occurrences(cluster, cluster.stems[cluster.tokens], len(cluster.words))[choice.candidates]
    sizes = stems.sum(axis=1)
    groups = np.arange(count)
    examined = np.zeros(count, np.bool_)
    vectors: dict[int, NDArray[np.float32]] = {}
    while True:
        picks = choice.picks(groups)
        is_pick = np.isin(choice.candidates, picks)
        # A group's other members matter too: their neighbours can change its average.
        fresh = np.flatnonzero(np.isin(groups, groups[is_pick]) & ~examined)
        examined[fresh] = True
        shared = (stems[fresh] @ stems.T).toarray()
        is_near = shared >= _NEIGHBOUR_COSINE * np.sqrt(np.outer(sizes[fresh], sizes))
        wanted = np.setdiff1d(np.flatnonzero(is_near[is_near.sum(axis=1) > 1].any(axis=0)), list(vectors))
        if not len(wanted):
            return picks
        vectors.update(zip(wanted.tolist(), (yield choice.texts(wanted)), strict=True))
        known = sorted(vectors)
        groups[known] = count + hierarchical_groups(np.array([vectors[place] for place in known]), threshold)


def _words_reveal_groups(cluster: PreparedCluster, settings: Settings) -> bool:
    """A translation shares no words with its original, so every document must be English."""
    if not settings.shortcuts or settings.threshold < _PARAPHRASE_COSINE or cluster.language != "en":
        return False
    documents = np.repeat([sentence.document for sentence in cluster.sentences], np.diff(cluster.offsets))
    tokens = np.bincount(documents)
    stop_words = np.bincount(documents, cluster.is_stop_word[cluster.tokens])
    return bool(np.all(stop_words >= np.floor(_ENGLISH_STOP_WORD_SHARE * tokens)))
