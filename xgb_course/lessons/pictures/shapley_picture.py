"""Shapley values for two features: what the tree expects as it learns them, in one order and in the other."""

from itertools import permutations

import numpy as np

from xgb_core.objectives import SquaredError
from xgb_course.lessons.column_words import column_name
from xgb_course.lessons.day_table import Line, day_table
from xgb_course.lessons.example import BY_HAND, Example
from xgb_course.lessons.kiosk import YES_OR_NO, eight_days
from xgb_course.lessons.picture import Control, Kind, LessonPanel, Number, Picture, Position, View
from xgb_course.lessons.tree_outline import outline_of, outline_panel
from xgb_course.lessons.waterfall import waterfall
from xgb_viz.charts.panels import ChartPanel
from xgb_viz.steps import Selection, Stage, Step
from xgb_viz.text.numerals import clean_numeral
from xgb_viz.text.words import Words

ORDERS = {f"{order[0]}_first": order for order in permutations(YES_OR_NO)}
PARTS = ("tree", *ORDERS, "shapley")


def controls(example: Example) -> list[Control]:
    return [Control("day", (1, 3, 5, 8), 8, Kind.ONE_OF)]


def expected(example: Example, row: int, known: tuple[str, ...]) -> float:
    """The mean prediction of the days that agree with this one in the `known` features."""
    X, _ = example.table()
    alike = (X[list(known)] == X.loc[row, list(known)]).all(axis=1).to_numpy()
    return float(example.trace.margins(1)[alike, 0].mean())


def show(example: Example, at: Position, words: Words, hidden: bool) -> View:
    parts, row, trace = at.get("show", ("tree", "shapley")), at["day"] - 1, example.trace
    tree, predicted = trace.trees[0], trace.margins(1)[:, 0]
    *shares, base = trace.model.contributions(example.table()[0])[row]

    def chart(title: str, order: tuple[str, ...], totals: list[float]) -> ChartPanel:
        names = [words("picture.shapley.mean"), *(column_name(name, words) for name in order)]
        fall = waterfall(np.array(totals), names, len(names), [0, 22], words("picture.prediction"))
        return ChartPanel(fall, words(f"picture.shapley.{title}"), 150)

    panels: list[list[LessonPanel]] = [
        [
            day_table(
                example, words, Line(words("picture.prediction"), predicted), lit=[row], columns=YES_OR_NO
            )
        ]
    ]
    if "tree" in parts:
        outline = outline_of(
            tree.root,
            words,
            lambda leaf: clean_numeral(base + leaf.value),
            tree.path(trace.problem.train.X[row]),
        )
        panels.append([outline_panel([outline], words)])
    orders: list[LessonPanel] = [
        chart(name, order, [expected(example, row, order[:count]) for count in range(3)])
        for name, order in ORDERS.items()
        if name in parts
    ]
    panels += [orders] * bool(orders)
    if "shapley" in parts and not hidden:
        panels.append([chart("shapley", YES_OR_NO, np.cumsum([base, *shares]).tolist())])
    figures = {"day": at["day"], "base": base, "prediction": predicted[row]}
    for name, other in ORDERS.values():
        figures[f"{name}_first"] = expected(example, row, (name,)) - base
        figures[f"{name}_second"] = predicted[row] - expected(example, row, (other,))
    answers = {name: Number(share) for name, share in zip(YES_OR_NO, shares, strict=True)}
    return View(
        panels, example, figures, answers, step=Step(stage=Stage.UPDATE), selection=Selection(row=row)
    )


PICTURE = Picture(
    eight_days(
        *YES_OR_NO, "sales", objective=SquaredError.name, n_estimators=1, **BY_HAND | {"max_depth": 2}
    ),
    controls,
    show,
    parts=PARTS,
)
