"""One prediction's path down its loss bowl, beside what η does to the error on seen and on new rows."""

from functools import cache
from itertools import pairwise

import numpy as np

from xgb_core.io.tables.datasets import load_dataset
from xgb_core.support.arrays import Floats
from xgb_course.lessons.example import SIX_RESIDUALS, Example
from xgb_course.lessons.picture import Control, Kind, Number, Picture, Position, View
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, bare_axis, figure, span
from xgb_viz.charts.palette import HELD_OUT, MODEL, MUTED, TRAIN
from xgb_viz.charts.panels import ChartPanel
from xgb_viz.steps import Selection, Stage, Step
from xgb_viz.text.numerals import clean_numeral
from xgb_viz.text.words import Words

RATES = (0.1, 0.2, 0.3, 0.5, 0.75, 1.0, 1.25, 1.5, 2.0)


def controls(example: Example) -> list[Control]:
    return [Control("eta", RATES, 2.0, Kind.SEQUENCE)]


@cache
def noisy() -> Example:
    return Example.from_table(*load_dataset("sine"), 0.5, max_depth=2, reg_lambda=0.0, n_estimators=40)


def errors(example: Example, eta: float) -> Floats:
    """The sum of squared residuals after 0, 1, 2, … rounds."""
    return example.with_params(eta=eta).trace.curve("rmse") ** 2 * len(example.y)


def held_out_errors(eta: float) -> Floats:
    return noisy().with_params(eta=eta).trace.curve("rmse", 1)


def show(example: Example, at: Position, words: Words, hidden: bool) -> View:
    eta = at["eta"]
    run = example.with_params(eta=eta)
    y, full_step = np.array(example.y), example.first_split.tree.trace.margins(1)[:, 0]
    row = len(y) - 1 - int(abs(y - full_step)[::-1].argmin())  # one that a full step serves well
    path = np.array([run.trace.margins(count)[row, 0] for count in range(1 if hidden else 6)])

    shown = None if hidden else eta
    seen = curves(errors(example, 1), errors(example, eta), shown, TRAIN, words("picture.steps.seen"), words)
    new = curves(held_out_errors(1), held_out_errors(eta), shown, HELD_OUT, words("picture.steps.new"), words)
    panels = [
        [ChartPanel(bowl(path, y[row], row, words, hidden), height=220)],
        [ChartPanel(seen, height=190), ChartPanel(new, height=190)],
    ]
    figures = {
        "eta": eta,
        "row": row + 1,
        "error_before": errors(example, eta)[0],
        "error_full": errors(example, 1)[1],
        "error_half": errors(example, 0.5)[1],
        "held_out_full": held_out_errors(1).min(),
        "eta_small": RATES[1],
        "held_out_small": held_out_errors(RATES[1]).min(),
    }
    answers = {"error_after": Number(errors(example, eta)[1]), "held_out": Number(held_out_errors(eta).min())}
    return View(panels, run, figures, answers, step=Step(stage=Stage.UPDATE), selection=Selection(row=row))


def bowl(path: Floats, label: float, row: int, words: Words, hidden: bool) -> Json:
    half_width = 1.3 * max(abs(path - label).max(), 0.1)
    grid = np.linspace(label - half_width, label + half_width, 80)
    points = list(zip(path, (path - label) ** 2, strict=True))
    data = [marks.line(grid, (grid - label) ** 2, MUTED), marks.dots(path, (path - label) ** 2, MODEL)]
    notes = [marks.arrow(a, b, MODEL) for a, b in pairwise(points) if abs(a[0] - b[0]) > half_width / 20]
    notes += [
        marks.heading(words("picture.steps.bowl", row=row + 1, y=clean_numeral(label))),
        marks.note(*points[0], words("picture.start"), **marks.beside("left", 10)),
        *([marks.question_mark(0.5, 0.65)] if hidden else []),
    ]
    across = bare_axis(words("picture.prediction"), span(grid, pad=0))
    return figure(data, across, axis("(y − ŷ)²", span([0, half_width**2])), notes)


def curves(full: Floats, chosen: Floats, eta: float | None, colour: str, title: str, words: Words) -> Json:
    rounds = np.arange(len(full))
    data = [marks.line(rounds, full, MUTED, "η = 1", 1.5, dash="dot")]
    if eta is not None:
        data.append(marks.line(rounds, chosen, colour, f"η = {clean_numeral(eta)}", 3))
    highest = max(full[0], 0 if eta is None else chosen.max())
    up = axis(words("picture.steps.error"), span([full.min() * 0.6, highest * 1.08]))
    legend = {
        "orientation": "h",
        "x": 1,
        "xanchor": "right",
        "y": 0.62,
        "yanchor": "top",
        "bgcolor": "rgba(0,0,0,0)",
    }
    across = bare_axis(words("picture.control.round"), span(rounds, pad=0.02))
    return figure(data, across, up, [marks.heading(title)], legend=legend)


PICTURE = Picture(SIX_RESIDUALS.with_params(n_estimators=8), controls, show, ("x", "y"))
