"""Sentences as bags of terms, in sparse matrices."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from mdsum_udfs.core.arrays import Floats, owners_of
from mdsum_udfs.text.prepared import PreparedCluster


def count_pairs(rows: NDArray[np.integer], columns: NDArray[np.integer], height: int, width: int) -> csr_array:
    """How often each (row, column) pair occurs."""
    # SciPy's own way from pairs takes several times as long on a story's few.
    cells, counts = np.unique(np.asarray(rows, np.int64) * width + np.asarray(columns, np.int64), return_counts=True)
    offsets = cells.searchsorted(np.arange(height + 1) * width)
    return csr_array((counts.astype(np.float64), cells % width, offsets), shape=(height, width))


def stem_counts(cluster: PreparedCluster) -> csr_array:
    """Sentences by stems, stop words aside."""
    is_content = ~cluster.is_stop_word[cluster.tokens]
    terms = cluster.stems[cluster.tokens[is_content]]
    return count_pairs(owners_of(cluster.offsets)[is_content], terms, len(cluster.sentences), len(cluster.words))


def row_of(matrix: csr_array, row: int) -> tuple[NDArray[np.integer], Floats]:
    """A row's columns and values, at a hundredth of the cost of slicing the matrix."""
    span = slice(matrix.indptr[row], matrix.indptr[row + 1])
    return matrix.indices[span], matrix.data[span]
