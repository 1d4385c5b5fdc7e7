"""Where to put the edges of the bins: at weighted quantiles (Chen and Guestrin 2016, section 3.3).

Edges are values from the column. The first and the last lie outside its range, so bin b holds the
values from edges[b] up to, but not including, edges[b + 1].
"""

import numpy as np

from xgb_core.params import Params
from xgb_core.support.arrays import Floats, Indices

Edges = tuple[Floats, ...]  # those of each feature


def bins_move(params: Params) -> bool:
    """Hist bins once. Approx weighs the rows by h, so it bins again for each tree unless h is constant."""
    return params.tree_method == "approx" and not params.loss_type.constant_h


def column_edges(column: Floats, row_weights: Floats | None, h: Floats, params: Params) -> Floats:
    """h holds the rows' weights already, so approx counts them twice, as the library does."""
    weights = np.ones(len(column)) if row_weights is None else row_weights
    rule = running_edges if bins_move(params) else quantile_edges
    return rule(column, weights * h if params.tree_method == "approx" else weights, params.max_bin)


def quantile_edges(column: Floats, weights: Floats, max_bin: int) -> Floats:
    """Bins of about equal weight, thinned in the same three stages as the library's sketch."""
    values, weight, count = distinct(column, weights)
    weight = weight.astype(np.float32)
    below = np.cumsum(weight) - weight
    kept = np.arange(len(values))
    bins = min(count, max_bin)
    for size in (sketch_size(count, bins), 8 * max_bin, bins + 1):
        if len(kept) > size:
            kept = kept[evenly_ranked(below[kept], weight[kept], size)]
    return with_outer_edges(values[kept], bins)


def running_edges(column: Floats, weights: Floats, max_bin: int) -> Floats:
    """The quicker rule for edges that move every round: keep a value when its share of the weight is in."""
    values, weight, _ = distinct(column, weights)
    if len(values) <= 1:
        return with_outer_edges(values, max_bin)
    running = np.cumsum(weight)
    nth = np.arange(max_bin)
    shares = (nth * running[-1] / max_bin).astype(np.float32)  # rounding decides where all weights are equal
    reached = np.searchsorted(running, shares)
    kept = np.maximum.accumulate(reached - nth) + nth  # a heavy value is kept once, not once for each share
    return with_outer_edges(values[np.append(kept[kept < len(values) - 1], -1)], max_bin)


def distinct(column: Floats, weights: Floats) -> tuple[Floats, Floats, int]:
    """The column's distinct values in order, the weight of each, and how many rows have a value."""
    present = ~np.isnan(column)
    values, which = np.unique(column[present], return_inverse=True)
    return values, np.bincount(which, weights[present]).astype(float), len(which)


def sketch_size(count: int, bins: int) -> int:
    levels = 1
    while 2**levels * min(count, 8 * bins * levels + 1) < count:
        levels += 1
    return min(count, 8 * bins * levels + 1)


def evenly_ranked(below: Floats, weight: Floats, size: int) -> Indices:
    """At most `size` entries: the first, the last, and those nearest to evenly spaced ranks between."""
    upto = below + weight
    last = len(weight) - 1
    ranks = np.arange(1, size - 1, dtype=np.float32) * (below[-1] - upto[0]) / (size - 1) + upto[0]
    before = np.maximum(np.searchsorted(below + upto, 2 * ranks, side="right") - 1, 1)
    ranks, before = ranks[before < last], before[before < last]
    nearest = before + (2 * ranks >= upto[before] + (upto[before + 1] - weight[before + 1]))
    return np.flatnonzero(np.bincount(np.concatenate([[0], nearest, [last]])))  # each entry once


def with_outer_edges(values: Floats, bins: int) -> Floats:
    low, high = (float(values[0]), float(values[-1])) if len(values) else (0.0, 0.0)
    return np.concatenate(
        [[low - abs(low) - 1e-5], values[1:bins], [high + abs(high) + 1e-5]], dtype=np.float32
    )
