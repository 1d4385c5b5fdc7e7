"""Questions on what a leaf holds, and on a step of the linear booster."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from xgb_core.extensions.linear import LEAST_CURVATURE
from xgb_core.extensions.linear import penalties as linear_penalties
from xgb_core.objectives import Huber
from xgb_core.objectives.quantile_rules import lower_quantile
from xgb_core.trace import Node
from xgb_course.marking import Slip
from xgb_course.questions.examiner import Examiner
from xgb_course.questions.gains import bound_lines, bounds, penalties, penalty_slips, settings, weight_of
from xgb_course.questions.quantiles import quantile_question
from xgb_course.questions.question import Givens, Question, number_question
from xgb_viz.formulas.bounds import holding_bound
from xgb_viz.formulas.linear_step import MOVE, UNPENALISED_MOVE, best_weight
from xgb_viz.formulas.link_formulas import FACTOR, LINKS
from xgb_viz.formulas.textbooks import HUBER_LEAF, L1_SIZE, LOGISTIC_LEAF
from xgb_viz.steps import Answer, Selection
from xgb_viz.text.numerals import distinct_numerals
from xgb_viz.text.plain_math import plain_math, plain_working

HIDES = (Answer.WEIGHT,)


def of_a_leaf(examiner: Examiner) -> Iterator[Question]:
    leaf, eta, symbol = examiner.chosen_leaf, examiner.params.eta, examiner.textbook.weight_symbol
    if examiner.trace.algorithm.line_search:
        yield searched_weight(examiner, leaf)
    else:
        yield (newton_weight if examiner.textbook.second_order else mean_residual)(examiner, leaf)
    weight, value = examiner.textbook.held(leaf)
    if eta != 1:
        givens = Givens(lambda eta, w: eta * w, eta=eta, w=weight)
        facts = examiner.say("leaf_has", node=leaf.id, givens=givens.listed(w=symbol, eta="η"))
        worked = examiner.textbook.leaf_value().worked
        working = f"{plain_math(worked, eta='η', w=symbol)} = {plain_math(worked)}"
        slips = {Slip.NO_ETA: weight, Slip.ETA_TWICE: eta * value}
        lines = (facts, examiner.say("ask.value"))
        yield number_question(lines, givens, working, HIDES, Selection(node=leaf.id), value, slips)
    if examiner.textbook.link is LINKS["log"]:
        yield factor(examiner, leaf)


def factor(examiner: Examiner, leaf: Node) -> Question:
    """Under the log link, adding to the margin multiplies the prediction."""
    givens = Givens(lambda value: np.exp(value), value=leaf.value)
    lines = (examiner.say("leaf_adds", node=leaf.id, **givens.shown), examiner.say("ask.factor"))
    slips = {Slip.MARGIN_FOR_MEAN: leaf.value}
    return number_question(lines, givens, plain_working(FACTOR), HIDES, Selection(node=leaf.id), slips=slips)


def soft_thresholded(value: str, alpha: str, times: str) -> str:
    """T(value), spelled out for a calculator."""
    return f"sign({value}){times}{L1_SIZE.format(value, alpha)}"


def leaf_slips(examiner: Examiner, leaf: Node) -> dict[Slip, float]:
    labels = examiner.trace.algorithm.y[leaf.rows, examiner.k]
    return {Slip.ETA_IN_WEIGHT: examiner.textbook.held(leaf)[1], Slip.MEAN_OF_Y: float(labels.mean())}


def newton_weight(examiner: Examiner, leaf: Node) -> Question:
    params, selection = examiner.params, Selection(node=leaf.id)
    too_light = max(params.min_child_weight, 1e-300) > leaf.H
    G = examiner.textbook.without_noise(leaf.G, leaf.H)
    givens = Givens(
        (lambda **_: 0) if too_light else weight_of, G=G, H=leaf.H, **penalties(examiner), **bounds(leaf)
    )
    top = soft_thresholded("{G}", "{alpha}", " × ") if params.reg_alpha else "{G}"
    formula, places = examiner.textbook.leaf(), {"G": top}
    if bound := holding_bound(leaf):
        formula, places["bound"] = bound.holding(formula), f"{{{bound.end}}}"
    working = plain_working(formula, **places).replace("T(G)", soft_thresholded("G", "α", "·"))
    if too_light:
        H, least = distinct_numerals(leaf.H, params.min_child_weight)
        working = examiner.say("too_light", H=H, least=least) + "\nw"
    lines = (
        examiner.say("leaf_rows", node=leaf.id, count=leaf.count, givens=givens.listed(G="G", H="H")),
        settings(examiner, limits=too_light),
        *bound_lines(examiner, givens),
        examiner.say("ask.weight"),
    )
    slips = (
        penalty_slips(givens) | {Slip.ROWS_FOR_H: givens.result(H=leaf.count)} | leaf_slips(examiner, leaf)
    )
    return number_question(lines, givens, working, HIDES, selection, examiner.textbook.held(leaf)[0], slips)


def mean_residual(examiner: Examiner, leaf: Node) -> Question:
    total, weight = examiner.textbook.without_noise(-leaf.G, leaf.H), examiner.textbook.held(leaf)[0]
    givens = Givens(lambda G, H: examiner.trace.algorithm.weight(-G, H), G=total, H=leaf.H)
    facts = examiner.say("leaf_has", node=leaf.id, givens=givens.listed(G="Σr", H="n"))
    lines, working = (facts, examiner.say("ask.constant")), plain_working(examiner.textbook.leaf())
    slips = leaf_slips(examiner, leaf)
    return number_question(lines, givens, working, HIDES, Selection(node=leaf.id), weight, slips)


def searched_weight(examiner: Examiner, leaf: Node) -> Question:
    """A leaf whose weight comes from the loss itself."""
    algorithm, margins, selection = examiner.trace.algorithm, examiner.before, Selection(node=leaf.id)
    loss, (residuals, weights) = algorithm.loss_at(margins), algorithm.residuals(leaf.rows, margins)
    s = np.ones(len(residuals)) if weights is None else weights
    match examiner.textbook.loss.leaf_rule:
        case "huber":
            assert isinstance(loss, Huber)
            median = lower_quantile(residuals, 0.5, weights)
            clipped = s @ np.clip(residuals - median, -loss.delta, loss.delta)
            givens = Givens(lambda m, S, n: m + S / n, m=median, S=clipped, n=s.sum())
            facts = examiner.say("huber_leaf", node=leaf.id, **givens.shown)
            working = plain_working(HUBER_LEAF)
        case "logistic":
            _, h = loss.gradients(algorithm.y[leaf.rows], margins[leaf.rows])
            givens = Givens(lambda G, H: G / H, G=-leaf.G, H=s @ h[:, 0])
            sums = givens.listed(G="Σ(y − p)", H="Σp(1 − p)")
            facts = examiner.say("logistic_leaf", node=leaf.id, count=leaf.count, givens=sums)
            working = plain_working(LOGISTIC_LEAF).replace("Σr", "Σ(y − p)")
        case "median" | "quantile":
            subject = examiner.say("residuals_of", node=leaf.id)
            return quantile_question(
                examiner, subject, residuals, leaf.weight, "ask.constant", HIDES, selection
            )
        case unknown:
            raise KeyError(unknown)
    slips = leaf_slips(examiner, leaf) | {Slip.NO_LINE_SEARCH: -leaf.G / leaf.H if leaf.H else np.nan}
    return number_question(
        (facts, examiner.say("ask.constant")), givens, working, HIDES, selection, leaf.weight, slips
    )


def of_a_coordinate(examiner: Examiner) -> Iterator[Question]:
    moves = [
        move for move in examiner.trace.rounds[examiner.step.round].moves if move.class_index == examiner.k
    ]
    move = moves[examiner.step.node]
    lam, alpha = (
        (0.0, 0.0)
        if move.column is None
        else linear_penalties(examiner.params, examiner.trace.algorithm.total_weight)
    )
    stuck = move.H < LEAST_CURVATURE

    def calculate(w: Any, G: Any, H: Any, eta: Any, **rest: Any) -> Any:
        return w if stuck else w + eta * (weight_of(G - H * w, H, **rest) - w)

    givens = Givens(
        calculate, w=move.before, G=move.G, H=move.H, eta=examiner.params.eta, lam=lam, alpha=alpha, limit=0
    )
    if move.column is None:
        facts = examiner.say("bias_has", givens=givens.listed(w="w", G="G = Σg", H="H = Σh", eta="η"))
    else:
        symbols = {"w": "w", "G": "G = Σg·x", "H": "H = Σh·x²", "eta": "η"}
        symbols |= {name: symbol for name, symbol in (("lam", "nλ"), ("alpha", "nα")) if givens.exact[name]}
        facts = examiner.say(
            "weight_has", name=examiner.trace.problem.features[move.column], givens=givens.listed(**symbols)
        )
    working = plain_working(UNPENALISED_MOVE)
    if stuck:
        working = examiner.say("no_curvature") + "\nw"
    elif lam or alpha:
        rule, worked = map(plain_math, best_weight(l1=alpha > 0)[1:])
        rule = rule.replace("T(Hw − G)", soft_thresholded("Hw − G", "nα", "·"))
        worked = worked.replace("T({H} × {w} − {G})", soft_thresholded("{H} × {w} − {G}", "{alpha}", " × "))
        working = f"w + η·({rule} − w) = {plain_math(MOVE.worked, target=worked)}"
    slips = penalty_slips(givens) | {Slip.NO_ETA: move.target, Slip.UNCHANGED: move.before}
    lines, selection = (facts, examiner.say("ask.coordinate")), Selection(feature=move.column)
    yield number_question(lines, givens, working, HIDES, selection, move.after, slips)
