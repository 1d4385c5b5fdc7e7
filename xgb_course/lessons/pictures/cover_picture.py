"""Each side's h stacked against min_child_weight, shrinking as the rounds make the model sure."""

import numpy as np

from xgb_core.link import sigmoid
from xgb_core.objectives import Logistic
from xgb_core.support.arrays import Mask
from xgb_core.trace import Trace, Tree
from xgb_core.trace.candidates import candidate_split
from xgb_course.lessons.day_table import Line, day_table
from xgb_course.lessons.example import Example
from xgb_course.lessons.kiosk import QUEUE
from xgb_course.lessons.picture import (
    Control,
    Kind,
    LessonPanel,
    Number,
    Pick,
    Picture,
    Position,
    View,
    evenly_spaced,
)
from xgb_course.lessons.tree_outline import outline_of, outline_panel
from xgb_course.marking import Slip
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, bare_axis, figure
from xgb_viz.charts.palette import CLASSES, GAIN, MODEL, MUTED, faded
from xgb_viz.charts.panels import ChartPanel
from xgb_viz.steps import Stage, Step
from xgb_viz.text.numerals import UNKNOWN, clean_numeral
from xgb_viz.text.words import Words

ROUNDS, BLOCK_GAP = 12, 0.012
PARTS = ("table", "cuts", "tree", "stacks", "probabilities")
SIDES = (("left", -0.2, CLASSES[0], "circle"), ("right", 0.2, CLASSES[1], "triangle-up"))


def controls(example: Example) -> list[Control]:
    least = evenly_spaced(0, 1.2, 0.05) if example.is_plain else evenly_spaced(0, 1.25, 0.25)
    return [
        Control("min_child_weight", least, 1.0),
        Control("scale_pos_weight", (1, 2, 4), 1, Kind.ONE_OF),
        *[Control("round", (1, 2), 1, Kind.ONE_OF)] * (not example.is_plain),
    ]


def left_rows(tree: Tree) -> Mask:
    """The left side of the cut that the tree made or, failing that, of the best that it had to refuse."""
    cuts = tree.root.candidates()
    split = tree.root.split or candidate_split(cuts.loc[cuts["gain"].idxmax()])
    return split.goes_left(tree.trace.problem.train.X[:, 0])


def show(example: Example, at: Position, words: Words, hidden: bool) -> View:
    parts, least = at.get("show", ("stacks", "probabilities")), at["min_child_weight"]
    run = example.with_params(min_child_weight=least, scale_pos_weight=at["scale_pos_weight"])
    trees = [boosting_round.trees[0] for boosting_round in run.trace.rounds]
    first = trees[at.get("round", 1) - 1]
    left = left_rows(first)
    figures = {
        "min_child_weight": at["min_child_weight"],
        "scale_pos_weight": at["scale_pos_weight"],
        "left_rows": int(left.sum()),
        "rows": len(left),
        "p": run.trace.base_score[0],
        "rounds": ROUNDS,
        "round": first.round.index + 1,
    }
    splits = sum(bool(tree.root.split) for tree in trees)
    answers = {
        "H_left": Number(first.h[left].sum(), {Slip.ROWS_FOR_H: left.sum()}),
        "H_right": Number(first.h[~left].sum(), {Slip.ROWS_FOR_H: (~left).sum()}),
        "h": Number(first.h[0]),
        "splits": Number(splits),
        "first_tree": Pick("splits" if first.root.split else "stays", ("splits", "stays")),
    }
    panels: list[list[LessonPanel]] = []
    if "table" in parts:
        p = sigmoid(run.trace.margins(first.round.index)[:, 0])
        h = [UNKNOWN] * len(p) if hidden else [clean_numeral(each, 3) for each in first.h]
        lines = [Line("p", p), *[Line("h", h)] * ("probabilities" not in parts)]
        lit = np.flatnonzero(left).tolist() if first.root.split and "tree" in parts else []
        panels.append([day_table(run, words, *lines, lit=lit)])
    if "cuts" in parts:
        panels.append([ChartPanel(cuts_chart(first, words), height=210)])
    if "tree" in parts:
        panels.append([outline_panel([outline_of(first.root, words)], words, depth=1)])
    if "stacks" in parts:
        panels.append([ChartPanel(stacks(trees, least, words, hidden), height=255)])
    if "probabilities" in parts:
        panels.append([ChartPanel(probabilities(run.trace, words, hidden), height=155)])
    caption = "caption" if splits else "no_split"
    if "stacks" not in parts:
        caption = "one_split" if first.root.split else "one_leaf"
    return View(panels, run, figures, answers, caption, Step(first.round.index, stage=Stage.SPLIT))


def cuts_chart(tree: Tree, words: Words) -> Json:
    """Each cut's gain, under the cover of its smaller side."""
    cuts = tree.root.candidates()
    smaller = cuts[["H_left", "H_right"]].min(axis=1)
    allowed = smaller >= tree.trace.params.min_child_weight
    data = [
        marks.bars(
            cuts["threshold"][among], cuts["gain"][among], colour, words(f"picture.cover.{name}"), width=1
        )
        for among, colour, name in ((allowed, GAIN, "allowed"), (~allowed, faded(MUTED, 0.5), "refused"))
        if among.any()
    ]
    notes = [
        marks.note(cut, max(gain, 0), f"H<br>{clean_numeral(H, 3)}", size=12, yanchor="bottom")
        for cut, gain, H in zip(cuts["threshold"], cuts["gain"], smaller, strict=True)
    ]
    across = bare_axis(words("picture.control.cut"), tickvals=cuts["threshold"].tolist())
    up = axis(words("picture.gain"), [min(0, cuts["gain"].min()), 1.4 * cuts["gain"].max()])
    return figure(data, across, up, notes, barmode="overlay")


def rounds_axis(title: str) -> Json:
    return bare_axis(title, [0.4, ROUNDS + 0.6], dtick=1)


def stacks(trees: list[Tree], least: float, words: Words, hidden: bool) -> Json:
    data, notes, top = [], [], 1.4
    for count, tree in enumerate(() if hidden else trees, 1):
        left = left_rows(tree)
        for rows, (side, shift, colour, _) in zip((left, ~left), SIDES, strict=True):
            h, opacity = tree.h[rows], 0.85 if tree.root.split else 0.35
            name = words("picture.cover.side", side=words(f"choice.{side}")) if count == 1 else ""
            place = {"base": (h.cumsum() - h).tolist(), "width": 0.36}
            blocks = np.maximum(h - BLOCK_GAP, h / 2)
            data.append(
                marks.bars(np.full(len(h), count + shift), blocks, faded(colour, opacity), name, **place)
            )
            top = max(top, 1.15 * h.sum())
        notes.append(marks.note(count, 0, "✓" if tree.root.split else "✗", size=15, yanchor="top"))
    named = f"- - - min_child_weight = {clean_numeral(least)}"
    notes.append(marks.note(1, 1, named, MODEL, xref="paper", yref="paper", xanchor="right", yanchor="top"))
    notes += [marks.question_mark(0.5, 0.4)] * hidden
    across = rounds_axis("") | {"showticklabels": False}
    up = axis(words("picture.cover.H"), [-0.17 * top, top])
    margin = {"l": 52, "r": 10, "t": 22, "b": 0}
    return figure(
        data or [marks.line([], [], MUTED)],
        across,
        up,
        notes,
        shapes=[marks.horizontal_rule(least, MODEL)],
        margin=margin,
        barmode="overlay",
    )


def probabilities(trace: Trace, words: Words, hidden: bool) -> Json:
    """The first and the last row's probability as each round begins."""
    rounds = range(1, 2 if hidden else ROUNDS + 1)
    p = np.array([sigmoid(trace.margins(count - 1)[:, 0]) for count in rounds])
    data = []
    for row, (_, _, colour, symbol) in zip((0, p.shape[1] - 1), SIDES, strict=True):
        name = words("picture.cover.row", row=row + 1, y=int(trace.problem.train.y[row, 0]))
        data.append(marks.dots(rounds, p[:, row], colour, name, 8, symbol, mode="lines+markers"))
    up = axis(words("picture.probability"), [0, 1], tickvals=[0, 0.5, 1])
    return figure(data, rounds_axis(words("picture.control.round")), up)


PICTURE = Picture(
    Example.of(range(1, 5), (0, 0, 1, 1), objective=Logistic.name, max_depth=1, n_estimators=ROUNDS),
    controls,
    show,
    ("x", "y", "eta", "reg_lambda"),
    PARTS,
    QUEUE.with_params(eta=0.3, reg_lambda=1.0, n_estimators=ROUNDS),
)
