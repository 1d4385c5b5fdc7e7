"""The features of one run, ranked by each measure of importance."""

import pandas as pd

from xgb_core.io.tables.datasets import load_dataset
from xgb_course.lessons.column_words import translated
from xgb_course.lessons.example import Example
from xgb_course.lessons.picture import Control, Picture, Position, View, whole_numbers
from xgb_course.lessons.pictures.contributions_picture import PENGUINS
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, figure, label, lanes_axis
from xgb_viz.charts.palette import CLASSES
from xgb_viz.charts.panels import ChartPanel
from xgb_viz.results.importance import MEASURES, importance_chart, importance_table
from xgb_viz.text.words import Words

ROUNDS, MOST_COLOURS = 20, 4


def controls(example: Example) -> list[Control]:
    return [Control("trees", whole_numbers(1, ROUNDS), ROUNDS)]


def show(example: Example, at: Position, words: Words, hidden: bool) -> View:
    table = importance_table(translated(example, words).trace, at["trees"])
    firsts = {measure: table["feature"][table[measure].idxmax()] for measure in ("weight", "gain", "cover")}
    chart = (shares_chart if len(table) <= MOST_COLOURS else importance_chart)(table, words)
    return View([[ChartPanel(chart, height=300)]], example, firsts)


def shares_chart(table: pd.DataFrame, words: Words) -> Json:
    """One bar for each measure, divided among the features, with a star on the largest part."""
    shares = 100 * table[list(MEASURES)] / table[list(MEASURES)].sum()
    data = []
    for (_, share), name, colour in zip(shares.iterrows(), table["feature"], CLASSES, strict=False):
        texts = [
            f"{'★ ' * won}{part:.0f}" * (part >= 8)
            for part, won in zip(share, share == shares.max(), strict=True)
        ]
        style: Json = {"text": texts, "textposition": "inside", "insidetextanchor": "middle", "textangle": 0}
        data.append(marks.bars(share, range(len(share)), colour, label(name), orientation="h", **style))
    return figure(
        data, axis(words("picture.importance.share"), [0, 100]), lanes_axis(MEASURES), barmode="stack"
    )


PICTURE = Picture(
    Example.from_table(*load_dataset("diabetes"), max_depth=4, eta=0.3, n_estimators=ROUNDS),
    controls,
    show,
    course_example=PENGUINS,
)
