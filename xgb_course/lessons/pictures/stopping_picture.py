"""The fit beside the training curve, and the validation curve that says when to stop."""

import numpy as np

from xgb_core.io.tables.datasets import load_dataset
from xgb_core.objectives import Logistic
from xgb_core.support.arrays import Floats
from xgb_course.lessons.example import Example
from xgb_course.lessons.example_charts import SUMMER_EXTENT, fit_line, summer_chart, summer_dots
from xgb_course.lessons.kiosk import SUMMER
from xgb_course.lessons.picture import Control, ControlValue, Number, Picture, Position, View, whole_numbers
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, bare_axis, figure
from xgb_viz.charts.fit_chart import fit_chart
from xgb_viz.charts.palette import HELD_OUT, MODEL, MUTED, TRAIN
from xgb_viz.charts.panels import ChartPanel
from xgb_viz.steps import Stage, Step
from xgb_viz.text.words import Words

ROUNDS, PATIENCE = 50, 10
PARTS = ("validation", "patience")
FLIP_EVERY = 8
NEAR = 1.03  # a round whose validation loss is within this factor of the lowest is as good as the best


def noisy_moons() -> Example:
    """Some labels are wrong, so that there is noise to learn."""
    X, y = load_dataset("moons")
    y = y.where(y.index % FLIP_EVERY != 0, 1 - y)
    return Example.from_table(
        X, y, 0.4, objective=Logistic.name, n_estimators=ROUNDS, eta=0.2, min_child_weight=0.0
    )


def controls(example: Example) -> list[Control]:
    return [
        Control("rounds", whole_numbers(1, ROUNDS), 30),
        Control("max_depth", whole_numbers(1, 6), 4),
        Control("subsample", (0.3, 0.5, 0.7, 1.0), 1.0),
    ]


def metric_of(example: Example) -> str:
    return "logloss" if example.trace.classes else "rmse"


def metric_axis(example: Example, extent: list[float]) -> Json:
    return axis("logloss" if example.trace.classes else "RMSE", extent)


def early_stop(held_out: Floats) -> tuple[int, int]:
    """The round that early stopping keeps, and the round in which it gives up."""
    best = 1
    for count in whole_numbers(2, ROUNDS):
        best = count if held_out[count] < held_out[best] else best
        if count - best == PATIENCE:
            break
    return best, count


def show(example: Example, at: Position, words: Words, hidden: bool) -> View:
    run, count = example.with_params(max_depth=at["max_depth"], subsample=at["subsample"]), at["rounds"]
    parts = at.get("show", ("validation",))
    seen, held_out = (run.trace.curve(metric_of(run), part) for part in (0, 1))
    best, rounds = int(held_out[1:].argmin()) + 1, np.arange(ROUNDS + 1)
    near = rounds[1:][held_out[1:] <= NEAR * held_out[best]]
    kept, given_up = early_stop(held_out)

    training = marks.dots(rounds[1:], seen[1:], TRAIN, words("picture.training"), 4, mode="lines+markers")
    data, notes = [marks.clickable(training, "rounds", rounds[1:].tolist())], []
    shapes = [marks.vertical_rule(count, MODEL)]
    if hidden:
        notes.append(marks.question_mark(0.8, 0.7))
    elif "validation" in parts:
        data += [
            marks.line(rounds[1:], held_out[1:], HELD_OUT, words("picture.validation"), 3),
            marks.dots([best], [held_out[best]], HELD_OUT, size=16, symbol="star"),
        ]
        name, side = words("picture.best", round=best), "right" if best < ROUNDS / 2 else "left"
        notes.append(marks.note(best, held_out[best], name, HELD_OUT, yshift=-16, **marks.beside(side, 4)))
    if "patience" in parts:
        shapes += [marks.band(kept, given_up, HELD_OUT, 0.15), marks.band(given_up, ROUNDS + 1, MUTED, 0.25)]
        notes.append(
            marks.note(given_up, 0.9, words("picture.stopping.never"), yref="paper", **marks.beside("right"))
        )
    across = bare_axis(words("picture.control.round"), [0, ROUNDS + 1])
    curves = figure(data, across, metric_axis(run, [0, 1 if run.trace.classes else 6]), notes, shapes=shapes)

    if run.trace.classes:
        fit = fit_chart(run.trace, count, words)
    else:
        days = [summer_dots(run.trace, words("picture.training"))]
        days += [summer_dots(run.trace, words("picture.validation"), 1)] * (
            "validation" in parts and not hidden
        )
        fit = summer_chart([*days, fit_line(run.trace, count, SUMMER_EXTENT, "")], words)
    figures = {"rounds": count, "all_rounds": ROUNDS, "flip_every": FLIP_EVERY, "patience": PATIENCE}
    answers = {
        "best_round": ControlValue(best, "rounds", frozenset(near.tolist())),
        "near_from": Number(near.min()),
        "near_to": Number(near.max()),
        "best_loss": Number(held_out[best]),
        "last_loss": Number(held_out[-1]),
        "validation_loss": Number(float(held_out[count])),
        "given_up": Number(given_up),
    }
    panels = [[ChartPanel(fit, height=300), ChartPanel(curves, height=300)]]
    step = Step(count - 1, stage=Stage.UPDATE)
    return View(panels, run, figures | {"training_loss": seen[count]}, answers, step=step)


NOISY_SUMMER = SUMMER.with_params(n_estimators=ROUNDS, eta=0.2)
PICTURE = Picture(noisy_moons(), controls, show, parts=PARTS, course_example=NOISY_SUMMER)
