"""Inverse document frequency."""

import numpy as np
from numpy.typing import NDArray


def idf(holders: NDArray[np.number], total: float) -> NDArray[np.floating]:
    """For terms that so many `holders` use, of `total` texts. One that all of them use still weighs a little."""
    return np.log((total + 1) / np.maximum(holders, 1))
