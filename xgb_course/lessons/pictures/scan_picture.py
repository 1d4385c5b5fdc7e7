"""The sorted rows with their running sums, above the gain curve that the scan traces."""

from dataclasses import replace

import numpy as np
import pandas as pd

from xgb_core.gain import score
from xgb_core.trace import Node
from xgb_core.trace.candidates import candidate_split
from xgb_core.tree import Split
from xgb_course.lessons.column_words import column_name
from xgb_course.lessons.day_table import Line, day_table
from xgb_course.lessons.example import SIX_ROWS, Example
from xgb_course.lessons.kiosk import SALES
from xgb_course.lessons.picture import Control, Kind, LessonPanel, Number, Picture, Position, View
from xgb_course.lessons.tree_outline import Outline, outline_panel
from xgb_course.marking import Slip
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, bare_axis, figure, span
from xgb_viz.charts.palette import GAIN, MODEL, MUTED, signed_colour
from xgb_viz.charts.panels import ChartPanel, TablePanel
from xgb_viz.steps import Opened, Selection
from xgb_viz.text.numerals import UNKNOWN, clean_numeral, read
from xgb_viz.text.words import Words

PARTS = ("running_sums", "split", "scores", "gains")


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
    parts = at.get("show", ("running_sums", "gains"))
    panels: list[list[LessonPanel]] = [
        [sorted_rows(example, candidate_split(cut), "running_sums" in parts, words)]
    ]
    if "split" in parts:
        labels = [f"G = {clean_numeral(G)}, H = {clean_numeral(H)}" for G, H in sums]
        if "scores" in parts:
            scores = [UNKNOWN] * 3 if hidden else [*map(clean_numeral, (left, right, parent))]
            labels = [
                f"{a}<br><b>{words('picture.score')} {b}</b>" for a, b in zip(labels, scores, strict=True)
            ]
        leaves = tuple(Outline(labels[side], (), signed_colour(-sums[side][0])) for side in (0, 1))
        question = f"{column_name(example.names[0], words)} &lt; {clean_numeral(at['cut'], 7)}"
        panels.append([outline_panel([Outline(f"{labels[2]}<br>{question}", leaves)], words)])
    if "gains" in parts:
        panels.append([ChartPanel(gain_curve(root, cuts, len(passed), words, hidden), height=230)])
    selection = Selection(candidate=int(cut.name), opened=Opened.GAIN)
    return View(panels, example, figures, answers, selection=selection)


def sorted_rows(example: Example, split: Split, running: bool, words: Words) -> TablePanel:
    """The rows that go left are lit."""
    tree, passed = example.first_split.tree, int(split.goes_left(np.array(example.x, np.float32)).sum())
    rest = [""] * (len(example.x) - passed)
    sums = [
        Line(words("picture.scan.running", sum=name), [*terms.cumsum()[:passed], *rest])
        for name, terms in (("G", tree.g), ("H", tree.h))
    ]
    return day_table(
        example, words, Line("g", tree.g, -1), Line("h", tree.h), *sums * running, lit=range(passed)
    )


def cuts_chart(root: Node, words: Words) -> Json:
    """The finished scan of any node."""
    cuts = root.candidates().sort_values("threshold")
    return gain_curve(root, cuts, len(cuts), words, False)


def gain_curve(root: Node, cuts: pd.DataFrame, passed: int, words: Words, hidden: bool) -> Json:
    thresholds, known = cuts["threshold"].to_numpy(), cuts.iloc[: passed - hidden]
    # No cut can gain more than a leaf for every row would, so this height hints at none of them.
    ceiling = float(np.sum(score(root.tree.g, root.tree.h, replace(root.tree.trace.params, reg_lambda=0))))
    data = [
        marks.line(known["threshold"], known["gain"], GAIN),
        marks.dots(known["threshold"], known["gain"], GAIN, size=11),
        marks.clickable(marks.rings(thresholds, 0 * thresholds, MUTED, size=9), "cut", thresholds.tolist()),
    ]
    notes = [
        marks.note(cut.threshold, cut.gain, clean_numeral(cut.gain, 3), GAIN, yshift=20)
        for cut in known.itertuples()
    ]
    if hidden:
        notes.append(marks.note(thresholds[passed - 1], ceiling * 0.6, UNKNOWN, MUTED, 40))
    elif passed == len(cuts):
        best = cuts[cuts["best"]]
        data.append(marks.rings(best["threshold"], best["gain"], MODEL, words("picture.scan.best"), 22))
    extent = span(root.tree.trace.problem.train.X, pad=0.1)
    across = bare_axis(words("picture.control.cut"), extent, tickvals=thresholds.tolist())
    up = axis(words("picture.gain"), span([0, 1.15 * ceiling, cuts["gain"].min()]))
    return figure(data, across, up, notes)


PICTURE = Picture(
    SIX_ROWS.with_params(n_estimators=5),
    controls,
    show,
    ("x", "y", "reg_lambda"),
    PARTS,
    SALES.with_params(reg_lambda=1.0),
)
