"""Questions on what a cut is worth, and whether that is enough."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from xgb_core.gain import clipped_score, leaf_weight, soft_threshold, split_gain
from xgb_core.params import Params
from xgb_core.support.reasons import Stop
from xgb_core.trace import Node
from xgb_course.marking import RIGHT, WRONG, Slip, slipped
from xgb_course.questions.examiner import Examiner
from xgb_course.questions.question import Givens, Question, choice_question, number_question
from xgb_viz.formulas.bounds import bounds_of
from xgb_viz.formulas.textbooks import L1_SIZE, SIDES, over_sides
from xgb_viz.steps import Answer, Convention, Selection
from xgb_viz.text.mathml import bracketed
from xgb_viz.text.numerals import distinct_numerals, numeral
from xgb_viz.text.plain_math import plain_math

HIDES = (Answer.GAIN, Answer.PRUNED, Answer.WEIGHT)


class Side(NamedTuple):
    G: float
    H: float
    rows: int


def settings(examiner: Examiner, limits: bool = False) -> str:
    """The parameters that bear on a score and, with `limits`, on which cuts are allowed."""
    params = examiner.params
    if not examiner.textbook.second_order:
        return f"min_samples_leaf = {params.min_samples_leaf}" * (limits and params.min_samples_leaf > 1)
    optional = {"α": params.reg_alpha, "max_delta_step": params.max_delta_step}
    optional["min_child_weight"] = params.min_child_weight * limits
    named = {"λ": params.reg_lambda} | {name: value for name, value in optional.items() if value}
    return ",  ".join(f"{name} = {numeral(value, 6)}" for name, value in named.items())


def with_penalties(lam: Any, alpha: Any, limit: Any) -> Params:
    """Settings in which each penalty is free, so that a slip can leave one out."""
    return Params(reg_lambda=lam, reg_alpha=alpha, max_delta_step=limit)


def weight_of(G: Any, H: Any, low: Any = -np.inf, high: Any = np.inf, **penalties: Any) -> Any:
    return np.clip(leaf_weight(G, H, with_penalties(**penalties)), low, high)


def score_of(G: Any, H: Any, monotone: bool, lam: Any, alpha: Any, limit: Any, **bounds: Any) -> Any:
    """The parabola read at the leaf's weight. Unlike the library's score, this is not rounded to float32."""
    slope = G if limit or monotone else soft_threshold(G, alpha)
    w = weight_of(G, H, lam=lam, alpha=alpha, limit=limit, **bounds)
    return clipped_score(slope, H, w, with_penalties(lam, alpha, limit))


def bounds(node: Node) -> dict[str, float]:
    return {bound.end: bound.value for bound in bounds_of(node)}


def bound_lines(examiner: Examiner, givens: Givens) -> list[str]:
    ends = (end for end in ("low", "high") if end in givens.shown)
    return [examiner.say(f"bound_{end}", value=givens.shown[end]) for end in ends]


def penalties(examiner: Examiner) -> dict[str, float]:
    return {
        "lam": examiner.params.reg_lambda,
        "alpha": examiner.params.reg_alpha,
        "limit": examiner.params.max_delta_step,
    }


def penalty_slips(givens: Givens) -> dict[Slip, float]:
    left_out = {Slip.NO_LAMBDA: "lam", Slip.NO_ALPHA: "alpha", Slip.NO_CLIP: "limit"}
    slips = {slip: givens.result(**{name: 0}) for slip, name in left_out.items()}
    if givens.exact.keys() & {"low", "high"}:
        slips[Slip.NO_BOUNDS] = givens.result(low=-np.inf, high=np.inf)
    return slips


def sides_of_the_cut(examiner: Examiner) -> list[Side]:
    node, tree = examiner.node, examiner.tree
    assert node.best
    parts = node.best.divide(examiner.trace.problem.train.X, node.rows)
    return [Side(tree.g[rows].sum(), tree.h[rows].sum(), len(rows)) for rows in parts]


def cut_lines(examiner: Examiner, left: str, right: str) -> tuple[str, ...]:
    assert examiner.node.best
    cut = examiner.say("node_cut", node=examiner.node.id, test=examiner.test(examiner.node.best))
    return cut, examiner.say("sides", left=left, right=right)


def structure_gain(examiner: Examiner) -> Iterator[Question]:
    node, textbook, gamma = examiner.node, examiner.textbook, examiner.params.gamma
    if not node.best:
        return
    (left, right), gain = sides_of_the_cut(examiner), node.best.gain
    monotone = bool(examiner.params.monotone_constraints)

    def calculate(GL: Any, HL: Any, GR: Any, HR: Any, price: Any, **rest: Any) -> Any:
        sums = ((GL, HL), (GR, HR), (GL + GR, HL + HR))
        bracket = split_gain(*(score_of(G, H, monotone, **rest) for G, H in sums))
        return bracket / 2 - price if textbook.on_paper else bracket

    givens = Givens(
        calculate,
        GL=left.G,
        HL=left.H,
        GR=right.G,
        HR=right.H,
        **penalties(examiner),
        **bounds(node),
        price=gamma / 2,
    )
    slips = penalty_slips(givens) | {
        Slip.ROWS_FOR_H: givens.result(HL=left.rows, HR=right.rows),
        Slip.NO_PARENT: textbook.gain(gain + float(node.algorithm.score(node.G, node.H))),
    }
    rule, bracket = score_working(examiner, left, right)
    if textbook.on_paper:
        slips |= {Slip.NO_HALF: gain - gamma / 2, Slip.NO_GAMMA: gain / 2}
        bracket = f"½ × ({bracket})" + " − {price}" * bool(gamma)
    else:
        slips |= {Slip.HALF: gain / 2, Slip.GAMMA_SUBTRACTED: gain - gamma}
    sides = (
        examiner.say("counted", count=left.rows, sums=givens.listed(GL="G", HL="H")),
        examiner.say("counted", count=right.rows, sums=givens.listed(GR="G", HR="H")),
    )
    price = f",  γ = {numeral(gamma / 2 if textbook.on_paper else gamma)}" if gamma else ""
    ask = examiner.say(f"ask.gain_{examiner.display.convention}")
    lines = (*cut_lines(examiner, *sides), settings(examiner) + price, *bound_lines(examiner, givens), ask)
    working = f"{rule}\n{examiner.say('gain')} = {bracket}"
    yield number_question(lines, givens, working, HIDES, Selection(node=node.id), textbook.gain(gain), slips)


def score_working(examiner: Examiner, left: Side, right: Side) -> tuple[str, str]:
    """The rule for a node's score, and the left's score plus the right's less the whole's."""
    name = examiner.say("similarity" if examiner.display.convention is Convention.SIMILARITY else "score")
    score, places = examiner.textbook.score(), {"GL": "{GL}", "GR": "{GR}", "GP": "({GL} + {GR})"}
    rule = f"{name} = {plain_math(score.rule.replace('$', ''))}"
    if examiner.textbook.clips:
        rule = examiner.say(
            "bounded_score" if examiner.params.monotone_constraints else "clipped_score", name=name
        )
        whole = examiner.textbook.without_noise(left.G + right.G, left.H + right.H)
        sums = zip(SIDES, (left.G, right.G, whole), (left.H, right.H, left.H + right.H), strict=True)
        places |= {
            f"w{side}": bracketed(numeral(weight_of(G, H, **penalties(examiner), **bounds(examiner.node)), 6))
            for side, G, H in sums
        }
    elif examiner.params.reg_alpha:
        rule = rule.replace("T(G)", L1_SIZE.format("G", "α"))
        places = {place: L1_SIZE.format(G, "{alpha}") for place, G in places.items()}
    return rule, plain_math(over_sides(score.worked), HP="{HL} + {HR}", **places)


def fall_in_error(examiner: Examiner) -> Iterator[Question]:
    node, score = examiner.node, examiner.trace.algorithm.score
    if not node.best:
        return
    left, right = sides_of_the_cut(examiner)

    def calculate(GL: Any, HL: Any, GR: Any, HR: Any) -> Any:
        return split_gain(score(GL, HL), score(GR, HR), score(GL + GR, HL + HR))

    givens = Givens(calculate, GL=-left.G, HL=left.H, GR=-right.G, HR=right.H)
    sides = cut_lines(examiner, givens.listed(GL="Σr", HL="n"), givens.listed(GR="Σr", HR="n"))
    worked = plain_math(over_sides(examiner.textbook.score().worked), GP="({GL} + {GR})", HP="({HL} + {HR})")
    slips = {Slip.NO_PARENT: score(left.G, left.H) + score(right.G, right.H)}
    lines, working = (*sides, examiner.say("ask.fall")), f"{examiner.say('fall_rule')}\n{worked}"
    yield number_question(lines, givens, working, HIDES, Selection(node=node.id), node.best.gain, slips)


def made_or_refused(examiner: Examiner) -> Iterator[Question]:
    """Where a weak split is refused at once, not pruned afterwards."""
    node, params = examiner.node, examiner.params
    if not node.best or node.stop not in (None, Stop.GAMMA, Stop.MIN_IMPURITY_DECREASE):
        return
    if params.gamma and not params.prunes:
        facts, reason = against_gamma(examiner, node)
    elif params.min_impurity_decrease:
        total = examiner.trace.algorithm.total_weight
        fall, least = distinct_numerals(node.best.gain / total, params.min_impurity_decrease)
        facts = examiner.say("impurity", fall=numeral(node.best.gain, 6), rows=numeral(total, 6), least=least)
        reason = (
            f"{numeral(node.best.gain, 6)}/{numeral(total, 6)} = {fall} {'<' if node.stop else '≥'} {least}"
        )
    else:
        return
    right = "too_weak" if node.stop else "made"
    markings = {
        examiner.say(f"outcome.{key}"): RIGHT if key == right else WRONG for key in ("made", "too_weak")
    }
    solution = f"{reason}\n{examiner.say(f'outcome.{right}')}"
    yield choice_question(
        (facts, examiner.say("ask.made")), markings, solution, [Answer.PRUNED], Selection(node=node.id)
    )


def against_gamma(examiner: Examiner, node: Node) -> tuple[str, str]:
    """A node's gain as a prompt states it, and the comparison that decides its fate."""
    assert node.best
    gain, gamma = node.best.gain, examiner.params.gamma
    sign = "<" if gain < gamma else "≥"
    if examiner.textbook.on_paper:
        half, price = distinct_numerals(gain / 2, gamma / 2)
        facts = examiner.say(
            "gains_on_paper", node=node.id, test=examiner.test(node.best), gain=half, gamma=price
        )
        return facts, f"{half} − {price} {sign} 0"
    shown, price = distinct_numerals(gain, gamma)
    facts = examiner.say("gains", node=node.id, test=examiner.test(node.best), gain=shown, gamma=price)
    return facts, f"{shown} {sign} {price}"


def kept_or_pruned(examiner: Examiner) -> Iterator[Question]:
    splits = {node: node.best.gain for node in examiner.tree.grown if node.children and node.best}
    gamma = examiner.params.gamma
    saved = [node for node, gain in splits.items() if gain < gamma and not node.stop]
    # The weak split that a strong one saves teaches most; failing that, the closest call.
    node = examiner.selected(splits) or min(saved or splits, key=lambda node: abs(splits[node] - gamma))
    below = [gain for other, gain in splits.items() if node in other.lineage[:-1]]
    facts, reason = against_gamma(examiner, node)
    strongest = distinct_numerals(
        max(below, default=0) / (1 + examiner.textbook.on_paper), gamma / (1 + examiner.textbook.on_paper)
    )[0]
    lines = (
        facts,
        examiner.say("below", gain=strongest) if below else examiner.say("leaves_below"),
        examiner.say("ask.pruned"),
    )
    fate = "pruned" if node.stop else "saved" if node in saved else "kept"
    kept, pruned = examiner.say("fate.stays"), examiner.say("fate.goes")
    wrong = slipped(Slip.WEAK_ABOVE_STRONG) if fate == "saved" else WRONG
    markings = {kept: wrong, pruned: RIGHT} if node.stop else {kept: RIGHT, pruned: wrong}
    solution = examiner.say(f"fate.{fate}", comparison=reason)
    yield choice_question(lines, markings, solution, [Answer.PRUNED], Selection(node=node.id))
