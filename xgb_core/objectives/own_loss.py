"""A loss that the user gives as a function."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from xgb_core.loss import Loss
from xgb_core.support.arrays import Floats
from xgb_core.support.errors import InputError

GradientFunction = Callable[[Floats, Floats], tuple[Floats, Floats]]


@dataclass(frozen=True)
class OwnLoss(Loss):
    """The function takes labels and margins, and returns g and h. We never learn the loss itself."""

    name = "own"
    algorithms = ()  # it cannot be chosen by name

    function: GradientFunction | None = None  # None in a run opened from a file

    def gradients(self, y: Floats, margin: Floats) -> tuple[Floats, Floats]:
        assert self.function, "a saved run keeps its g and h"
        answer = self.function(y[:, 0].copy(), margin[:, 0].copy())
        try:
            g, h = (np.array(part, dtype=margin.dtype).reshape(margin.shape) for part in answer)
        except (TypeError, ValueError) as error:
            raise InputError("own_loss_shape", rows=len(y)) from error
        if not (np.isfinite(g).all() and np.isfinite(h).all() and (h >= 0).all()):
            raise InputError("own_loss_values")
        return g, h

    def base_score(self, y: Floats, weights: Floats | None) -> Floats:
        return np.array([0.5])  # the library's start when it cannot estimate one
