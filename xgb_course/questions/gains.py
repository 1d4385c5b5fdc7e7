"""Questions on what a cut is worth, and whether that is enough."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from xgb_core.support.reasons import Stop
from xgb_core.trace import Node
from xgb_course.marking import RIGHT, WRONG, Slip, slipped
from xgb_course.questions.question import Examiner, Givens, Question
from xgb_viz.steps import Answer, Convention, Selection
from xgb_viz.text.mathml import bracketed
from xgb_viz.text.numerals import apart, numeral
from xgb_viz.text.phrases import shown_gain

HIDES = (Answer.GAIN, Answer.PRUNED, Answer.WEIGHT)


def on_paper(ex: Examiner) -> bool:
    return ex.params.algorithm == "xgboost" and ex.display.convention is Convention.PAPER


def displayed(ex: Examiner, gain: float) -> float:
    return shown_gain(gain, ex.params, ex.display.convention)


def settings(ex: Examiner, limits: bool = False) -> str:
    """The parameters that bear on a score and, with `limits`, on which cuts are allowed."""
    params = ex.params
    if params.algorithm != "xgboost":
        return f"min_samples_leaf = {params.min_samples_leaf}" * (limits and params.min_samples_leaf > 1)
    optional = {"α": params.reg_alpha, "max_delta_step": params.max_delta_step}
    optional["min_child_weight"] = params.min_child_weight * limits
    named = {"λ": params.reg_lambda} | {name: value for name, value in optional.items() if value}
    return ",  ".join(f"{name} = {numeral(value, 6)}" for name, value in named.items())


def side(ex: Examiner, G: float, H: float) -> str:
    """The sums of one side of a cut, as the algorithm's own textbook names them."""
    if ex.params.algorithm == "adaboost":
        plus, minus = class_weights(G, H)
        return f"W₊ = {numeral(plus)}, W₋ = {numeral(minus)}"
    if ex.params.algorithm == "xgboost":
        return f"G = {numeral(G, 5)}, H = {numeral(H, 5)}"
    return f"Σr = {numeral(-G, 5)}, n = {numeral(H, 5)}"


def class_weights(G: float, H: float) -> tuple[float, float]:
    """AdaBoost's weight on the rows labelled +1, and on those labelled −1."""
    return round((H - G) / 2, 12), round((H + G) / 2, 12)


def merit(ex: Examiner, cut: Any) -> str:
    """A line of `node.candidates()` by the figure that ranks it."""
    if ex.params.algorithm == "adaboost":
        error = min(class_weights(cut.G_left, cut.H_left)) + min(class_weights(cut.G_right, cut.H_right))
        return ex.say("merit.error", value=numeral(error))
    key = "gain" if ex.params.algorithm == "xgboost" else "fall"
    return ex.say(f"merit.{key}", value=numeral(displayed(ex, cut.gain)))


def weight_of(G: Any, H: Any, lam: Any, alpha: Any, limit: Any) -> Any:
    """The core's leaf weight with each parameter free, so that a slip can leave one out."""
    w = -(G - np.clip(G, -alpha, alpha)) / (H + lam)
    return np.clip(w, -limit, limit) if limit else w


def score_of(G: Any, H: Any, lam: Any, alpha: Any, limit: Any) -> Any:
    w = weight_of(G, H, lam, alpha, limit)
    return -(2 * G * w + (H + lam) * w**2) if limit else (H + lam) * w**2


def penalties(ex: Examiner) -> dict[str, float]:
    return {"lam": ex.params.reg_lambda, "alpha": ex.params.reg_alpha, "limit": ex.params.max_delta_step}


def penalty_slips(givens: Givens) -> dict[Slip, float]:
    left_out = {Slip.NO_LAMBDA: "lam", Slip.NO_ALPHA: "alpha", Slip.NO_CLIP: "limit"}
    return {slip: givens.but(**{name: 0}) for slip, name in left_out.items()}


def of_the_cut(ex: Examiner) -> Iterator[Question]:
    node = ex.node
    if node.best:
        parts = node.best.divide(ex.trace.problem.train.X, node.rows)
        (GL, GR), (HL, HR) = ([terms[rows].sum() for rows in parts] for terms in (ex.tree.g, ex.tree.h))
        if ex.params.algorithm == "adaboost":
            yield weighted_error(ex, GL, HL, GR, HR)
        elif ex.params.algorithm == "xgboost":
            yield structure_gain(ex, {"GL": GL, "HL": HL, "GR": GR, "HR": HR}, *map(len, parts))
        else:
            yield fall_in_error(ex, GL, HL, GR, HR)


def cut_lines(ex: Examiner, left: str, right: str) -> tuple[str, ...]:
    return ex.say("node_cut", node=ex.node.id, test=ex.test(ex.node.best)), ex.say(
        "sides", left=left, right=right
    )


def structure_gain(ex: Examiner, sums: dict[str, float], left_rows: int, right_rows: int) -> Question:
    assert ex.node.best
    paper, gain, gamma = on_paper(ex), ex.node.best.gain, ex.params.gamma

    def formula(GL: Any, HL: Any, GR: Any, HR: Any, price: Any, **rest: Any) -> Any:
        bracket = score_of(GL, HL, **rest) + score_of(GR, HR, **rest) - score_of(GL + GR, HL + HR, **rest)
        return bracket / 2 - price if paper else bracket

    givens = Givens(formula, **sums, **penalties(ex), price=gamma / 2)
    parent = float(ex.trace.algorithm.score(ex.node.G, ex.node.H))
    slips = penalty_slips(givens) | {
        Slip.ROWS_FOR_H: givens.but(HL=left_rows, HR=right_rows),
        Slip.NO_PARENT: displayed(ex, gain + parent),
    }
    if paper:
        slips |= {Slip.NO_HALF: gain - gamma / 2, Slip.NO_GAMMA: gain / 2}
    else:
        slips |= {Slip.HALF: gain / 2, Slip.GAMMA_SUBTRACTED: gain - gamma}
    left = ex.say("counted", count=left_rows, sums=givens.listed(GL="G", HL="H"))
    right = ex.say("counted", count=right_rows, sums=givens.listed(GR="G", HR="H"))
    price = f",  γ = {numeral(gamma / 2 if paper else gamma)}" if gamma else ""
    lines = (*cut_lines(ex, left, right), settings(ex) + price, ex.say(f"ask.gain_{ex.display.convention}"))
    rule, terms = score_terms(ex, sums)
    bracket = "{} + {} − {}".format(*terms)
    working = f"{rule}\n{ex.say('gain')} = " + (
        f"½ × ({bracket})" + " − {price}" * bool(gamma) if paper else bracket
    )
    return ex.number(lines, givens, working, HIDES, Selection(node=ex.node.id), displayed(ex, gain), slips)


def score_terms(ex: Examiner, sums: dict[str, float]) -> tuple[str, list[str]]:
    """The rule for a node's score, and the scores of the left, the right and the whole, to be filled in."""
    name = ex.say("similarity" if ex.display.convention is Convention.SIMILARITY else "score")
    nodes = [("{GL}", "{HL}"), ("{GR}", "{HR}"), ("({GL} + {GR})", "{HL} + {HR}")]
    if ex.params.max_delta_step:
        GL, HL, GR, HR = sums.values()
        weights = [weight_of(G, H, **penalties(ex)) for G, H in ((GL, HL), (GR, HR), (GL + GR, HL + HR))]
        terms = [
            f"(−2 × {G} × {w} − ({H} + {{lam}}) × {w}²)"
            for (G, H), w in zip(nodes, (bracketed(numeral(w, 6)) for w in weights), strict=True)
        ]
        return ex.say("clipped_score", name=name), terms
    top = "max(|{}| − {{alpha}}, 0)²" if ex.params.reg_alpha else "{}²"
    rule = f"{name} = {'max(|G| − α, 0)²' if ex.params.reg_alpha else 'G²'}/(H + λ)"
    return rule, [f"{top.format(G)}/({H} + {{lam}})" for G, H in nodes]


def fall_in_error(ex: Examiner, GL: float, HL: float, GR: float, HR: float) -> Question:
    assert ex.node.best
    givens = Givens(lambda L, m, R, n: L**2 / m + R**2 / n - (L + R) ** 2 / (m + n), L=-GL, m=HL, R=-GR, n=HR)
    sides = cut_lines(ex, givens.listed(L="Σr", m="n"), givens.listed(R="Σr", n="n"))
    working = ex.say("fall_rule") + "\n{L}²/{m} + {R}²/{n} − ({L} + {R})²/({m} + {n})"
    slips = {Slip.NO_PARENT: GL**2 / HL + GR**2 / HR}
    lines, selection = (*sides, ex.say("ask.fall")), Selection(node=ex.node.id)
    return ex.number(lines, givens, working, HIDES, selection, ex.node.best.gain, slips)


def weighted_error(ex: Examiner, GL: float, HL: float, GR: float, HR: float) -> Question:
    (a, b), (c, d) = class_weights(GL, HL), class_weights(GR, HR)
    givens = Givens(lambda a, b, c, d: min(a, b) + min(c, d), a=a, b=b, c=c, d=d)
    sides = cut_lines(ex, givens.listed(a="W₊", b="W₋"), givens.listed(c="W₊", d="W₋"))
    slips = {Slip.ACCURACY_FOR_ERROR: HL + HR - givens.but()}
    lines, working = (*sides, ex.say("ask.cut_error")), "e = min({a}, {b}) + min({c}, {d})"
    return ex.number(lines, givens, working, HIDES, Selection(node=ex.node.id), slips=slips)


def made_or_refused(ex: Examiner) -> Iterator[Question]:
    """Where a weak split is refused at once, not pruned afterwards."""
    node, params = ex.node, ex.params
    if not node.best or node.stop not in (None, Stop.GAMMA, Stop.MIN_IMPURITY_DECREASE):
        return
    if params.gamma and not params.prunes:
        facts, reason = against_gamma(ex, node)
    elif params.min_impurity_decrease:
        rows = ex.trace.algorithm.weights
        total = len(ex.tree.g) if rows is None else rows.sum()
        fall, least = apart(node.best.gain / total, params.min_impurity_decrease)
        facts = ex.say("impurity", fall=numeral(node.best.gain, 6), rows=numeral(total, 6), least=least)
        reason = (
            f"{numeral(node.best.gain, 6)}/{numeral(total, 6)} = {fall} {'<' if node.stop else '≥'} {least}"
        )
    else:
        return
    right = "too_weak" if node.stop else "made"
    markings = {ex.say(f"outcome.{key}"): RIGHT if key == right else WRONG for key in ("made", "too_weak")}
    solution = f"{reason}\n{ex.say(f'outcome.{right}')}"
    yield ex.choice((facts, ex.say("ask.made")), markings, solution, [Answer.PRUNED], Selection(node=node.id))


def against_gamma(ex: Examiner, node: Node) -> tuple[str, str]:
    """A node's gain as a prompt states it, and the comparison that decides its fate."""
    assert node.best
    gain, gamma = node.best.gain, ex.params.gamma
    sign = "<" if gain < gamma else "≥"
    if on_paper(ex):
        half, price = apart(gain / 2, gamma / 2)
        facts = ex.say("gains_on_paper", node=node.id, test=ex.test(node.best), gain=half, gamma=price)
        return facts, f"{half} − {price} {sign} 0"
    shown, price = apart(gain, gamma)
    facts = ex.say("gains", node=node.id, test=ex.test(node.best), gain=shown, gamma=price)
    return facts, f"{shown} {sign} {price}"


def kept_or_pruned(ex: Examiner) -> Iterator[Question]:
    splits = {node: node.best.gain for node in ex.tree.grown if node.children and node.best}
    gamma = ex.params.gamma
    saved = [node for node, gain in splits.items() if gain < gamma and not node.stop]
    # The weak split that a strong one saves teaches most; failing that, the closest call.
    node = ex.selected(splits) or min(saved or splits, key=lambda node: abs(splits[node] - gamma))
    below = [gain for other, gain in splits.items() if node in other.lineage[:-1]]
    facts, reason = against_gamma(ex, node)
    strongest = apart(max(below, default=0) / (1 + on_paper(ex)), gamma / (1 + on_paper(ex)))[0]
    lines = (
        facts,
        ex.say("below", gain=strongest) if below else ex.say("leaves_below"),
        ex.say("ask.pruned"),
    )
    fate = "pruned" if node.stop else "saved" if node in saved else "kept"
    kept, pruned = ex.say("fate.stays"), ex.say("fate.goes")
    wrong = slipped(Slip.WEAK_ABOVE_STRONG) if fate == "saved" else WRONG
    markings = {kept: wrong, pruned: RIGHT} if node.stop else {kept: RIGHT, pruned: wrong}
    solution = ex.say(f"fate.{fate}", comparison=reason)
    yield ex.choice(lines, markings, solution, [Answer.PRUNED], Selection(node=node.id))
