"""The grower with what grow.py leaves out: samples of rows and features, missing values and bins."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from xgb_core.algorithms import Algorithm
from xgb_core.extensions.bins import Edges, bins_move, column_edges
from xgb_core.extensions.histogram import BinnedTable
from xgb_core.extensions.indicators import TableWithIndicators, many_indicators
from xgb_core.extensions.missing import SortedTableWithMissing
from xgb_core.extensions.sampling import FeatureSampler, sample_rows, sampled_positions
from xgb_core.grow import Grower
from xgb_core.lineup import Lineup, SortedTable
from xgb_core.support.arrays import Features, Floats, Indices, Mask, frozen
from xgb_core.tree import GrownNode, GrownTree, leaves_reached

SearchTable = SortedTable | SortedTableWithMissing | TableWithIndicators | BinnedTable


def search_table(X: Features, edges: Edges | None) -> SearchTable:
    """The table as a search with these bins sees it. The exact search has none."""
    if edges is not None:
        return BinnedTable(X, edges)
    if (indicators := many_indicators(X)) is not None:
        return TableWithIndicators(X, indicators)
    return SortedTableWithMissing(X) if np.isnan(X).any() else SortedTable(X)


@dataclass
class ExtendedTree(GrownTree):
    sample: Mask | None  # the rows that it was grown on; None stands for all
    edges: Edges | None


class ExtendedGrower(Grower):
    def __init__(
        self, X: Features, names: Sequence[str], algorithm: Algorithm, weights: Floats | None
    ) -> None:
        super().__init__(X, names, algorithm)
        self.weights = weights  # as the user gave them: scale_pos_weight does not move the bins
        self.random = np.random.default_rng(self.params.seed)
        self.table: SearchTable | None = None
        self.edges: Edges | None = None

    def grow(self, g: Floats, h: Floats, margin: Floats) -> ExtendedTree:
        self.sample = sample_rows(len(g), self.params, self.random)
        self.sampler = FeatureSampler(len(self.names), self.params, self.random)
        tree = super().grow(g, h, margin)
        if self.sample is not None:  # the rows that were left out are updated too
            for leaf, rows in leaves_reached(tree.nodes, self.X):
                tree.nodes[leaf].rows = rows
        return ExtendedTree(tree.nodes, tree.leaves, tree.vote, self.sample, self.edges)

    def root_rows(self, g: Floats, h: Floats) -> tuple[Indices, Lineup]:
        if self.table is None or bins_move(self.params):
            if self.params.tree_method != "exact":
                self.edges = tuple(frozen(column_edges(x, self.weights, h, self.params)) for x in self.X.T)
            self.table = search_table(self.X, self.edges)
        rows = sampled_positions(self.sample, len(g))
        return rows, self.table.line_up(g, h, rows)

    def usable_features(self, node: GrownNode) -> Mask | None:
        return self.sampler.for_node(node.depth)


def grower_for(X: Features, names: Sequence[str], algorithm: Algorithm, weights: Floats | None) -> Grower:
    """A run that needs none of the extensions is grown by the code of the first reading alone."""
    is_plain = algorithm.params.tree_method == "exact" and not algorithm.params.samples
    if is_plain and not np.isnan(X).any() and many_indicators(X) is None:
        return Grower(X, names, algorithm)
    return ExtendedGrower(X, names, algorithm, weights)
