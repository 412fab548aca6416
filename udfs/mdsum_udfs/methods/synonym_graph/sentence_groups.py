"""Groups sentences that say the same, from their unit vectors (Huang et al., 3.2.2). Labels count from 0."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

Labels = NDArray[np.integer[Any]]


def linkage_tree(vectors: NDArray[np.float32]) -> NDArray[np.float64]:
    """Average linkage on cosine distance, over two or more vectors."""
    exact = vectors.astype(np.float64)
    return hierarchy.linkage(squareform((1 - exact @ exact.T).clip(0), checks=False), "average")


def cut_tree(tree: NDArray[np.float64], similarity: float) -> Labels:
    """The groups that remain when merging stops below an average cosine of `similarity`."""
    return hierarchy.fcluster(tree, 1 - similarity, "distance") - 1


def hierarchical_groups(vectors: NDArray[np.float32], similarity: float) -> Labels:
    return cut_tree(linkage_tree(vectors), similarity) if len(vectors) > 1 else np.arange(len(vectors))


def kmeans_groups(vectors: NDArray[np.float32], count: int, seed: int) -> Labels:
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    if len(vectors) <= count:
        return np.arange(len(vectors))
    # Repeated sentences can leave fewer distinct points than groups, which is a right answer.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return KMeans(count, n_init=1, random_state=seed).fit_predict(vectors)
