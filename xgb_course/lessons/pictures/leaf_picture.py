"""The parabolas of a leaf's rows adding up to the leaf's own, and the penalties moving its lowest point."""

from dataclasses import replace

from xgb_core.gain import leaf_weight, score
from xgb_course.lessons.example import SIX_ROWS, Example
from xgb_course.lessons.picture import Control, Number, Picture, Position, View, whole_numbers
from xgb_course.lessons.sampled_curves import grid_along
from xgb_course.marking import Slip
from xgb_viz.charts import marks
from xgb_viz.charts.figure import axis, figure, span
from xgb_viz.charts.palette import GAIN, HELD_OUT, MODEL, NEGATIVE, TRAIN
from xgb_viz.charts.panels import ChartPanel
from xgb_viz.formulas.objective import parabola, weight_penalty
from xgb_viz.steps import Selection, Stage, Step
from xgb_viz.text.numerals import clean_numeral
from xgb_viz.text.words import Words


def controls(example: Example) -> list[Control]:
    return [Control("reg_lambda", whole_numbers(0, 12), 3), Control("reg_alpha", whole_numbers(0, 10), 0)]


def show(example: Example, at: Position, words: Words, hidden: bool) -> View:
    leaf, other = example.first_split.children
    run = example.with_params(**at)
    params, G, H = run.trace.params, leaf.G, leaf.H
    g, h = leaf.tree.g[leaf.rows], leaf.tree.h[leaf.rows]
    w, lowest = float(leaf_weight(G, H, params)), -float(score(G, H, params)) / 2

    unpenalised = parabola(G, H, leaf.weight)
    grid = grid_along(span([0, 2 * leaf.weight], pad=0.25))
    total = parabola(G, H, grid)
    penalty = weight_penalty(grid, params.reg_lambda, params.reg_alpha)
    rows = [
        marks.line(grid, parabola(g_i, h_i, grid), NEGATIVE, "" if i else words("picture.leaf.row"), 1.5)
        for i, (g_i, h_i) in enumerate(zip(g, h, strict=True))
    ]
    own_weights = leaf_weight(g, h, example.trace.params)  # the example itself has no penalty
    rows += [
        marks.dots(own_weights, parabola(g, h, own_weights), NEGATIVE, size=7),
        marks.line(grid, total, TRAIN, words("picture.leaf.sum"), 4),
        marks.dots([leaf.weight], [unpenalised], TRAIN, size=12),
    ]
    penalised = [
        marks.line(grid, total, TRAIN, width=1.5),
        marks.line(grid, penalty, HELD_OUT, words("picture.leaf.penalty"), dash="dash"),
    ]
    if hidden:
        notes = [marks.question_mark(0.55, 0.42)]
    else:
        penalised += [
            marks.line(grid, total + penalty, GAIN, words("picture.leaf.objective"), 4),
            marks.dots([w], [lowest], MODEL, size=14),
        ]
        notes = [
            marks.note(w, lowest, f"<b>w* = {clean_numeral(w)}</b>", MODEL, 14, xanchor="right", yshift=-16)
        ]
    across = axis(words("picture.leaf.weight"), span(grid, pad=0))
    up = axis(words("picture.leaf.change"), [1.2 * unpenalised, -0.9 * unpenalised])
    bottom = marks.note(leaf.weight, unpenalised, f"−G/H = {clean_numeral(leaf.weight)}", yshift=-18)
    panels = [
        ChartPanel(figure(rows, across, up, [bottom]), height=410),
        ChartPanel(figure(penalised, across, up, notes), height=410),
    ]

    figures = {
        "lambda": at["reg_lambda"],
        "alpha": at["reg_alpha"],
        "gamma": params.gamma,
        "leaves": len(leaf.tree.leaves),
        "g": tuple(g),
        "h": tuple(h),
        "G": G,
        "H": H,
        "g_other": tuple(leaf.tree.g[other.rows]),
        "G_other": other.G,
        "H_other": other.H,
        "plain_weight": leaf.weight,
    }
    slips = {
        Slip.NO_LAMBDA: leaf_weight(G, H, replace(params, reg_lambda=0)),
        Slip.NO_ALPHA: leaf_weight(G, H, replace(params, reg_alpha=0)),
        Slip.LOSS_DOUBLED: leaf_weight(2 * G, H, params),
    }
    answers = {
        "weight": Number(w, slips),
        "lowest": Number(lowest, {Slip.NO_HALF: 2 * lowest}),
        "structure_score": Number(lowest - float(score(other.G, other.H, params)) / 2),
    }
    selection = Selection(node=run.trace.rounds[0].trees[0].leaves[0].id)
    return View([panels], run, figures, answers, step=Step(stage=Stage.LEAVES), selection=selection)


PICTURE = Picture(SIX_ROWS.with_params(n_estimators=5), controls, show, ("x", "y"))
