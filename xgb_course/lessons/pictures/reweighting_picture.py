"""AdaBoost: a lane for each round, with dots that grow with their weight, above the vote."""

import numpy as np

from xgb_core.support.arrays import Mask
from xgb_core.support.errors import InputError
from xgb_core.trace import Tree
from xgb_course.lessons.day_table import Line, day_table
from xgb_course.lessons.example import Example
from xgb_course.lessons.example_charts import extent_of, x_axis
from xgb_course.lessons.kiosk import eight_days
from xgb_course.lessons.picture import (
    Control,
    Kind,
    LessonPanel,
    Number,
    Picture,
    Position,
    View,
    whole_numbers,
)
from xgb_course.lessons.tree_outline import Outline, outline_of, outline_panel
from xgb_course.marking import Slip
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, figure, lanes_axis, span
from xgb_viz.charts.palette import MODEL, MUTED, signed_colour
from xgb_viz.charts.panels import ChartPanel
from xgb_viz.formulas.textbooks import textbook_of
from xgb_viz.steps import Stage, Step
from xgb_viz.text.numerals import UNKNOWN, clean_numeral
from xgb_viz.text.words import Words

MARGIN = {"l": 62, "r": 4, "t": 22}
LANES = 3
PARTS = ("table", "stump", "only_mistakes", "weights", "vote")


def controls(example: Example) -> list[Control]:
    if len(example.trace.rounds) < 2:
        raise InputError("lesson_one_round")
    return [Control("round", whole_numbers(1, len(example.trace.rounds)), 2, Kind.SEQUENCE)]


def missed_by(tree: Tree) -> Mask:
    """A row's g has the sign opposite to its label."""
    return tree.output(tree.trace.problem.train.X) * tree.g > 0


def show(example: Example, at: Position, words: Words, hidden: bool) -> View:
    trace, count = example.trace, at["round"]
    tree, before = (trace.rounds[index].trees[0] for index in (count - 1, max(count - 2, 0)))
    row = int(missed_by(before).argmax())
    factors = np.exp(np.where(missed_by(before), 1, -1) * before.coefficient) * before.h
    slips = {
        Slip.UNCHANGED: before.h[row],
        Slip.NOT_NORMALISED: factors[row],
        Slip.WEIGHT_REVERSED: before.h[row] * tree.h[~missed_by(before)][0] / before.h[~missed_by(before)][0],
    }
    wrong = (trace.margins(count)[:, 0] > 0) != (trace.problem.train.y[:, 0] > 0)
    figures = {
        "round": count,
        "rows": len(example.x),
        "missed_row": row + 1,
        "old_weight": before.h[row],
        "old_error": before.h[missed_by(before)].sum(),
        "old_alpha": before.coefficient,
    }
    answers = {
        "new_weight": Number(tree.h[row], slips),
        "error": Number(tree.h[missed_by(tree)].sum(), {Slip.ROWS_FOR_WEIGHTS: missed_by(tree).mean()}),
        "alpha": Number(tree.coefficient, {Slip.ALPHA_DOUBLED: 2 * tree.coefficient}),
        "old_alpha_doubled": Number(2 * before.coefficient),
        "vote_errors": Number(wrong.sum()),
    }
    parts = at.get("show", ("weights", "vote"))
    panels: list[list[LessonPanel]] = []
    if "table" in parts:
        labels = textbook_of(trace).label(trace.problem.train.y[:, 0])
        panels.append([day_table(example, words, Line("y", labels, 1))])
    if "stump" in parts:
        panels += first_attempt(example, "only_mistakes" in parts, words)
    if "weights" in parts:
        panels.append(
            [ChartPanel(lanes_chart(example, count, words, hidden), height=58 + 64 * min(count, LANES))]
        )
    if "vote" in parts:
        title = words("picture.reweighting.vote", round=count - hidden)
        panels.append([ChartPanel(vote_chart(example, count - hidden, words), title, 130)])
    return View(panels, example, figures, answers, step=Step(count - 1, stage=Stage.GRADIENTS))


def first_attempt(example: Example, with_second: bool, words: Words) -> list[list[LessonPanel]]:
    """The first stump and a second that sees only its mistakes, and so can only echo their majority."""
    first, train = example.trace.trees[0], example.trace.problem.train
    labels, missed = textbook_of(example.trace).label(train.y[:, 0]), missed_by(first)
    echo = np.sign(labels[missed].sum())
    outlines = [outline_of(first.root, words, lambda leaf: clean_numeral(np.sign(leaf.value), signed=True))]
    outlines += [Outline(clean_numeral(echo, signed=True), (), signed_colour(echo))] * with_second
    titles = [words("picture.tree", number=index + 1) for index in range(len(outlines))]
    says = np.sign(first.output(train.X)), np.full(len(labels), echo)
    lines = [Line(title, each, 1) for title, each in zip(titles, says, strict=False)]
    table = day_table(example, words, Line("y", labels, 1), *lines, lit=np.flatnonzero(missed).tolist())
    return [[table], [outline_panel(outlines, words, titles)]]


def lanes_chart(example: Example, count: int, words: Words, hidden: bool) -> Json:
    """The latest rounds. Each dot's weight is written below it."""
    trace, x = example.trace, np.array(example.x)
    labels, rounds = textbook_of(trace).label(trace.problem.train.y[:, 0]), range(count)[-LANES:]
    extent, data, notes, shapes, names = extent_of(example), [], [], [], []
    for lane, index in enumerate(rounds):
        tree, level = trace.rounds[index].trees[0], np.full(len(x), lane - 0.1)
        names.append(words("picture.round", round=index + 1))
        if hidden and index == count - 1:
            data.append(marks.rings(x, level, MUTED, size=26))
            notes += [marks.note(value, level[0], UNKNOWN, MUTED) for value in x]
            continue
        sizes, missed = 6 + 40 * np.sqrt(tree.h, dtype=float), missed_by(tree)
        name = "" if lane else words("picture.reweighting.missed")
        data.append(
            marks.dots(x, level, [*map(signed_colour, labels)], size=sizes.tolist(), hoverinfo="skip")
        )
        data.append(marks.rings(x[missed], level[missed], MODEL, name, (sizes[missed] + 7).tolist()))
        for value, label, weight in zip(x, labels, tree.h, strict=True):
            notes.append(marks.note(value, level[0], "<b>+</b>" if label > 0 else "<b>−</b>", "#ffffff", 14))
            notes.append(marks.note(value, lane + 0.33, clean_numeral(round(weight, 3), 3), size=10))
        edges = [extent[0], *([tree.root.split.threshold] if tree.root.split else []), extent[1]]
        for leaf, low, high in zip(tree.leaves, edges, edges[1:], strict=False):
            shapes.append(marks.band(low, high, signed_colour(leaf.value), 0.18, (lane - 0.46, lane + 0.46)))
        names[-1] += f"<br>α = {clean_numeral(tree.coefficient, 2)}"
    across = x_axis(example, words)
    return figure(data, across, lanes_axis(names), notes, shapes=shapes, margin=MARGIN | {"b": 36})


def vote_chart(example: Example, count: int, words: Words) -> Json:
    trace, x = example.trace, np.array(example.x)
    vote = trace.margins(count)[:, 0]
    wrong = (vote > 0) != (trace.problem.train.y[:, 0] > 0)
    most = max(abs(trace.margins(index + 1)).max() for index in range(len(trace.rounds)))
    data = [
        marks.bars(x, vote, [*map(signed_colour, vote)], width=0.4 * float(np.diff(x).min()), hoverinfo="y"),
        marks.rings(x[wrong], vote[wrong], MODEL),
    ]
    up = axis("Σ α·f(x)", span([-most, most], pad=0.12))
    return figure(data, x_axis(example, words), up, margin=MARGIN | {"b": 36})


PICTURE = Picture(
    Example.of(range(1, 7), (1, 1, 1, -1, -1, 1), algorithm="adaboost", n_estimators=5),
    controls,
    show,
    ("x", "y"),
    PARTS,
    eight_days("temperature", "queue", algorithm="adaboost", n_estimators=5),
)
