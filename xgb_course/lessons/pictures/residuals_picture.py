"""The fit so far with its residuals as sticks, the tree that is fitted to them, and one row's sum."""

import numpy as np

from xgb_core.support.arrays import Floats
from xgb_core.trace import Tree
from xgb_course.lessons.day_table import Line, day_table
from xgb_course.lessons.example import SIX_RESIDUALS, Example
from xgb_course.lessons.example_charts import extent_of, fit_line, x_axis, y_axis
from xgb_course.lessons.kiosk import SALES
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
from xgb_course.lessons.sampled_curves import staircase
from xgb_course.lessons.tree_outline import added_by, outline_of, outline_panel
from xgb_course.marking import Slip
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, figure, span
from xgb_viz.charts.palette import GAIN, MODEL, MUTED, TRAIN
from xgb_viz.charts.panels import ChartPanel
from xgb_viz.steps import Selection, Stage, Step
from xgb_viz.text.numerals import UNKNOWN, clean_numeral
from xgb_viz.text.words import Words

ROUNDS, MOST_TREES = 10, 3
# "before" and "after" are the fit on either side of this round, and "copy" adds the first tree twice.
PARTS = ("table", "before", "residuals", "after", "trees", "path", "copy")


def controls(example: Example) -> list[Control]:
    rounds = Control("round", whole_numbers(1, ROUNDS), 2, Kind.SEQUENCE)
    if example.is_plain:
        return [rounds]
    days = whole_numbers(1, len(example.x))
    return [rounds, Control("day", days, days[-1]), Control("eta", (0.1, 0.3, 0.5, 1.0), 1.0, Kind.ONE_OF)]


def show(example: Example, at: Position, words: Words, hidden: bool) -> View:
    parts, count = at.get("show", ("before", "residuals")), at["round"]
    run = example.with_params(eta=at.get("eta", example.params["eta"]))
    trace, row, first = run.trace, at.get("day", len(run.y)) - 1, run.first_split.tree
    tree, y, base = trace.rounds[count - 1].trees[0], np.array(run.y), trace.base_margin[0]
    before, after = (trace.margins(rounds)[:, 0] for rounds in (count - 1, count))
    left, right = tree.leaves[0], tree.leaves[-1]

    panels: list[list[LessonPanel]] = []
    twice = 2 * trace.margins(1)[:, 0] - base
    if "table" in parts:
        shown = twice if "copy" in parts else after if "after" in parts else before
        lines = [Line(words("picture.prediction"), shown), Line(words("picture.residual"), y - shown, 1)]
        if "after" in parts and hidden:
            lines = []
        panels.append([day_table(run, words, *lines, lit=[row] * ("path" in parts))])
    if "before" in parts:
        panels.append(
            [ChartPanel(fit_chart(run, count - 1, words, "residuals" in parts and not hidden), height=205)]
        )
    if "residuals" in parts:
        panels.append([ChartPanel(residuals_chart(run, tree, words, hidden), height=205)])
    if "after" in parts and not hidden:
        panels.append([ChartPanel(fit_chart(run, count, words, False), height=205)])
    if "copy" in parts:
        panels.append([ChartPanel(copied_chart(run, twice, words), height=205)])
        titles = [words("picture.tree", number=1), words("picture.residuals.copy")]
        panels.append([outline_panel([outline_of(first.root, words)] * 2, words, titles)])
    if "trees" in parts:
        secret = tree if hidden and "residuals" in parts else None
        panels.append([trees_panel(trace.trees[:count], row if "path" in parts else None, secret, words)])

    figures = {
        "round": count,
        "eta": run.params["eta"],
        "base": base,
        "cut": tree.root.split.threshold if tree.root.split else extent_of(run)[0],
        "right_residuals": tuple((y - before)[right.rows]),
        "left_mean_y": y[left.rows].mean(),
        "right_mean_y": y[right.rows].mean(),
        "error_before": ((y - before) ** 2).sum(),
        "day": row + 1,
        "y": y[row],
        "terms": (base, *(each.output(trace.problem.train.X)[row] for each in trace.trees[:count])),
    }
    answers = {
        f"{side}_leaf": Number(leaf.value, {Slip.NO_ETA: leaf.weight, Slip.MEAN_OF_Y: y[leaf.rows].mean()})
        for side, leaf in (("left", left), ("right", right))
    } | {
        "right_weight": Number(right.weight, {Slip.ETA_IN_WEIGHT: right.value}),
        "last_prediction": Number(after[-1], {Slip.UNCHANGED: before[-1]}),
        "last_leaves": Number(after[-1] - base),
        "error_after": Number(((y - after) ** 2).sum()),
        "prediction": Number(after[row], {Slip.UNCHANGED: before[row], Slip.NO_BASE: after[row] - base}),
    }
    step, selection = Step(count - 1, stage=Stage.LEAVES), Selection(node=right.id)
    return View(panels, run, figures, answers, step=step, selection=selection)


def fit_chart(run: Example, rounds: int, words: Words, with_next: bool) -> Json:
    x, y, extent = np.array(run.x), np.array(run.y), extent_of(run)
    name = words("picture.residuals.fit", trees=rounds) if rounds else words("picture.base")
    data = [*marks.sticks(x, run.trace.margins(rounds)[:, 0], y), fit_line(run.trace, rounds, extent, name)]
    if with_next:
        name = words("picture.residuals.fit", trees=rounds + 1)
        data.append(marks.line(*staircase(run.trace, rounds + 1, extent), MODEL, name, 1.5, "dot", "hv"))
    return figure([*data, marks.dots(x, y, TRAIN)], x_axis(run, words), y_axis(run, words))


def copied_chart(run: Example, twice: Floats, words: Words) -> Json:
    """The first tree's correction, made twice."""
    x, y = np.array(run.x), np.array(run.y)
    edges, once = staircase(run.trace, 1, extent_of(run))
    name = words("picture.residuals.fit", trees=2)
    fit = marks.line(edges, 2 * once - run.trace.base_margin[0], MODEL, name, 3, shape="hv")
    data = [*marks.sticks(x, twice, y), fit, marks.dots(x, y, TRAIN)]
    return figure(data, x_axis(run, words), y_axis(run, words, twice.tolist()))


def residuals_chart(run: Example, tree: Tree, words: Words, hidden: bool) -> Json:
    x, residuals, eta = np.array(run.x), -tree.g, run.params["eta"]
    data = marks.sticks(x, 0 * residuals, residuals)
    means = 0 * residuals if hidden else tree.output(x[:, None]) / eta
    ends = np.where(residuals >= 0, np.maximum(residuals, means), np.minimum(residuals, means))
    notes = [  # each beyond its stick and the leaf's lines
        marks.note(value, end, clean_numeral(residual, 3), yshift=10 if residual >= 0 else -10)
        for value, end, residual in zip(x, ends, residuals, strict=True)
    ]
    cuts = [tree.root.split.threshold] if tree.root.split else []
    if not hidden:
        edges = np.insert(extent_of(run), 1, cuts)
        output = tree.output(edges[:, None].astype(np.float32))
        if eta != 1:
            data.append(
                marks.line(edges, output / eta, GAIN, words("picture.residuals.mean"), 1.5, "dot", "hv")
            )
        data.append(marks.line(edges, output, GAIN, words("picture.residuals.tree"), shape="hv"))
    first = run.first_split.tree
    up = axis(words("picture.residual"), span(first.g, -first.g, pad=0.14))
    return figure(
        data, x_axis(run, words), up, notes, shapes=[marks.vertical_rule(c, MUTED, "dot") for c in cuts]
    )


def trees_panel(trees: list[Tree], row: int | None, secret: Tree | None, words: Words) -> ChartPanel:
    """The latest trees, with one row's path lit. The leaves of the `secret` tree are hidden."""
    shown, X = trees[-MOST_TREES:], trees[0].trace.problem.train.X
    outlines = [
        outline_of(tree.root, words, added_by, () if row is None else tree.path(X[row])) for tree in shown
    ]
    if secret:
        leaves = tuple(leaf._replace(label=UNKNOWN, colour=MUTED) for leaf in outlines[-1].children)
        outlines[-1] = outlines[-1]._replace(children=leaves)
    titles = [words("picture.tree", number=tree.round.index + 1) for tree in shown]
    return outline_panel(outlines, words, titles, slots=MOST_TREES)


PICTURE = Picture(
    SIX_RESIDUALS.with_params(eta=0.5, n_estimators=ROUNDS),
    controls,
    show,
    ("x", "y", "eta"),
    PARTS,
    SALES.with_params(algorithm="gbdt", n_estimators=ROUNDS),
)
