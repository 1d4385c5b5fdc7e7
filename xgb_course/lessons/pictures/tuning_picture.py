"""A model to tune: its learning curves, a validation score to beat, and at last the test score."""

from functools import cache

import numpy as np

from xgb_course.lessons.column_words import column_name
from xgb_course.lessons.example import Example
from xgb_course.lessons.kiosk import summer
from xgb_course.lessons.picture import Control, Kind, LessonPanel, Picture, Position, View
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, bare_axis, figure
from xgb_viz.charts.palette import GAIN, HELD_OUT, MODEL, TRAIN
from xgb_viz.charts.panels import ChartPanel, TablePanel
from xgb_viz.steps import Stage, Step
from xgb_viz.text.markup import Cell, TableRow
from xgb_viz.text.numerals import UNKNOWN, clean_numeral
from xgb_viz.text.words import Words

ROUNDS, TO_BEAT = 50, 2.2
FEATURES = ("temperature", "weekend", "rain", "wind", "date")
SETTINGS = ("max_depth", "min_child_weight", "eta", "subsample")
PARTS = ("days", "best_round", "to_beat", "test")


def controls(example: Example) -> list[Control]:
    return [
        Control("max_depth", (1, 2, 3, 6), 6, Kind.ONE_OF),
        Control("min_child_weight", (1, 5, 20), 1, Kind.ONE_OF),
        Control("eta", (0.1, 0.3), 0.3, Kind.ONE_OF),
        Control("subsample", (0.5, 1.0), 1.0, Kind.ONE_OF),
    ]


@cache
def next_summers() -> Example:
    return summer(400, 99, FEATURES)


def error_on_test_days(run: Example, rounds: int) -> float:
    X, y = next_summers().table()
    return round(float(np.sqrt(np.mean((run.trace.predict(X, rounds=rounds) - y) ** 2))), 2)


def show(example: Example, at: Position, words: Words, hidden: bool) -> View:
    parts, run = at.get("show", PARTS[1:]), example.with_params(**{name: at[name] for name in SETTINGS})
    seen, held_out = (run.trace.curve("rmse", part) for part in (0, 1))
    count = int(held_out[1:].argmin()) + 1 if "best_round" in parts else ROUNDS
    scores = {"training": seen[count], "validation": held_out[count], "test": error_on_test_days(run, count)}
    scores = {name: round(float(value), 2) for name, value in scores.items()}

    cells = [
        clean_numeral(value) if name != "test" or "test" in parts else UNKNOWN
        for name, value in scores.items()
    ]
    head = ["", *(words(f"picture.{name}") for name in scores)]
    panels: list[list[LessonPanel]] = [
        [ChartPanel(curves(run, count, "to_beat" in parts, words), height=260)],
        [TablePanel(head, [TableRow([Cell("RMSE", heads="row"), *cells])])],
    ]
    if "days" in parts:
        first = zip(*(cells[:3] for _, cells in example.columns), strict=True)
        rows = [TableRow([*map(clean_numeral, day)]) for day in first]
        title = words("picture.tuning.days", count=len(example.y))
        panels.insert(0, [TablePanel([column_name(name, words) for name in example.names], rows, title)])
    figures = {
        "round": count,
        "to_beat": TO_BEAT,
        "first_test": error_on_test_days(example, ROUNDS),
        **scores,
    }
    caption = (
        "caption" if "to_beat" not in parts else "beaten" if scores["validation"] < TO_BEAT else "not_yet"
    )
    return View(panels, run, figures, caption=caption, step=Step(count - 1, stage=Stage.UPDATE))


def curves(run: Example, count: int, with_target: bool, words: Words) -> Json:
    rounds, held_out = np.arange(ROUNDS + 1), run.trace.curve("rmse", 1)
    data = [
        marks.line(rounds, run.trace.curve("rmse"), TRAIN, words("picture.training")),
        marks.line(rounds, held_out, HELD_OUT, words("picture.validation"), 3),
        marks.dots([count], [held_out[count]], MODEL, words("picture.tuning.used"), 15, "star"),
    ]
    if with_target:
        data.insert(
            0, marks.line([0, ROUNDS], [TO_BEAT] * 2, GAIN, words("picture.tuning.target"), 1.5, "dash")
        )
    return figure(data, bare_axis(words("picture.control.round"), [0, ROUNDS + 1]), axis("RMSE", [0, 4]))


PICTURE = Picture(summer(160, 3, FEATURES, 0.5).with_params(n_estimators=ROUNDS), controls, show, parts=PARTS)
