"""LexRank (Erkan and Radev 2004): PageRank over links between sentences whose TF-IDF cosine exceeds 0.1."""

import numpy as np
from scipy.sparse import csr_array

from mdsum_udfs.core.arrays import Floats
from mdsum_udfs.methods.baselines import rank_by_graph
from mdsum_udfs.methods.selection import Budget, Selection
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.prepared import PreparedCluster
from mdsum_udfs.vectors.bags import stem_counts
from mdsum_udfs.vectors.idf import idf

_LINKING_COSINE = 0.1


def select(cluster: PreparedCluster, budget: Budget, settings: Settings) -> Selection:
    vectors = stem_counts(cluster)
    vectors.data *= idf(np.bincount(vectors.indices), len(cluster.sentences))[vectors.indices]
    return rank_by_graph(cluster, budget, vectors, _links, settings.damping)


def _links(vectors: csr_array) -> Floats:
    products = (vectors @ vectors.T).toarray()
    norms = np.sqrt(products.diagonal())
    return (products > _LINKING_COSINE * np.outer(norms, norms)).astype(np.float64)
