"""One tree on the eight days: a cut made by hand, deeper trees, and their errors on new days."""

import numpy as np

from xgb_core.support.arrays import Floats
from xgb_course.lessons.column_words import column_name
from xgb_course.lessons.day_table import Line, day_table
from xgb_course.lessons.example import Example
from xgb_course.lessons.example_charts import extent_of, x_axis, y_axis
from xgb_course.lessons.kiosk import NEW_SALES, SALES
from xgb_course.lessons.picture import Control, LessonPanel, Number, Picture, Position, View, whole_numbers
from xgb_course.lessons.sampled_curves import staircase
from xgb_course.lessons.tree_outline import Outline, outline_of, outline_panel
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, bare_axis, figure
from xgb_viz.charts.palette import HELD_OUT, MODEL, MUTED, TRAIN
from xgb_viz.charts.panels import ChartPanel
from xgb_viz.steps import Stage, Step
from xgb_viz.text.numerals import clean_numeral
from xgb_viz.text.words import Words

DEPTHS = whole_numbers(0, 4)
PARTS = ("fit", "by_hand", "residuals", "tree", "new_days", "errors")


def controls(example: Example) -> list[Control]:
    cuts = tuple(round(cut) for cut in np.convolve(example.x, [0.5, 0.5], "valid"))
    return [Control("depth", DEPTHS, 1), Control("cut", cuts, cuts[0])]


def predictions(example: Example, depth: int) -> Floats:
    if depth == 0:
        return np.full(len(example.y), np.mean(example.y))
    return example.with_params(max_depth=depth).trace.margins(1)[:, 0]


def squared_error(y: Floats, predicted: Floats) -> float:
    return float(((y - predicted) ** 2).sum())


def in_pink(tree: Outline) -> Outline:
    """These leaves hold predictions, and not yet corrections that push up or down."""
    return (
        tree._replace(children=tuple(map(in_pink, tree.children)))
        if tree.children
        else tree._replace(colour=MODEL)
    )


def show(example: Example, at: Position, words: Words, hidden: bool) -> View:
    parts, depth, extent = at.get("show", ("fit", "residuals", "tree")), at["depth"], extent_of(example)
    x, y, new_y = np.array(example.x), np.array(example.y), np.array(NEW_SALES)
    run, predicted = example.with_params(max_depth=max(depth, 1)), predictions(example, depth)
    stairs, tree = (np.array(extent), predicted[:2]), Outline(clean_numeral(y.mean()))
    if "by_hand" in parts:
        means = y[x < at["cut"]].mean(), y[x > at["cut"]].mean()
        predicted = np.where(x < at["cut"], *means)
        stairs = np.array([extent[0], at["cut"], extent[1]]), np.array([*means, means[1]])
        leaves = tuple(Outline(clean_numeral(mean, 3)) for mean in means)
        tree = Outline(f"{column_name(example.names[0], words)} &lt; {at['cut']}", leaves)
    elif depth:
        stairs = staircase(run.trace, 1, extent)
        tree = outline_of(run.first_split, words, lambda leaf: clean_numeral(leaf.value), named=depth < 3)

    shown_y, lines = (new_y if "new_days" in parts else y), []
    data = marks.sticks(x, predicted, shown_y) if "residuals" in parts else []
    if "fit" in parts:
        data.append(marks.line(*stairs, MODEL, words("picture.prediction"), 3, shape="hv"))
        lines.append(Line(words("picture.prediction"), predicted))
    data.append(marks.dots(x, y, TRAIN, words("picture.training_days") * ("new_days" in parts)))
    if "new_days" in parts:
        data.append(marks.dots(x, new_y, HELD_OUT, words("picture.new_days"), 11, "diamond"))
        lines.insert(0, Line(words("picture.one_tree.new_sales"), new_y))
    if "residuals" in parts:
        lines.append(Line(words("picture.residual"), shown_y - predicted, 1))
    chart = figure(data, x_axis(example, words), y_axis(example, words, [0]))
    panels: list[list[LessonPanel]] = [[day_table(example, words, *lines)], [ChartPanel(chart, height=250)]]
    if "tree" in parts:
        panels[1].append(outline_panel([in_pink(tree)], words, depth=max(2, tree.depth))._replace(width=0.9))
    if "errors" in parts:
        panels[1].append(ChartPanel(errors_chart(example, depth, words), height=250, width=0.9))

    figures = {
        "depth": depth,
        "cut": at["cut"],
        "leaves": len(set(predicted.tolist())),
        "mean": y.mean(),
        "error": round(squared_error(y, predicted), 1),
        "new_error": round(squared_error(new_y, predicted), 1),
    }
    answers = {"at_25": Number(float(stairs[1][np.searchsorted(stairs[0], 25, "right") - 1]))}
    return View(panels, run, figures, answers, step=Step(stage=Stage.LEAVES))


def errors_chart(example: Example, depth: int, words: Words) -> Json:
    data = [
        marks.dots(
            DEPTHS,
            [squared_error(np.array(y), predictions(example, each)) for each in DEPTHS],
            colour,
            words(f"picture.{name}"),
            9,
            symbol,
            mode="lines+markers",
            cliponaxis=True,
        )
        for y, name, colour, symbol in (
            (example.y, "training_days", TRAIN, "circle"),
            (NEW_SALES, "new_days", HELD_OUT, "diamond"),
        )
    ]
    across = bare_axis(words("picture.control.depth"), [-0.3, DEPTHS[-1] + 0.3], dtick=1)
    up = axis(words("picture.squared_error"), [-4, 80])
    return figure(data, across, up, shapes=[marks.vertical_rule(depth, MUTED, "dot")])


# From a base score of 0, one whole step makes each leaf the mean of its days.
PICTURE = Picture(
    SALES.with_params(algorithm="gbdt", base_score=0.0, n_estimators=1), controls, show, parts=PARTS
)
