"""The sorted rows with their running sums, above the gain curve that the scan traces."""

from dataclasses import replace

import numpy as np
import pandas as pd

from xgb_core.gain import score
from xgb_core.trace import Node
from xgb_core.tree import Split
from xgb_course.lessons.example import SIX_ROWS, Example
from xgb_course.lessons.picture import Control, Kind, Number, Picture, Position, View
from xgb_course.marking import Slip
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, bare_axis, figure, lanes_axis, span
from xgb_viz.charts.palette import GAIN, MODEL, MUTED, faded, signed_colour
from xgb_viz.charts.panels import ChartPanel
from xgb_viz.steps import Opened, Selection
from xgb_viz.text.numerals import UNKNOWN, clean_numeral, read
from xgb_viz.text.words import Words

MARGIN = {"l": 96, "r": 10, "t": 22}


def cuts_of(example: Example) -> pd.DataFrame:
    """Thresholds are as they are shown, so that a lesson file can name one."""
    found = example.first_split.candidates().sort_values("threshold")
    return found.assign(threshold=[read(clean_numeral(cut, 7)) for cut in found["threshold"]])


def controls(example: Example) -> list[Control]:
    cuts = tuple(cuts_of(example)["threshold"])
    return [Control("cut", cuts, cuts[len(cuts) // 2], Kind.SEQUENCE)]


def show(example: Example, at: Position, words: Words, hidden: bool) -> View:
    root, cuts, params = example.first_split, cuts_of(example), example.trace.params
    passed = cuts[cuts["threshold"] <= at["cut"]]
    cut = passed.iloc[-1]
    sums = (cut.G_left, cut.H_left), (cut.G_right, cut.H_right), (root.G, root.H)
    left, right, parent = (float(score(G, H, params)) for G, H in sums)
    no_lambda = replace(params, reg_lambda=0)
    unpenalised = np.dot([score(G, H, no_lambda) for G, H in sums], (1, 1, -1))
    slips = {Slip.HALF: cut.gain / 2, Slip.NO_PARENT: left + right, Slip.NO_LAMBDA: unpenalised}
    figures = {
        "cut": at["cut"],
        "cuts": len(cuts),
        "rows": len(example.x),
        "lambda": example.params["reg_lambda"],
        "gamma": params.gamma,
        "G": root.G,
        "H": root.H,
        **{name: cut[name] for name in ("G_left", "H_left", "G_right", "H_right")},
        "score_parent": parent,
        "one_leaf": -parent / 2,
    }
    answers = {
        "gain": Number(cut.gain, slips),
        "paper_gain": Number(cut.gain / 2, {Slip.NO_HALF: cut.gain}),
        "score_left": Number(left),
        "score_right": Number(right),
        "two_leaves": Number(-(left + right) / 2),
        "best_cut": Number(cuts["threshold"][cuts["best"]].item()),
    }
    panels = [
        [ChartPanel(sorted_rows(root, Split.of_candidate(cut), words), height=200)],
        [ChartPanel(gain_curve(root, cuts, len(passed), words, hidden), height=210)],
    ]
    selection = Selection(candidate=int(cut.name), opened=Opened.GAIN)
    return View(panels, example, figures, answers, selection=selection)


def sorted_rows(root: Node, split: Split, words: Words) -> Json:
    train, g, h = root.tree.trace.problem.train, root.tree.g, root.tree.h
    x, cut = train.X[:, 0], split.threshold
    passed = int(split.goes_left(x).sum())
    lines = {"x": x, "y": train.y[:, 0], "g": g, "h": h}
    lines |= {
        words("picture.scan.running", sum=name): terms.cumsum()[:passed]
        for name, terms in (("G", g), ("H", h))
    }
    notes = []
    for lane, (name, values) in enumerate(lines.items()):
        for row, value in enumerate(values):
            text, colour = clean_numeral(value, 3), None
            tint: Json = {"bgcolor": faded(signed_colour(value), 0.3), "width": 36} if name == "g" else {}
            if lane > 3 and row == passed - 1:
                text, colour = f"<b>{text}</b>", MODEL
            notes.append(marks.note(x[row], lane, text, colour, 15, **tint))
    top: Json = {"yref": "paper", "yanchor": "bottom"}
    notes.append(marks.note(cut, 1, "← " + words("choice.left"), xanchor="right", xshift=-6, **top))
    notes.append(marks.note(cut, 1, words("choice.right") + " →", xanchor="left", xshift=6, **top))
    extent = span(x, pad=0.1)
    shapes = [
        marks.band(extent[0], cut, MODEL, 0.08),
        marks.vertical_rule(cut, MODEL),
        marks.horizontal_rule(3.5, MUTED, "solid", 1),
    ]
    across = {"visible": False, "range": extent}
    return figure(
        [marks.line([], [], MUTED)],
        across,
        lanes_axis(list(lines)),
        notes,
        shapes=shapes,
        margin=MARGIN | {"b": 0},
    )


def gain_curve(root: Node, cuts: pd.DataFrame, passed: int, words: Words, hidden: bool) -> Json:
    thresholds, known = cuts["threshold"].to_numpy(), cuts.iloc[: passed - hidden]
    # No cut can gain more than a leaf for every row would, so this height hints at none of them.
    ceiling = float(np.sum(score(root.tree.g, root.tree.h, replace(root.tree.trace.params, reg_lambda=0))))
    data = [
        marks.line(known["threshold"], known["gain"], GAIN),
        marks.dots(known["threshold"], known["gain"], GAIN, size=11),
        marks.clickable(marks.rings(thresholds, 0 * thresholds, MUTED, size=9), "cut", thresholds.tolist()),
    ]
    sides = np.where(np.diff(known["gain"], prepend=0) > 0, "left", "right")  # clear of the curve
    notes = [
        marks.note(
            cut.threshold, cut.gain, clean_numeral(cut.gain), GAIN, 14, yshift=12, **marks.beside(side)
        )
        for cut, side in zip(known.itertuples(), sides, strict=True)
    ]
    if hidden:
        notes.append(marks.note(thresholds[passed - 1], ceiling * 0.6, UNKNOWN, MUTED, 40, xshift=22))
    elif passed == len(cuts):
        best = cuts[cuts["best"]]
        data.append(marks.rings(best["threshold"], best["gain"], MODEL, words("picture.scan.best"), 22))
    extent = span(root.tree.trace.problem.train.X, pad=0.1)
    across = bare_axis(words("picture.control.cut"), extent, tickvals=thresholds.tolist())
    up = axis(words("picture.gain"), span([0, 1.15 * ceiling, cuts["gain"].min()]))
    shapes = [marks.vertical_rule(thresholds[passed - 1], MODEL)]
    return figure(data, across, up, notes, shapes=shapes, margin=MARGIN | {"b": 38})


PICTURE = Picture(SIX_ROWS.with_params(n_estimators=5), controls, show, ("x", "y", "reg_lambda"))
