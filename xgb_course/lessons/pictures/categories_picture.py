"""Three ways to split on a category: by its code, one against the rest, and sorted by weight."""

from typing import NamedTuple

import numpy as np

from xgb_core.gain import leaf_weight, score
from xgb_core.objectives import SquaredError
from xgb_course.lessons.column_words import category_name
from xgb_course.lessons.day_table import Line, day_table
from xgb_course.lessons.example import BY_HAND, Example
from xgb_course.lessons.kiosk import eight_days
from xgb_course.lessons.picture import Control, Kind, LessonPanel, Number, Picture, Position, View
from xgb_course.lessons.tree_outline import Outline, outline_panel
from xgb_course.marking import Slip
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, bare_axis, figure, lanes_axis
from xgb_viz.charts.palette import GAIN, faded, signed_colour
from xgb_viz.charts.panels import ChartPanel
from xgb_viz.text.numerals import UNKNOWN, clean_numeral
from xgb_viz.text.words import Words

ENCODINGS = ("codes", "one_hot", "sorted")
PARTS = ("weights", "gains", "tree")


class Group(NamedTuple):
    """The rows of some categories."""

    names: tuple[str, ...]
    G: float
    H: float


def controls(example: Example) -> list[Control]:
    return [Control("encoding", ENCODINGS, ENCODINGS[0], Kind.ONE_OF)]


def group_of(example: Example, names: list[str]) -> Group:
    tree, rows = example.first_split.tree, np.isin(example.x, names)
    return Group(tuple(names), tree.g[rows].sum(), tree.h[rows].sum())


def show(example: Example, at: Position, words: Words, hidden: bool) -> View:
    parts, encoding, params = at.get("show", PARTS), at["encoding"], example.trace.params

    def weight(*names: str) -> float:
        return float(leaf_weight(*group_of(example, [*names])[1:], params))

    def scores(*groups: list[str]) -> float:
        return sum(float(score(*group_of(example, names)[1:], params)) for names in groups)

    def listed(names: list[str]) -> str:
        return words("lesson.comma").join(category_name(name, words) for name in names)

    order = sorted(set(example.x))
    order = sorted(order, key=weight) if encoding == "sorted" else order
    sets = [[name] for name in order] if encoding == "one_hot" else [order[:i] for i in range(1, len(order))]
    sides = [(names, [name for name in order if name not in names]) for names in sets]
    gains = [scores(*pair) - scores(order) for pair in sides]
    best = sides[int(np.argmax(gains))]

    lines = [Line("g", example.first_split.tree.g, -1)]
    if encoding == "codes" and "gains" in parts:
        lines.insert(0, Line(words("picture.categories.code"), [order.index(name) for name in example.x]))
    charts: list[LessonPanel] = []
    if "weights" in parts:
        names = [category_name(name, words) for name in order]
        charts.append(ChartPanel(weights_chart(names, [*map(weight, order)], words), height=190))
    if "gains" in parts:
        charts.append(ChartPanel(gains_chart([*map(listed, sets)], gains, words, hidden), height=190))
    panels: list[list[LessonPanel]] = [[day_table(example, words, *lines)], charts]
    if "tree" in parts and not hidden:
        leaves = tuple(
            Outline(clean_numeral(weight(*names), 3, signed=True), (), signed_colour(weight(*names)))
            for names in best
        )
        panels.append(
            [outline_panel([Outline(words("picture.whether", name=listed(best[0])), leaves)], words)]
        )
    left, right = (group_of(example, names) for names in best)
    figures = {"tried": len(sets), "best": listed(best[0]), "G_left": left.G, "G_right": right.G}
    answers = {"gain": Number(max(gains), {Slip.HALF: max(gains) / 2})}
    runs = {
        "codes": example.with_x([sorted(order).index(name) for name in example.x]),
        "one_hot": example,
        "sorted": example.with_params(tree_method="hist", enable_categorical=True),
    }
    return View(panels, runs[encoding], figures, answers)


def weights_chart(names: list[str], weights: list[float], words: Words) -> Json:
    places = list(range(len(names)))
    notes = [
        marks.note(i, w, clean_numeral(w, signed=True), yshift=10 if w > 0 else -10)
        for i, w in enumerate(weights)
    ]
    across = bare_axis("", [-0.6, len(names) - 0.4], tickvals=places, ticktext=names)
    most = 1.45 * max(map(abs, weights))
    bars = marks.bars(places, weights, [*map(signed_colour, weights)], width=0.6)
    return figure([bars], across, axis(words("picture.categories.weight"), [-most, most]), notes)


def gains_chart(names: list[str], gains: list[float], words: Words, hidden: bool) -> Json:
    colours = [faded(GAIN, 1 if gain == max(gains) else 0.4) for gain in gains]
    shown = [0.0] * len(gains) if hidden else gains
    notes = [
        marks.note(gain, lane, UNKNOWN if hidden else clean_numeral(gain), **marks.beside("right", 4))
        for lane, gain in enumerate(shown)
    ]
    bars = marks.bars(shown, range(len(gains)), colours, orientation="h", width=0.6)
    return figure([bars], axis(words("picture.categories.gain"), [0, 190]), lanes_axis(names, 4), notes)


PICTURE = Picture(
    eight_days("weather", "sales", objective=SquaredError.name, n_estimators=3, **BY_HAND),
    controls,
    show,
    parts=PARTS,
)
