"""A fit with and without a monotone constraint, on the eight days and on a whole summer."""

from xgb_course.lessons.day_table import Line, day_table
from xgb_course.lessons.example import Example
from xgb_course.lessons.example_charts import (
    SUMMER_EXTENT,
    extent_of,
    fit_line,
    summer_chart,
    summer_dots,
    true_curve,
    x_axis,
    y_axis,
)
from xgb_course.lessons.kiosk import SALES, SUMMER
from xgb_course.lessons.picture import Control, Kind, LessonPanel, Picture, Position, View
from xgb_course.lessons.tree_outline import outline_of, outline_panel
from xgb_viz.charts import marks
from xgb_viz.charts.figure import figure
from xgb_viz.charts.palette import TRAIN
from xgb_viz.charts.panels import ChartPanel
from xgb_viz.text.words import Words

ROUNDS = 20
DIRECTIONS = {"free": 0, "rising": 1, "falling": -1}
PARTS = ("days", "summer")


def controls(example: Example) -> list[Control]:
    return [Control("constraint", tuple(DIRECTIONS), "free", Kind.ONE_OF)]


def show(example: Example, at: Position, words: Words, hidden: bool) -> View:
    constraint, name = {"monotone_constraints": (DIRECTIONS[at["constraint"]],)}, words("picture.prediction")
    panels: list[list[LessonPanel]]
    if "summer" in at.get("show", ()):
        run = SUMMER.with_params(algorithm="xgboost", max_depth=4, eta=0.3, n_estimators=ROUNDS, **constraint)
        days = summer_dots(run.trace, words("picture.training_days"))
        chart = summer_chart(
            [days, true_curve(words), fit_line(run.trace, ROUNDS, SUMMER_EXTENT, name)], words
        )
        figures = {
            part: round(run.trace.curve("rmse", i)[-1], 2)
            for i, part in enumerate(("training", "validation"))
        }
        return View([[ChartPanel(chart, height=380)]], run, figures, caption="summer")
    run = example.with_params(**constraint)
    tree, predicted = run.trace.trees[0], run.trace.margins(1)[:, 0]
    data = [fit_line(run.trace, 1, extent_of(run), name), marks.dots(run.x, run.y, TRAIN)]
    panels = [
        [day_table(run, words, Line(name, predicted))],
        [
            ChartPanel(figure(data, x_axis(run, words), y_axis(run, words)), height=250),
            outline_panel([outline_of(tree.root, words, named=False)], words, depth=3),
        ],
    ]
    return View(panels, run, {"leaves": len(tree.leaves)})


PICTURE = Picture(SALES.with_params(max_depth=3, n_estimators=1), controls, show, parts=PARTS)
