"""The questions that the loop and the grower ask of an algorithm, in the order of a round."""

from functools import cached_property
from typing import ClassVar

import numpy as np

from xgb_core.loss import Loss
from xgb_core.objectives import LOSSES
from xgb_core.params import Params
from xgb_core.support.arrays import Floats, Indices, Mask, Sums, frozen
from xgb_core.support.reasons import Ending

LeafSums = list[tuple[float, float]]  # G and H of each leaf of a tree


class Algorithm:
    """An algorithm at work on one set of labels. `margin` is always what the round began with."""

    name: ClassVar[str]
    defaults: ClassVar[dict[str, float]] = {}  # those that differ from xgboost's
    dtype: ClassVar[type] = np.float64  # of its margins, g and h

    def __init__(self, params: Params, loss: Loss, y: Floats, weights: Floats | None) -> None:
        self.params, self.loss = params, loss
        self.y: Floats = frozen(y.astype(self.dtype))
        self.weights: Floats | None = None if weights is None else frozen(weights.astype(self.dtype))

    @classmethod
    def objectives(cls) -> tuple[str, ...]:
        return tuple(name for name, loss in LOSSES.items() if cls.name in loss.algorithms)

    @cached_property
    def base_score(self) -> Floats:
        """The prediction before any tree, for each output."""
        given = self.params.base_score
        scores = self.best_constant() if given is None else given
        if self.params.linear:  # the library's linear booster starts every class from the first one's score
            scores = np.ravel(scores)[0]
        return frozen(np.full(self.y.shape[1], scores, dtype=self.dtype))

    @property
    def base_margin(self) -> Floats:
        return self.loss.link.base_margin(self.base_score)

    @cached_property
    def total_weight(self) -> float:
        return len(self.y) if self.weights is None else float(self.weights.sum())

    def loss_at(self, margin: Floats) -> Loss:
        return self.loss.in_round(self.y, margin, self.weights)

    def residuals(self, rows: Indices, margin: Floats) -> tuple[Floats, Floats | None]:
        """The residuals of some rows, and the weights of those rows."""
        return self.y[rows, 0] - margin[rows, 0], None if self.weights is None else self.weights[rows]

    # What follows is where the algorithms differ.

    def best_constant(self) -> Floats:
        return self.loss.base_score(self.y, self.weights)

    def gradients(self, margin: Floats) -> tuple[Floats, Floats]:
        g, h = self.loss_at(margin).gradients(self.y, margin)
        return (g, h) if self.weights is None else (g * self.weights[:, None], h * self.weights[:, None])

    def score(self, G: Sums, H: Sums) -> Sums:
        """How good a leaf with these sums is. A split gains its children's scores less its own."""
        raise NotImplementedError

    def tie_width(self, gain: float, G: float, H: float) -> float:
        """How far below this gain another still counts as equal, so that rounding picks no winner."""
        return max(1e-10 * abs(gain), self.least_gain(G, H))

    @staticmethod
    def tie_order(column: Indices, threshold: Floats, missing_left: Mask) -> Indices:
        """Which of equally good cuts come first. Textbooks take the first feature's lowest threshold."""
        return np.lexsort((missing_left, threshold, column))

    def least_gain(self, G: float, H: float) -> float:
        """A gain up to this much could be rounding noise, so it makes no split."""
        raise NotImplementedError

    def weight(self, G: float, H: float) -> float:
        """The w of a leaf with these sums."""
        raise NotImplementedError

    @property
    def line_search(self) -> bool:
        """Whether a leaf holds `searched_weight` in place of `weight`."""
        return False

    def searched_weight(self, rows: Indices, margin: Floats) -> float:
        """The w that suits the true loss of a leaf's rows."""
        raise NotImplementedError

    def vote(self, leaves: LeafSums) -> float:
        """How much a tree counts before η shrinks it."""
        return 1.0

    def ending(self, leaves: LeafSums) -> Ending | None:
        """Why a tree with these leaves ends the run early."""
        return None
