"""The axes and marks that every chart of a one-feature example shares."""

from collections.abc import Sequence

from xgb_core.trace import Trace
from xgb_course.lessons.column_words import column_title
from xgb_course.lessons.example import Example
from xgb_course.lessons.kiosk import COOLEST, HOTTEST, usual_sales
from xgb_course.lessons.sampled_curves import grid_along, staircase
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, bare_axis, figure, span
from xgb_viz.charts.palette import HELD_OUT, MODEL, MUTED, TRAIN
from xgb_viz.text.words import Words

SUMMER_EXTENT = [COOLEST - 0.5, HOTTEST + 0.5]


def extent_of(example: Example) -> list[float]:
    return span(example.x, pad=0.1)


def x_axis(example: Example, words: Words) -> Json:
    return bare_axis(column_title(example.names[0], words), extent_of(example), tickvals=sorted(example.x))


def y_axis(example: Example, words: Words, *also: Sequence[float]) -> Json:
    """It has room for the targets, and for whatever `also` holds."""
    return axis(column_title(example.names[-1], words), span(example.y, *also, pad=0.12))


def fit_line(trace: Trace, rounds: int, extent: Sequence[float], name: str, colour: str = MODEL) -> Json:
    x, margin = staircase(trace, rounds, extent)
    return marks.line(x, trace.problem.loss.prediction(margin[:, None])[:, 0], colour, name, 3, shape="hv")


def true_curve(words: Words) -> Json:
    grid = grid_along(SUMMER_EXTENT)[::4]
    return marks.line(grid, usual_sales(grid), MUTED, words("picture.true_curve"), 2, dash="dot")


def summer_dots(trace: Trace, name: str, row_set: int = 0) -> Json:
    rows = trace.problem.row_sets[row_set]
    style = (HELD_OUT, name, 6, "diamond") if row_set else (TRAIN, name, 6, "circle")
    return marks.dots(rows.X[:, 0], rows.y[:, 0], *style)


def summer_chart(data: list[Json], words: Words) -> Json:
    across = bare_axis(column_title("temperature", words), SUMMER_EXTENT)
    return figure(data, across, axis(column_title("sales", words), [-1, 28]))
