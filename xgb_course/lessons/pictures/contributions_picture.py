"""SHAP values on a real table: one penguin's predicted body mass, and one feature's share for all of them."""

from functools import cache

import numpy as np

from xgb_core.io.tables.datasets import load_dataset
from xgb_core.objectives import SquaredError
from xgb_core.support.arrays import Floats
from xgb_course.lessons.column_words import column_name, column_title
from xgb_course.lessons.example import Example
from xgb_course.lessons.picture import Control, Kind, LessonPanel, Picture, Position, View
from xgb_course.lessons.waterfall import waterfall
from xgb_viz.charts import marks
from xgb_viz.charts.figure import axis, bare_axis, figure, span
from xgb_viz.charts.palette import MODEL, signed_colour
from xgb_viz.charts.panels import ChartPanel
from xgb_viz.steps import Selection, Stage, Step
from xgb_viz.text.numerals import clean_numeral
from xgb_viz.text.words import Words

ROUNDS = 20
FEATURES = ("flipper_length_mm", "bill_length_mm", "bill_depth_mm", "male")
PARTS = ("one", "all")


def penguins() -> Example:
    table = load_dataset("penguins")[0].dropna()
    table = table.assign(male=(table["sex"] == "male").astype(int))
    return Example.from_table(
        table[list(FEATURES)],
        table["body_mass_g"],
        objective=SquaredError.name,
        max_depth=3,
        n_estimators=ROUNDS,
    )


def controls(example: Example) -> list[Control]:
    return [Control("penguin", (1, 2, 148, 149, 290), 148, Kind.ONE_OF)]


@cache
def shares_of(example: Example) -> Floats:
    """Rows × features, and then the mean prediction."""
    return example.trace.model.contributions(example.table()[0])


def show(example: Example, at: Position, words: Words, hidden: bool) -> View:
    parts, row, X = at.get("show", PARTS), at["penguin"] - 1, example.table()[0]
    shares = shares_of(example).round()
    totals = np.cumsum(np.roll(shares[row], 1))
    panels: list[list[LessonPanel]] = []
    if "one" in parts:
        names = [f"{column_name(name, words)} = {clean_numeral(X[name][row])}" for name in FEATURES]
        title = column_title(example.names[-1], words)
        fall = waterfall(totals, [words("picture.shapley.mean"), *names], len(totals), [2600, 6200], title)
        panels.append([ChartPanel(fall, height=210)])
    if "all" in parts:
        x, share = X[FEATURES[0]].to_numpy(), shares[:, 0]
        data = [
            marks.dots(x, share, [*map(signed_colour, share)], size=5),
            marks.rings([x[row]], [share[row]], MODEL),
        ]
        across = bare_axis(column_title(FEATURES[0], words), span(x))
        panels.append(
            [
                ChartPanel(
                    figure(data, across, axis(words("picture.contributions.share"), span(share))), height=220
                )
            ]
        )
    figures = {"penguin": at["penguin"], "penguins": len(X), "base": totals[0], "prediction": totals[-1]}
    figures |= {"flipper": shares[row, 0], "flipper_mm": X[FEATURES[0]][row], "y": example.y[row]}
    return View(
        panels, example, figures, step=Step(ROUNDS - 1, stage=Stage.UPDATE), selection=Selection(row=row)
    )


PENGUINS = penguins()
PICTURE = Picture(PENGUINS, controls, show, parts=PARTS)
