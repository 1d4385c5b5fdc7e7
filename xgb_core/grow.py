"""Growing one tree: find each leaf's best split, make the splits in turn, then prune."""

import heapq
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from xgb_core.algorithms import Algorithm
from xgb_core.extensions.sampling import FeatureSampler
from xgb_core.gain import split_gain
from xgb_core.records import Split, Stop
from xgb_core.routing import part_rows
from xgb_core.split import Candidates, NodeRows
from xgb_core.support.arrays import Floats, Indices, Mask


@dataclass(slots=True)
class Bud:
    """A node while its tree is growing."""

    parent: int | None
    depth: int
    rows: Indices
    G: float
    H: float
    features: Mask | None = None
    best: Split | None = None
    children: tuple[int, int] | None = None
    stop: Stop | None = None


class Waiting(NamedTuple):
    """A leaf that has found its split and waits to make it. The lowest turn goes first, then the oldest."""

    turn: float
    node_id: int
    node_rows: NodeRows
    left_sums: tuple[float, float]
    right_sums: tuple[float, float]


def gains_of(candidates: Candidates, G: float, H: float, algorithm: Algorithm) -> Floats:
    left = algorithm.score(candidates.G_left, candidates.H_left)
    right = algorithm.score(candidates.G_right, candidates.H_right)
    return split_gain(left, right, algorithm.score(np.float64(G), H))


class Grower:
    def __init__(self, algorithm: Algorithm, sampler: FeatureSampler) -> None:
        self.algorithm, self.params, self.sampler = algorithm, algorithm.params, sampler
        self.nodes: list[Bud] = []
        self.waiting: list[Waiting] = []  # a heap

    def grow(self, root: NodeRows, rows: Indices, G: float, H: float) -> list[Bud]:
        self.add_leaf(Bud(None, 0, rows, G, H), root)
        leaves = 1
        while self.waiting:
            leaf = heapq.heappop(self.waiting)
            if leaves == self.params.max_leaves:
                self.nodes[leaf.node_id].stop = Stop.MAX_LEAVES
            else:
                self.split(leaf)
                leaves += 1
        if self.params.prunes:
            self.prune()
        return self.nodes

    def add_leaf(self, node: Bud, node_rows: NodeRows | None) -> None:
        """A leaf at the greatest depth is never searched, so it comes without `node_rows`."""
        self.nodes.append(node)
        if node_rows is None:
            node.stop = Stop.MAX_DEPTH
        else:
            node.features = self.sampler.for_node(node.depth)
            node.stop = self.algorithm.too_small(len(node.rows), node.H) or self.search(node, node_rows)

    def search(self, node: Bud, node_rows: NodeRows) -> Stop | None:
        """Find the newest leaf's best split and put the leaf in the queue, or say why it stays a leaf."""
        candidates = node_rows.candidates(node.G, node.H)
        allowed = self.algorithm.allows(candidates, node_rows)
        if node.features is not None:
            allowed &= node.features[candidates.places // node_rows.width]
        if not np.count_nonzero(allowed):
            return self.algorithm.why_none_allowed(candidates, node_rows, node.H, node.features)

        gains = gains_of(candidates, node.G, node.H, self.algorithm)
        gains[~allowed] = -np.inf
        best = self.algorithm.pick(gains, candidates, node_rows)
        column, threshold, missing_left = node_rows.tests(int(candidates.places[best]))
        name = self.algorithm.features[column]
        node.best = Split(name, column, float(threshold), bool(missing_left), float(gains[best]))
        if stop := self.algorithm.too_weak(node.best.gain, node.G, node.H):
            return stop

        # Level by level is first come, first served. Leaf by leaf, the largest gain goes first.
        turn = -node.best.gain if self.params.grow_policy == "lossguide" else 0.0
        left = candidates.G_left.item(best), candidates.H_left.item(best)
        right = candidates.G_right.item(best), candidates.H_right.item(best)
        heapq.heappush(self.waiting, Waiting(turn, len(self.nodes) - 1, node_rows, left, right))
        return None

    def split(self, leaf: Waiting) -> None:
        node = self.nodes[leaf.node_id]
        assert node.best
        left_rows, right_rows = part_rows(self.algorithm.train.X, node.rows, node.best)
        depth = node.depth + 1
        deepest = depth == self.params.max_depth
        parts = (None, None) if deepest else leaf.node_rows.divide(left_rows, right_rows)
        node.children = (len(self.nodes), len(self.nodes) + 1)
        self.add_leaf(Bud(leaf.node_id, depth, left_rows, *leaf.left_sums), parts[0])
        self.add_leaf(Bud(leaf.node_id, depth, right_rows, *leaf.right_sums), parts[1])

    def prune(self) -> None:
        """From the bottom up, undo splits that gain less than γ. A weak split above a strong one stays."""
        for node in reversed(self.nodes):
            above_two_leaves = node.children and all(self.nodes[child].stop for child in node.children)
            if above_two_leaves and node.best and node.best.gain < self.params.gamma:
                node.stop = Stop.PRUNED
