"""How well each similarity threshold groups a cluster's sentences (Huang et al., 3.2.2)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from mdsum_udfs.core.batching import Asking
from mdsum_udfs.methods.synonym_graph.sentence_groups import Labels, cut_tree, linkage_tree
from mdsum_udfs.text.prepared import PreparedCluster

THRESHOLDS = tuple(step / 20 for step in range(2, 19))
# The indices are quadratic, so a larger cluster is judged by its earliest sentences.
MOST_SENTENCES = 1000


def judge_thresholds(cluster: PreparedCluster, thresholds: Sequence[float]) -> Asking[str, list[dict[str, Any]]]:
    """A row for each threshold that leaves two groups or more.

    Where nothing merges, both indices are 0. To leave those rows out would judge high thresholds only by the clusters
    that happen to hold repeats.
    """
    if len(cluster.sentences) < 2:
        return []
    earliest = sorted(cluster.sentences, key=lambda sentence: sentence.position)[:MOST_SENTENCES]
    vectors = yield [sentence.text for sentence in earliest]
    tree, products = linkage_tree(vectors), np.matmul(vectors, vectors.T, dtype=np.float64)
    rows = []
    for threshold in thresholds:
        labels = cut_tree(tree, threshold)
        if labels.max() > 0:
            rows.append({"threshold": threshold, "sentences": len(labels), **validity(products, labels)})
    return rows


def validity(products: NDArray[np.float64], labels: Labels) -> dict[str, float]:
    """Silhouette and Davies-Bouldin on Euclidean distance, from the vectors' dot products.

    As Rousseeuw defined it, a sentence alone in its group has silhouette 0. `alone` is the share of such sentences.
    """
    places, sizes = np.arange(len(labels)), np.bincount(labels)
    mean_of_group = csr_array((1 / sizes[labels], (labels, places)))
    has_company = sizes[labels] > 1

    to_groups = mean_of_group @ _distances(products.diagonal(), products)
    within = to_groups[labels, places] * sizes[labels] / np.maximum(sizes[labels] - 1, 1)
    to_groups[labels, places] = np.inf
    nearest = to_groups.min(axis=0)
    silhouettes = has_company * (nearest - within) / np.maximum(nearest, within).clip(1e-12)

    with_sentences = mean_of_group @ products
    with_centroids = mean_of_group @ with_sentences.T
    squares = with_centroids.diagonal()
    to_centroid = np.sqrt((products.diagonal() - 2 * with_sentences[labels, places] + squares[labels]).clip(0))
    spreads = mean_of_group @ to_centroid
    apart = _distances(squares, with_centroids)
    ratios = np.add.outer(spreads, spreads) / np.where(apart > 0, apart, np.inf)
    return {
        "silhouette": float(silhouettes.mean()),
        "davies_bouldin": float(ratios.max(axis=1).mean()) if has_company.any() else 0.0,
        "alone": float(1 - has_company.mean()),
    }


def _distances(squares: NDArray[np.float64], products: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.sqrt((np.add.outer(squares, squares) - 2 * products).clip(0))


def choose_threshold(curve: list[dict[str, Any]]) -> dict[str, Any]:
    """Scale both indices to their range over the curve, and take the threshold that is best on their sum."""
    thresholds, silhouettes, dispersions = (
        np.array([point[name] for point in curve]) for name in ("threshold", "silhouette", "davies_bouldin")
    )
    merits = silhouettes / (np.ptp(silhouettes) or 1) - dispersions / (np.ptp(dispersions) or 1)
    return {
        "threshold": float(thresholds[merits.argmax()]),
        "best_silhouette": float(thresholds[silhouettes.argmax()]),
        "best_davies_bouldin": float(thresholds[dispersions.argmin()]),
        "curve": curve,
    }
