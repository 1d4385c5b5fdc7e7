"""The questions that the loop and the grower ask of an algorithm, and the answers that several share."""

from typing import ClassVar

import numpy as np

from xgb_core import loss
from xgb_core.inputs.problem import Problem
from xgb_core.records import Ending, Stop
from xgb_core.split import Candidates, NodeRows, SortedRows
from xgb_core.support.arrays import Floats, Indices, Mask, Sums, frozen


class Algorithm:
    """In the order of a round. `margin` is always the table of margins that the round began with."""

    dtype: ClassVar[type]  # of its margins, g and h
    small_child: ClassVar[Stop]  # what a refused candidate falls short of

    def __init__(self, problem: Problem) -> None:
        self.params, self.train, self.features = problem.params, problem.train, problem.features
        self.loss = problem.loss
        self.y: Floats = frozen(self.train.y.astype(self.dtype))
        weights = self.train.weights
        self.weights: Floats | None = None if weights is None else frozen(weights.astype(self.dtype))

    def base_score(self) -> Floats:
        return self.loss.base_score(self.y, self.weights)

    def loss_at(self, margin: Floats) -> loss.Loss:
        return self.loss

    def gradients(self, margin: Floats) -> tuple[Floats, Floats]:
        g, h = self.loss_at(margin).gradients(self.y, margin)
        return (g, h) if self.weights is None else (g * self.weights[:, None], h * self.weights[:, None])

    def score(self, G: Sums, H: Sums) -> Sums:
        """How good a leaf with these sums is. A split gains its children's scores less its own."""
        raise NotImplementedError

    def too_small(self, count: int, H: float) -> Stop | None:
        """Why a node is not even searched."""
        raise NotImplementedError

    def allows(self, candidates: Candidates, node_rows: NodeRows) -> Mask:
        """Which candidates leave enough on both sides."""
        raise NotImplementedError

    def why_none_allowed(
        self, candidates: Candidates, node_rows: NodeRows, H: float, features: Mask | None
    ) -> Stop:
        real = candidates.two_sided(H)
        if features is not None:
            real &= features[candidates.places // node_rows.width]
        return self.small_child if real.any() else Stop.NO_CANDIDATES

    def pick(self, gains: Floats, candidates: Candidates, node_rows: NodeRows) -> int:
        """The best candidate, which includes the order in which ties are broken."""
        raise NotImplementedError

    def too_weak(self, best_gain: float, G: float = 0, H: float = 0) -> Stop | None:
        """Why even the best split of a node with these sums is not made."""
        raise NotImplementedError

    def weight(self, G: float, H: float) -> float:
        """The w that a leaf with these sums holds."""
        raise NotImplementedError

    def line_search(self, rows: Indices, margin: Floats) -> float:
        """A leaf's weight taken from the true loss of its rows, for losses where G and H do not give it."""
        raise NotImplementedError

    def step(self, leaves: list[tuple[float, float]]) -> float:
        """How much a tree counts, given the G and H of its leaves."""
        return self.params.eta

    def ending(self, leaves: list[tuple[float, float]]) -> Ending | None:
        """Why a tree with these leaves ends the run early."""
        return None

    def residuals(self, rows: Indices, margin: Floats) -> tuple[Floats, Floats | None]:
        return self.y[rows, 0] - margin[rows, 0], None if self.weights is None else self.weights[rows]


class Ancestor(Algorithm):
    """Before XGBoost, trees were held back by counting rows, not by penalties."""

    dtype = np.float64
    small_child = Stop.MIN_SAMPLES_LEAF

    def rounding(self, G: float, H: float) -> float:
        """The largest gain that rounding alone could give a node."""
        raise NotImplementedError

    def too_small(self, count: int, H: float) -> Stop | None:
        if count == 1:
            return Stop.NO_CANDIDATES
        return Stop.MIN_SAMPLES_SPLIT if count < self.params.min_samples_split else None

    def allows(self, candidates: Candidates, node_rows: NodeRows) -> Mask:
        assert isinstance(node_rows, SortedRows)
        allowed = np.minimum(candidates.H_left, candidates.H_right) > 0
        if self.params.min_samples_leaf > 1:
            ones = np.ones_like(node_rows.gh)  # with g = 1 in every row, G counts the rows
            counts = node_rows._replace(gh=ones).candidates(node_rows.order.shape[1], 0)
            allowed &= np.minimum(counts.G_left, counts.G_right) >= self.params.min_samples_leaf
        return allowed

    def pick(self, gains: Floats, candidates: Candidates, node_rows: NodeRows) -> int:
        """Among equals, the lowest threshold of the first feature, as textbooks choose."""
        tied = np.flatnonzero(gains >= gains.max() - 1e-10 * abs(gains.max()))
        columns, thresholds, _ = node_rows.tests(candidates.places[tied])
        return int(tied[np.lexsort((thresholds, columns))[0]])

    def too_weak(self, best_gain: float, G: float = 0, H: float = 0) -> Stop | None:
        if not best_gain > self.rounding(G, H):
            return Stop.NO_GAIN
        rows = len(self.y) if self.weights is None else self.weights.sum()
        return Stop.MIN_IMPURITY_DECREASE if best_gain / rows < self.params.min_impurity_decrease else None
