"""TextRank (Mihalcea and Tarau 2004): PageRank over shared words, divided by the sentences' log lengths."""

import numpy as np
from scipy.sparse import csr_array

from mdsum_udfs.core.arrays import Floats
from mdsum_udfs.methods.baselines import rank_by_graph
from mdsum_udfs.methods.selection import Budget, Selection
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.prepared import PreparedCluster
from mdsum_udfs.vectors.bags import stem_counts


def select(cluster: PreparedCluster, budget: Budget, settings: Settings) -> Selection:
    return rank_by_graph(cluster, budget, stem_counts(cluster), _similarities, settings.damping)


def _similarities(counts: csr_array) -> Floats:
    log_lengths = np.log(np.maximum(counts.sum(axis=1), 1))
    divisors = np.add.outer(log_lengths, log_lengths)
    holds = counts.sign()
    # Two sentences of one word each would divide by zero.
    return (holds @ holds.T).toarray() / np.where(divisors > 0, divisors, 1)
