"""Boosted trees as plain tables, which load without scikit-learn and run no code of their own."""

from typing import Any, Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.arrays import Floats
from mdsum_udfs.core.compiled import compiled

LEAF = -1
# Rows that go down a tree side by side: few enough to stay in the processor's nearest cache.
_ROWS_AT_ONCE = 64


class TreeTables(msgspec.Struct):
    """All trees' nodes in a row. A node sends a row left when its feature is at most `value`; a leaf adds `value`."""

    baseline: float
    roots: list[int]
    feature: list[int]
    value: list[float]
    left: list[int]
    right: list[int]

    @classmethod
    def of(cls, fitted: Any) -> Self:
        """From scikit-learn's `HistGradientBoostingRegressor`, or its classifier of two classes.

        Its only public export is a pickle, so this reads its nodes. A test compares the predictions.
        """
        each = [predictor.nodes for (predictor,) in fitted._predictors]
        sizes = [len(nodes) for nodes in each]
        roots = np.cumsum([0, *sizes[:-1]])
        nodes, root = np.concatenate(each), np.repeat(roots, sizes)
        return cls(
            baseline=fitted._baseline_prediction.item(),
            roots=roots.tolist(),
            feature=np.where(nodes["is_leaf"], LEAF, nodes["feature_idx"].astype(np.int64)).tolist(),
            value=np.where(nodes["is_leaf"], nodes["value"], nodes["num_threshold"]).tolist(),
            left=(root + nodes["left"]).tolist(),
            right=(root + nodes["right"]).tolist(),
        )


class Trees:
    def __init__(self, tables: TreeTables, columns: int) -> None:
        """Raises `ValueError` unless the tables are trees over rows of `columns` features."""
        self._baseline, self._columns = tables.baseline, columns
        self._value = np.array(tables.value, np.float64)
        roots, feature, left, right = (
            np.array(column, np.int64) for column in (tables.roots, tables.feature, tables.left, tables.right)
        )
        nodes = np.arange(len(self._value))
        if {len(feature), len(left), len(right)} != {len(nodes)}:
            raise ValueError("its tables do not fit together")
        is_leaf = feature == LEAF
        # A leaf leads to itself, so a row that is there early can wait for the others.
        children = np.where(is_leaf, nodes, np.stack([right, left]))
        # Compiled code follows these indices unchecked, so each must point forwards and inside the table.
        if not (
            ((feature >= LEAF) & (feature < columns)).all()
            and ((roots >= 0) & (roots < len(nodes))).all()
            and (is_leaf | ((children > nodes) & (children < len(nodes)))).all()
        ):
            raise ValueError("its tables do not fit together")
        self._roots, self._feature, self._children = (
            np.ascontiguousarray(table, np.uint32) for table in (roots, feature.clip(0), children.T)
        )

    def scores(self, rows: NDArray[np.float32]) -> Floats:
        """The sum of each row's leaves: log-odds for a classifier, and the logarithm of a count for a Poisson loss."""
        if rows.shape[1] != self._columns:
            raise ValueError(f"the trees need {self._columns} features, not {rows.shape[1]}")
        rows = np.ascontiguousarray(rows, np.float32)
        return self._baseline + _walk(rows, self._roots, self._feature, self._value, self._children)


@compiled()
def _walk(
    rows: NDArray[np.float32],
    roots: NDArray[np.uint32],
    feature: NDArray[np.uint32],
    value: Floats,
    children: NDArray[np.uint32],
) -> Floats:
    """Rows take each step together and without a branch, which a processor could not predict."""
    totals = np.zeros(len(rows))
    nodes = np.empty(_ROWS_AT_ONCE, np.uint32)
    for first in range(0, len(rows), _ROWS_AT_ONCE):
        batch, sums = rows[first : first + _ROWS_AT_ONCE], totals[first : first + _ROWS_AT_ONCE]
        for root in roots:
            nodes[:] = root
            has_moved = True
            while has_moved:
                has_moved = False
                for row in range(len(batch)):
                    node = nodes[row]
                    child = children[node, np.uint32(batch[row, feature[node]] <= value[node])]
                    has_moved |= child != node
                    nodes[row] = child
            for row in range(len(batch)):
                sums[row] += value[nodes[row]]
    return totals
