"""One prediction's path down its loss bowl, and what η does to the fit and to the error on new rows."""

from functools import cache
from itertools import pairwise

import numpy as np

from xgb_core.io.tables.datasets import load_dataset
from xgb_core.support.arrays import Floats
from xgb_course.lessons.day_table import Line, day_table
from xgb_course.lessons.example import SIX_RESIDUALS, Example
from xgb_course.lessons.example_charts import SUMMER_EXTENT, fit_line, summer_chart, summer_dots, true_curve
from xgb_course.lessons.kiosk import SALES, SUMMER
from xgb_course.lessons.picture import Control, Kind, LessonPanel, Number, Picture, Position, View
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, bare_axis, figure, span
from xgb_viz.charts.palette import HELD_OUT, MODEL, MUTED, TRAIN
from xgb_viz.charts.panels import ChartPanel
from xgb_viz.steps import Selection, Stage, Step
from xgb_viz.text.numerals import UNKNOWN, clean_numeral
from xgb_viz.text.words import Words

RATES = (0.1, 0.2, 0.3, 0.5, 0.75, 1.0, 1.25, 1.5, 2.0)
ROUNDS = 40
PARTS = ("table", "bowl", "errors", "summer", "new_errors")


def controls(example: Example) -> list[Control]:
    eta = Control("eta", RATES, 2.0, Kind.SEQUENCE)
    return [eta] if example.is_plain else [eta, Control("rounds", (1, 2, 3, 5, 10, 20, 30, ROUNDS), 30)]


@cache
def noisy(plain: bool) -> Example:
    """A larger table, with rows that are kept out of training."""
    if plain:
        return Example.from_table(
            *load_dataset("sine"), 0.5, max_depth=2, reg_lambda=0.0, n_estimators=ROUNDS
        )
    return SUMMER.with_params(n_estimators=ROUNDS)


def errors(example: Example, eta: float) -> Floats:
    """The sum of squared residuals after 0, 1, 2, … rounds."""
    return example.with_params(eta=eta).trace.curve("rmse") ** 2 * len(example.y)


def held_out_errors(example: Example, eta: float) -> Floats:
    return noisy(example.is_plain).with_params(eta=eta).trace.curve("rmse", 1)


def show(example: Example, at: Position, words: Words, hidden: bool) -> View:
    parts, eta, rounds = at.get("show", ("bowl", "errors", "new_errors")), at["eta"], at.get("rounds", ROUNDS)
    run, large = example.with_params(eta=eta), noisy(example.is_plain).with_params(eta=eta)
    y, full_step = np.array(example.y), example.first_split.tree.trace.margins(1)[:, 0]
    row = len(y) - 1 - int(abs(y - full_step)[::-1].argmin())  # one that a full step serves well
    path = np.array([run.trace.margins(count)[row, 0] for count in range(1 if hidden else 6)])
    shown, new = None if hidden else eta, held_out_errors(example, eta)

    panels: list[list[LessonPanel]] = [[], [], []]
    if "table" in parts:
        after = [UNKNOWN] * len(y) if hidden else run.trace.margins(1)[:, 0]
        panels[0].append(day_table(run, words, Line(words("picture.steps.after_one"), after), lit=[row]))
    if "bowl" in parts:
        title = words(
            f"picture.steps.{'row' if example.is_plain else 'day'}", row=row + 1, y=clean_numeral(y[row])
        )
        panels[1].append(ChartPanel(bowl(path, y[row], words, hidden), title, 230))
    if "summer" in parts:
        fit = fit_line(large.trace, rounds, SUMMER_EXTENT, words("picture.prediction"))
        data = [summer_dots(large.trace, words("picture.training_days")), true_curve(words), fit]
        panels[1].append(ChartPanel(summer_chart(data, words), height=260))
    if "errors" in parts:
        chart = curves(errors(example, 1), errors(example, eta), shown, TRAIN, words)
        panels[2].append(ChartPanel(chart, words("picture.steps.seen"), 180))
    if "new_errors" in parts:
        chart = curves(held_out_errors(example, 1), new, shown, HELD_OUT, words)
        chart["data"] += [marks.dots([new.argmin()], [new.min()], HELD_OUT, "", 15, "star")] * (not hidden)
        panels[2].append(ChartPanel(chart, words("picture.steps.new"), 180))

    figures = {
        "eta": eta,
        "row": row + 1,
        "error_before": errors(example, eta)[0],
        "error_full": errors(example, 1)[1],
        "error_half": errors(example, 0.5)[1],
        "held_out_full": round(float(held_out_errors(example, 1).min()), 2),
        "eta_small": RATES[1],
        "held_out_small": round(float(held_out_errors(example, RATES[1]).min()), 2),
        "rounds": rounds,
        "training_rmse": round(float(large.trace.curve("rmse")[rounds]), 2),
        "new_rmse": round(float(new[rounds]), 2),
    }
    answers = {
        "error_after": Number(errors(example, eta)[1]),
        "held_out": Number(round(new.min(), 2)),
        "best_round": Number(int(new.argmin())),
    }
    rows = [line for line in panels if line]
    if "summer" in parts:
        return View(rows, large, figures, answers, "summer", Step(rounds - 1, stage=Stage.UPDATE))
    return View(rows, run, figures, answers, step=Step(stage=Stage.UPDATE), selection=Selection(row=row))


def bowl(path: Floats, label: float, words: Words, hidden: bool) -> Json:
    half_width = 1.3 * max(abs(path - label).max(), 0.1)
    grid = np.linspace(label - half_width, label + half_width, 80)
    points = list(zip(path, (path - label) ** 2, strict=True))
    data = [marks.line(grid, (grid - label) ** 2, MUTED), marks.dots(path, (path - label) ** 2, MODEL)]
    notes = [marks.arrow(a, b, MODEL) for a, b in pairwise(points) if abs(a[0] - b[0]) > half_width / 20]
    notes.append(marks.note(*points[0], words("picture.start"), yshift=12, **marks.beside("left", 6)))
    notes += [marks.question_mark(0.5, 0.65)] * hidden
    across = bare_axis(words("picture.prediction"), span(grid, pad=0))
    return figure(data, across, axis("(y − ŷ)²", span([0, half_width**2])), notes)


def curves(full: Floats, chosen: Floats, eta: float | None, colour: str, words: Words) -> Json:
    rounds = np.arange(len(full))
    data = [marks.line(rounds, full, MUTED, "η = 1", 1.5, dash="dot")]
    if eta is not None:
        data.append(marks.line(rounds, chosen, colour, f"η = {clean_numeral(eta)}", 3))
    highest = max(full[0], 0 if eta is None else chosen.max())
    up = axis(words("picture.steps.error"), span([full.min() * 0.8, highest * 1.04]))
    return figure(data, bare_axis(words("picture.control.round"), span(rounds, pad=0.02)), up)


PICTURE = Picture(
    SIX_RESIDUALS.with_params(n_estimators=8),
    controls,
    show,
    ("x", "y"),
    PARTS,
    SALES.with_params(algorithm="gbdt", n_estimators=8),
)
