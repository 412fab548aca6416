"""SumBasic (Nenkova and Vanderwende 2005): take the likeliest words' sentence, then square their probabilities."""

import numpy as np

from mdsum_udfs.core.arrays import Floats
from mdsum_udfs.methods.baselines import PAPER_LENGTH, choose_greedily
from mdsum_udfs.methods.selection import Budget, Selection
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.prepared import PreparedCluster
from mdsum_udfs.vectors.bags import row_of, stem_counts


def select(cluster: PreparedCluster, budget: Budget, settings: Settings) -> Selection:
    return choose_greedily(cluster, budget.otherwise(PAPER_LENGTH), _MeanProbability(cluster))


class _MeanProbability:
    def __init__(self, cluster: PreparedCluster) -> None:
        self._counts = stem_counts(cluster)
        self._lengths = np.maximum(self._counts.sum(axis=1), 1)
        self._probabilities = self._counts.sum(axis=0) / max(self._counts.data.sum(), 1)

    def merits(self) -> Floats:
        return self._counts @ self._probabilities / self._lengths

    def add(self, sentence: int) -> None:
        terms, _ = row_of(self._counts, sentence)
        self._probabilities[terms] **= 2
