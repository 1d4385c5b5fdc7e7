"""Trees and the linear booster on a line and on a curve, drawn past the end of the data."""

import numpy as np

from xgb_core.objectives import SquaredError
from xgb_core.support.arrays import Floats
from xgb_course.lessons.example import Example
from xgb_course.lessons.picture import Control, Kind, Number, Pick, Picture, Position, View, whole_numbers
from xgb_course.lessons.sampled_curves import grid_along, margin_along
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, bare_axis, figure, span
from xgb_viz.charts.palette import GAIN, HELD_OUT, MUTED, TRAIN
from xgb_viz.charts.panels import ChartPanel
from xgb_viz.steps import Stage, Step
from xgb_viz.text.words import Words

ROUNDS, FAR = 20, 10
X = np.arange(-5, 5.5, 0.5)
WOBBLE = 0.5 * np.sin(7 * X)  # stands in for noise
BOOSTERS: dict[str, Json] = {
    "trees": {"max_depth": 2, "eta": 0.5},
    "linear": {"booster": "gblinear", "eta": 0.3},
}


def truth(shape: str, x: Floats) -> Floats:
    return x + 6 if shape == "line" else 6 + 4 * np.sin(x)


def controls(example: Example) -> list[Control]:
    return [
        Control("rounds", whole_numbers(1, ROUNDS), ROUNDS),
        Control("shape", ("line", "curve"), "line", Kind.ONE_OF),
    ]


def runs_on(example: Example, shape: str) -> dict[str, Example]:
    table = example.with_columns(y=(truth(shape, X) + WOBBLE).round(2).tolist())
    return {name: table.with_params(**params) for name, params in BOOSTERS.items()}


def show(example: Example, at: Position, words: Words, hidden: bool) -> View:
    count, shape = at["rounds"], at["shape"]
    runs, true_value = runs_on(example, shape), float(truth(shape, np.array(FAR)))
    far = {
        name: run.trace.model.margins(np.array([[FAR]], np.float32), count).item()
        for name, run in runs.items()
    }
    close = tuple(name for name, value in far.items() if abs(value - true_value) < 1)
    follower = "neither" if not close else "both" if len(close) > 1 else close[0]
    figures = {"rounds": count, "last_x": X[-1], "far_x": FAR, "truth": true_value}
    answers = {
        "follower": Pick(follower, (*BOOSTERS, "both", "neither")),
        **{f"{name}_far": Number(value) for name, value in far.items()},
        **{f"{name}_error": Number(float(run.trace.curve("rmse")[count])) for name, run in runs.items()},
    }
    panels = [
        [ChartPanel(fit(run, name, shape, count, words, hidden), height=400) for name, run in runs.items()]
    ]
    return View(
        panels, runs["linear"], figures, answers, step=Step(count - 1, stage=Stage.COORDINATE, node=1)
    )


def fit(run: Example, booster: str, shape: str, rounds: int, words: Words, hidden: bool) -> Json:
    extent, end = [X[0] - 0.5, FAR + 0.5], X[-1] + 0.25
    grid = grid_along(extent)
    colour = GAIN if booster == "trees" else HELD_OUT
    data = [
        marks.line(grid, truth(shape, grid), MUTED, words("picture.linear.truth"), 1.5, dash="dot"),
        marks.dots(run.x, run.y, TRAIN, size=7),
    ]
    if not hidden:
        data.append(
            marks.line(*margin_along(run.trace, rounds, extent), colour, words("picture.prediction"), 3.5)
        )
    notes = [
        marks.heading(words(f"choice.{booster}")),
        marks.note((end + extent[1]) / 2, 0, words("picture.linear.beyond"), yref="paper", yanchor="bottom"),
        *[marks.question_mark(0.84, 0.45)] * hidden,
    ]
    legend = {"x": 0, "y": 1, "yanchor": "top", "bgcolor": "rgba(0,0,0,0)"}
    up, shapes = axis("y", span(truth("line", grid))), [marks.band(end, extent[1], MUTED, 0.15)]
    return figure(data, bare_axis("x", extent), up, notes, shapes=shapes, legend=legend)


PICTURE = Picture(
    Example.of(X.tolist(), [], objective=SquaredError.name, n_estimators=ROUNDS), controls, show
)
