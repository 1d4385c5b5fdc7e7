"""The fit so far with its residuals as sticks, above the tree that is fitted to those sticks."""

import numpy as np

from xgb_course.lessons.example import SIX_RESIDUALS, Example
from xgb_course.lessons.picture import Control, Kind, Number, Picture, Position, View, whole_numbers
from xgb_course.lessons.sampled_curves import margin_along
from xgb_course.marking import Slip
from xgb_viz.charts import marks
from xgb_viz.charts.figure import axis, bare_axis, figure, span
from xgb_viz.charts.palette import GAIN, MODEL, MUTED, TRAIN
from xgb_viz.charts.panels import ChartPanel
from xgb_viz.steps import Selection, Stage, Step
from xgb_viz.text.numerals import clean_numeral
from xgb_viz.text.words import Words

ROUNDS = 10


def controls(example: Example) -> list[Control]:
    return [Control("round", whole_numbers(1, ROUNDS), 2, Kind.SEQUENCE)]


def show(example: Example, at: Position, words: Words, hidden: bool) -> View:
    trace, count = example.trace, at["round"]
    tree, first = trace.rounds[count - 1].trees[0], example.first_split.tree
    x, y = trace.problem.train.X[:, 0], trace.problem.train.y[:, 0]
    before, after = (trace.margins(rounds)[:, 0] for rounds in (count - 1, count))
    residuals, extent = y - before, span(x, pad=0.1)
    cuts = [marks.vertical_rule(tree.root.split.threshold, MUTED, "dot")] if tree.root.split else []

    grid, old_fit = margin_along(trace, count - 1, extent)
    above = [
        *marks.sticks(x, before, y),
        marks.line(grid, old_fit, MODEL, words("picture.residuals.before"), shape="hv"),
        marks.dots(x, y, TRAIN, "y"),
    ]
    below = marks.sticks(x, np.zeros(len(x)), residuals)
    means = 0 * residuals if hidden else tree.output(x[:, None]) / example.params["eta"]
    ends = np.where(residuals >= 0, np.maximum(residuals, means), np.minimum(residuals, means))
    notes = [  # each beyond its stick and the leaf's lines
        marks.note(value, end, clean_numeral(residual, 3), yshift=10 if residual >= 0 else -10)
        for value, end, residual in zip(x, ends, residuals, strict=True)
    ]
    if hidden:
        notes.append(marks.question_mark(0.75, 0.25))
    else:
        output, eta = tree.output(grid[:, None]), example.params["eta"]
        name = words("picture.residuals.after")
        above.insert(3, marks.line(grid, old_fit + output, MODEL, name, 1.5, dash="dot", shape="hv"))
        below += [
            marks.line(
                grid, output / eta, GAIN, words("picture.residuals.mean"), 1.5, dash="dot", shape="hv"
            ),
            marks.line(grid, output, GAIN, words("picture.residuals.tree"), shape="hv"),
        ]
    across = bare_axis("x", extent, tickvals=x.tolist())
    residual_axis = axis(words("picture.residuals.residual"), span(first.g, -first.g, pad=0.14))
    panels = [
        [ChartPanel(figure(above, across, axis("y", span(y, pad=0.1))), height=205)],
        [ChartPanel(figure(below, across, residual_axis, notes, shapes=cuts), height=205)],
    ]

    left, right = tree.leaves[0], tree.leaves[-1]
    figures = {
        "round": count,
        "eta": example.params["eta"],
        "base": trace.base_margin[0],
        "cut": tree.root.split.threshold if tree.root.split else extent[0],
        "right_residuals": tuple(residuals[right.rows]),
        "left_mean_y": y[left.rows].mean(),
        "right_mean_y": y[right.rows].mean(),
        "error_before": (residuals**2).sum(),
    }
    answers = {
        f"{side}_leaf": Number(leaf.value, {Slip.NO_ETA: leaf.weight, Slip.MEAN_OF_Y: y[leaf.rows].mean()})
        for side, leaf in (("left", left), ("right", right))
    } | {
        "right_weight": Number(right.weight, {Slip.ETA_IN_WEIGHT: right.value}),
        "last_prediction": Number(after[-1], {Slip.UNCHANGED: before[-1]}),
        "last_leaves": Number(after[-1] - trace.base_margin[0]),
        "error_after": Number(((y - after) ** 2).sum()),
    }
    step, selection = Step(count - 1, stage=Stage.LEAVES), Selection(node=right.id)
    return View(panels, example, figures, answers, step=step, selection=selection)


PICTURE = Picture(SIX_RESIDUALS.with_params(eta=0.5, n_estimators=ROUNDS), controls, show, ("x", "y", "eta"))
