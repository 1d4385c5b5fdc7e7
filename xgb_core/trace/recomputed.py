"""g, h and rival splits for a model of xgboost that could not be replayed.

They are worked out on the rows that were supplied, from the model's own predictions so far. So they are not
what training saw, and whatever shows them must say so.
"""

from functools import cached_property

import numpy as np

from xgb_core.extensions.extended_search import extended_search
from xgb_core.support.arrays import Floats
from xgb_core.trace.trace import Node, Round, Trace
from xgb_core.tree import Split


class RecomputedRound(Round):
    @cached_property
    def gradients(self) -> tuple[Floats, Floats]:
        """The trees of a forest's round all start from the same margins."""
        parallel = self.trace.model.origin.parallel if self.trace.model.origin else 1
        return self.trace.algorithm.gradients(self.trace.margins(self.index // parallel * parallel))


def round_with_gradients(trace: Trace, index: int) -> Round:
    return RecomputedRound(trace, index) if trace.recomputes else trace.rounds[index]


class RecomputedNode(Node):
    """A node of the model's tree, with the sums of the supplied rows in place of the model's figures."""

    @staticmethod
    def of(node: Node) -> "RecomputedNode":
        tree = node.tree
        return RecomputedNode(RecomputedRound(tree.trace, tree.round.index).trees[tree.class_index], node.id)

    @property
    def lineage(self) -> list[Node]:
        """Rows come down the model's own splits."""
        return Node(self.tree, self.id).lineage

    @cached_property
    def G(self) -> float:
        return float(self.tree.g[self.rows].sum())

    @cached_property
    def H(self) -> float:
        return float(self.tree.h[self.rows].sum())

    @property
    def weight(self) -> float:
        return float(self.tree.trace.algorithm.weight(self.G, self.H))

    @property
    def sides(self) -> list["RecomputedNode"]:
        return [RecomputedNode(self.tree, child.id) for child in self.children]

    @cached_property
    def best(self) -> Split | None:
        """What the exact search would choose on these rows."""
        trace = self.tree.trace
        if len(self.rows) < 2:
            return None
        _, lineup = self._retrace(trace.search_table(None))
        assert lineup
        with np.errstate(all="ignore"):
            found = extended_search(lineup, self.G, self.H, None, trace.algorithm, None)
        return None if found.best is None else found.split(found.best, trace.problem.features)
