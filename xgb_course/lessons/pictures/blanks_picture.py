"""The rows with a missing value sent left and sent right, each with the best gain that it allows."""

import numpy as np
import pandas as pd

from xgb_core.objectives import SquaredError
from xgb_core.support.arrays import Mask
from xgb_core.trace.candidates import candidate_split
from xgb_course.lessons.column_words import column_title
from xgb_course.lessons.day_table import Line, day_table
from xgb_course.lessons.example import BY_HAND, Example
from xgb_course.lessons.example_charts import y_axis
from xgb_course.lessons.kiosk import UNCOUNTED, eight_days
from xgb_course.lessons.picture import (
    Control,
    Kind,
    LessonPanel,
    Number,
    Pick,
    Picture,
    Position,
    View,
    whole_numbers,
)
from xgb_course.lessons.sampled_curves import staircase
from xgb_viz.charts import marks
from xgb_viz.charts.figure import bare_axis, figure, span
from xgb_viz.charts.palette import GAIN, MODEL, MUTED, TRAIN
from xgb_viz.charts.panels import ChartPanel
from xgb_viz.text.numerals import UNKNOWN, clean_numeral
from xgb_viz.text.words import Words

SIDES = ("left", "right")
PARTS = ("table", "gradients", "filled", *SIDES)


def controls(example: Example) -> list[Control]:
    rows = whole_numbers(1, len(example.x))
    if example.is_plain:
        return [Control("blank_rows", rows, rows[-2:], Kind.ANY_OF)]
    return [
        Control("blank_rows", rows, UNCOUNTED, Kind.ANY_OF),
        Control("fill", (0, 150, 250, 350, 450, 700), 0),
    ]


def best_cuts(run: Example) -> dict[str, pd.Series]:
    """The best candidate for each default direction. Among equals, the one nearest the winner."""
    root = run.trace.rounds[0].trees[0].root
    if not root.split:
        return {}
    cuts = root.candidates()
    cuts["distance"] = abs(cuts["threshold"] - root.split.threshold)
    cuts = cuts.sort_values(["gain", "distance"], ascending=[False, True])
    by_side = dict(zip(SIDES, (cuts[cuts["missing_left"]], cuts[~cuts["missing_left"]]), strict=True))
    return {side: (own if len(own) and None in run.x else cuts).iloc[0] for side, own in by_side.items()}


def learnt_side(run: Example) -> str:
    split = run.trace.rounds[0].trees[0].root.split
    return "left" if split and split.missing_left else "right"


def show(example: Example, at: Position, words: Words, hidden: bool) -> View:
    blank = np.isin(whole_numbers(1, len(example.x)), at["blank_rows"])
    run = example.with_x([None if gone else x for x, gone in zip(example.x, blank, strict=True)])
    cuts, side = best_cuts(run), learnt_side(run)
    parts = at.get("show", SIDES)
    filled = example.with_x([at.get("fill", 0) if x is None else x for x in run.x])
    filled_split = filled.trace.trees[0].root.split
    charts: list[LessonPanel] = [filled_chart(filled, blank, words)] if "filled" in parts else []
    won = side if None in run.x and set(SIDES) <= set(parts) else None
    charts += [
        side_chart(example, blank, way, cuts.get(way), way == won, words, hidden, "gradients" in parts)
        for way in SIDES
        if way in parts
    ]
    panels = [charts]
    if "table" in parts:
        lines = [Line("g", run.trace.trees[0].g, -1)] * ("gradients" in parts)
        panels.insert(0, [day_table(run, words, *lines, lit=np.flatnonzero(blank).tolist())])
    defaults = {name: learnt_side(example.with_params(tree_method=name)) for name in ("exact", "hist")}
    figures = {
        "blanks": int(blank.sum()),
        "fill": at.get("fill", 0),
        "gain_filled": filled_split.gain if filled_split else 0.0,
        "blank_y": tuple(np.array(example.y)[blank]),
        **{f"{name}_default": words(f"choice.{way}") for name, way in defaults.items()},
    }
    gains = {way: cuts[way].gain if cuts else 0.0 for way in SIDES}
    answers = {"side": Pick(side, SIDES), **{f"gain_{way}": Number(gain) for way, gain in gains.items()}}
    tied = np.isclose(gains["left"], gains["right"])
    caption = "no_split" if not cuts else "none" if not blank.any() else "tie" if tied else "caption"
    return View(panels, run, figures, answers, "filled" if "filled" in parts else caption)


def filled_chart(filled: Example, blank: Mask, words: Words) -> ChartPanel:
    x, y = np.array(filled.x), np.array(filled.y)
    extent = span(x, 0, 700)
    data = [
        marks.line(*staircase(filled.trace, 1, extent), GAIN, words("picture.blanks.leaf"), 3, shape="hv"),
        marks.dots(x[~blank], y[~blank], TRAIN, size=13),
        marks.dots(x[blank], y[blank], MODEL, words("picture.blanks.filled_in"), 14, "diamond"),
    ]
    across = bare_axis(column_title(filled.names[0], words), extent)
    return ChartPanel(figure(data, across, y_axis(filled, words)), height=300)


def side_chart(
    example: Example,
    blank: Mask,
    way: str,
    cut: pd.Series | None,
    won: bool,
    words: Words,
    hidden: bool,
    cut_told: bool,
) -> ChartPanel:
    """The rows with a missing x are drawn in a tinted band beyond the end of the x axis."""
    x, y = np.array(example.x, dtype=float), np.array(example.y, dtype=float)
    inner, room = span(x if blank.all() or example.is_plain else x[~blank], pad=0.1), 0.4 * np.ptp(x)
    low, high = (inner[0] - room, inner[0]) if way == "left" else (inner[1], inner[1] + room)
    extent = [min(low, inner[0]), max(high, inner[1])]
    missing_x = np.linspace(low, high, blank.sum() + 2)[1:-1]
    data = [
        marks.dots(x[~blank], y[~blank], TRAIN, size=13),
        marks.dots(missing_x, y[blank], MODEL, size=14, symbol="diamond"),
    ]
    shapes = [marks.band(low, high, MODEL, 0.1)]
    notes = [marks.note((low + high) / 2, 1, words("picture.blanks.pen"), MODEL, yref="paper", yanchor="top")]
    gain = UNKNOWN if hidden else clean_numeral(0 if cut is None else cut.gain)
    if cut is not None and not hidden:
        left = candidate_split(cut).goes_left(np.where(blank, np.nan, x))
        edge = float(np.clip(cut.threshold, inner[0], inner[1]))
        if cut.missing_left != (way == "left") and blank.any():  # the same two groups, seen in a mirror
            left, edge = ~left, inner[1]
        shapes.append(marks.vertical_rule(edge, MUTED))
        for rows, ends, name in (
            (left, (extent[0], edge), words("picture.blanks.leaf")),
            (~left, (edge, extent[1]), ""),
        ):
            data.insert(0, marks.line(ends, [y[rows].mean()] * 2, GAIN, name, 3))
    elif cut is not None and cut_told:
        shapes.append(marks.vertical_rule(cut.threshold, MUTED))
    title = words(f"picture.blanks.{way}", gain=gain) + (" ✓" if won and not hidden else "")
    ticks = sorted(x[~blank].tolist())[:: 1 if example.is_plain else 2]  # hundreds need the room
    across = bare_axis(column_title(example.names[0], words), extent, tickvals=ticks)
    return ChartPanel(
        figure(data, across, y_axis(example, words, span(y, pad=0.1)), notes, shapes=shapes), title, 300
    )


PICTURE = Picture(
    Example.of(range(1, 7), (0, 0, 10, 10, 0, 0), objective=SquaredError.name, n_estimators=3, **BY_HAND),
    controls,
    show,
    ("x", "y"),
    PARTS,
    eight_days("visitors", "sales", objective=SquaredError.name, n_estimators=3, **BY_HAND),
)
