"""One row's true loss with its tangent and its parabola, and where the step from each lands."""

from collections.abc import Collection

import numpy as np

from xgb_core.link import sigmoid
from xgb_core.objectives import Logistic
from xgb_core.support.arrays import Floats
from xgb_course.lessons.day_table import Line, day_table
from xgb_course.lessons.example import BY_HAND, Example
from xgb_course.lessons.kiosk import QUEUE
from xgb_course.lessons.picture import (
    Control,
    Kind,
    LessonPanel,
    Number,
    Picture,
    Position,
    View,
    evenly_spaced,
)
from xgb_course.lessons.sampled_curves import grid_along
from xgb_course.lessons.tree_outline import outline_of, outline_panel
from xgb_course.marking import Slip
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, figure
from xgb_viz.charts.palette import GAIN, HELD_OUT, MODEL, TRAIN
from xgb_viz.charts.panels import ChartPanel
from xgb_viz.formulas.objective import parabola, tree_penalty
from xgb_viz.steps import Selection, Stage, Step
from xgb_viz.text.numerals import clean_numeral
from xgb_viz.text.words import Words

EXTENT = [-4.0, 4.0]
PARTS = ("table", "curve", "gradient_step", "parabola", "newton_step", "tree", "rivals")


def controls(example: Example) -> list[Control]:
    return [Control("p", evenly_spaced(0.2, 0.8, 0.05), 0.5), Control("label", (0, 1), 1, Kind.ONE_OF)]


def loss_at(label: Floats | int, margins: Floats | float) -> Floats:
    return Logistic().value(np.array(label), np.array(margins))


def show(example: Example, at: Position, words: Words, hidden: bool) -> View:
    run, label = example.with_params(base_score=at["p"]), at["label"]
    row, tree = run.y.index(label), run.first_split.tree
    margin, g, h = float(run.trace.base_margin[0]), tree.g[row], tree.h[row]
    loss, f = float(loss_at(label, margin)), tree.output(run.trace.problem.train.X)
    y, weights = np.array(run.y), np.array([leaf.value for leaf in tree.leaves])
    omega = tree_penalty(tree)
    figures = {
        "y": label,
        "p": at["p"],
        "margin": margin,
        "g": g,
        "h": h,
        "loss": loss,
        "gradient_step": -g,
        "loss_after_gradient": float(loss_at(label, margin - g)),
        "rows": len(y),
        "row": row + 1,
        "f": f[row],
        "new_margin": margin + f[row],
        "true_loss": float(loss_at(label, margin + f[row])),
        "parabola_loss": loss + parabola(g, h, f[row]),
        "leaves": len(weights),
        "w_left": weights[0],
        "w_right": weights[-1],
        "lambda": run.params["reg_lambda"],
        "gamma": run.trace.params.gamma,
        "omega": omega,
        "old_total": loss_at(y, margin + 0 * f).sum(),
        "new_total": loss_at(y, margin + f).sum(),
        "objective": loss_at(y, margin + f).sum() + omega,
        "parabolas": np.sum(parabola(tree.g, tree.h, f)),
        "q": np.sum(parabola(tree.g, tree.h, f)) + omega,
    }
    new_p = float(sigmoid(np.array(margin - g / h)))
    answers = {
        "step": Number(-g / h, {Slip.GRADIENT_STEP: -g, Slip.PROBABILITY_FOR_MARGIN: new_p}),
        "new_p": Number(new_p, {Slip.MARGIN_FOR_PROBABILITY: margin - g / h}),
        "loss_after_newton": Number(float(loss_at(label, margin - g / h))),
    }
    parts = at.get("show", ("curve", "gradient_step", "parabola", "newton_step"))
    panels: list[list[LessonPanel]] = []
    if "table" in parts:
        lines = [
            Line("p", [at["p"]] * len(y)),
            Line("g", tree.g, -1),
            *[Line("h", tree.h)] * ("tree" in parts),
        ]
        panels.append([day_table(run, words, *lines, lit=[row])])
    if "curve" in parts:
        drawn = set(parts) - {"parabola"} if hidden and "show" not in at else parts
        panels.append([ChartPanel(curves(label, margin, g, h, drawn, words, hidden), height=380)])
    if "tree" in parts:
        outline = outline_of(tree.root, words, path=tree.path(run.trace.problem.train.X[row]))
        panels.append([outline_panel([outline], words)])
    if "rivals" in parts:
        panels += rivals(example, words)
    step, selection = Step(stage=Stage.GRADIENTS), Selection(row=row)
    return View(panels, run, figures, answers, step=step, selection=selection)


def rivals(example: Example, words: Words) -> list[list[LessonPanel]]:
    """The first two trees of GBDT and of XGBoost, below the g and h that the second trees are grown from."""
    runs = {name: example.with_params(algorithm=name.lower(), eta=0.5) for name in ("GBDT", "XGBoost")}
    second = runs["XGBoost"].trace.trees[1]
    panels: list[list[LessonPanel]] = [
        [day_table(example, words, Line("g", second.g, -1), Line("h", second.h))]
    ]
    for name, run in runs.items():
        outlines = [outline_of(tree.root, words) for tree in run.trace.trees[:2]]
        titles = [f"{name} · {words('picture.tree', number=number)}" for number in (1, 2)]
        panels.append([outline_panel(outlines, words, titles)])
    return panels


def curves(
    label: int, margin: float, g: float, h: float, parts: Collection[str], words: Words, hidden: bool
) -> Json:
    grid, loss = grid_along(EXTENT), float(loss_at(label, margin))
    f = grid - margin
    data = [
        marks.line(grid, loss_at(label, grid), TRAIN, words("picture.taylor.loss"), 4),
        marks.line(grid, loss + g * f, HELD_OUT, words("picture.taylor.tangent"), dash="dash"),
    ]
    notes = [marks.note(margin, loss, words("picture.taylor.now"), MODEL, yshift=20)]
    landings = [(-g, HELD_OUT, "square", words("picture.taylor.gradient_step"), 2.05)] * (
        "gradient_step" in parts
    )
    if hidden:
        notes.append(marks.question_mark(0.5 - 0.2 * np.sign(g), 0.7))
    if "parabola" in parts:
        data.append(marks.line(grid, loss + parabola(g, h, f), GAIN, words("picture.taylor.parabola")))
    if "newton_step" in parts and not hidden:
        data.append(marks.rings([margin - g / h], [loss + parabola(g, h, -g / h)], GAIN, size=10))
        landings.append((-g / h, GAIN, "diamond", words("picture.taylor.newton_step"), 2.45))
    for step, colour, symbol, name, height in landings:
        landed = float(loss_at(label, margin + step))
        foot = min(landed, loss + parabola(g, h, -g / h)) if colour == GAIN else landed
        data.append(marks.line([margin + step] * 2, [foot, height], colour, width=1, dash="dot"))
        data.append(marks.dots([margin + step], [landed], colour, size=13, symbol=symbol))
        notes.append(marks.arrow((margin, height), (margin + step, height), colour) | {"standoff": 0})
        text = f"{name} = {clean_numeral(step, 3, signed=True)}"
        notes.append(marks.note(margin + step / 2, height, text, colour, yshift=14))
    data.append(marks.dots([margin], [loss], MODEL, size=14))
    return figure(
        data, axis(words("picture.margin"), EXTENT), axis(words("picture.loss"), [-0.5, 2.8]), notes
    )


PICTURE = Picture(
    Example.of(
        range(1, 5), (0, 0, 1, 1), objective=Logistic.name, n_estimators=5, **BY_HAND | {"reg_lambda": 1.0}
    ),
    controls,
    show,
    parts=PARTS,
    course_example=QUEUE,
)
