"""Bins laid over the exact gain curve, and bins that follow the rows' h."""

from itertools import pairwise

import numpy as np

from xgb_core.objectives import Logistic, SquaredError
from xgb_core.support.arrays import Floats
from xgb_course.lessons.example import BY_HAND, Example
from xgb_course.lessons.picture import Control, Number, Picture, Position, View, whole_numbers
from xgb_course.marking import Slip
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, bare_axis, figure, span
from xgb_viz.charts.palette import GAIN, HELD_OUT, MODEL, MUTED, signed_colour
from xgb_viz.charts.panels import ChartPanel
from xgb_viz.steps import Stage, Step
from xgb_viz.text.numerals import UNKNOWN, clean_numeral
from xgb_viz.text.words import Words

ROUNDS = 8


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
    return tints + [marks.vertical_rule(border, HELD_OUT, "dot") for border in borders]


def show(example: Example, at: Position, words: Words, hidden: bool) -> View:
    run, root = example.with_params(tree_method="hist", **at), example.first_split
    x, exact = example.trace.problem.train.X[:, 0], root.candidates().sort_values("threshold")
    edges, extent = inner_edges(run), span(x, pad=0.07)
    weighed = exact.iloc[np.searchsorted(x, edges) - 1]  # the exact cuts that part the rows in the same way
    found, best = weighed.loc[weighed["gain"].idxmax()], exact.loc[exact["gain"].idxmax()]
    shapes, across = stripes(edges, x, extent), bare_axis("x", extent, tickvals=x.tolist())

    g = root.tree.g
    notes = [
        marks.note(*point, clean_numeral(point[1]), yshift=10 if point[1] > 0 else -10)
        for point in zip(x, g, strict=True)
    ]
    rows = figure(marks.sticks(x, 0 * g, g), across, axis("g", span(g, pad=0.28)), notes, shapes=shapes)
    data = [marks.dots([best.threshold], [best.gain], MUTED, size=9)]
    notes = [
        marks.note(
            best.threshold, best.gain, f"exact: {clean_numeral(best.gain)}", **marks.beside("left", 10)
        )
    ]
    if hidden:
        notes += [
            marks.note(cut, best.gain / 2, UNKNOWN, MUTED, 40, xshift=20) for cut in weighed["threshold"]
        ]
    else:
        all_cuts = words("picture.bins.exact", count=len(exact))
        bin_cuts = words("picture.bins.hist", count=len(edges))
        data += [
            marks.dots(exact["threshold"], exact["gain"], MUTED, all_cuts, 7, mode="lines+markers"),
            marks.dots(weighed["threshold"], weighed["gain"], GAIN, bin_cuts, 14, "diamond"),
            marks.rings([found.threshold], [found.gain], MODEL, size=26),
        ]
        text = f"hist: {clean_numeral(found.gain)}"
        notes.append(marks.note(found.threshold, found.gain, text, MODEL, **marks.beside("right", 16)))
    curve = figure(data, across, axis(words("picture.gain"), [0, 1.2 * best.gain]), notes, shapes=shapes)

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
    return View([[ChartPanel(rows, height=170)], [ChartPanel(curve, height=240)]], run, figures, answers)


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
            marks.bars(x[y == label], h[y == label], signed_colour(label - 0.5), f"y = {label}", width=0.7)
            for label in (0, 1)
        ]
        notes = [marks.heading(words(f"picture.weighted_bins.{name}"))]
        shapes = stripes(inner_edges(run, index), x, extent)
        chart = figure(
            data, bare_axis("x", extent), axis("h", [0, 0.27]), notes, shapes=shapes, barmode="overlay"
        )
        panels.append([ChartPanel(chart, height=205)])
    return View(panels, runs["approx"], {"round": at["round"]}, step=Step(index, stage=Stage.SPLIT))


PICTURE = Picture(
    Example.of(range(1, 9), (0, 0, 0, 9, 9, 9, 9, 9), objective=SquaredError.name, n_estimators=3, **BY_HAND),
    controls,
    show,
    ("x", "y"),
)
WEIGHTED = Picture(
    Example.of(
        range(1, 49),
        [0] * 18 + [1, 0] * 6 + [1] * 18,
        objective=Logistic.name,
        n_estimators=ROUNDS,
        max_depth=2,
        eta=0.5,
        min_child_weight=0.0,
    ),
    weighted_controls,
    show_weighted,
)
