"""Cross-validation: the rows that each fold holds out, above each fold's curve and their mean."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from xgb_core.api.fit_and_cv import fold_problems
from xgb_core.support.arrays import Floats
from xgb_core.trace.training import train
from xgb_course.lessons.example import Example
from xgb_course.lessons.picture import Control, Picture, Position, View, whole_numbers
from xgb_course.lessons.pictures.stopping_picture import NOISY_SUMMER, metric_axis, metric_of, noisy_moons
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, bare_axis, figure, lanes_axis, span
from xgb_viz.charts.palette import HELD_OUT, MUTED, TRAIN, faded
from xgb_viz.charts.panels import ChartPanel
from xgb_viz.text.words import Words


def controls(example: Example) -> list[Control]:
    return [Control("folds", whole_numbers(2, 6), 4)]


@lru_cache(maxsize=8)
def fold_curves(example: Example, folds: int) -> Floats:
    """Folds × rounds. The rows are already shuffled, so each fold is a stretch of them."""
    rows = np.arange(len(example.y))
    parts = [(np.setdiff1d(rows, held), held) for held in np.array_split(rows, folds)]
    return np.array(
        [
            train(fold).curve(metric_of(example), 1)[1:]
            for fold in fold_problems(example.trace.problem, folds, parts)
        ]
    )


def show(example: Example, at: Position, words: Words, hidden: bool) -> View:
    folds, rows = at["folds"], len(example.y)
    curves, places = fold_curves(example, folds), np.arange(folds)
    rounds, mean, bests = np.arange(1, curves.shape[1] + 1), curves.mean(axis=0), curves.argmin(axis=1) + 1
    best, sizes = int(mean.argmin()) + 1, np.array([len(part) for part in np.array_split(range(rows), folds)])
    lying: Json = {"orientation": "h", "width": 0.7}
    starts = (sizes.cumsum() - sizes).tolist()
    bars = [
        marks.bars(np.full(folds, rows), places, faded(TRAIN, 0.35), words("picture.training"), **lying),
        marks.bars(sizes, places, HELD_OUT, words("picture.validation"), base=starts, **lying),
    ]
    names = lanes_axis([words("picture.folds.fold", fold=fold + 1) for fold in places])
    shares = figure(bars, bare_axis(words("picture.control.row"), [0, rows]), names, barmode="overlay")
    data = [
        marks.line(rounds, curve, MUTED, "" if i else words("picture.folds.each"), 1)
        for i, curve in enumerate(curves)
    ]
    data += [
        marks.dots(bests, curves.min(axis=1), MUTED, size=7),
        marks.line(rounds, mean, HELD_OUT, words("picture.folds.mean"), 4),
        marks.dots([best], [mean.min()], HELD_OUT, size=16, symbol="star"),
    ]
    across = bare_axis(words("picture.control.round"), [0, len(rounds) + 1])
    losses = figure(data, across, metric_axis(example, span(curves)))
    figures = {"best_round": best, "earliest": bests.min(), "latest": bests.max()}
    return View([[ChartPanel(shares, height=160)], [ChartPanel(losses, height=250)]], example, figures)


def whole(example: Example) -> Example:
    return replace(example, held_out=0.0).with_params(max_depth=4, n_estimators=30)


PICTURE = Picture(whole(noisy_moons()), controls, show, course_example=whole(NOISY_SUMMER))
