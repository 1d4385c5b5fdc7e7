"""Taking rows down a tree."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import DTypeLike

from xgb_core.records import Split, TreeRecord
from xgb_core.split import goes_left
from xgb_core.support.arrays import Floats, Indices


def part_rows(X: Floats, rows: Indices, split: Split) -> tuple[Indices, Indices]:
    left = goes_left(X[:, split.column][rows], split.threshold, split.missing_left)
    return rows.compress(left), rows.compress(~left)


def leaves_reached(tree: TreeRecord, X: Floats) -> Iterator[tuple[int, Indices]]:
    """Each leaf's id, with the rows of X that end there."""
    pending = [(0, np.arange(len(X)))]
    while pending:
        node_id, rows = pending.pop()
        node = tree.nodes[node_id]
        if node.stop:
            yield node_id, rows
        elif len(rows):
            assert node.best and node.children
            pending += zip(node.children, part_rows(X, rows, node.best), strict=True)


def tree_output(tree: TreeRecord, X: Floats, dtype: DTypeLike = np.float64) -> Floats:
    output = np.empty(len(X), dtype=dtype)
    for leaf, rows in leaves_reached(tree, X):
        output[rows] = tree.nodes[leaf].value
    return output
