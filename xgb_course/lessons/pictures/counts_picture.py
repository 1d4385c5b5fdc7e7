"""A count fitted with squared error, which can go below zero, and with the Poisson loss, which cannot."""

from typing import Any

from xgb_core.objectives import SquaredError
from xgb_course.lessons.day_table import Line, day_table
from xgb_course.lessons.example import BY_HAND, Example
from xgb_course.lessons.example_charts import extent_of, fit_line, x_axis, y_axis
from xgb_course.lessons.kiosk import eight_days
from xgb_course.lessons.picture import (
    Control,
    Kind,
    LessonPanel,
    Number,
    Picture,
    Position,
    View,
    whole_numbers,
)
from xgb_course.lessons.pictures.residuals_picture import trees_panel
from xgb_course.marking import Slip
from xgb_viz.charts import marks
from xgb_viz.charts.figure import figure
from xgb_viz.charts.palette import MUTED, TRAIN
from xgb_viz.charts.panels import ChartPanel
from xgb_viz.steps import Stage, Step
from xgb_viz.text.words import Words

ROUNDS = 5
LOSSES: dict[str, dict[str, Any]] = {
    "squared": {"objective": SquaredError.name},
    "poisson": {"objective": "count:poisson", "max_delta_step": 0.0},  # plain Newton steps, to work by hand
}


def controls(example: Example) -> list[Control]:
    return [
        Control("loss", tuple(LOSSES), "squared", Kind.ONE_OF),
        Control("trees", whole_numbers(1, ROUNDS), 2),
    ]


def show(example: Example, at: Position, words: Words, hidden: bool) -> View:
    run, count = example.with_params(**LOSSES[at["loss"]]), at["trees"]
    trace, extent, name = run.trace, extent_of(run), words("picture.prediction")
    before, after = (
        trace.problem.loss.prediction(trace.margins(rounds))[:, 0] for rounds in (count - 1, count)
    )
    data = [fit_line(trace, count - hidden, extent, name), marks.dots(run.x, run.y, TRAIN)]
    below_zero = marks.band(extent[0], extent[1], MUTED, 0.25, (-2, 0))
    chart = figure(data, x_axis(run, words), y_axis(run, words, [-0.5]), shapes=[below_zero])
    panels: list[list[LessonPanel]] = [
        [day_table(run, words, Line(name, before if hidden else after))],
        [ChartPanel(chart, height=210)],
        [trees_panel(trace.trees[:count], None, None, words)],
    ]
    leaf = trace.trees[count - 1].leaves[0].value
    slips = {Slip.ADDED_TO_MEAN: before[0] + leaf, Slip.MARGIN_FOR_MEAN: trace.margins(count)[0, 0]}
    answers = {"first_day": Number(after[0], slips if at["loss"] == "poisson" else {})}
    return View(
        panels, run, {"trees": count, "left_leaf": leaf}, answers, step=Step(count - 1, stage=Stage.UPDATE)
    )


PICTURE = Picture(eight_days("temperature", "cakes", n_estimators=ROUNDS, **BY_HAND), controls, show)
