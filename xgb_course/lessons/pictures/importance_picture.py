"""The features of one run, ranked by each measure of importance."""

from xgb_core.io.tables.datasets import load_dataset
from xgb_course.lessons.column_words import translated
from xgb_course.lessons.example import Example
from xgb_course.lessons.picture import Control, Picture, Position, View, whole_numbers
from xgb_course.lessons.pictures.contributions_picture import PENGUINS
from xgb_viz.charts.panels import ChartPanel
from xgb_viz.results.importance import importance_chart, importance_table
from xgb_viz.text.words import Words

ROUNDS = 20


def controls(example: Example) -> list[Control]:
    return [Control("trees", whole_numbers(1, ROUNDS), ROUNDS)]


def show(example: Example, at: Position, words: Words, hidden: bool) -> View:
    table = importance_table(translated(example, words).trace, at["trees"])
    firsts = {measure: table["feature"][table[measure].idxmax()] for measure in ("weight", "gain", "cover")}
    return View([[ChartPanel(importance_chart(table, words), height=300)]], example, firsts)


PICTURE = Picture(
    Example.from_table(*load_dataset("diabetes"), max_depth=4, eta=0.3, n_estimators=ROUNDS),
    controls,
    show,
    course_example=PENGUINS,
)
