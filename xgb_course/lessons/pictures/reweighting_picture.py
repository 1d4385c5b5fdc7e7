"""AdaBoost: a lane for each round, with dots that grow with their weight, above the vote."""

import numpy as np

from xgb_core.support.arrays import Floats, Mask
from xgb_core.support.errors import InputError
from xgb_core.trace import Trace, Tree
from xgb_course.lessons.example import Example
from xgb_course.lessons.picture import Control, Kind, Number, Picture, Position, View, whole_numbers
from xgb_course.marking import Slip
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, bare_axis, figure, lanes_axis, span
from xgb_viz.charts.palette import MODEL, MUTED, signed_colour
from xgb_viz.charts.panels import ChartPanel
from xgb_viz.formulas.textbooks import textbook
from xgb_viz.steps import Stage, Step
from xgb_viz.text.numerals import UNKNOWN, clean_numeral
from xgb_viz.text.words import Words

MARGIN = {"l": 84, "r": 84, "t": 22}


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
    panels = [
        [ChartPanel(lanes_chart(trace, count, words, hidden), height=275)],
        [ChartPanel(vote_chart(trace, count - hidden, words), height=135)],
    ]
    return View(panels, example, figures, answers, step=Step(count - 1, stage=Stage.GRADIENTS))


def extent_of(x: Floats) -> list[float]:
    """With room on the right for the last row's weight."""
    return span(x, x[-1] + 0.04 * np.ptp(x), pad=0.1)


def lanes_chart(trace: Trace, count: int, words: Words, hidden: bool) -> Json:
    x, labels = trace.problem.train.X[:, 0], textbook(trace).label(trace.problem.train.y[:, 0])
    extent, data, notes, shapes = extent_of(x), [], [], []
    for index in range(count):
        tree, lane = trace.rounds[index].trees[0], np.full(len(x), index)
        if hidden and index == count - 1:
            data.append(marks.rings(x, lane, MUTED, size=28))
            notes += [marks.note(value, index, UNKNOWN, MUTED) for value in x]
            continue
        sizes, missed = 10 + 44 * np.sqrt(tree.h, dtype=float), missed_by(tree)
        name = "" if index else words("picture.reweighting.missed")
        data.append(marks.dots(x, lane, [*map(signed_colour, labels)], size=sizes.tolist(), hoverinfo="skip"))
        data.append(marks.rings(x[missed], lane[missed], MODEL, name, (sizes[missed] + 7).tolist()))
        for value, label, weight, size in zip(x, labels, tree.h, sizes, strict=True):
            notes.append(marks.note(value, index, "<b>+</b>" if label > 0 else "<b>−</b>", "#ffffff", 16))
            notes.append(
                marks.note(
                    value, index, clean_numeral(weight, 2), size=11, **marks.beside("right", size / 2 + 5)
                )
            )
        edges = [extent[0], *([tree.root.split.threshold] if tree.root.split else []), extent[1]]
        for leaf, low, high in zip(tree.leaves, edges, edges[1:], strict=False):
            shapes.append(
                marks.band(low, high, signed_colour(leaf.value), 0.18, (index - 0.46, index + 0.46))
            )
            corner = {"yanchor": "top", "yshift": 2, **marks.beside("right", 1)}
            notes.append(marks.note(low, index - 0.46, "+" if leaf.value > 0 else "−", size=12, **corner))
        text = f"e = {clean_numeral(tree.h[missed].sum(), 3)}<br>α = {clean_numeral(tree.coefficient, 3)}"
        notes.append(marks.note(1, index, text, xref="paper", xanchor="left", xshift=6, align="left"))
    names = [words("picture.round", round=index + 1) for index in range(len(trace.rounds))]
    across = bare_axis("", extent, showticklabels=False)
    return figure(data, across, lanes_axis(names), notes, shapes=shapes, margin=MARGIN | {"b": 0})


def vote_chart(trace: Trace, count: int, words: Words) -> Json:
    x, vote = trace.problem.train.X[:, 0], trace.margins(count)[:, 0]
    wrong = (vote > 0) != (trace.problem.train.y[:, 0] > 0)
    most = max(abs(trace.margins(index + 1)).max() for index in range(len(trace.rounds)))
    data = [
        marks.bars(x, vote, [*map(signed_colour, vote)], width=0.4 * float(np.diff(x).min()), hoverinfo="y"),
        marks.rings(x[wrong], vote[wrong], MODEL),
    ]
    across = bare_axis("x", extent_of(x), tickvals=x.tolist())
    title = marks.heading(words("picture.reweighting.vote", round=count))
    return figure(
        data, across, axis("Σ α·f(x)", span([-most, most], pad=0.12)), [title], margin=MARGIN | {"b": 36}
    )


PICTURE = Picture(
    Example.of(range(1, 7), (1, 1, 1, -1, -1, 1), algorithm="adaboost", n_estimators=5),
    controls,
    show,
    ("x", "y"),
)
