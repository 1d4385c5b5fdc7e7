"""Points along an axis, for drawing a function or a model as a curve."""

from collections.abc import Sequence

import numpy as np

from xgb_core.support.arrays import Floats
from xgb_core.trace import Trace


def grid_along(extent: Sequence[float]) -> Floats:
    """Points enough for a smooth curve, one of them in the very middle."""
    return np.linspace(extent[0], extent[1], 241)


def margin_along(trace: Trace, rounds: int, extent: Sequence[float]) -> tuple[Floats, Floats]:
    """A one-feature model's margin along the x axis."""
    grid = grid_along(extent)
    return grid, trace.model.margins(grid[:, None].astype(np.float32), rounds)[:, 0]
