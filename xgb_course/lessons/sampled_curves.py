"""Points along an axis, for drawing a function or a model as a curve."""

from collections.abc import Sequence

import numpy as np

from xgb_core.support.arrays import Floats
from xgb_core.trace import Trace


def grid_along(extent: Sequence[float]) -> Floats:
    """Points enough for a smooth curve, one of them in the very middle."""
    return np.linspace(extent[0], extent[1], 121)


def margin_at(trace: Trace, rounds: int, x: Floats) -> Floats:
    """Of a model with one feature."""
    return trace.model.margins(x[:, None].astype(np.float32), rounds)[:, 0]


def staircase(trace: Trace, rounds: int, extent: Sequence[float]) -> tuple[Floats, Floats]:
    """Where a sum of trees can step, and its margin from there on. Draw it with the shape "hv"."""
    cuts = {node.split.threshold for tree in trace.model.trees[:rounds] for node in tree.nodes if node.split}
    x = np.array([extent[0], *sorted(cut for cut in cuts if extent[0] < cut < extent[1]), extent[1]])
    return x, margin_at(trace, rounds, x)
