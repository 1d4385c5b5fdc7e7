"""The small charts inside a tree's nodes.

In all of them, a row that asks for a higher prediction is orange and lies above the rows that ask for a
lower one, which are blue. So they can be read in grey too.
"""

from typing import NamedTuple

import numpy as np

from xgb_core.support.arrays import Floats, Indices, Mask
from xgb_viz.charts.palette import GAIN, INK, MUTED, NEGATIVE, POSITIVE, SOFT_INK
from xgb_viz.text.numerals import numeral
from xgb_viz.trees.feature_axis import TICK_SIZE, FeatureAxis
from xgb_viz.trees.shapes import Area, Bars, Dots, Label, Shape, Stroke
from xgb_viz.trees.tree_layout import Frame
from xgb_viz.trees.tree_rows import TreeRows

FEW = 40  # so many rows are dots even when they are shown by class
MOST_IN_A_HEAP = 400
SHADES = (0.34, 0.55, 0.76, 0.95)  # opacities, for ever larger residuals
GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


class Chart(NamedTuple):
    shapes: list[Shape]
    places: Floats  # x and y of the node's first rows, from which they set out or at which they arrive
    is_sample: bool = False  # whether some rows are left out


def along_chart(data: TreeRows, rows: Indices, axis: FeatureAxis, frame: Frame, most_dots: int) -> Chart:
    """A node's rows along the feature that it splits, with the cut."""
    x, cut = frame.x + axis.x, frame.x + axis.cut
    if piled := data.by_class or not data.labelled:
        zero, y, marks = class_marks(data, rows, axis, frame)
    else:
        zero, y = float(height_of(data, 0, frame)), height_of(data, data.residual[rows], frame)
        marks = dots(data, rows[:most_dots], x, y, dot_radius(min(len(rows), most_dots)), "along")
        for side, start, end in ((axis.yes, frame.x, cut), (~axis.yes, cut, frame.right)):
            if side.any():
                marks.append(mean_line(data, rows[side], frame, start, end, "along"))
    lines, foot = [], frame.bottom + 1
    for start, end in frame.x + np.array(axis.stretches):
        lines.append(Stroke("along", [(start, zero), (end, zero)], MUTED, 0.6, 0.6))
        ruler = [(start, foot + 2.5), (start, foot), (end, foot), (end, foot + 2.5)]
        lines.append(Stroke("along ruler", ruler, MUTED, 0.8))
    marks.append(Stroke("along cut", [(cut, frame.y - 1), (cut, foot)], GAIN, 1.4))
    marks.append(Area("along pointer", [(cut, foot - 4.5), (cut + 3.4, foot), (cut - 3.4, foot)], GAIN))
    ticks = [
        Label("along", (frame.x + tick.x, foot + 7.5), tick.text, TICK_SIZE, SOFT_INK, tick.anchor)
        for tick in axis.ticks
    ]
    return Chart([*lines, *marks, *ticks], np.column_stack([x, y]), not piled and len(rows) > most_dots)


def class_marks(
    data: TreeRows, rows: Indices, axis: FeatureAxis, frame: Frame
) -> tuple[float, Floats, list[Shape]]:
    """One class piles up from a line, and the other hangs below it. Gives the line's y and each row's."""
    up = data.up[rows] | (not data.labelled)
    piles = 2 * axis.bin + up
    counts = np.bincount(piles, minlength=2 * len(axis.bins))
    below, above = counts[0::2].max(initial=0), counts[1::2].max(initial=0)
    few = len(rows) <= FEW
    unit = min((frame.height - 4) / max(above + below, 1), 6.6 if few else np.inf)
    zero = frame.y + frame.height / 2 + unit * (above - below) / 2
    order, rank = np.argsort(piles, kind="stable"), np.empty(len(rows))
    rank[order] = np.arange(len(rows)) - (np.cumsum(counts) - counts)[piles[order]]
    y = zero + np.where(up, -1, 1) * (rank + 0.5) * unit
    if few:
        return zero, y, dots(data, rows, frame.x + axis.x, y, float(np.clip(unit / 2, 1.5, 3.1)), "along")
    shades = shade_of(data, np.bincount(piles, abs(data.residual[rows]), len(counts)) / np.maximum(counts, 1))
    bars: dict[tuple[str, float], list[Frame]] = {}
    for pile in np.flatnonzero(counts).tolist():
        (start, end), is_up, height = axis.bins[pile // 2], pile % 2, max(unit * counts[pile], 1.2)
        bar = Frame(frame.x + start + 0.3, zero - height * is_up, max(end - start - 0.6, 1), height)
        bars.setdefault((colour_of(data, is_up), SHADES[shades[pile]]), []).append(bar)
    return zero, y, [Bars("along", frames, *paint) for paint, frames in sorted(bars.items())]


def gathered_chart(data: TreeRows, rows: Indices, frame: Frame, most_dots: int, largest: int) -> Chart:
    """A node's rows with no feature, as a leaf holds them. `largest` counts the rows of the first node."""
    if data.by_class or not data.labelled:
        return heap(data, rows, frame, most_dots, largest)
    is_sample = len(rows) > most_dots
    rows, half = rows[:most_dots], min(frame.width / 2 - 4, max(30, frame.width / 3))
    evenly = np.arange(len(rows)) * GOLDEN_ANGLE / np.pi % 2 - 1
    spread = evenly if len(rows) > 7 else np.linspace(-1, 1, len(rows) + 2)[1:-1]
    x, y = frame.middle + half * spread, height_of(data, data.residual[rows], frame)
    zero = float(height_of(data, 0, frame))
    line = Stroke("gathered", [(frame.x, zero), (frame.right, zero)], MUTED, 0.6)
    return Chart(
        [line, *dots(data, rows, x, y, dot_radius(len(rows)), "gathered")], np.column_stack([x, y]), is_sample
    )


def heap(data: TreeRows, rows: Indices, frame: Frame, most_dots: int, largest: int) -> Chart:
    """A round heap, larger for more rows, in which each class has its share of the dots."""
    ups, count = int(data.up[rows].sum()), min(len(rows), most_dots, MOST_IN_A_HEAP)
    share = round(count * ups / max(len(rows), 1))
    share = int(np.clip(share, ups > 0, count - (ups < len(rows)))) if count else 0  # a rare class shows too
    chosen = np.concatenate([rows[data.up[rows]][:share], rows[~data.up[rows]][: count - share]])
    # The two counts go beside the heap or below it, whichever leaves it more room.
    beside, below = min(frame.height, frame.width - 18), min(frame.height - TICK_SIZE - 1, frame.width)
    full = max(beside, below) / 2
    radius = min(full * (0.5 + 0.5 * np.sqrt(min(1, 2 * len(rows) / max(largest, 1)))), 4.2 * np.sqrt(count))
    turns, pitch = np.arange(count), radius / np.sqrt(max(count, 1))
    seeds = pitch * np.sqrt(turns + 0.5 * (count > 1)) * np.exp(1j * GOLDEN_ANGLE * turns)
    seeds = seeds[np.argsort(seeds.imag)]
    counts = [(ups, POSITIVE, -1), (len(rows) - ups, NEGATIVE, 1)] if 0 < ups < len(rows) else []
    middle = frame.middle - 8 * (bool(counts) and beside >= below)
    level = frame.y + (frame.height - TICK_SIZE * (beside < below)) / 2
    x, y = middle + seeds.real, level + seeds.imag
    shapes = dots(data, chosen, x, y, float(min(0.8 * pitch, 3.2)), "gathered")
    for number, colour, way in counts:
        at, anchor = (middle + radius + 3, level + 6 * way), "start"
        if beside < below:
            at, anchor = (middle + 4.5 * way, frame.bottom - 3), "end" if way < 0 else "start"
        shapes.append(Label("gathered", at, brief(number), TICK_SIZE, colour, anchor, bold=True))
    if counts and beside < below:
        shapes.append(Label("gathered", (middle, frame.bottom - 3), "+", TICK_SIZE, SOFT_INK))
    # The rows that travel are the node's first, and each goes to a dot of its own class.
    first = data.up[rows[:count]]
    own = np.where(
        first, (np.cumsum(first) * 7) % max(share, 1), share + (np.cumsum(~first) * 7) % max(count - share, 1)
    )
    return Chart(shapes, np.column_stack([x, y])[np.minimum(own, count - 1)], len(rows) > count)


def brief(count: int) -> str:
    return str(count) if count < 1000 else f"{numeral(count / 1000, 2)}k"


def mean_line(data: TreeRows, rows: Indices, frame: Frame, start: float, end: float, part: str) -> Stroke:
    y = float(height_of(data, data.mean(rows), frame))
    return Stroke(f"{part} mean", [(start, y), (end, y)], INK, 1.3)


def residual_ticks(data: TreeRows, frame: Frame) -> list[Label]:
    """The scale that all the charts of a tree share, for the left of the first."""
    zero, ticks = float(height_of(data, 0, frame)), {0.0: "0"}
    for value in (data.low, data.high):
        if abs(float(height_of(data, value, frame)) - zero) >= TICK_SIZE:
            ticks[value] = numeral(value, 2 if abs(value) < 1 else 3)
    return [
        Label("scale", (frame.x - 3, float(height_of(data, value, frame))), text, TICK_SIZE, SOFT_INK, "end")
        for value, text in ticks.items()
    ]


def height_of(data: TreeRows, residual: Floats | float, frame: Frame) -> Floats:
    residual = np.asarray(residual, np.float64)
    share = (residual - data.low) / (data.high - data.low) if data.high > data.low else residual * 0 + 0.5
    return frame.bottom - 3 - share * (frame.height - 6)


def dot_radius(count: int) -> float:
    return float(np.clip(6 / np.sqrt(max(count, 1)) + 0.75, 1.2, 3.4))


def colour_of(data: TreeRows, up: int) -> str:
    return (NEGATIVE, POSITIVE)[up] if data.labelled else MUTED


def shade_of(data: TreeRows, size: Floats) -> Indices:
    """By class, a row is the darker the more the model still gets it wrong."""
    largest = max(data.high, -data.low)
    share = np.sqrt(size / largest) if largest and data.by_class else np.full(len(size), 0.7)
    return np.minimum((share * len(SHADES)).astype(np.intp), len(SHADES) - 1)


def dots(data: TreeRows, rows: Indices, x: Floats, y: Floats, radius: float, part: str) -> list[Shape]:
    """`x` and `y` may go on beyond `rows`."""
    points, shades = np.column_stack([x, y])[: len(rows)], shade_of(data, abs(data.residual[rows]))
    found: list[Shape] = []
    for up in (0, 1):
        for shade, opacity in enumerate(SHADES):
            chosen: Mask = (data.up[rows] == up) & (shades == shade)
            if chosen.any():
                found.append(
                    Dots(f"{part} dots", points[chosen].tolist(), radius, colour_of(data, up), opacity)
                )
    return found
