"""A tree: the test at each of its splits, and the way that rows take from its root to its leaves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from xgb_core.support.arrays import Features, Floats, Indices, Mask
from xgb_core.support.reasons import Stop


class Split(NamedTuple):
    feature: str
    column: int
    threshold: float
    missing_left: bool
    gain: float
    categories: frozenset[int] | None = None  # only in extensions/categories.py: the codes that go right

    def goes_left(self, values: Floats) -> Mask:
        """The test. A value on the threshold goes right; a missing one fails both comparisons."""
        if self.categories is not None:
            return np.where(np.isnan(values), self.missing_left, ~np.isin(values, list(self.categories)))
        return ~(values >= self.threshold) if self.missing_left else values < self.threshold

    def divide(self, X: Features, rows: Indices) -> tuple[Indices, Indices]:
        left = self.goes_left(X[:, self.column][rows])
        return rows.compress(left), rows.compress(~left)


@dataclass(slots=True)
class GrownNode:
    """Nodes refer to each other by their ids, which are their positions in the tree's list."""

    parent: int | None
    depth: int
    rows: Indices
    G: float
    H: float
    weight: float = 0.0
    split: Split | None = None  # None at a leaf
    children: tuple[int, int] | None = None  # they stay in the list when they are pruned
    best: Split | None = None  # the best split that was found, whether or not it was made
    stop: Stop | None = None  # why it is a leaf
    features: Mask | None = None  # those that it may split on; None stands for all


@dataclass
class GrownTree:
    nodes: list[GrownNode]
    leaves: list[GrownNode]
    vote: float  # how much the tree counts: 1, except for α in AdaBoost

    def weight_by_row(self) -> Floats:
        """For each training row, the weight of the leaf that it is in."""
        weights = np.empty(sum(len(leaf.rows) for leaf in self.leaves))
        for leaf in self.leaves:
            weights[leaf.rows] = self.vote * leaf.weight
        return weights


class Routable(Protocol):
    """All that a row needs of a node. The nodes of a finished model have it too."""

    @property
    def split(self) -> Split | None: ...

    @property
    def children(self) -> tuple[int, int] | None: ...


def leaves_reached(nodes: Sequence[Routable], X: Features) -> Iterator[tuple[int, Indices]]:
    """Each leaf's id, with the rows of X that end there."""
    pending = [(0, np.arange(len(X)))]
    while pending:
        node_id, rows = pending.pop()
        node = nodes[node_id]
        if not (node.split and node.children):
            yield node_id, rows
        elif len(rows):
            pending += zip(node.children, node.split.divide(X, rows), strict=True)
