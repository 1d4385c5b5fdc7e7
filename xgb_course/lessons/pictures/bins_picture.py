"""Bins laid over the exact gain curve, and bins that follow the rows' h."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from xgb_core.objectives import Logistic, SquaredError
from xgb_core.support.arrays import Floats, Indices
from xgb_course.lessons.column_words import column_title
from xgb_course.lessons.day_table import Line, day_table
from xgb_course.lessons.example import BY_HAND, Example
from xgb_course.lessons.example_charts import extent_of, x_axis
from xgb_course.lessons.kiosk import SALES
from xgb_course.lessons.picture import (
    Control,
    LessonPanel,
    Number,
    Picture,
    Position,
    View,
    evenly_spaced,
    whole_numbers,
)
from xgb_course.marking import Slip
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, bare_axis, figure, span
from xgb_viz.charts.palette import GAIN, HELD_OUT, MODEL, MUTED, signed_colour
from xgb_viz.charts.panels import ChartPanel
from xgb_viz.steps import Stage, Step
from xgb_viz.text.numerals import UNKNOWN, clean_numeral
from xgb_viz.text.words import Words

ROUNDS = 8
PARTS = ("table", "histogram", "exact", "hist")


def controls(example: Example) -> list[Control]:
    return [Control("max_bin", whole_numbers(2, len(example.x)), 2)]


def inner_edges(run: Example, index: int = 0) -> Floats:
    edges = run.trace.rounds[index].trees[0].edges
    assert edges
    return edges[0][1:-1]


def stripes(edges: Floats, x: Floats, extent: list[float]) -> list[Json]:
    """An edge is a value of x and belongs to the bin on its right, so its line is drawn just before it."""
    borders = [(edge + x[x < edge].max()) / 2 for edge in edges]
    tints = [
        marks.band(low, high, HELD_OUT, 0.06 if i % 2 else 0.16)
        for i, (low, high) in enumerate(pairwise([extent[0], *borders, extent[1]]))
    ]
    return tints + [marks.vertical_rule(border, HELD_OUT, "dot", 1, layer="below") for border in borders]


def show(example: Example, at: Position, words: Words, hidden: bool) -> View:
    run, root = example.with_params(tree_method="hist", max_bin=at["max_bin"]), example.first_split
    x, exact = example.trace.problem.train.X[:, 0], root.candidates().sort_values("threshold")
    edges, extent = inner_edges(run), extent_of(example)
    weighed = exact.iloc[np.searchsorted(x, edges) - 1]  # the exact cuts that part the rows in the same way
    found, best = weighed.loc[weighed["gain"].idxmax()], exact.loc[exact["gain"].idxmax()]
    parts, g = at.get("show", ("histogram", "exact", "hist")), root.tree.g
    shapes = stripes(edges, x, extent) if {"histogram", "hist"} & set(parts) else []
    bins = np.searchsorted(edges, x, "right")

    # The two names stand at different heights above the curve, since their points may be one and the same.
    notes = [marks.note(best.threshold, best.gain, f"exact: {clean_numeral(best.gain)}", yshift=22)]
    name = words("picture.bins.exact", count=len(exact))
    among = exact[exact["gain"] == best.gain] if hidden else exact
    data = [marks.dots(among["threshold"], among["gain"], MUTED, name, 7, mode="lines+markers")]
    if hidden:
        notes += [marks.note(cut, best.gain / 2, UNKNOWN, MUTED, 40) for cut in weighed["threshold"]]
    elif "hist" in parts:
        name = words("picture.bins.hist", count=len(edges))
        data += [
            marks.dots(weighed["threshold"], weighed["gain"], GAIN, name, 14, "diamond"),
            marks.rings([found.threshold], [found.gain], MODEL, size=26),
        ]
        notes.append(
            marks.note(found.threshold, best.gain, f"hist: {clean_numeral(found.gain)}", MODEL, yshift=38)
        )
    up = axis(words("picture.gain"), [0, 1.5 * best.gain])
    panels: list[list[LessonPanel]] = []
    if "table" in parts:
        lines = [Line("g", g, -1), *[Line(words("picture.bins.bin"), bins + 1)] * bool(shapes)]
        panels.append([day_table(example, words, *lines)])
    if "histogram" in parts:
        panels.append([ChartPanel(histogram(example, bins, shapes, words), height=180)])
    if "exact" in parts:
        panels.append(
            [ChartPanel(figure(data, x_axis(example, words), up, notes, shapes=shapes), height=220)]
        )

    figures = {
        "max_bin": at["max_bin"],
        "rows": len(x),
        "lambda": example.params["reg_lambda"],
        "exact_cuts": len(exact),
        "hist_cuts": len(edges),
        "exact_gain": best.gain,
        "edge": edges[weighed["gain"].argmax()],
        **{name: found[name] for name in ("G_left", "H_left", "G_right", "H_right")},
    }
    answers = {"hist_gain": Number(found.gain, {Slip.HALF: found.gain / 2})}
    return View(panels, run, figures, answers)


def histogram(example: Example, bins: Indices, shapes: list[Json], words: Words) -> Json:
    tree, rows = example.first_split.tree, np.bincount(bins)
    G, H, middles = (np.bincount(bins, each) for each in (tree.g, tree.h, np.array(example.x) / rows[bins]))
    notes = [
        marks.note(
            x, max(a, 0), f"G {clean_numeral(a, 3)}<br>H {clean_numeral(b)}", size=11, yanchor="bottom"
        )
        for x, a, b in zip(middles, G, H, strict=True)
    ]
    bars = marks.bars(
        middles, G, [signed_colour(-each) for each in G], width=0.7 * float(np.diff(example.x).min())
    )
    up = axis("G", span(G, G.max() + 0.6 * np.ptp(G)))
    return figure([bars], x_axis(example, words), up, notes, shapes=shapes)


def weighted_controls(example: Example) -> list[Control]:
    return [Control("round", whole_numbers(1, ROUNDS), 6), Control("max_bin", whole_numbers(4, 10), 8)]


def show_weighted(example: Example, at: Position, words: Words, hidden: bool) -> View:
    index, panels = at["round"] - 1, []
    runs = {name: example.with_params(tree_method=name, max_bin=at["max_bin"]) for name in ("hist", "approx")}
    for name, run in runs.items():
        train = run.trace.problem.train
        x, extent = train.X[:, 0], span(train.X, pad=0.02)
        h, y = run.trace.rounds[index].h, train.y[:, 0]
        data = [
            marks.bars(
                x[y == label],
                h[y == label],
                signed_colour(label - 0.5),
                f"y = {label}",
                width=0.7 * float(x[1] - x[0]),
            )
            for label in (0, 1)
        ]
        shapes = stripes(inner_edges(run, index), x, extent)
        chart = figure(
            data,
            bare_axis(column_title(run.names[0], words), extent),
            axis("h", [0, 0.27]),
            shapes=shapes,
            barmode="overlay",
        )
        panels.append([ChartPanel(chart, words(f"picture.weighted_bins.{name}"), 195)])
    return View(panels, runs["approx"], {"round": at["round"]}, step=Step(index, stage=Stage.SPLIT))


PICTURE = Picture(
    Example.of(range(1, 9), (0, 0, 0, 9, 9, 9, 9, 9), objective=SquaredError.name, n_estimators=3, **BY_HAND),
    controls,
    show,
    ("x", "y"),
    PARTS,
    SALES.with_params(reg_lambda=1.0),
)
MIXED_IN_THE_MIDDLE = Example.of(
    range(1, 49),
    [0] * 18 + [1, 0] * 6 + [1] * 18,
    objective=Logistic.name,
    n_estimators=ROUNDS,
    max_depth=2,
    eta=0.5,
    min_child_weight=0.0,
)
QUEUES = ("temperature", evenly_spaced(11, 34.5, 0.5)), ("queue", MIXED_IN_THE_MIDDLE.y)
WEIGHTED = Picture(
    MIXED_IN_THE_MIDDLE,
    weighted_controls,
    show_weighted,
    course_example=replace(MIXED_IN_THE_MIDDLE, columns=QUEUES),
)
