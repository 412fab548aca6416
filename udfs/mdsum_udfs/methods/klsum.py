"""KLSum (Haghighi and Vanderwende 2009): keep the summary's word distribution closest to the cluster's."""

import numpy as np

from mdsum_udfs.core.arrays import Floats, owners_of
from mdsum_udfs.methods.baselines import PAPER_LENGTH, choose_greedily
from mdsum_udfs.methods.selection import Budget, Selection
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.prepared import PreparedCluster
from mdsum_udfs.vectors.bags import row_of, stem_counts

# Added to the summary's count of every word: a missing word would make the divergence infinite.
_SMOOTHING = 0.5


def select(cluster: PreparedCluster, budget: Budget, settings: Settings) -> Selection:
    return choose_greedily(cluster, budget.otherwise(PAPER_LENGTH), _FallInDivergence(cluster))


class _FallInDivergence:
    """How far each sentence would lower KL(cluster || summary). Only its own words and its length matter."""

    def __init__(self, cluster: PreparedCluster) -> None:
        self._counts = stem_counts(cluster)
        self._owners = owners_of(self._counts.indptr)
        self._lengths = self._counts.sum(axis=1)
        totals = self._counts.sum(axis=0)
        self._shares = totals[self._counts.indices] / max(totals.sum(), 1)
        self._summary = _SMOOTHING * (totals > 0)

    def merits(self) -> Floats:
        rises = self._shares * np.log1p(self._counts.data / self._summary[self._counts.indices])
        dilution = np.log1p(self._lengths / max(self._summary.sum(), _SMOOTHING))
        return np.bincount(self._owners, rises, len(self._lengths)) - dilution

    def add(self, sentence: int) -> None:
        terms, counts = row_of(self._counts, sentence)
        self._summary[terms] += counts
