"""A finished tree and its nodes, as views of what training recorded."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import DTypeLike

from xgb_core.grow import gains_of
from xgb_core.histogram import BinnedColumns
from xgb_core.records import NodeRecord, Split, Stop, TreeRecord
from xgb_core.split import NodeRows, SortedColumns, goes_left
from xgb_core.support.arrays import Floats, Indices, Mask

if TYPE_CHECKING:
    from xgb_core.trace import Round, Trace


class Refusal(StrEnum):
    """Why a candidate could not have won, whatever its gain."""

    MIN_CHILD_WEIGHT = auto()
    MIN_SAMPLES_LEAF = auto()
    NOT_SAMPLED = auto()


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


def part_rows(X: Floats, rows: Indices, split: Split) -> tuple[Indices, Indices]:
    left = goes_left(X[rows, split.column], split.threshold, split.missing_left)
    return rows[left], rows[~left]


def tree_output(tree: TreeRecord, X: Floats, dtype: DTypeLike = np.float64) -> Floats:
    output = np.empty(len(X), dtype=dtype)
    for leaf, rows in leaves_reached(tree, X):
        output[rows] = tree.nodes[leaf].value
    return output


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    round: Round
    class_index: int
    record: TreeRecord

    def __repr__(self) -> str:
        return f"<Tree of round {self.round.index}, class {self.class_index}: {len(self.leaves)} leaves>"

    @property
    def trace(self) -> Trace:
        return self.round.trace

    @property
    def root(self) -> Node:
        return Node(self, 0)

    @property
    def grown(self) -> list[Node]:
        """Every node that was grown, by id, including those pruned away."""
        return [Node(self, node_id) for node_id in range(len(self.record.nodes))]

    @property
    def nodes(self) -> list[Node]:
        """The nodes of the final tree, by id."""
        return [node for node in self.grown if not node.removed]

    @property
    def leaves(self) -> list[Node]:
        return [node for node in self.nodes if node.stop]

    @property
    def g(self) -> Floats:
        return self.round.gradients[0][:, self.class_index].astype(np.float64)

    @property
    def h(self) -> Floats:
        return self.round.gradients[1][:, self.class_index].astype(np.float64)

    @cached_property
    def row_counts(self) -> dict[int, int]:
        """How many of the rows that the tree was grown on reach each node, pruned ones included."""
        X, pending, counts = self.trace.problem.train.X, [(self.root, self.root.rows)], {}
        while pending:
            node, rows = pending.pop()
            counts[node.id] = len(rows)
            if node.children and node.best:
                pending += zip(node.children, part_rows(X, rows, node.best), strict=True)
        return counts

    def output(self, X: Floats) -> Floats:
        """What the tree adds to the margin of each encoded row."""
        return tree_output(self.record, X)

    def path(self, x: Floats) -> list[Node]:
        """The nodes that one encoded row passes, from the root to its leaf."""
        ((leaf, _),) = (found for found in leaves_reached(self.record, x[None, :]) if len(found[1]))
        return Node(self, leaf).lineage


class Branch(NamedTuple):
    """A split that was pruned, with its children."""

    split: Split
    left: Node
    right: Node


@dataclass(frozen=True, repr=False)
class Node:
    tree: Tree
    id: int

    def __repr__(self) -> str:
        return f"<Node {self.id}: G={self.G:.6g}, H={self.H:.6g}, {self.split or self.stop}>"

    @property
    def record(self) -> NodeRecord:
        return self.tree.record.nodes[self.id]

    @property
    def G(self) -> float:
        return self.record.G

    @property
    def H(self) -> float:
        return self.record.H

    @property
    def weight(self) -> float:
        return self.record.weight

    @property
    def value(self) -> float:
        return self.record.value

    @property
    def depth(self) -> int:
        return self.record.depth

    @property
    def stop(self) -> Stop | None:
        return self.record.stop

    @property
    def best(self) -> Split | None:
        """The best split that was found, even if it was refused or pruned."""
        return self.record.best

    @property
    def children(self) -> tuple[Node, ...]:
        """The children that were grown, even if they were pruned."""
        return tuple(Node(self.tree, child) for child in self.record.children or ())

    @property
    def split(self) -> Split | None:
        return None if self.stop else self.best

    @property
    def left(self) -> Node | None:
        return None if self.stop else self.children[0]

    @property
    def right(self) -> Node | None:
        return None if self.stop else self.children[1]

    @property
    def pruned(self) -> Branch | None:
        return Branch(self.best, *self.children) if self.best and self.stop is Stop.PRUNED else None

    @property
    def parent(self) -> Node | None:
        return None if self.record.parent is None else Node(self.tree, self.record.parent)

    @property
    def removed(self) -> bool:
        """Whether pruning took this node out of the tree."""
        return self.parent is not None and self.parent.stop is not None

    @property
    def lineage(self) -> list[Node]:
        """The nodes from the root down to this one."""
        nodes = [self]
        while parent := nodes[-1].parent:
            nodes.append(parent)
        return nodes[::-1]

    @property
    def count(self) -> int:
        return self.tree.row_counts[self.id]

    @property
    def rows(self) -> Indices:
        """The positions of the training rows that it was grown on."""
        return self.retrace(None)[0]

    def retrace(self, columns: SortedColumns | BinnedColumns | None) -> tuple[Indices, NodeRows | None]:
        """Walk down from the root as the grower did, parting the rows and, if given, the columns."""
        tree, X = self.tree, self.tree.trace.problem.train.X
        rows = np.arange(len(X)) if tree.record.sample is None else np.flatnonzero(tree.record.sample)
        node_rows: NodeRows | None = columns.root(tree.g, tree.h, rows) if columns else None
        for parent, child in pairwise(self.lineage):
            assert parent.best
            parts, side = part_rows(X, rows, parent.best), parent.children.index(child)
            rows, node_rows = parts[side], node_rows.divide(*parts)[side] if node_rows else None
        return rows, node_rows

    def candidates(self, exact: bool = False) -> pd.DataFrame:
        """Every split that was weighed, in the order of scanning, found again by the code that trained it.

        `exact=True` gives those that the exact search would have weighed in place of the bins' edges.
        """
        trace, algorithm = self.tree.trace, self.tree.trace.algorithm
        edges = None if exact else self.tree.record.edges
        _, node_rows = self.retrace(trace.columns(edges))
        assert node_rows
        found = node_rows.candidates(self.G, self.H)
        with np.errstate(all="ignore"):
            gains = gains_of(found, self.G, self.H, algorithm)
        column, threshold, missing_left = node_rows.tests(found.places)
        refused = np.where(
            algorithm.allows(found, node_rows), 0, list(Refusal).index(Refusal(algorithm.small_child)) + 1
        )
        if self.record.features is not None:
            refused[~self.record.features[column]] = list(Refusal).index(Refusal.NOT_SAMPLED) + 1
        frame = pd.DataFrame(
            {
                "feature": pd.Categorical.from_codes(column, trace.problem.features),
                "column": column,
                "threshold": threshold.astype(np.float64),
                "missing_left": missing_left,
                **{name: getattr(found, name) for name in ("G_left", "H_left", "G_right", "H_right")},
                "gain": gains.astype(np.float64),
                "refused": pd.Categorical.from_codes(refused - 1, [reason.value for reason in Refusal]),
                "best": self.is_best(column, threshold, missing_left),
            }
        )
        parts_rows = np.minimum(found.H_left, found.H_right) > 1e-12 * self.H
        return frame[parts_rows | frame["best"]].reset_index(drop=True)

    def is_best(self, column: Indices, threshold: Floats, missing_left: Mask) -> Mask:
        if not self.best:
            return np.zeros(len(column), dtype=bool)
        same_cut = (column == self.best.column) & (threshold == self.best.threshold)
        return same_cut & (missing_left == self.best.missing_left)
