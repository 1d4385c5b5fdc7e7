"""Questions on what a tree is fitted to: a row's g and h, or its residual."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from xgb_course.marking import Slip
from xgb_course.questions.examiner import Examiner
from xgb_course.questions.prediction_questions import FEW_CLASSES, link_working, margins_name
from xgb_course.questions.question import Givens, Question, number_question
from xgb_viz.formulas.formula import Formula
from xgb_viz.steps import Answer, Selection
from xgb_viz.text.numerals import numeral
from xgb_viz.text.plain_math import plain_math


def of_a_row(examiner: Examiner) -> Iterator[Question]:
    if examiner.textbook.loss.known:
        yield from (derivative(examiner, formula) for formula in examiner.textbook.derivatives())


def derivative(examiner: Examiner, formula: Formula) -> Question:
    """XGBoost's g or h, which carry the row's weight, or the residual r = −g of its ancestors."""
    name, row, k, loss = formula.symbol, examiner.row, examiner.k, examiner.textbook.loss
    weights = None if name == "r" else examiner.trace.algorithm.weights
    weight = 1.0 if weights is None else float(weights[row])
    factor = -1.0 if name == "r" else weight
    givens, symbols = row_givens(examiner, factor, of_h=name == "h")
    first, places = prediction_working(examiner)
    rule = plain_math(formula.with_margin(examiner.textbook.link.margin).rule)
    worked = plain_math(formula.worked, **places)
    if weight != 1:
        rule, worked = f"s × ({rule or 1})", f"{numeral(weight)} × ({worked or 1})"
    steps = " = ".join(filter(None, (name, rule, worked)))
    working = f"{first}\n{steps}" if first and "#p" in formula.worked else steps

    y, margin, right = float(givens.exact["y"]), float(examiner.before[row, k]), givens.result()
    slips = {Slip.NO_WEIGHT: right / weight} if weight not in (0, 1) else {}
    for slip, wrong in (loss.h_slips if name == "h" else loss.g_slips).items():
        slips[Slip(slip)] = factor * wrong(y, margin, right / (factor or 1))
    lines = (
        examiner.say(f"loss.{loss.key}", name=examiner.class_name),
        examiner.say("row_has", row=examiner.trace.row_number(row), givens=givens.listed(**symbols)),
        examiner.say("row_weight", weight=numeral(weight)) * (weight != 1),
        examiner.say(f"ask.{name}"),
    )
    if name != "r":
        right = examiner.trace.rounds[examiner.step.round].gradients[name == "h"][row, k]
    return number_question(lines, givens, working, [Answer.GRADIENTS], Selection(row=row), right, slips)


def row_givens(examiner: Examiner, factor: float, of_h: bool) -> tuple[Givens, dict[str, str]]:
    """The figures that a row's g or h follows from, and their symbols."""
    k, margins, constant = examiner.k, examiner.before[examiner.row], examiner.textbook.loss.constant
    loss, by_probability = examiner.trace.algorithm.loss_at(examiner.before), len(margins) > FEW_CLASSES
    figures = {"y": examiner.trace.algorithm.y[examiner.row, k], "m": margins}
    symbols = {"y": "y", "m": margins_name(examiner)}
    if by_probability:
        figures["m"], symbols["m"] = examiner.prediction(margins), "p"
    if constant:
        figures["c"], symbols["c"] = getattr(loss, constant[0]), constant[1]

    def calculate(y: Any, m: Any, c: Any = None) -> Any:
        changed = replace(loss, **{constant[0]: c}) if constant else loss
        m, column = (np.log([m, 1 - m]), 0) if by_probability else (m, k)  # this class against the rest
        return factor * changed.gradients(np.full((1, len(m)), y), m[None, :])[of_h][0, column]

    return Givens(calculate, **figures), symbols


def prediction_working(examiner: Examiner) -> tuple[str, dict[str, str]]:
    """The line that turns the row's margin into its prediction, and what then stands for #p and #q."""
    link, margins = examiner.textbook.link, examiner.before[examiner.row]
    if not link.forward:
        return "", {"p": "{m}"}
    p = examiner.prediction(margins)
    # There are digits enough for a difference, such as 1 − p, to keep four of its own.
    lost = np.clip(-np.log10(max(1 - p, 1e-12)), 0, 8) if link.predicts == "probability" else 2
    shown = numeral(p, 4 + int(lost))
    line = f"{link_working(examiner, margins)} = {shown}" if len(margins) <= FEW_CLASSES else ""
    return line, {"p": shown, "q": f"(1 − {shown})"}
