"""What each algorithm supplies to the one loop and the one grower.

                 a tree is fitted to    a split is scored by    a leaf holds       a tree counts
    XGBoost      g and h                the structure score     −G / (H + λ)       η
    GBDT         the negative gradient  squared error           a line search      η
    AdaBoost     the reweighted labels  weighted error          a vote, ±1         α

The residual boosting tree is GBDT with squared error, started from 0.
"""

from typing import ClassVar

import numpy as np

from xgb_core import gain, loss
from xgb_core.inputs.problem import Problem
from xgb_core.records import Ending, Stop
from xgb_core.split import Candidates, NodeRows, SortedRows
from xgb_core.support.arrays import Floats, Indices, Mask, Sums

TINY = 1e-300


class Algorithm:
    """The parts that they share. `margin` is always the table of margins at the start of the round."""

    dtype: ClassVar[type]
    small_child: ClassVar[Stop]  # what a refused candidate falls short of

    def __init__(self, problem: Problem) -> None:
        self.params, self.train, self.features = problem.params, problem.train, problem.features
        self.loss = problem.loss
        self.y: Floats = self.train.y.astype(self.dtype)
        weights = self.train.weights
        self.weights: Floats | None = None if weights is None else weights.astype(self.dtype)

    def base_score(self) -> Floats:
        return self.loss.base_score(self.y, self.weights)

    def loss_at(self, margin: Floats) -> loss.Loss:
        return self.loss

    def gradients(self, margin: Floats) -> tuple[Floats, Floats]:
        g, h = self.loss_at(margin).gradients(self.y, margin)
        return (g, h) if self.weights is None else (g * self.weights[:, None], h * self.weights[:, None])

    def score(self, G: Sums, H: Sums) -> Sums:
        raise NotImplementedError

    def too_small(self, count: int, H: float) -> Stop | None:
        """Why a node is not even searched."""
        raise NotImplementedError

    def allows(self, candidates: Candidates, node_rows: NodeRows) -> Mask:
        raise NotImplementedError

    def why_none_allowed(
        self, candidates: Candidates, node_rows: NodeRows, H: float, features: Mask | None
    ) -> Stop:
        parts_rows = np.minimum(candidates.H_left, candidates.H_right) > 1e-12 * H
        if features is not None:
            parts_rows &= features[candidates.places // node_rows.width]
        return self.small_child if parts_rows.any() else Stop.NO_CANDIDATES

    def pick(self, gains: Floats, candidates: Candidates, node_rows: NodeRows) -> int:
        """The best candidate, which includes the order in which ties are broken."""
        raise NotImplementedError

    def too_weak(self, best_gain: float) -> Stop | None:
        raise NotImplementedError

    def weight(self, G: float, H: float) -> float:
        raise NotImplementedError

    def line_search(self, rows: Indices, margin: Floats) -> float:
        """A leaf's weight taken from the true loss of its rows, for losses where G and H do not give it."""
        raise NotImplementedError

    def step(self, leaves: list[tuple[float, float]]) -> float:
        """How much a tree counts, given the G and H of its leaves."""
        return self.params.eta

    def ending(self, leaves: list[tuple[float, float]]) -> Ending | None:
        return None

    def residuals(self, rows: Indices, margin: Floats) -> tuple[Floats, Floats | None]:
        return self.y[rows, 0] - margin[rows, 0], None if self.weights is None else self.weights[rows]


class XGBoost(Algorithm):
    """Chen and Guestrin 2016. The formulas are in gain.py."""

    dtype = np.float32
    small_child = Stop.MIN_CHILD_WEIGHT

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        if self.params.scale_pos_weight != 1:
            scale = np.where(self.y[:, 0] == 1, np.float32(self.params.scale_pos_weight), np.float32(1))
            self.weights = scale if self.weights is None else self.weights * scale

    def base_score(self) -> Floats:
        if self.params.scale_pos_weight == 1:
            return super().base_score()
        g, h = self.gradients(np.zeros_like(self.y))  # the library then starts from one Newton step
        return loss.sigmoid((-g.sum(axis=0, dtype=float) / h.sum(axis=0, dtype=float)).astype(np.float32))

    def score(self, G: Sums, H: Sums) -> Sums:
        return gain.score(G, H, self.params)

    def too_small(self, count: int, H: float) -> Stop | None:
        if count == 1:
            return Stop.NO_CANDIDATES
        return Stop.MIN_CHILD_WEIGHT if 2 * self.params.min_child_weight > H else None

    def allows(self, candidates: Candidates, node_rows: NodeRows) -> Mask:
        return np.minimum(candidates.H_left, candidates.H_right) >= max(self.params.min_child_weight, TINY)

    def pick(self, gains: Floats, candidates: Candidates, node_rows: NodeRows) -> int:
        return int(gains.argmax())  # among equals, the first that was scanned

    def too_weak(self, best_gain: float) -> Stop | None:
        if not best_gain > gain.LEAST_GAIN:
            return Stop.NO_GAIN
        return Stop.GAMMA if best_gain < self.params.gamma and not self.params.prunes else None

    def weight(self, G: float, H: float) -> float:
        return gain.leaf_weight(G, H, self.params) if max(self.params.min_child_weight, TINY) <= H else 0.0

    def line_search(self, rows: Indices, margin: Floats) -> float:
        assert isinstance(self.loss, loss.Quantile)
        residuals, weights = self.residuals(rows, margin)
        return loss.quantile(residuals, self.loss.level, weights)


class Ancestor(Algorithm):
    """Before XGBoost, trees were held back by counting rows, not by penalties."""

    dtype = np.float64
    small_child = Stop.MIN_SAMPLES_LEAF
    noise: float = 1e-12  # a gain this small is only rounding

    def too_small(self, count: int, H: float) -> Stop | None:
        if count == 1:
            return Stop.NO_CANDIDATES
        return Stop.MIN_SAMPLES_SPLIT if count < self.params.min_samples_split else None

    def allows(self, candidates: Candidates, node_rows: NodeRows) -> Mask:
        assert isinstance(node_rows, SortedRows)
        allowed = np.minimum(candidates.H_left, candidates.H_right) > 0
        if self.params.min_samples_leaf > 1:
            ones = np.ones_like(node_rows.h)
            counts = node_rows._replace(h=ones).candidates(0, node_rows.order.shape[1])
            allowed &= np.minimum(counts.H_left, counts.H_right) >= self.params.min_samples_leaf
        return allowed

    def pick(self, gains: Floats, candidates: Candidates, node_rows: NodeRows) -> int:
        """Among equals, the lowest threshold of the first feature, as textbooks choose."""
        tied = np.flatnonzero(gains >= gains.max() - 1e-10 * abs(gains.max()))
        columns, thresholds, _ = node_rows.tests(candidates.places[tied])
        return int(tied[np.lexsort((thresholds, columns))[0]])

    def too_weak(self, best_gain: float) -> Stop | None:
        if not best_gain > self.noise:
            return Stop.NO_GAIN
        rows = len(self.y) if self.weights is None else self.weights.sum()
        return Stop.MIN_IMPURITY_DECREASE if best_gain / rows < self.params.min_impurity_decrease else None


class GBDT(Ancestor):
    """Friedman 2001, "Greedy Function Approximation: A Gradient Boosting Machine", algorithms 1 to 5."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.noise = 1e-14 * float(self.y.var()) * len(self.y) + 1e-28 * float((self.y**2).sum())

    def base_score(self) -> Floats:
        if isinstance(self.loss, loss.Quantile | loss.Huber):
            level = self.loss.level if isinstance(self.loss, loss.Quantile) else 0.5
            return np.array([textbook_quantile(self.y[:, 0], level, self.weights)])
        return super().base_score()

    def loss_at(self, margin: Floats) -> loss.Loss:
        """Huber's δ is chosen anew each round, so that a fixed share of the rows count as outliers."""
        if not isinstance(self.loss, loss.Huber):
            return self.loss
        return loss.Huber(
            lower_quantile(np.abs(self.y - margin)[:, 0], self.params.quantile_alpha, self.weights)
        )

    def gradients(self, margin: Floats) -> tuple[Floats, Floats]:
        """The tree is a least-squares fit to −g, which is XGBoost's search with h = 1 and λ = 0."""
        g, _ = super().gradients(margin)
        return g, np.ones_like(g) if self.weights is None else self.weights[:, None]

    def score(self, G: Sums, H: Sums) -> Sums:
        return G**2 / H

    def weight(self, G: float, H: float) -> float:
        return -G / H if H > 0 else 0.0

    def line_search(self, rows: Indices, margin: Floats) -> float:
        residuals, weights = self.residuals(rows, margin)
        if weights is not None and not weights.any():
            return 0.0
        match self.loss_at(margin):
            case loss.AbsoluteError():
                return textbook_quantile(residuals, 0.5, weights)
            case loss.Quantile(level):
                return lower_quantile(residuals, level, weights)
            case loss.Huber(delta):  # one step from the median (algorithm 4)
                median = lower_quantile(residuals, 0.5, weights)
                return median + float(np.average(np.clip(residuals - median, -delta, delta), weights=weights))
            case _:  # logistic loss: one Newton step (algorithm 5)
                g, h = self.loss.gradients(self.y[rows, 0], margin[rows, 0])
                return float(-np.average(g, weights=weights) / np.average(h, weights=weights))


class AdaBoost(Ancestor):
    """Freund and Schapire 1997, read as stagewise fitting of the exponential loss.

    A row's h is its weight and its g is −label × weight, so |G| is the lead of a leaf's majority.
    """

    def gradients(self, margin: Floats) -> tuple[Floats, Floats]:
        labels = 2 * self.y - 1
        exponents = -labels * margin
        h = np.exp(exponents - exponents.max()) * (1 if self.weights is None else self.weights[:, None])
        h /= h.sum()
        return -labels * h, h

    def score(self, G: Sums, H: Sums) -> Sums:
        """Minus the weight of the minority, which a vote gets wrong. The gain is the fall in that error."""
        return -(H - abs(G)) / 2

    def weight(self, G: float, H: float) -> float:
        return -1.0 if G > 0 else 1.0

    def error(self, leaves: list[tuple[float, float]]) -> float:
        return -sum(self.score(G, H) for G, H in leaves) / sum(H for _, H in leaves)

    def step(self, leaves: list[tuple[float, float]]) -> float:
        """α = ½·ln((1 − e) / e). A perfect stump would count infinitely, so its e is taken as 10⁻¹²."""
        e = max(self.error(leaves), self.noise)
        return self.params.eta * float(np.log((1 - e) / e)) / 2

    def ending(self, leaves: list[tuple[float, float]]) -> Ending | None:
        e = self.error(leaves)
        return Ending.PERFECT if e <= self.noise else Ending.USELESS if e >= 0.5 - self.noise else None


def lower_quantile(values: Floats, level: float, weights: Floats | None) -> float:
    """The first value with at least this share of the weight at or below it."""
    return float(np.quantile(values, level, weights=weights, method="inverted_cdf"))


def textbook_quantile(values: Floats, level: float, weights: Floats | None) -> float:
    """Between two values where it falls between them, as the median of an even count does."""
    return float(np.quantile(values, level)) if weights is None else lower_quantile(values, level, weights)


def algorithm_for(problem: Problem) -> Algorithm:
    kinds = {"xgboost": XGBoost, "gbdt": GBDT, "residual": GBDT, "adaboost": AdaBoost}
    return kinds[problem.params.algorithm](problem)
