"""Questions on what a tree is fitted to: g and h, the residual, or AdaBoost's row weight."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from xgb_core import link as link_functions
from xgb_core import loss, objectives
from xgb_core.algorithms import AdaBoost
from xgb_course.marking import RIGHT, WRONG, Slip
from xgb_course.questions.question import Examiner, Givens, Question
from xgb_viz.steps import Answer, Selection
from xgb_viz.text.numerals import apart, numeral

HIDES = (Answer.GRADIENTS,)
FEW_CLASSES = 5  # of more, a prompt gives the probability in place of all the margins


class Derivative(NamedTuple):
    formula: Callable[..., Any]
    symbols: str
    working: str


class RowLoss(NamedTuple):
    """One row's loss as a prompt states it, with its derivatives."""

    key: str
    figures: dict[str, Any]
    symbols: dict[str, str]
    g: Derivative
    h: Derivative = Derivative(lambda **_: 1, "", "1")
    first: str = ""  # a line of working that comes before both


def sigmoid(margin: Any) -> Any:
    return np.exp(-np.logaddexp(0, -margin))


def row_loss(ex: Examiner) -> RowLoss | None:
    margins, k = ex.trace.margins(ex.step.round), ex.step.class_index
    figures = {"y": ex.trace.algorithm.y[ex.row, k], "m": margins[ex.row, k]}
    symbols = {"y": "y", "m": "ŷ"}
    match ex.trace.algorithm.loss_at(margins):
        case loss.SquaredError():
            return RowLoss("squared", figures, symbols, Derivative(lambda y, m: m - y, "ŷ − y", "{m} − {y}"))
        case objectives.AbsoluteError():
            g = Derivative(lambda y, m: np.sign(m - y), "sign(ŷ − y)", "sign({m} − {y})")
            return RowLoss("absolute", figures, symbols, g)
        case objectives.Quantile(level):
            g = Derivative(lambda y, m, q: (m >= y) - q, "[ŷ ≥ y] − τ", "[{m} ≥ {y}] − {q}")
            return RowLoss("quantile", figures | {"q": level}, symbols | {"q": "τ"}, g)
        case objectives.Huber(delta):
            working = "clip({m} − {y}, −{d}, {d})"
            g = Derivative(lambda y, m, d: np.clip(m - y, -d, d), "clip(ŷ − y, −δ, δ)", working)
            return RowLoss("huber", figures | {"d": delta}, symbols | {"d": "δ"}, g)
        case loss.Logistic():
            p = float(sigmoid(float(figures["m"])))
            first = f"p = 1/(1 + exp(−{{m}})) = {probability(p)}"
            return of_probability("logistic", figures, symbols | {"m": ex.say("margin")}, sigmoid, p, first)
        case objectives.Softmax():
            p = float(link_functions.softmax(margins[[ex.row]].astype(float))[0, k])
            if margins.shape[1] > FEW_CLASSES:
                return of_probability("softmax", figures | {"m": p}, symbols | {"m": "p"}, lambda m: m, p, "")
            return of_probability(
                "softmax",
                figures | {"m": margins[ex.row]},
                symbols | {"m": ex.say("margins", classes=", ".join(map(str, ex.trace.classes or ())))},
                lambda m: link_functions.softmax(m[None, :])[0, k],
                p,
                f"p = {softmax_working(margins[ex.row], k)} = {probability(p)}",
            )
    return None


def probability(p: float) -> str:
    """With digits enough that 1 − p has four of its own."""
    return numeral(p, 4 + int(np.clip(-np.log10(max(1 - p, 1e-12)), 0, 8)))


def softmax_working(margins: Any, k: int) -> str:
    powers = [f"exp({numeral(margin, 5)})" for margin in margins]
    return f"{powers[k]}/({' + '.join(powers)})"


def of_probability(
    key: str, figures: dict[str, Any], symbols: dict[str, str], link: Callable[..., Any], p: float, first: str
) -> RowLoss:
    times, shown = (2 if key == "softmax" else 1), probability(p)
    g = Derivative(lambda y, m: link(m) - y, "p − y", f"{shown} − {{y}}")
    h = Derivative(
        lambda y, m: times * link(m) * (1 - link(m)),
        "2" * (times == 2) + "p(1 − p)",
        "2 × " * (times == 2) + f"{shown} × (1 − {shown})",
    )
    return RowLoss(key, figures, symbols, g, h, first)


def of_a_row(ex: Examiner) -> Iterator[Question]:
    if ex.params.algorithm == "adaboost":
        yield row_weight(ex)
    elif stated := row_loss(ex):
        for name in ("g", "h") if ex.params.algorithm == "xgboost" else ("r",):
            yield derivative(ex, stated, name)


def derivative(ex: Examiner, stated: RowLoss, name: str) -> Question:
    """XGBoost's g or h, which carry the row's weight, or the residual r = −g of its ancestors."""
    formula, symbols, working = stated.h if name == "h" else stated.g
    weights = None if name == "r" else ex.trace.algorithm.weights
    weight = 1.0 if weights is None else float(weights[ex.row])
    factor = -1.0 if name == "r" else weight
    if name == "r":
        symbols, working = f"−{symbols}", f"−{working}"
        if stated.key in ("squared", "logistic", "quantile"):  # a difference, which is turned round
            symbols = " − ".join(reversed(stated.g.symbols.split(" − ")))
            working = " − ".join(reversed(stated.g.working.split(" − ")))
    elif weight != 1:
        symbols, working = f"s × ({symbols or 1})", f"{numeral(weight)} × ({working})"
    givens = Givens(lambda **figures: factor * formula(**figures), **stated.figures)
    y, margin = (
        float(stated.figures["y"]),
        float(ex.trace.margins(ex.step.round)[ex.row, ex.step.class_index]),
    )
    slips = {Slip.NO_WEIGHT: givens.but() / weight} if weight not in (0, 1) else {}
    if stated.key == "squared":
        slips[Slip.LOSS_DOUBLED] = 2 * givens.but()
    elif stated.key in ("logistic", "softmax"):
        slips[Slip.MARGIN_FOR_PROBABILITY] = factor * (margin * (1 - margin) if name == "h" else margin - y)
        if name == "h" and stated.key == "softmax":
            slips[Slip.SOFTMAX_H] = givens.but() / 2
    lines = (
        ex.say(f"loss.{stated.key}", name=ex.class_name),
        ex.say("row_has", row=ex.row + 1, givens=givens.listed(**stated.symbols)),
        ex.say("row_weight", weight=numeral(weight)) * (weight != 1),
        ex.say("ask.residual" if name == "r" and stated.key == "squared" else f"ask.{name}"),
    )
    steps = " = ".join(part for part in (name, symbols, working) if part not in ("", "1"))
    working = f"{stated.first}\n{steps}".strip()
    right = None
    if name != "r":
        right = ex.trace.rounds[ex.step.round].gradients[name == "h"][ex.row, ex.step.class_index]
    return ex.number(lines, givens, working, HIDES, Selection(row=ex.row), right, slips)


def row_weight(ex: Examiner) -> Question:
    """AdaBoost's weight of a row, from its weight in the round before."""
    if ex.step.round == 0:
        return first_weight(ex)
    algorithm, before = ex.trace.algorithm, ex.trace.rounds[ex.step.round - 1].trees[0]
    assert isinstance(algorithm, AdaBoost)
    givens = Givens(
        lambda w, a, e, y, v: w * np.exp(-a * y * v) / (e * np.exp(a) + (1 - e) * np.exp(-a)),
        w=before.h[ex.row],
        a=before.coefficient,
        e=algorithm.error([(leaf.G, leaf.H) for leaf in before.leaves]),
        y=2 * algorithm.y[ex.row, 0] - 1,
        v=before.path(ex.trace.problem.train.X[ex.row])[-1].weight,
    )
    w, a, e, y, v = givens.exact.values()
    Z = numeral(e * np.exp(a) + (1 - e) * np.exp(-a), 5)
    working = (
        f"Z = e·exp(α) + (1 − e)·exp(−α) = {{e}} × exp({{a}}) + (1 − {{e}}) × exp(−{{a}}) = {Z}\n"
        f"w·exp(−α·y·G(x))/Z = {{w}} × exp(−{{a}} × {{y}} × {{v}})/{Z}"
    )
    lines = (
        ex.say("last_stump", round=ex.step.round, givens=givens.listed(e="e", a="α")),
        ex.say("row_had", row=ex.row + 1, givens=givens.listed(w="w", y="y"), vote=givens.shown["v"]),
        ex.say("ask.row_weight"),
    )
    slips = {
        Slip.UNCHANGED: w,
        Slip.NOT_NORMALISED: w * np.exp(-a * y * v),
        Slip.WEIGHT_REVERSED: givens.but(v=-v),
    }
    return ex.number(lines, givens, working, HIDES, Selection(row=ex.row), ex.tree.h[ex.row], slips)


def first_weight(ex: Examiner) -> Question:
    weights, count = ex.trace.algorithm.weights, len(ex.trace.algorithm.y)
    own, total = (1, count) if weights is None else (weights[ex.row], weights.sum())
    givens = Givens(lambda own, total: own / total, own=own, total=total)
    key = "first_weight" if weights is None else "first_weight_given"
    lines = (ex.say(key, row=ex.row + 1, **givens.shown),)
    slips = {Slip.NOT_NORMALISED: float(own)}
    return ex.number(lines, givens, "w = {own}/{total}", HIDES, Selection(row=ex.row), slips=slips)


def of_a_sample(ex: Examiner) -> Iterator[Question]:
    """What a draw means for a row that it left out, or for a feature."""
    sample, features = ex.tree.sample, ex.trace.problem.features
    if sample is not None and not sample.all():
        row = ex.row if not sample[ex.row] else int(sample.argmin())
        labels = [ex.say(f"left_out.{key}") for key in ("nothing", "moved", "both")]
        markings = dict(zip(labels, (WRONG, RIGHT, WRONG), strict=True))
        lines = (ex.say("left_out.ask", row=row + 1),)
        yield ex.choice(lines, markings, ex.say("left_out.solution"), (), Selection(row=row))
        return
    params, count = ex.params, len(features)
    shares = {name: getattr(params, f"colsample_by{name}") for name in ("tree", "level", "node")}
    shares = {f"colsample_by{name}": share for name, share in shares.items() if share < 1}
    if not shares:  # a draw that happened to take every row
        givens = Givens(lambda n, share: n * share, n=len(ex.tree.g), share=params.subsample)
        lines = (ex.say("expected_rows", **givens.shown),)
        yield ex.number(lines, givens, "{n} × {share}", (), Selection())
        return
    working = str(count)
    for share in shares.values():
        working = f"max(1, ⌊{numeral(share, 6)} × {working}⌋)"
    drawn = next(node.features for node in ex.tree.grown if node.features is not None)
    settings = ", ".join(f"{name} = {apart(share, 1)[0]}" for name, share in shares.items())
    lines = (ex.say("features_drawn", count=count, settings=settings),)
    yield ex.number(lines, Givens(drawn.sum), working, (Answer.SPLIT,), Selection())
