"""One tree, a forest and boosting, each trained again on many summers: their bias and their variance."""

from functools import cache
from typing import Any

import numpy as np

from xgb_core.support.arrays import Floats
from xgb_course.lessons.example import Example
from xgb_course.lessons.example_charts import summer_chart, true_curve
from xgb_course.lessons.kiosk import COOLEST, HOTTEST, summer, usual_sales
from xgb_course.lessons.picture import Control, Kind, Picture, Position, View, whole_numbers
from xgb_course.lessons.sampled_curves import grid_along, margin_at
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, figure, lanes_axis
from xgb_viz.charts.palette import GAIN, HELD_OUT, MODEL, TRAIN, faded
from xgb_viz.charts.panels import ChartPanel
from xgb_viz.steps import Stage, Step
from xgb_viz.text.numerals import clean_numeral
from xgb_viz.text.words import Words

SUMMERS, DRAWN, DAYS, TREES = 20, 8, 80, 25
GRID = grid_along([COOLEST, HOTTEST])
RUNS: dict[str, dict[str, Any]] = {
    "stump": {"max_depth": 1, "eta": 1.0, "n_estimators": 1},
    "deep_tree": {"max_depth": 10, "eta": 1.0, "n_estimators": 1},
    "boosting": {"max_depth": 1, "eta": 0.2, "n_estimators": TREES},
}
METHODS = ("stump", "deep_tree", "forest", "boosting")
PARTS = ("days", "members", "summers", "bars")


def controls(example: Example) -> list[Control]:
    return [
        Control("method", METHODS, METHODS[0], Kind.ONE_OF),
        Control("summer", whole_numbers(1, DRAWN), 1),
    ]


def run_of(method: str, number: int) -> Example:
    """Step through has no forest, so it opens one of its deep trees."""
    return summer(DAYS, 100 + number).with_params(algorithm="gbdt", **RUNS.get(method, RUNS["deep_tree"]))


@cache
def forest_members(number: int) -> Floats:
    """Trees × grid."""
    from sklearn.ensemble import RandomForestRegressor  # slow to import

    days = run_of("forest", number)
    forest = RandomForestRegressor(TREES, random_state=0).fit(np.array(days.x)[:, None], days.y)
    return np.array([tree.predict(GRID[:, None]) for tree in forest.estimators_])


@cache
def fit_of(method: str, number: int) -> Floats:
    if method == "forest":
        return np.asarray(forest_members(number).mean(axis=0))
    trace = run_of(method, number).trace
    return margin_at(trace, len(trace.rounds), GRID)


def fits_of(method: str) -> Floats:
    """Summers × grid."""
    return np.array([fit_of(method, number) for number in whole_numbers(1, SUMMERS)])


def bias_and_variance(method: str) -> tuple[float, float]:
    """The squared bias and the variance, each averaged over the temperatures."""
    fits = fits_of(method)
    return float(((fits.mean(axis=0) - usual_sales(GRID)) ** 2).mean()), float(fits.var(axis=0).mean())


def faint_lines(curves: Floats, colour: str, name: str) -> list[Json]:
    return [
        marks.line(GRID, curve, faded(colour, 0.45), "" if i else name, 1, shape="hv")
        for i, curve in enumerate(curves[:DRAWN].round(1))
    ]


def show(example: Example, at: Position, words: Words, hidden: bool) -> View:
    parts, method, number = at.get("show", ("summers", "bars")), at["method"], at["summer"]
    run, name = run_of(method, number), words(f"choice.{method}")
    data = []
    if "members" in parts and method == "forest":
        data += faint_lines(forest_members(number), GAIN, words("picture.ensembles.members"))
    if "members" in parts and method == "boosting":
        stages = np.array([margin_at(run.trace, rounds, GRID) for rounds in (1, 2, 4, 8)])
        data += faint_lines(stages, GAIN, words("picture.ensembles.stages"))
    if "days" in parts:
        data += [
            marks.dots(run.x, run.y, TRAIN, size=6),
            marks.line(GRID, fit_of(method, number), MODEL, name, 3, shape="hv"),
        ]
    if "summers" in parts:
        data += faint_lines(fits_of(method), HELD_OUT, words("picture.ensembles.summers"))
        data.append(marks.line(GRID, fits_of(method).mean(axis=0), MODEL, words("picture.ensembles.mean"), 3))
    panels = [[ChartPanel(summer_chart([*data, true_curve(words)], words), name, 290)]]
    if "bars" in parts:
        panels.append([ChartPanel(bars(METHODS[: METHODS.index(method) + 1], words), height=150)])
    bias, variance = (round(each, 1) for each in bias_and_variance(method))
    figures = {"method": name, "summer": number, "bias": bias, "variance": variance, "total": bias + variance}
    figures |= {"summers": SUMMERS, "days": DAYS, "trees": TREES}
    caption = "caption" if "summers" in parts else "one"
    return View(panels, run, figures, caption=caption, step=Step(stage=Stage.UPDATE))


def bars(methods: tuple[str, ...], words: Words) -> Json:
    """The methods so far, in the order that the lesson meets them."""
    bias, variance = np.array([*map(bias_and_variance, methods)]).round(1).T
    lanes: Any = range(len(methods))
    lying: Json = {"orientation": "h", "width": 0.7}
    data = [
        marks.bars(bias, lanes, MODEL, words("picture.ensembles.bias"), **lying),
        marks.bars(variance, lanes, HELD_OUT, words("picture.ensembles.variance"), **lying),
    ]
    notes = [
        marks.note(
            a + b, lane, f"{clean_numeral(a)} + {clean_numeral(b)}", size=12, **marks.beside("right", 4)
        )
        for lane, a, b in zip(lanes, bias, variance, strict=True)
    ]
    most = max(sum(bias_and_variance(method)) for method in METHODS[:2])
    names = lanes_axis([words(f"choice.{method}") for method in methods], len(METHODS))
    return figure(
        data, axis(words("picture.ensembles.error"), [0, 1.45 * most]), names, notes, barmode="stack"
    )


PICTURE = Picture(run_of("boosting", 1), controls, show, parts=PARTS)
