"""What the baselines share: their length, and two ways to choose sentences."""

from collections.abc import Callable
from typing import Protocol

import numpy as np
from scipy.sparse import csr_array

from mdsum_udfs.core.arrays import Floats
from mdsum_udfs.methods.pagerank import pagerank
from mdsum_udfs.methods.selection import Budget, Selection, costs, take
from mdsum_udfs.text.prepared import PreparedCluster

PAPER_LENGTH = Budget(sentences=9)
MOST_GRAPH_SENTENCES = 3000


def rank_by_graph(
    cluster: PreparedCluster, budget: Budget, vectors: csr_array, edges: Callable[[csr_array], Floats], damping: float
) -> Selection:
    """Choose by PageRank over `edges(vectors)`, a matrix of weights with a row and a column for each sentence."""
    count = len(cluster.sentences)
    candidates, note = np.arange(count), None
    if count > MOST_GRAPH_SENTENCES:
        norms = np.sqrt(vectors.power(2).sum(axis=1))
        closeness = vectors @ vectors.sum(axis=0) / np.where(norms > 0, norms, 1)
        candidates = np.argsort(-closeness, kind="stable")
        note = f"ranked the {MOST_GRAPH_SENTENCES:,} of {count:,} sentences that are closest to the centroid"
        vectors = vectors[np.sort(candidates[:MOST_GRAPH_SENTENCES])]
    weights = edges(vectors)
    np.fill_diagonal(weights, 0)
    scores = np.zeros(count)
    scores[np.sort(candidates[:MOST_GRAPH_SENTENCES])] = pagerank(weights.__matmul__, len(weights), damping)
    # Rounded, so that of two equal sentences the earlier wins on every machine.
    ranking = candidates[np.argsort(-scores[candidates].round(9), kind="stable")]
    chosen = take(cluster, ranking, budget.otherwise(PAPER_LENGTH))
    return Selection({index: float(scores[index]) for index in chosen}, note)


class Objective(Protocol):
    def merits(self) -> Floats:
        """How good each sentence would be as the next one. Minus infinity rules it out."""

    def add(self, sentence: int) -> None: ...


def choose_greedily(cluster: PreparedCluster, budget: Budget, objective: Objective) -> Selection:
    """Add the best sentence that fits, with those that it leans on, until none is left."""
    cost, room = costs(cluster, budget)
    is_open = cost <= room
    scores: dict[int, float] = {}
    merits = objective.merits().round(12)
    while is_open.any():
        best = int(np.where(is_open, merits, -np.inf).argmax())
        if not is_open[best] or merits[best] == -np.inf:
            break
        is_open[best] = False
        if added := take(cluster, [*scores, best], budget)[len(scores) :]:
            for index in added:
                scores[index] = float(merits[best])
                objective.add(index)
            room -= int(cost[added].sum())
            is_open[added] = False
            is_open &= cost <= room
            merits = objective.merits().round(12)
    return Selection(scores)
