"""Growing one tree: find each leaf's best split, make the splits in turn, then prune."""

import heapq
from dataclasses import dataclass

import numpy as np

from xgb_core.algorithms import Algorithm
from xgb_core.gain import split_gain
from xgb_core.records import Split, Stop
from xgb_core.sampling import FeatureSampler
from xgb_core.split import Candidates, NodeRows, goes_left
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


def gains_of(candidates: Candidates, G: float, H: float, algorithm: Algorithm) -> Floats:
    left = algorithm.score(candidates.G_left, candidates.H_left)
    right = algorithm.score(candidates.G_right, candidates.H_right)
    return split_gain(left, right, algorithm.score(np.float64(G), H))


class Grower:
    def __init__(self, algorithm: Algorithm, sampler: FeatureSampler) -> None:
        self.algorithm, self.params, self.sampler = algorithm, algorithm.params, sampler
        self.nodes: list[Bud] = []
        self.waiting: list[tuple[float, int, NodeRows, tuple[float, ...]]] = []  # a heap, next in turn first

    def grow(self, root: NodeRows, rows: Indices, G: float, H: float) -> list[Bud]:
        self.add_leaf(Bud(None, 0, rows, G, H), root)
        leaves = 1
        while self.waiting:
            _, node_id, node_rows, sums = heapq.heappop(self.waiting)
            if leaves == self.params.max_leaves:
                self.nodes[node_id].stop = Stop.MAX_LEAVES
            else:
                self.split(node_id, node_rows, *sums)
                leaves += 1
        if self.params.prunes:
            self.prune()
        return self.nodes

    def add_leaf(self, node: Bud, node_rows: NodeRows | None) -> None:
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
        if not allowed.any():
            return self.algorithm.why_none_allowed(candidates, node_rows, node.H, node.features)

        gains = np.where(allowed, gains_of(candidates, node.G, node.H, self.algorithm), -np.inf)
        best = self.algorithm.pick(gains, candidates, node_rows)
        column, threshold, missing_left = node_rows.tests(int(candidates.places[best]))
        name = self.algorithm.features[column]
        node.best = Split(name, column, float(threshold), bool(missing_left), float(gains[best]))
        if stop := self.algorithm.too_weak(node.best.gain):
            return stop

        # Level by level is first come, first served. Leaf by leaf, the largest gain goes first.
        turn = -node.best.gain if self.params.grow_policy == "lossguide" else 0.0
        sums = tuple(side.item(best) for side in candidates[1:])
        heapq.heappush(self.waiting, (turn, len(self.nodes) - 1, node_rows, sums))
        return None

    def split(
        self, node_id: int, node_rows: NodeRows, G_left: float, H_left: float, G_right: float, H_right: float
    ) -> None:
        node = self.nodes[node_id]
        assert node.best
        values = self.algorithm.train.X[:, node.best.column].take(node.rows)
        left = goes_left(values, node.best.threshold, node.best.missing_left)
        left_rows, right_rows = node.rows.compress(left), node.rows.compress(~left)
        depth = node.depth + 1
        parts = (None, None) if depth == self.params.max_depth else node_rows.divide(left_rows, right_rows)
        node.children = (len(self.nodes), len(self.nodes) + 1)
        self.add_leaf(Bud(node_id, depth, left_rows, G_left, H_left), parts[0])
        self.add_leaf(Bud(node_id, depth, right_rows, G_right, H_right), parts[1])

    def prune(self) -> None:
        """From the bottom up, undo splits that gain less than γ. A weak split above a strong one stays."""
        for node in reversed(self.nodes):
            above_two_leaves = node.children and all(self.nodes[child].stop for child in node.children)
            if above_two_leaves and node.best and node.best.gain < self.params.gamma:
                node.stop = Stop.PRUNED
