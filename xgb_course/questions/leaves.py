"""Questions on what a leaf holds, on AdaBoost's α, and on a step of the linear booster."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from xgb_core import loss, objectives
from xgb_core.algorithms import AdaBoost
from xgb_core.extensions.linear import penalties as linear_penalties
from xgb_core.trace import Node
from xgb_course.marking import RIGHT, WRONG, Slip
from xgb_course.questions.gains import class_weights, penalties, penalty_slips, settings, side, weight_of
from xgb_course.questions.gradients import sigmoid
from xgb_course.questions.quantiles import quantile_question
from xgb_course.questions.question import Examiner, Givens, Question
from xgb_viz.steps import Answer, Selection
from xgb_viz.text.numerals import apart, numeral

HIDES = (Answer.WEIGHT,)


def of_a_leaf(ex: Examiner) -> Iterator[Question]:
    leaf = ex.selected(ex.tree.leaves) or ex.tree.path(ex.trace.problem.train.X[ex.row])[-1]
    if ex.params.algorithm == "adaboost":
        yield from of_a_stump(ex, leaf)
        return
    if ex.trace.algorithm.line_search:
        yield searched_weight(ex, leaf)
    else:
        yield newton_weight(ex, leaf) if ex.params.algorithm == "xgboost" else mean_residual(ex, leaf)
    if ex.params.eta != 1:
        givens = Givens(lambda eta, w: eta * w, eta=ex.params.eta, w=leaf.weight)
        lines = (
            ex.say("leaf_has", node=leaf.id, givens=givens.listed(w=ex.leaf_symbol, eta="η")),
            ex.say("ask.value"),
        )
        slips = {Slip.NO_ETA: leaf.weight, Slip.ETA_TWICE: ex.params.eta * leaf.value}
        yield ex.number(
            lines,
            givens,
            f"η × {ex.leaf_symbol} = {{eta}} × {{w}}",
            HIDES,
            Selection(node=leaf.id),
            leaf.value,
            slips,
        )


def leaf_slips(ex: Examiner, leaf: Node) -> dict[Slip, float]:
    labels = ex.trace.algorithm.y[leaf.rows, ex.step.class_index]
    return {Slip.ETA_IN_WEIGHT: leaf.value, Slip.MEAN_OF_Y: float(labels.mean())}


def newton_weight(ex: Examiner, leaf: Node) -> Question:
    params, selection = ex.params, Selection(node=leaf.id)
    too_light = max(params.min_child_weight, 1e-300) > leaf.H
    givens = Givens((lambda **_: 0) if too_light else weight_of, G=leaf.G, H=leaf.H, **penalties(ex))
    rule, working = "−G/(H + λ)", "−{G}/({H} + {lam})"
    if params.reg_alpha:
        rule = "−sign(G)·max(|G| − α, 0)/(H + λ)"
        working = "−sign({G}) × max(|{G}| − {alpha}, 0)/({H} + {lam})"
    if params.max_delta_step:
        rule, working = f"clip({rule}, ±max_delta_step)", f"clip({working}, −{{limit}}, {{limit}})"
    working = f"w = {rule} = {working}"
    if too_light:
        H, least = apart(leaf.H, params.min_child_weight)
        working = ex.say("too_light", H=H, least=least) + "\nw"
    lines = (
        ex.say("leaf_rows", node=leaf.id, count=leaf.count, givens=givens.listed(G="G", H="H")),
        settings(ex, limits=too_light),
        ex.say("ask.weight"),
    )
    slips = penalty_slips(givens) | {Slip.ROWS_FOR_H: givens.but(H=leaf.count)} | leaf_slips(ex, leaf)
    return ex.number(lines, givens, working, HIDES, selection, leaf.weight, slips)


def mean_residual(ex: Examiner, leaf: Node) -> Question:
    givens = Givens(lambda S, n: S / n if n else 0, S=-leaf.G, n=leaf.H)
    lines = (ex.say("leaf_has", node=leaf.id, givens=givens.listed(S="Σr", n="n")), ex.say("ask.constant"))
    selection, working = Selection(node=leaf.id), "c = Σr/n = {S}/{n}"
    return ex.number(lines, givens, working, HIDES, selection, leaf.weight, leaf_slips(ex, leaf))


def searched_weight(ex: Examiner, leaf: Node) -> Question:
    """A leaf whose weight comes from the loss itself."""
    margins, selection = ex.trace.margins(ex.step.round), Selection(node=leaf.id)
    residuals, weights = ex.trace.algorithm.residuals(leaf.rows, margins)
    s = np.ones(len(residuals)) if weights is None else weights
    slips = leaf_slips(ex, leaf) | {Slip.NO_LINE_SEARCH: -leaf.G / leaf.H if leaf.H else np.nan}
    match ex.trace.algorithm.loss_at(margins):
        case objectives.Huber(delta):
            median = float(np.quantile(residuals, 0.5, weights=weights, method="inverted_cdf"))
            clipped = s @ np.clip(residuals - median, -delta, delta)
            givens = Givens(lambda m, S, n: m + S / n, m=median, S=clipped, n=s.sum())
            facts = ex.say("huber_leaf", node=leaf.id, **givens.shown)
            working = "c = m + Σclip(y − ŷ − m, −δ, δ)/n = {m} + {S}/{n}"
        case loss.Logistic():
            p = sigmoid(margins[leaf.rows, 0])
            givens = Givens(lambda S, V: S / V, S=-leaf.G, V=s @ np.maximum(p * (1 - p), loss.LEAST_H))
            sums = givens.listed(S="Σ(y − p)", V="Σp(1 − p)")
            facts = ex.say("logistic_leaf", node=leaf.id, count=leaf.count, givens=sums)
            working = "c = Σ(y − p)/Σp(1 − p) = {S}/{V}"
        case _:
            subject = ex.say("residuals_of", node=leaf.id)
            return quantile_question(ex, subject, residuals, leaf.weight, "ask.constant", HIDES, selection)
    return ex.number((facts, ex.say("ask.constant")), givens, working, HIDES, selection, leaf.weight, slips)


def of_a_stump(ex: Examiner, leaf: Node) -> Iterator[Question]:
    algorithm, leaves = ex.trace.algorithm, ex.tree.leaves
    assert isinstance(algorithm, AdaBoost)
    plus, minus = class_weights(leaf.G, leaf.H)
    markings = {
        label: RIGHT if vote == leaf.weight or plus == minus else WRONG
        for label, vote in (("+1", 1), ("−1", -1))
    }
    lines: tuple[str, ...] = (
        ex.say("leaf_has", node=leaf.id, givens=side(ex, leaf.G, leaf.H)),
        ex.say("ask.vote"),
    )
    solution = ex.say("vote_is", vote=numeral(leaf.weight, signed=True))
    yield ex.choice(lines, markings, solution, HIDES, Selection(node=leaf.id))

    e = algorithm.error([(each.G, each.H) for each in leaves])
    votes = np.sign(ex.tree.output(ex.trace.problem.train.X))
    missed = votes != 2 * algorithm.y[:, 0] - 1
    givens = Givens(
        lambda e, eta: eta * np.log((1 - e) / e) / 2, e=max(e, algorithm.noise), eta=ex.params.eta
    )
    shrunk = ex.params.eta != 1
    working = "α = " + "η·" * shrunk + "½·ln((1 − e)/e) = " + "{eta} × " * shrunk + "½ × ln((1 − {e})/{e})"
    lines = (
        ex.say("perfect") if e <= algorithm.noise else ex.say("missed", count=missed.sum(), rows=len(votes)),
        givens.listed(e="e", **({"eta": "η"} if shrunk else {})),
        ex.say("ask.alpha"),
    )
    alpha = ex.tree.coefficient
    slips = {
        Slip.ALPHA_DOUBLED: 2 * alpha,
        Slip.LOG_BASE: alpha / np.log(10),
        Slip.NO_ETA: givens.but(eta=1),
        Slip.ROWS_FOR_WEIGHTS: givens.but(e=missed.mean()),
    }
    yield ex.number(lines, givens, working, HIDES, Selection(), alpha, slips)


def of_a_coordinate(ex: Examiner) -> Iterator[Question]:
    moves = [move for move in ex.trace.rounds[ex.step.round].moves if move.class_index == ex.step.class_index]
    move = moves[ex.step.node]
    lam, alpha = (
        (0.0, 0.0)
        if move.column is None
        else linear_penalties(ex.trace.problem.params, ex.trace.problem.train.total_weight)
    )
    stuck = move.H < 1e-5

    def formula(w: Any, G: Any, H: Any, eta: Any, **rest: Any) -> Any:
        return w if stuck else w + eta * (weight_of(G - H * w, H, **rest) - w)

    givens = Givens(
        formula, w=move.before, G=move.G, H=move.H, eta=ex.params.eta, lam=lam, alpha=alpha, limit=0
    )
    if move.column is None:
        facts = ex.say("bias_has", givens=givens.listed(w="w", G="G = Σg", H="H = Σh", eta="η"))
    else:
        symbols = {"w": "w", "G": "G = Σg·x", "H": "H = Σh·x²", "eta": "η"}
        symbols |= {name: symbol for name, symbol in (("lam", "nλ"), ("alpha", "nα")) if givens.exact[name]}
        facts = ex.say(
            "weight_has", name=ex.trace.problem.features[move.column], givens=givens.listed(**symbols)
        )
    working = "w − η·G/H = {w} − {eta} × {G}/{H}"
    if stuck:
        working = ex.say("no_curvature") + "\nw"
    elif lam or alpha:
        top = "sign({H} × {w} − {G}) × max(|{H} × {w} − {G}| − {alpha}, 0)" if alpha else "({H} × {w} − {G})"
        rule = "sign(Hw − G)·max(|Hw − G| − nα, 0)" if alpha else "(Hw − G)"
        working = f"w + η·({rule}/(H + nλ) − w) = {{w}} + {{eta}} × ({top}/({{H}} + {{lam}}) − {{w}})"
    slips = penalty_slips(givens) | {Slip.NO_ETA: move.target, Slip.UNCHANGED: move.before}
    lines, selection = (facts, ex.say("ask.coordinate")), Selection(feature=move.column)
    yield ex.number(lines, givens, working, HIDES, selection, move.after, slips)
