"""The grower with what grow.py leaves out: samples, missing values, bins, categories and constraints."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from xgb_core.algorithms import Algorithm
from xgb_core.extensions.bins import Edges, bins_move, column_edges
from xgb_core.extensions.categories import TableWithCategories
from xgb_core.extensions.constraints import Constraints
from xgb_core.extensions.extended_search import constrained_algorithm, extended_search
from xgb_core.extensions.histogram import BinnedTable
from xgb_core.extensions.indicators import TableWithIndicators, many_indicators
from xgb_core.extensions.missing import SortedTableWithMissing
from xgb_core.extensions.sampling import FeatureSampler, sample_rows, sampled_positions
from xgb_core.grow import Grower, WaitingSplit
from xgb_core.lineup import Lineup, SortedTable
from xgb_core.params import Params
from xgb_core.split import Candidates
from xgb_core.support.arrays import Features, Floats, Indices, Mask, frozen
from xgb_core.support.reasons import Refusal, Stop
from xgb_core.tree import GrownNode, GrownTree, leaves_reached

SearchTable = SortedTable | SortedTableWithMissing | TableWithIndicators | BinnedTable | TableWithCategories


def search_table(X: Features, edges: Edges | None, categorical: Sequence[int], params: Params) -> SearchTable:
    """The table as a search with these bins sees it. The exact search has none."""
    if categorical:
        others = [column for column in range(X.shape[1]) if column not in categorical]
        their_edges = edges and tuple(edges[column] for column in others)
        numbers = search_table(X[:, others], their_edges, (), params) if others else None
        return TableWithCategories(X, categorical, numbers, params)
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
        self,
        X: Features,
        names: Sequence[str],
        algorithm: Algorithm,
        weights: Floats | None,
        categorical: Sequence[int] = (),
        constraints: Constraints | None = None,
    ) -> None:
        super().__init__(X, names, algorithm)
        self.categorical, self.constraints = categorical, constraints
        self.weights = weights  # as the user gave them: scale_pos_weight does not move the bins
        self.random = np.random.default_rng(self.params.seed)
        self.table: SearchTable | None = None
        self.edges: Edges | None = None

    def grow(self, g: Floats, h: Floats, margin: Floats) -> ExtendedTree:
        self.sample = sample_rows(len(g), self.params, self.random)
        self.sampler = FeatureSampler(len(self.names), self.params, self.random)
        self.constraints_by_node = [self.constraints]
        tree = super().grow(g, h, margin)
        if self.sample is not None:  # the rows that were left out are updated too
            for leaf, rows in leaves_reached(tree.nodes, self.X):
                tree.nodes[leaf].rows = rows
        return ExtendedTree(tree.nodes, tree.leaves, tree.vote, self.sample, self.edges)

    def root_rows(self, g: Floats, h: Floats) -> tuple[Indices, Lineup]:
        if self.table is None or bins_move(self.params):
            if self.params.tree_method != "exact":
                self.edges = tuple(frozen(column_edges(x, self.weights, h, self.params)) for x in self.X.T)
            self.table = search_table(self.X, self.edges, self.categorical, self.params)
        rows = sampled_positions(self.sample, len(g))
        return rows, self.table.line_up(g, h, rows)

    def usable_features(self, node: GrownNode) -> Mask | None:
        return self.sampler.for_node(node.depth)

    def candidates(self, node: GrownNode, lineup: Lineup) -> Candidates:
        constraints = self.constraints_by_node[len(self.nodes) - 1]
        return extended_search(lineup, node.G, node.H, node.features, self.algorithm, constraints)

    def make_split(self, chosen: WaitingSplit) -> None:
        above, sums = self.constraints_by_node[chosen.node_id], (chosen.left_sums, chosen.right_sums)
        self.constraints_by_node += above.below(chosen.split.column, *sums) if above else (None, None)
        super().make_split(chosen)

    def fill_leaves(self, margin: Floats) -> GrownTree:
        """As in the library, a leaf that comes from a line search is not held by its bounds."""
        tree = super().fill_leaves(margin)
        for node, constraints in zip(self.nodes, self.constraints_by_node, strict=True):
            if constraints and not (node.stop and self.algorithm.line_search):
                node.weight = constrained_algorithm(constraints, self.algorithm).weight(node.G, node.H)
        return tree

    def why_none_allowed(self, found: Candidates) -> Stop:
        too_light, not_sampled = (
            found.refused.get(rule, np.False_) for rule in (Refusal.MIN_CHILD_WEIGHT, Refusal.NOT_SAMPLED)
        )
        if self.constraints and (found.two_sided & ~(too_light | not_sampled)).any():
            return Stop.CONSTRAINTS
        return super().why_none_allowed(found)


def grower_for(
    X: Features,
    names: Sequence[str],
    algorithm: Algorithm,
    weights: Floats | None,
    categorical: Sequence[int] = (),
    constraints: Constraints | None = None,
) -> Grower:
    """A run that needs none of the extensions is grown by the code of the first reading alone."""
    is_plain = algorithm.params.tree_method == "exact" and not algorithm.params.samples and not constraints
    if is_plain and not np.isnan(X).any() and many_indicators(X) is None:
        return Grower(X, names, algorithm)
    return ExtendedGrower(X, names, algorithm, weights, categorical, constraints)
