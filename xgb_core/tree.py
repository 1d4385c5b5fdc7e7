"""A finished tree and its nodes, as views of what training recorded."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from xgb_core.candidates import candidates_frame
from xgb_core.extensions.histogram import BinnedColumns
from xgb_core.records import NodeRecord, Split, Stop, TreeRecord
from xgb_core.routing import leaves_reached, part_rows, tree_output
from xgb_core.split import NodeRows, SortedColumns
from xgb_core.support.arrays import Floats, Indices

if TYPE_CHECKING:
    from xgb_core.trace import Round, Trace


@dataclass(frozen=True, repr=False)
class Tree:
    round: Round
    class_index: int
    record: TreeRecord = field(compare=False)

    def __repr__(self) -> str:
        return f"<Tree of round {self.round.index}, class {self.class_index}: {len(self.leaves)} leaves>"

    def _repr_svg_(self) -> str:
        """A notebook shows the diagram. The core draws nothing, so it finds the drawing only by name."""
        return resolve_name("xgb_viz.trees.diagram:tree_bytes")(self, "svg").decode()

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
        trace = self.tree.trace
        _, node_rows = self.retrace(trace.columns(None if exact else self.tree.record.edges))
        assert node_rows
        return candidates_frame(self.record, node_rows, trace.algorithm)
