"""The axis of a node's chart: where each row lies along the feature, with "yes" to the left of the cut."""

from typing import NamedTuple

import numpy as np

from xgb_core.support.arrays import Floats, Indices, Mask
from xgb_core.trace import Node
from xgb_viz.text.numerals import numeral
from xgb_viz.text.words import Words
from xgb_viz.trees.diagram_options import yes_goes_left
from xgb_viz.trees.node_text import clipped, width_of

TICK_SIZE = 9.0
BIN_WIDTH = 6.0
MISSING_WIDTH, GAP = 30.0, 5.0
NARROWEST_SLOT = 9.0  # of a category; those that do not fit share one
END = 3.0  # keeps the first and last dots off the ends of the axis


class Tick(NamedTuple):
    x: float
    text: str
    anchor: str = "middle"


class FeatureAxis(NamedTuple):
    """The arrays have an entry for each of the node's rows."""

    x: Floats
    yes: Mask
    bin: Indices  # no bin reaches across the cut
    bins: list[tuple[float, float]]  # the start and the end of each
    cut: float
    stretches: list[tuple[float, float]]  # missing values have one of their own
    ticks: list[Tick]


def feature_axis(node: Node, rows: Indices, scatter: Floats, width: float, words: Words) -> FeatureAxis:
    """`scatter` spreads out the rows that share a category."""
    split, problem = node.best, node.tree.trace.problem
    assert split
    values = problem.train.X[rows, split.column].astype(np.float64)
    yes_is_left = yes_goes_left(node.tree.trace, split, words)
    yes, missing = split.goes_left(problem.train.X[rows, split.column]) == yes_is_left, np.isnan(values)
    missing_first, room = split.missing_left == yes_is_left, (MISSING_WIDTH + GAP) * missing.any()
    start, end = (room, width) if missing_first else (0, width - room)
    feature, known = problem.encoding.features[split.column], ~missing
    if split.categories is not None:
        names = dict(enumerate(feature.source.values))
        axis = category_axis(values[known], yes[known], scatter[known], names, start, end, words)
    elif feature.source.kind != "number":
        named = words("tree.true") if feature.value is None else feature.value
        names = {1: named} | ({0: words("tree.false")} if feature.value is None else {})
        axis = category_axis(values[known], yes[known], scatter[known], names, start, end, words)
    else:
        axis = number_axis(values[known], yes[known], split.threshold, start, end)
    if not missing.any():
        return axis

    slot = (0.0, MISSING_WIDTH) if missing_first else (width - MISSING_WIDTH, width)
    middle = sum(slot) / 2
    x, bins = middle + scatter * MISSING_WIDTH * 0.3, np.full(len(rows), len(axis.bins))
    x[known], bins[known] = axis.x, axis.bin
    alone = (yes[known] != missing_first).all()  # the test is whether the value is missing
    cut = (start - GAP / 2 if missing_first else end + GAP / 2) if alone else axis.cut
    ticks = [*axis.ticks, Tick(middle, words("tree.blank"))]
    return FeatureAxis(
        x, yes, bins, [*axis.bins, (middle - 6, middle + 6)], cut, [*axis.stretches, slot], ticks
    )


def number_axis(values: Floats, yes: Mask, threshold: float, start: float, end: float) -> FeatureAxis:
    finite = values[np.isfinite(values)]
    parted = yes.any() and not yes.all()
    low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 0.0)
    first, last = start + END, end - END

    def position(value: Floats | float) -> Floats:
        share = (np.clip(value, low, high) - low) / (high - low) if high > low else np.zeros_like(value) + 0.5
        return first + share * (last - first)

    x = position(values)
    cut = float(position(threshold)) if parted else end if yes.any() else start
    # Whole steps from the cut. A row on the threshold itself belongs to the right of it.
    steps = np.floor((x - cut) / BIN_WIDTH).astype(np.intp)
    used, bins = np.unique(np.where(yes, np.minimum(steps, -1), np.maximum(steps, 0)), return_inverse=True)
    spans = [
        (max(start, cut + step * BIN_WIDTH), min(end, cut + (step + 1) * BIN_WIDTH)) for step in used.tolist()
    ]
    ticks = [Tick(start, numeral(low, 3), "start"), Tick(end, numeral(high, 3), "end")]
    if low == high or width_of(ticks[0].text + ticks[1].text) * TICK_SIZE > end - start - 6:
        ticks = [Tick((start + end) / 2, ticks[0].text)] if low == high and len(finite) else []
    return FeatureAxis(x, yes, bins, spans, cut, [(start, end)], ticks)


def category_axis(
    codes: Floats, yes: Mask, scatter: Floats, names: dict[int, str], start: float, end: float, words: Words
) -> FeatureAxis:
    """A slot for each category, the commonest first on each side."""
    most = max(2, int((end - start) / NARROWEST_SLOT))
    sides = []
    for side in (yes, ~yes):
        present, counts = np.unique(codes[side], return_counts=True)
        sides.append(present[np.argsort(-counts, kind="stable")].tolist())
    labels: list[str] = []
    slots, slot_counts = np.zeros(len(codes), np.intp), []
    for side, own, other in zip((yes, ~yes), sides, sides[::-1], strict=True):
        count = min(len(own), max(most // 2, most - len(other)))
        slots[side] = len(labels) + count - 1  # the rarest share the last slot
        for position, code in enumerate(own[:count]):
            slots[codes == code] = len(labels)
            shared = position == count - 1 < len(own) - 1
            labels.append("…" if shared else names.get(int(code), words("tree.other")))
        slot_counts.append(count)
    pitch = (end - start) / max(len(labels), 1)
    middles, cut = start + pitch * (np.arange(len(labels)) + 0.5), start + pitch * slot_counts[0]
    if pitch >= min(24, max(map(width_of, labels), default=0) * TICK_SIZE + 1):
        ticks = [
            Tick(x, clipped(label, (pitch - 1) / TICK_SIZE)) for x, label in zip(middles, labels, strict=True)
        ]
    else:  # too narrow to name one by one
        lists = (labels[: slot_counts[0]], start, cut), (labels[slot_counts[0] :], cut, end)
        ticks = [
            Tick((a + b) / 2, clipped(", ".join(own), (b - a - 3) / TICK_SIZE)) for own, a, b in lists if own
        ]
    half = min(0.4 * pitch, 12)
    spans = [(middle - half, middle + half) for middle in middles.tolist()]
    return FeatureAxis(middles[slots] + scatter * 0.33 * pitch, yes, slots, spans, cut, [(start, end)], ticks)
