"""Trees and the linear booster on a line and on a curve, drawn past the end of the data."""

from dataclasses import replace

import numpy as np

from xgb_core.objectives import SquaredError
from xgb_core.support.arrays import Floats
from xgb_course.lessons.column_words import column_title
from xgb_course.lessons.day_table import Line, day_table
from xgb_course.lessons.example import Example
from xgb_course.lessons.kiosk import DAYS, summer_days, usual_sales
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
from xgb_course.lessons.sampled_curves import grid_along, margin_at, staircase
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, bare_axis, figure, span
from xgb_viz.charts.palette import GAIN, HELD_OUT, MUTED, TRAIN
from xgb_viz.charts.panels import ChartPanel
from xgb_viz.steps import Stage, Step
from xgb_viz.text.words import Words

ROUNDS = 20
X = np.arange(-5, 5.5, 0.5)
WOBBLE = 0.5 * np.sin(7 * X)  # stands in for noise
MILD = 23  # the kiosk's temperatures are counted from their mean, so that the bias has nothing to learn
BOOSTERS: dict[str, Json] = {
    "trees": {"max_depth": 2, "eta": 0.5},
    "linear": {"booster": "gblinear", "eta": 0.3},
}
PARTS = ("table", *BOOSTERS)


def truth(example: Example, shape: str, x: Floats) -> Floats:
    if example.is_plain:
        return x + 6 if shape == "line" else 6 + 4 * np.sin(x)
    return usual_sales(x + MILD)


def far_x(example: Example) -> int:
    return 10 if example.is_plain else 15


def controls(example: Example) -> list[Control]:
    return [
        Control("rounds", whole_numbers(1, ROUNDS), ROUNDS),
        Control("shape", ("line", "curve"), "line", Kind.ONE_OF),
    ]


def table_for(example: Example, shape: str) -> Example:
    """The kiosk's eight days lie near a line, and a whole summer shows the curve."""
    if example.is_plain:
        return example.with_y((truth(example, shape, X) + WOBBLE).round(2).tolist())
    days = summer_days(60, 24)
    curve = example.with_x((days["temperature"] - MILD).round(1).tolist()).with_y(days["sales"].tolist())
    return example if shape == "line" else curve


def show(example: Example, at: Position, words: Words, hidden: bool) -> View:
    count, shape, far, parts = at["rounds"], at["shape"], np.array([far_x(example)]), at.get("show", BOOSTERS)
    runs = {name: table_for(example, shape).with_params(**params) for name, params in BOOSTERS.items()}
    true_value, linear = truth(example, shape, far).item(), runs["linear"]
    predicted = {name: float(margin_at(run.trace, count, far).item()) for name, run in runs.items()}
    close = tuple(name for name, value in predicted.items() if abs(value - true_value) < 1)
    follower = "neither" if not close else "both" if len(close) > 1 else close[0]
    x, g = np.array(linear.x), linear.trace.rounds[count - 1].g
    figures = {"rounds": count, "last_x": x.max(), "far_x": far.item(), "truth": true_value}
    figures |= {"G": g @ x, "H": x @ x, "eta": linear.params["eta"]}
    answers = {
        "follower": Pick(follower, (*BOOSTERS, "both", "neither")),
        "best_move": Number(-(g @ x) / (x @ x)),
        "slope": Number(linear.trace.coefficients(count)[0, 0]),
        **{f"{name}_far": Number(round(value, 2)) for name, value in predicted.items()},
        **{
            f"{name}_error": Number(round(float(run.trace.curve("rmse")[count]), 2))
            for name, run in runs.items()
        },
    }
    panels: list[list[LessonPanel]] = [
        [
            ChartPanel(fit(run, name, shape, count, words, hidden), words(f"choice.{name}"), 300)
            for name, run in runs.items()
            if name in parts
        ]
    ]
    if "table" in parts and len(x) == len(DAYS["sales"]):
        lines = [Line("g", g, -1), Line("g·x", g * x)] * ("trees" not in parts)
        panels.insert(0, [day_table(linear, words, *lines)])
    return View(panels, linear, figures, answers, step=Step(count - 1, stage=Stage.COORDINATE, node=1))


def fit(run: Example, booster: str, shape: str, rounds: int, words: Words, hidden: bool) -> Json:
    extent, end = [min(run.x) - 0.5, far_x(run) + 0.5], max(run.x) + 0.25
    grid, name = grid_along(extent), words("picture.prediction")
    data = [marks.dots(run.x, run.y, TRAIN, size=7)]
    if run.is_plain or shape == "curve":
        data.insert(
            0, marks.line(grid, truth(run, shape, grid), MUTED, words("picture.true_curve"), 1.5, "dot")
        )
    if not hidden and booster == "trees":
        data.append(marks.line(*staircase(run.trace, rounds, extent), GAIN, name, 3.5, shape="hv"))
    elif not hidden:
        data.append(marks.line(extent, margin_at(run.trace, rounds, np.array(extent)), HELD_OUT, name, 3.5))
    elif booster == "linear" and rounds == 1:
        data.append(marks.line(extent, [run.trace.base_margin[0]] * 2, HELD_OUT, words("picture.start"), 3.5))
    notes = [
        marks.note(
            extent[1], 0, words("picture.linear.beyond"), yref="paper", xanchor="right", yanchor="bottom"
        ),
        *[marks.question_mark(0.84, 0.45)] * hidden,
    ]
    up = axis(column_title(run.names[-1], words), span(grid + 6) if run.is_plain else [-2, 30])
    across = bare_axis(column_title(run.names[0], words), extent)
    return figure(data, across, up, notes, shapes=[marks.band(end, extent[1], MUTED, 0.15)])


PLAIN = Example.of(X.tolist(), [], objective=SquaredError.name, n_estimators=ROUNDS)
CENTRED = ("warmth", tuple(each - MILD for each in DAYS["temperature"])), ("sales", DAYS["sales"])
PICTURE = Picture(PLAIN, controls, show, parts=PARTS, course_example=replace(PLAIN, columns=CENTRED))
