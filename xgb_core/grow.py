"""Growing one tree: find each leaf's best split, make the splits in turn, prune, and fill the leaves."""

import heapq
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from xgb_core.algorithms import Algorithm
from xgb_core.lineup import Lineup, SortedTable
from xgb_core.split import Candidates, search
from xgb_core.support.arrays import Features, Floats, Indices, Mask
from xgb_core.support.reasons import Refusal, Stop
from xgb_core.tree import GrownNode, GrownTree, Split


class WaitingSplit(NamedTuple):
    """A leaf has found this split, and waits to make it. The lowest turn goes first, then the oldest."""

    turn: float
    node_id: int
    split: Split
    lineup: Lineup
    left_sums: tuple[float, float]
    right_sums: tuple[float, float]


class Grower:
    def __init__(self, X: Features, names: Sequence[str], algorithm: Algorithm) -> None:
        self.X, self.names, self.algorithm, self.params = X, names, algorithm, algorithm.params
        self.nodes: list[GrownNode] = []
        self.waiting: list[WaitingSplit] = []  # a heap

    def grow(self, g: Floats, h: Floats, margin: Floats) -> GrownTree:
        g, h = g.astype(np.float64), h.astype(np.float64)
        rows, lineup = self.root_rows(g, h)
        self.nodes = []
        self.add_leaf(GrownNode(None, 0, rows, float(g[rows].sum()), float(h[rows].sum())), lineup)
        leaf_count = 1
        while self.waiting:
            chosen = heapq.heappop(self.waiting)
            if leaf_count == self.params.max_leaves:  # never, if that is 0
                self.nodes[chosen.node_id].stop = Stop.MAX_LEAVES
            else:
                self.make_split(chosen)
                leaf_count += 1
        if self.params.prunes:
            self.prune()
        return self.fill_leaves(margin)

    def add_leaf(self, node: GrownNode, lineup: Lineup | None) -> None:
        """A leaf at the greatest depth is never searched, so its rows are not lined up."""
        self.nodes.append(node)
        if lineup is None:
            node.stop = Stop.MAX_DEPTH
            return
        node.features = self.usable_features(node)
        node.stop = self.too_small(node)
        if node.stop is None:
            node.stop = self.find_split(node, lineup)

    def find_split(self, node: GrownNode, lineup: Lineup) -> Stop | None:
        """Put the newest leaf's best split in the queue, or say why the leaf stays a leaf."""
        found = self.candidates(node, lineup)
        if (best := found.best) is None:
            return self.why_none_allowed(found)
        node.best = found.split(best, self.names)
        if stop := self.too_weak(node.best.gain, node):
            return stop

        # Level by level is first come, first served. Leaf by leaf, the largest gain goes first.
        turn = -node.best.gain if self.params.grow_policy == "lossguide" else 0.0
        left = found.G_left.item(best), found.H_left.item(best)
        right = found.G_right.item(best), found.H_right.item(best)
        heapq.heappush(self.waiting, WaitingSplit(turn, len(self.nodes) - 1, node.best, lineup, left, right))
        return None

    def make_split(self, chosen: WaitingSplit) -> None:
        node = self.nodes[chosen.node_id]
        node.split, node.children = chosen.split, (len(self.nodes), len(self.nodes) + 1)
        left_rows, right_rows = node.split.divide(self.X, node.rows)
        depth = node.depth + 1
        deepest = depth == self.params.max_depth  # never, if that is 0
        left, right = (None, None) if deepest else chosen.lineup.divide(left_rows, right_rows)
        self.add_leaf(GrownNode(chosen.node_id, depth, left_rows, *chosen.left_sums), left)
        self.add_leaf(GrownNode(chosen.node_id, depth, right_rows, *chosen.right_sums), right)

    def prune(self) -> None:
        """From the bottom up, undo splits that gain less than γ. A weak split above a strong one stays."""
        for node in reversed(self.nodes):
            above_two_leaves = not any(self.nodes[child].split for child in node.children or ())
            if node.split and above_two_leaves and node.split.gain < self.params.gamma:
                node.split, node.stop = None, Stop.PRUNED

    def fill_leaves(self, margin: Floats) -> GrownTree:
        """Every node gets the weight that it would have as a leaf."""
        nodes, algorithm = self.nodes, self.algorithm
        leaves = [node for node in nodes if node.stop and (node.parent is None or nodes[node.parent].split)]
        for node in nodes:
            node.weight = algorithm.weight(node.G, node.H)
        if algorithm.line_search:  # G and H say too little about a loss such as the absolute error
            for leaf in leaves:
                leaf.weight = algorithm.searched_weight(leaf.rows, margin)
        return GrownTree(nodes, leaves, algorithm.vote([(leaf.G, leaf.H) for leaf in leaves]))

    def too_small(self, node: GrownNode) -> Stop | None:
        """Why a node is not even searched."""
        if len(node.rows) == 1:
            return Stop.NO_CANDIDATES
        if len(node.rows) < self.params.min_samples_split:
            return Stop.MIN_SAMPLES_SPLIT
        return Stop.MIN_CHILD_WEIGHT if 2 * self.params.min_child_weight > node.H else None

    def too_weak(self, gain: float, node: GrownNode) -> Stop | None:
        """Why even the best split of a node is not made."""
        if gain <= self.algorithm.least_gain(node.G, node.H):
            return Stop.NO_GAIN
        if gain / self.algorithm.total_weight < self.params.min_impurity_decrease:
            return Stop.MIN_IMPURITY_DECREASE
        return Stop.GAMMA if gain < self.params.gamma and not self.params.prunes else None

    def why_none_allowed(self, found: Candidates) -> Stop:
        if not (found.two_sided & ~found.refused.get(Refusal.NOT_SAMPLED, np.False_)).any():
            return Stop.NO_CANDIDATES
        return Stop.MIN_SAMPLES_LEAF if Refusal.MIN_SAMPLES_LEAF in found.refused else Stop.MIN_CHILD_WEIGHT

    # Here a tree sees every row and feature, with no constraint. extensions/extended_grower.py changes that.

    def root_rows(self, g: Floats, h: Floats) -> tuple[Indices, Lineup]:
        rows = np.arange(len(self.X))
        return rows, self.sorted_table.line_up(g, h, rows)

    def usable_features(self, node: GrownNode) -> Mask | None:
        return None

    def candidates(self, node: GrownNode, lineup: Lineup) -> Candidates:
        return search(lineup, node.G, node.H, node.features, self.algorithm)

    @cached_property
    def sorted_table(self) -> SortedTable:
        return SortedTable(self.X)
