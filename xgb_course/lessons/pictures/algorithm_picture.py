"""The whole algorithm as pseudocode, lit line by line beside a run, and the same run as xgboost code."""

import numpy as np

from xgb_core.trace import Node, Tree
from xgb_course.lessons.day_table import Line, day_table
from xgb_course.lessons.example import Example
from xgb_course.lessons.example_charts import extent_of, fit_line, x_axis, y_axis
from xgb_course.lessons.kiosk import SALES
from xgb_course.lessons.picture import (
    Control,
    Kind,
    LessonPanel,
    ListingPanel,
    Number,
    Picture,
    Position,
    View,
    whole_numbers,
)
from xgb_course.lessons.pictures.scan_picture import cuts_chart
from xgb_course.lessons.tree_outline import added_by, outline_of, outline_panel
from xgb_course.marking import Slip
from xgb_viz.charts import marks
from xgb_viz.charts.figure import figure
from xgb_viz.charts.palette import TRAIN
from xgb_viz.charts.panels import ChartPanel
from xgb_viz.steps import Stage, Step
from xgb_viz.text.numerals import UNKNOWN, clean_numeral
from xgb_viz.text.words import Words

ROUNDS = 2
LINES = ("base", "loop", "gradients", "search", "split", "weights", "update", "answer")
INDENTED = LINES[2:-1]
STAGES = {"base": Stage.BASE, "search": Stage.SPLIT, "split": Stage.SPLIT, "weights": Stage.LEAVES}
STAGES |= dict.fromkeys(("loop", "gradients"), Stage.GRADIENTS) | dict.fromkeys(
    ("update", "answer"), Stage.UPDATE
)
PARTS = ("pseudocode", "code", "dump")


def controls(example: Example) -> list[Control]:
    return [
        Control("line", whole_numbers(1, len(LINES)), 1),
        Control("round", whole_numbers(1, ROUNDS), 1, Kind.ONE_OF),
    ]


def code(example: Example) -> list[str]:
    params = example.params
    return [
        "import xgboost",
        f"t = {list(example.x)}",
        f"y = {list(example.y)}",
        "model = xgboost.XGBRegressor(",
        f"    n_estimators={params['n_estimators']}, max_depth={params['max_depth']},",
        f"    learning_rate={params['eta']:g}, reg_lambda={params['reg_lambda']:g},",
        '    tree_method="exact")',
        "model.fit([[each] for each in t], y)",
        "print(*model.get_booster().get_dump())",
    ]


def dump(tree: Tree) -> list[str]:
    """A stump as the library prints it, with fewer digits."""
    split = tree.root.split
    assert split
    head = f"0:[f0<{split.threshold:g}] yes=1,no=2,missing={1 if split.missing_left else 2}"
    return [head, *(f"    {leaf.id}:leaf={leaf.value:.4g}" for leaf in tree.leaves)]


def beside(line: str, example: Example, tree: Tree, words: Words, hidden: bool) -> LessonPanel:
    """What this line of the algorithm works on."""

    def label(leaf: Node) -> str:
        sums = f"G = {clean_numeral(leaf.G)}, H = {clean_numeral(leaf.H)}"
        w, value = (
            (UNKNOWN, UNKNOWN) if hidden else (clean_numeral(leaf.weight, 3, signed=True), added_by(leaf))
        )
        return sums if line == "split" else f"{sums}<br>w = {w}<br><b>η·w = {value}</b>"

    if line == "search":
        return ChartPanel(cuts_chart(tree.root, words), height=220)
    if line in ("split", "weights"):
        return outline_panel([outline_of(tree.root, words, label)], words)
    rounds, x = rounds_done(line, tree), np.array(example.x)
    data = [
        *marks.sticks(x, example.trace.margins(rounds)[:, 0], np.array(example.y)),
        fit_line(example.trace, rounds, extent_of(example), words("picture.prediction")),
        marks.dots(x, example.y, TRAIN),
    ]
    return ChartPanel(figure(data, x_axis(example, words), y_axis(example, words)), height=220)


def rounds_done(line: str, tree: Tree) -> int:
    return 0 if line == "base" else tree.round.index + (line in ("update", "answer"))


def show(example: Example, at: Position, words: Words, hidden: bool) -> View:
    parts, line, trace = at.get("show", PARTS[:1]), LINES[at["line"] - 1], example.trace
    tree = trace.trees[at["round"] - 1]
    panels: list[list[LessonPanel]] = []
    if "pseudocode" in parts:
        lines = [Line("ŷ", trace.margins(rounds_done(line, tree))[:, 0])]
        lines += [Line("g", tree.g, -1), Line("h", tree.h)] * (line in LINES[2:6])
        text = [
            f"{i}  {'    ' * (name in INDENTED)}{words(f'picture.algorithm.{name}')}"
            for i, name in enumerate(LINES, 1)
        ]
        listing = ListingPanel(text, [at["line"] - 1])
        panels += [[listing, beside(line, example, tree, words, hidden)], [day_table(example, words, *lines)]]
    if "code" in parts:
        panels.append([ListingPanel(code(example), range(3, 8), code=True)])
    if "dump" in parts:
        titles = [words("picture.tree", number=number) for number in whole_numbers(1, ROUNDS)]
        printed = [each for one in trace.trees for each in dump(one)]
        panels.append([ListingPanel(printed, title=words("picture.algorithm.printed"), code=True)])
        panels.append([outline_panel([outline_of(one.root, words) for one in trace.trees], words, titles)])
    right = tree.leaves[-1]
    figures = {"round": at["round"], "line": at["line"], "G_right": right.G, "H_right": right.H}
    figures |= {"cut": tree.root.split.threshold if tree.root.split else 0.0}
    slips = {Slip.NO_ETA: right.weight, Slip.NO_LAMBDA: -example.params["eta"] * right.G / right.H}
    answers = {
        "right_leaf": Number(right.value, slips),
        "last_prediction": Number(trace.margins(ROUNDS)[-1, 0]),
    }
    step = Step() if line == "base" else Step(tree.round.index, stage=STAGES[line])
    return View(panels, example, figures, answers, step=step)


PICTURE = Picture(
    SALES.with_params(eta=0.5, reg_lambda=1.0, min_child_weight=1.0, n_estimators=ROUNDS),
    controls,
    show,
    parts=PARTS,
)
