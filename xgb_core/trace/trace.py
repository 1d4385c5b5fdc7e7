"""A trace, and its rounds, trees and nodes.

Those three are views. They point to their trace but it keeps none of them, so a dropped trace is freed at
once. They are made when they are asked for: compare them with ==, not with `is`.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from math import nan
from pkgutil import resolve_name
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from xgb_core.algorithms import Algorithm
from xgb_core.extensions.bins import Edges
from xgb_core.extensions.categories import CategorySums, RowsWithCategories
from xgb_core.extensions.constraints import Constraints
from xgb_core.extensions.extended_grower import SearchTable
from xgb_core.extensions.extended_search import constrained_algorithm, extended_search
from xgb_core.extensions.linear import Move
from xgb_core.extensions.sampling import sampled_positions
from xgb_core.inputs.problem import Problem
from xgb_core.lineup import Lineup
from xgb_core.support.arrays import Features, Floats, Indices, Mask, frozen
from xgb_core.support.reasons import Ending, Stop
from xgb_core.trace.candidates import candidates_frame
from xgb_core.trace.model import Model, ModelNode, ModelTree, squeezed
from xgb_core.trace.recorded_run import RecordedRun
from xgb_core.trace.records import NodeRecord, RoundRecord, TreeRecord
from xgb_core.tree import Split, leaves_reached


@dataclass(frozen=True, eq=False, repr=False)
class Trace(RecordedRun):
    """A recorded run, seen as rounds, trees and nodes."""

    @staticmethod
    def of_model(
        problem: Problem, model: Model, records: tuple[RoundRecord, ...] | None, ending: Ending
    ) -> Trace:
        """The margins come from adding up the model again, as training did."""
        by_row_set = (map(frozen, model.staged_margins(rows.X)) for rows in problem.row_sets)
        return Trace(problem, model, tuple(zip(*by_row_set, strict=True)), records, ending)

    def __repr__(self) -> str:
        return f"<Trace: {self.params.algorithm}, {self.params.objective}, {len(self.rounds)} rounds>"

    @property
    def rounds(self) -> Sequence[Round]:
        return Rounds(self)

    @property
    def trees(self) -> list[Tree]:
        """Round by round, then class by class."""
        return [tree for boosting_round in self.rounds for tree in boosting_round.trees]


@dataclass(frozen=True)
class Rounds(Sequence["Round"]):
    trace: Trace

    def __len__(self) -> int:
        return self.trace.model.round_count

    def __getitem__(self, index: Any) -> Any:
        chosen = range(len(self))[index]
        return tuple(self[i] for i in chosen) if isinstance(chosen, range) else Round(self.trace, chosen)


@dataclass(frozen=True, repr=False)
class Round:
    trace: Trace
    index: int

    def __repr__(self) -> str:
        return f"<Round {self.index} of {self.trace}>"

    @property
    def trees(self) -> tuple[Tree, ...]:
        records = self.trace.records
        return tuple(
            Tree(self, k, tree, records[self.index].trees[k] if records else None)
            for k, tree in enumerate(self.trace.model.trees_of_round(self.index))
        )

    @property
    def moves(self) -> tuple[Move, ...]:
        return self.trace.records[self.index].moves if self.trace.records else ()

    @property
    def gradients(self) -> tuple[Floats, Floats]:
        """g and h as rows × outputs, worked out again from the margins that the round began with."""
        stored = self.trace.require_training()[self.index].gradients
        return stored or self.trace.algorithm.gradients(self.trace.margins(self.index))

    @property
    def g(self) -> Floats:
        return squeezed(self.gradients[0])

    @property
    def h(self) -> Floats:
        return squeezed(self.gradients[1])


@dataclass(frozen=True, repr=False)
class Tree:
    round: Round
    class_index: int
    model_tree: ModelTree = field(compare=False)
    _record: TreeRecord | None = field(compare=False)

    def __repr__(self) -> str:
        return f"<Tree of round {self.round.index}, class {self.class_index}: {len(self.leaves)} leaves>"

    def _repr_svg_(self) -> str:
        """A notebook shows the diagram. The core draws nothing, so it finds the drawing only by name."""
        return resolve_name("xgb_viz.trees.diagram:tree_bytes")(self, "svg").decode()

    @property
    def trace(self) -> Trace:
        return self.round.trace

    @property
    def coefficient(self) -> float:
        """What turns a weight into a value: η, or AdaBoost's α."""
        return or_nan(self.model_tree.coefficient)

    @property
    def sample(self) -> Mask | None:
        """The rows that were drawn for this tree. None stands for all."""
        return self._record.sample if self._record else None

    @property
    def edges(self) -> Edges | None:
        """The edges of its bins, under hist and approx."""
        return self._record.edges if self._record else None

    @property
    def root(self) -> Node:
        return Node(self, 0)

    @property
    def grown(self) -> list[Node]:
        """Every node that was grown, by id, including those pruned away."""
        return [Node(self, node_id) for node_id in range(len(self.model_tree.nodes))]

    @property
    def nodes(self) -> list[Node]:
        """The nodes of the final tree, by id."""
        return [node for node in self.grown if not node.removed]

    @property
    def leaves(self) -> list[Node]:
        return [node for node in self.nodes if not node.split]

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
                pending += zip(node.children, node.best.divide(X, rows), strict=True)
        return counts

    def output(self, X: Features) -> Floats:
        """What the tree adds to the margin of each encoded row."""
        return self.model_tree.output(X)

    def path(self, x: Features) -> list[Node]:
        """The nodes that one encoded row passes, from the root to its leaf."""
        leaf = next(leaf for leaf, rows in leaves_reached(self.model_tree.nodes, x[None, :]) if len(rows))
        return Node(self, leaf).lineage


class Branch(NamedTuple):
    """A split that was pruned, with its children."""

    split: Split
    left: Node
    right: Node


@dataclass(frozen=True, repr=False)
class Node:
    """A figure that an opened model does not hold, and that its rows do not give, reads as NaN."""

    tree: Tree
    id: int

    def __repr__(self) -> str:
        return f"<Node {self.id}: G={self.G:.6g}, H={self.H:.6g}, {self.split or self.stop}>"

    @property
    def _in_model(self) -> ModelNode:
        return self.tree.model_tree.nodes[self.id]

    @property
    def _record(self) -> NodeRecord:
        if self.tree._record:
            return self.tree._record.nodes[self.id]
        return NodeRecord(nan, self.split, None if self.split else Stop.UNKNOWN)

    @property
    def G(self) -> float:
        return self._record.G

    @property
    def H(self) -> float:
        return self._in_model.cover

    @property
    def weight(self) -> float:
        return or_nan(self._in_model.weight)

    @property
    def value(self) -> float:
        return or_nan(self._in_model.value)

    @property
    def depth(self) -> int:
        return self._in_model.depth

    @property
    def split(self) -> Split | None:
        return self._in_model.split

    @property
    def best(self) -> Split | None:
        """The best split that was found, even if it was refused or pruned."""
        return self._record.best

    @property
    def stop(self) -> Stop | None:
        return self._record.stop

    @property
    def features(self) -> Mask | None:
        """The features that were drawn for this node. None stands for all."""
        return self._record.features

    @property
    def children(self) -> tuple[Node, ...]:
        """The children that were grown, even if they were pruned."""
        return tuple(Node(self.tree, child) for child in self._in_model.children or ())

    @property
    def left(self) -> Node | None:
        return self.children[0] if self.split else None

    @property
    def right(self) -> Node | None:
        return self.children[1] if self.split else None

    @property
    def pruned(self) -> Branch | None:
        return Branch(self.best, *self.children) if self.best and self.stop is Stop.PRUNED else None

    @property
    def parent(self) -> Node | None:
        return None if self._in_model.parent is None else Node(self.tree, self._in_model.parent)

    @property
    def removed(self) -> bool:
        """Whether pruning took this node out of the tree."""
        return (parent := self.parent) is not None and parent.split is None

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
        return self._retrace(None)[0]

    @property
    def constraints(self) -> Constraints | None:
        """The bounds on its weight and the features that it may use, which follow from the splits above."""
        constraints = self.tree.trace.problem.constraints if self.tree._record else None
        if constraints is None:
            return None
        for parent, child in pairwise(self.lineage):
            assert parent.best
            sides = constraints.below(parent.best.column, *((side.G, side.H) for side in parent.children))
            constraints = sides[parent.children.index(child)]
        return constraints

    @property
    def algorithm(self) -> Algorithm:
        """The formulas that hold here: the run's own, within the node's bounds if it has any."""
        return constrained_algorithm(self.constraints, self.tree.trace.algorithm)

    def by_category(self, column: int) -> CategorySums:
        """G, H and the weight of each category of a categorical feature, among its rows."""
        _, lineup = self._retrace(self.tree.trace.search_table(self.tree.edges))
        assert isinstance(lineup, RowsWithCategories)
        return lineup.by_category(column)

    def candidates(self, exact: bool = False) -> pd.DataFrame:
        """Every split that was weighed, found again by the code that trained it.

        `exact=True` gives those that the exact search would have weighed in place of the bins' edges.
        """
        trace = self.tree.trace
        _, lineup = self._retrace(trace.search_table(None if exact else self.tree.edges))
        assert lineup
        with np.errstate(all="ignore"):  # a cut with an empty side divides by zero, and is not listed
            found = extended_search(lineup, self.G, self.H, self.features, trace.algorithm, self.constraints)
        return candidates_frame(found, self.best, trace.problem.features)

    def _retrace(self, table: SearchTable | None) -> tuple[Indices, Lineup | None]:
        """Walk down from the root as the grower did, dividing the rows and, with a table, their lineup."""
        tree, X = self.tree, self.tree.trace.problem.train.X
        rows = sampled_positions(tree.sample, len(X))
        lineup: Lineup | None = table.line_up(tree.g, tree.h, rows) if table else None
        for parent, child in pairwise(self.lineage):
            assert parent.best
            sides, side = parent.best.divide(X, rows), parent.children.index(child)
            rows, lineup = sides[side], lineup.divide(*sides)[side] if lineup else None
        return rows, lineup


def or_nan(figure: float | None) -> float:
    return nan if figure is None else figure
