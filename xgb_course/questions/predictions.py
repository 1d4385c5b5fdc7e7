"""Questions on where a run starts, and on a row's prediction after a round."""

from collections.abc import Iterator

import numpy as np

from xgb_core import link as link_functions
from xgb_core import loss, objectives
from xgb_core.extensions.linear import linear_output
from xgb_course.marking import RIGHT, WRONG, Slip
from xgb_course.questions.gradients import FEW_CLASSES, first_weight, sigmoid, softmax_working
from xgb_course.questions.quantiles import quantile_question
from xgb_course.questions.question import Examiner, Givens, Question
from xgb_viz.steps import Answer, Selection
from xgb_viz.text.mathml import bracketed
from xgb_viz.text.numerals import numeral

HIDES = (Answer.PREDICTION,)
FEW_TERMS = 3


def start(ex: Examiner) -> Iterator[Question]:
    trace, algorithm, k = ex.trace, ex.trace.algorithm, ex.step.class_index
    right = float(trace.base_margin[k])
    estimated = ex.params.base_score is None and ex.params.scale_pos_weight == 1 and trace.replayed
    weights = np.ones(len(algorithm.y)) if algorithm.weights is None else algorithm.weights.astype(float)
    sums = {"S": weights @ algorithm.y[:, k], "n": weights.sum()}
    weighted = ex.say("weighted_sums") * (algorithm.weights is not None)
    lines: tuple[str, ...]
    match trace.problem.loss:
        case objectives.Exponential():
            yield first_weight(ex)
        case objectives.Softmax():
            yield class_probability(ex, trace.base_margin, Selection(), ex.say("at_the_start"), {})
        case loss.Logistic():
            if estimated:
                givens = Givens(lambda S, n: np.log(S / (n - S)), **sums)
                facts = ex.say("positives", name=ex.class_name, **givens.shown)
                working = "ln(p/(1 − p)) = ln({S}/({n} − {S}))"
            else:
                givens = Givens(lambda p: np.log(p / (1 - p)), p=trace.base_score[0])
                facts, working = (
                    ex.say("base_probability", **givens.shown),
                    "ln(p/(1 − p)) = ln({p}/(1 − {p}))",
                )
            p = float(trace.base_score[0])
            slips = {Slip.PROBABILITY_FOR_MARGIN: p, Slip.LOG_BASE: right / np.log(10)}
            lines = (facts, weighted * estimated, ex.say("ask.base_margin"))
            yield ex.number(lines, givens, working, HIDES, Selection(), right, slips)
        case loss.SquaredError() if estimated:
            givens = Givens(lambda S, n: S / n, **sums)
            lines = (ex.say("loss.squared"), givens.listed(S="Σy", n="n"), weighted, ex.say("ask.base"))
            yield ex.number(lines, givens, "Σy/n = {S}/{n}", HIDES, Selection(), right)
        case objectives.RobustLoss() if estimated:
            yield quantile_question(ex, ex.say("labels"), algorithm.y, right, "ask.base", HIDES, Selection())
        case _:
            givens = Givens(lambda y, b: y - b, y=algorithm.y[ex.row, 0], b=right)
            lines = (ex.say("base_given", row=ex.row + 1, **givens.shown),)
            yield ex.number(lines, givens, "y − ŷ = {y} − {b}", [Answer.GRADIENTS], Selection(row=ex.row))


def update(ex: Examiner) -> Iterator[Question]:
    before, after = (ex.trace.margins(ex.step.round + done)[ex.row].astype(float) for done in (0, 1))
    k, selection = ex.step.class_index, Selection(row=ex.row)
    yield (new_linear_margin if ex.params.linear else new_margin)(ex, before[k], after[k])
    now = ex.say("after_round", row=ex.row + 1, round=ex.step.round + 1)
    match ex.trace.problem.loss:
        case loss.Logistic():
            givens = Givens(sigmoid, margin=after[0])
            slips = {
                Slip.MARGIN_FOR_PROBABILITY: after[0],
                Slip.ADDED_TO_PROBABILITY: sigmoid(before[0]) + after[0] - before[0],
                Slip.NO_BASE: sigmoid(after[0] - before[0]),
            }
            lines = (
                now,
                givens.listed(margin=ex.say("margin")),
                ex.say("ask.probability", name=ex.class_name),
            )
            yield ex.number(lines, givens, "p = 1/(1 + exp(−{margin}))", HIDES, selection, slips=slips)
        case objectives.Softmax():
            added = link_functions.softmax(before[None, :])[0, k] + after[k] - before[k]
            yield class_probability(ex, after, selection, now, {Slip.ADDED_TO_PROBABILITY: added})
        case objectives.Exponential():
            markings = {
                label: RIGHT if sign * after[0] >= 0 else WRONG for label, sign in (("+1", 1), ("−1", -1))
            }
            lines = (now, f"F(x) = {numeral(after[0])}", ex.say("ask.class"))
            solution = f"sign({numeral(after[0])}) = {numeral(np.sign(after[0]), signed=True)}"
            yield ex.choice(lines, markings, solution, HIDES, selection)


def output_name(ex: Examiner) -> str:
    if ex.params.algorithm == "adaboost":
        return ex.say("output.vote")
    return ex.say(f"output.{ex.params.task}", name=ex.class_name)


def margin_slips(ex: Examiner, before: float, after: float) -> dict[Slip, float]:
    slips = {Slip.UNCHANGED: before, Slip.NO_BASE: after - before}
    if isinstance(ex.trace.problem.loss, loss.Logistic):
        slips[Slip.PROBABILITY_FOR_MARGIN] = sigmoid(after)
        slips[Slip.ADDED_TO_PROBABILITY] = sigmoid(before) + after - before
    return slips


def new_margin(ex: Examiner, before: float, after: float) -> Question:
    leaf = ex.tree.path(ex.trace.problem.train.X[ex.row])[-1]
    slips = margin_slips(ex, before, after)
    if ex.trace.replayed:
        givens = Givens(lambda m, eta, w: m + eta * w, m=before, eta=ex.tree.coefficient, w=leaf.weight)
        voting = ex.params.algorithm == "adaboost"
        facts = givens.listed(w="G(x)" if voting else ex.leaf_symbol, eta="α" if voting else "η")
        working = "{m} + {eta} × {w}"
        if not voting:
            slips |= {Slip.NO_ETA: givens.but(eta=1), Slip.ETA_TWICE: givens.but(w=leaf.value)}
    else:  # a model file has only the leaf's value, with η already in it
        givens = Givens(lambda m, v: m + v, m=before, v=leaf.value)
        facts, working = givens.listed(v="η × w"), "{m} + {v}"
    if leaf.parent:
        slips[Slip.WRONG_LEAF] = before + next(n.value for n in leaf.parent.children if n != leaf)
    lines = (
        ex.say("row_was", row=ex.row + 1, output=output_name(ex), value=givens.shown["m"]),
        ex.say("reaches", node=leaf.id, givens=facts),
        ex.say("ask.update", output=output_name(ex)),
    )
    return ex.number(lines, givens, working, HIDES, Selection(row=ex.row), after, slips)


def new_linear_margin(ex: Examiner, before: float, after: float) -> Question:
    k, x = ex.step.class_index, np.nan_to_num(ex.trace.problem.train.X[ex.row])
    change = (ex.trace.coefficients(ex.step.round + 1) - ex.trace.coefficients(ex.step.round))[:, k]
    if len(x) <= FEW_TERMS:
        givens = Givens(lambda m, b, x, d: m + b + x @ d, m=before, b=change[-1], x=x, d=change[:-1])
        facts = ex.say("weights_moved", **givens.shown)
        pairs = zip(*(givens.shown[name].split(", ") for name in "xd"), strict=True)
        working = "{m} + {b}" + "".join(
            f" + {bracketed(value)} × {bracketed(moved)}" for value, moved in pairs
        )
    else:
        total = linear_output(x, change) - change[-1]
        givens = Givens(lambda m, b, S: m + b + S, m=before, b=change[-1], S=total)
        facts, working = ex.say("weights_moved_in_all", **givens.shown), "{m} + {b} + {S}"
    lines = (
        ex.say("row_was", row=ex.row + 1, output=output_name(ex), value=givens.shown["m"]),
        facts,
        ex.say("ask.update", output=output_name(ex)),
    )
    slips = margin_slips(ex, before, after) | {Slip.ETA_TWICE: before + ex.params.eta * (after - before)}
    return ex.number(lines, givens, working, HIDES, Selection(row=ex.row), after, slips)


def class_probability(
    ex: Examiner, margins: np.ndarray, selection: Selection, when: str, slips: dict[Slip, float]
) -> Question:
    k = ex.step.class_index
    if len(margins) <= FEW_CLASSES:
        givens = Givens(lambda m: link_functions.softmax(m[None, :])[0, k], m=margins)
        facts = givens.listed(m=ex.say("margins", classes=", ".join(map(str, ex.trace.classes or ()))))
        working = f"p = {softmax_working(margins, k)}"
    else:
        others = np.exp(np.delete(margins, k).astype(float)).sum()
        givens = Givens(lambda m, rest: np.exp(m) / (np.exp(m) + rest), m=margins[k], rest=others)
        facts = ex.say("one_margin", name=ex.class_name, **givens.shown)
        working = "p = exp({m})/(exp({m}) + {rest})"
    lines = (when, facts, ex.say("ask.probability", name=ex.class_name))
    slips = slips | {Slip.MARGIN_FOR_PROBABILITY: float(margins[k])}
    return ex.number(lines, givens, working, HIDES, selection, slips=slips)
