"""The decision surface beside the training curve, and the validation curve that says when to stop."""

import numpy as np

from xgb_core.io.tables.datasets import load_dataset
from xgb_core.objectives import Logistic
from xgb_course.lessons.example import Example
from xgb_course.lessons.picture import Control, ControlValue, Number, Picture, Position, View, whole_numbers
from xgb_viz.charts import marks
from xgb_viz.charts.figure import axis, bare_axis, figure
from xgb_viz.charts.fit_chart import fit_chart
from xgb_viz.charts.palette import HELD_OUT, MODEL, TRAIN
from xgb_viz.charts.panels import ChartPanel
from xgb_viz.steps import Stage, Step
from xgb_viz.text.words import Words

ROUNDS = 50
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


def show(example: Example, at: Position, words: Words, hidden: bool) -> View:
    run, count = example.with_params(max_depth=at["max_depth"], subsample=at["subsample"]), at["rounds"]
    seen, held_out = (run.trace.curve("logloss", part) for part in (0, 1))
    best, rounds = int(held_out[1:].argmin()) + 1, np.arange(ROUNDS + 1)
    near = rounds[1:][held_out[1:] <= NEAR * held_out[best]]

    training = marks.dots(rounds[1:], seen[1:], TRAIN, words("picture.training"), 4, mode="lines+markers")
    data, notes = [marks.clickable(training, "rounds", rounds[1:].tolist())], [marks.question_mark(0.8, 0.7)]
    if not hidden:
        data += [
            marks.line(rounds[1:], held_out[1:], HELD_OUT, words("picture.validation"), 3),
            marks.dots([best], [held_out[best]], HELD_OUT, size=16, symbol="star"),
        ]
        name = words("picture.best", round=best)
        notes = [marks.note(best, held_out[best], name, HELD_OUT, yshift=-16, **marks.beside("right", 4))]
    across, up = bare_axis(words("picture.control.round"), [0, ROUNDS + 1]), axis("logloss", [0, 1])
    curves = figure(data, across, up, notes, shapes=[marks.vertical_rule(count, MODEL)])

    figures = {"rounds": count, "all_rounds": ROUNDS, "flip_every": FLIP_EVERY, "training_loss": seen[count]}
    answers = {
        "best_round": ControlValue(best, "rounds", frozenset(near.tolist())),
        "near_from": Number(near.min()),
        "near_to": Number(near.max()),
        "best_loss": Number(held_out[best]),
        "last_loss": Number(held_out[-1]),
        "validation_loss": Number(float(held_out[count])),
    }
    panels = [[ChartPanel(fit_chart(run.trace, count, words), height=400), ChartPanel(curves, height=400)]]
    return View(panels, run, figures, answers, step=Step(count - 1, stage=Stage.UPDATE))


PICTURE = Picture(noisy_moons(), controls, show)
