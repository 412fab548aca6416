"""PageRank on an undirected weighted graph, as in Equation 2 of Huang et al."""

from collections.abc import Callable

import numpy as np

from mdsum_udfs.core.arrays import Floats

_TOLERANCE = 1e-8


def pagerank(times_weights: Callable[[Floats], Floats], size: int, damping: float) -> Floats:
    """Solve rank = (1 - damping) + damping * W (rank / degree).

    The symmetric matrix W is given as a product with a vector, so a caller that has its factors need not build it.
    """
    degrees = times_weights(np.ones(size))
    shares = np.divide(damping, degrees, out=np.zeros(size), where=degrees > 0)
    ranks = np.ones(size)
    while True:
        ranks, previous = 1 - damping + times_weights(ranks * shares), ranks
        if not np.abs(ranks - previous).sum() > _TOLERANCE * size:
            return ranks
