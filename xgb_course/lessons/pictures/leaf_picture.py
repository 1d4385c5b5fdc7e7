"""The parabolas of a leaf's rows adding up to the leaf's own, and the penalties moving its lowest point."""

from dataclasses import replace

from xgb_core.gain import leaf_weight, score
from xgb_core.params import Params
from xgb_core.trace import Node
from xgb_course.lessons.day_table import Line, day_table
from xgb_course.lessons.example import SIX_ROWS, Example
from xgb_course.lessons.kiosk import SALES
from xgb_course.lessons.picture import Control, LessonPanel, Number, Picture, Position, View, whole_numbers
from xgb_course.lessons.sampled_curves import grid_along
from xgb_course.lessons.tree_outline import outline_of, outline_panel
from xgb_course.marking import Slip
from xgb_viz.charts import marks
from xgb_viz.charts.figure import axis, figure, span
from xgb_viz.charts.palette import GAIN, HELD_OUT, MODEL, NEGATIVE, TRAIN
from xgb_viz.charts.panels import ChartPanel
from xgb_viz.formulas.objective import parabola, weight_penalty
from xgb_viz.steps import Selection, Stage, Step
from xgb_viz.text.numerals import UNKNOWN, clean_numeral
from xgb_viz.text.words import Words

PARTS = ("table", "tree", "deeper_tree", "rows", "penalty")


def controls(example: Example) -> list[Control]:
    alphas = whole_numbers(0, 10) if example.is_plain else (0, 5, 10, 15, 20, 25)
    return [Control("reg_lambda", whole_numbers(0, 12), 3), Control("reg_alpha", alphas, 0)]


def tree_panel(root: Node, params: Params, words: Words, weighed: bool) -> ChartPanel:
    """The tree keeps the shape that it has with no penalty, so that only its weights change."""

    def label(leaf: Node) -> str:
        w = clean_numeral(float(leaf_weight(leaf.G, leaf.H, params)), 3, signed=True) if weighed else UNKNOWN
        return f"G = {clean_numeral(leaf.G)}<br>H = {clean_numeral(leaf.H)}<br><b>w = {w}</b>"

    return outline_panel([outline_of(root, words, label)], words)


def show(example: Example, at: Position, words: Words, hidden: bool) -> View:
    leaf, other = example.first_split.children
    run = example.with_params(reg_lambda=at["reg_lambda"], reg_alpha=at["reg_alpha"])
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
        marks.line(grid, total, TRAIN, words("picture.leaf.loss_change"), 1.5),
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
    heights = [1.2 * unpenalised, -0.9 * unpenalised]
    bottom = marks.note(leaf.weight, unpenalised, f"w = {clean_numeral(leaf.weight)}", yshift=-18)
    parts, tree = at.get("show", ("rows", "penalty")), leaf.tree
    charts = {
        "rows": figure(rows, across, axis(words("picture.leaf.loss_change"), heights), [bottom]),
        "penalty": figure(penalised, across, axis(words("picture.leaf.change"), heights), notes),
    }
    panels: list[list[LessonPanel]] = []
    if "table" in parts:
        lit = [] if "deeper_tree" in parts else leaf.rows.tolist()
        panels.append([day_table(example, words, Line("g", tree.g, -1), Line("h", tree.h), lit=lit)])
    if "tree" in parts:
        panels.append([tree_panel(tree.root, params, words, not hidden)])
    if "deeper_tree" in parts:
        panels.append([tree_panel(example.with_params(max_depth=2).first_split, params, words, not hidden)])
    if charts.keys() & set(parts):
        panels.append([ChartPanel(chart, height=320) for name, chart in charts.items() if name in parts])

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
        "other_weight": Number(float(leaf_weight(other.G, other.H, params))),
        "lowest": Number(lowest),
        "structure_score": Number(lowest - float(score(other.G, other.H, params)) / 2),
    }
    selection = Selection(node=run.trace.rounds[0].trees[0].leaves[0].id)
    return View(panels, run, figures, answers, step=Step(stage=Stage.LEAVES), selection=selection)


PICTURE = Picture(SIX_ROWS.with_params(n_estimators=5), controls, show, ("x", "y"), PARTS, SALES)
