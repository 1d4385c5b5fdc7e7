"""Questions on where a run starts, and on a row's prediction after a round."""

from collections.abc import Iterator

import numpy as np

from xgb_core.extensions.linear import linear_output
from xgb_core.support.arrays import Floats
from xgb_course.marking import Slip
from xgb_course.questions.examiner import Examiner
from xgb_course.questions.quantiles import quantile_question
from xgb_course.questions.question import Givens, Question, number_question
from xgb_viz.formulas.base_scores import BASE_SCORES, LEAST_LOSS, MEAN, NEWTON_STEP, sums_at_zero
from xgb_viz.formulas.link_formulas import SOFTMAX
from xgb_viz.steps import Answer, Selection
from xgb_viz.text.mathml import bracketed
from xgb_viz.text.numerals import numeral
from xgb_viz.text.plain_math import plain_math, plain_working

HIDES = (Answer.PREDICTION,)
FEW_TERMS = 3
FEW_CLASSES = 5  # of more, a prompt does not list all the margins


def start(examiner: Examiner) -> Iterator[Question]:
    trace, textbook, row = examiner.trace, examiner.textbook, examiner.row
    right, formula = float(trace.base_margin[examiner.k]), BASE_SCORES[textbook.base_score]
    if trace.problem.outputs > 1:
        yield class_probability(examiner, trace.base_margin, Selection(), examiner.say("at_the_start"), {})
    elif textbook.link.inverse:
        yield base_margin(examiner, of_mean=formula is MEAN)
    elif formula is MEAN:
        sums, weighted = label_sums(examiner)
        givens = Givens(lambda total, n: total / n, **sums)
        stated = examiner.say(f"loss.{textbook.loss.key}")
        lines = (stated, givens.listed(total="Σy", n="n"), weighted, examiner.say("ask.base"))
        working = f"{plain_math(MEAN.worked, total='Σy', n='n')} = {plain_math(MEAN.worked)}"
        yield number_question(lines, givens, working, HIDES, Selection(), right)
    elif formula is NEWTON_STEP:
        givens = Givens(lambda G, H: -G / H, **sums_at_zero(trace))
        prompt = (examiner.say("newton_start", givens=givens.listed(G="G", H="H")), examiner.say("ask.base"))
        yield number_question(prompt, givens, plain_working(NEWTON_STEP), HIDES, Selection(), right)
    elif formula is LEAST_LOSS:
        labels = trace.algorithm.y
        yield quantile_question(
            examiner, examiner.say("labels"), labels, right, "ask.base", HIDES, Selection()
        )
    else:
        givens = Givens(lambda y, b: y - b, y=trace.algorithm.y[row, 0], b=right)
        asked = examiner.say("base_given", row=examiner.trace.row_number(row), **givens.shown)
        yield number_question([asked], givens, "y − ŷ = {y} − {b}", (), Selection(row=row))


def label_sums(examiner: Examiner) -> tuple[dict[str, float], str]:
    """The figures behind the mean label, and a remark if the rows have weights."""
    y, weights = examiner.trace.algorithm.y[:, 0], examiner.trace.algorithm.weights
    s = np.ones(len(y)) if weights is None else weights.astype(float)
    return {"total": float(s @ y), "n": s.sum()}, examiner.say("weighted_sums") * (weights is not None)


def base_margin(examiner: Examiner, of_mean: bool) -> Question:
    """The link turns the base score, which is the mean label or is given, into the first margin."""
    trace = examiner.trace
    link = examiner.textbook.link
    inverse = examiner.trace.problem.loss.link.base_margin
    assert link.forward and link.inverse
    score, right = float(trace.base_score[0]), float(trace.base_margin[0])
    if of_mean:
        sums, weighted = label_sums(examiner)
        givens, worked = Givens(lambda total, n: inverse(total / n), **sums), link.inverse_of_mean
        facts = examiner.say(f"start_from_sums.{link.predicts}", name=examiner.class_name, **givens.shown)
    else:
        givens, worked, weighted = Givens(lambda p: inverse(p), p=score), link.inverse.worked, ""
        facts = examiner.say(f"start_from_score.{link.predicts}", **givens.shown)
    working = f"{plain_math(link.inverse.worked, p=plain_math(link.forward.symbol))} = {plain_math(worked)}"
    slips = {Slip(f"{link.predicts}_for_margin"): score, Slip.LOG_BASE: right / np.log(10)}
    lines = (facts, weighted, examiner.say("ask.base_margin"))
    return number_question(lines, givens, working, HIDES, Selection(), right, slips)


def new_margin(examiner: Examiner) -> Iterator[Question]:
    if examiner.params.linear:
        yield new_linear_margin(examiner)
        return
    givens, facts, added = weight_givens(examiner)
    slips = {Slip.NO_ETA: givens.result(eta=1), Slip.ETA_TWICE: givens.result(w=examiner.row_leaf.value)}
    yield leaf_added(examiner, givens, facts, added, slips)


def weight_givens(examiner: Examiner) -> tuple[Givens, str, str]:
    """The figures of an update, those of the leaf as a prompt lists them, and the term that they add."""
    textbook, before = examiner.textbook, examiner.before[examiner.row, examiner.k]
    givens = Givens(
        lambda m, eta, w: m + eta * w, m=before, eta=examiner.tree.coefficient, w=examiner.row_leaf.weight
    )
    facts = givens.listed(w=textbook.weight_symbol, eta=textbook.coefficient_symbol)
    return givens, facts, plain_math(textbook.leaf_value().worked)


def value_added(examiner: Examiner) -> Iterator[Question]:
    """A model file has only the leaf's value, with η already in it."""
    givens = Givens(
        lambda m, v: m + v, m=examiner.before[examiner.row, examiner.k], v=examiner.row_leaf.value
    )
    yield leaf_added(
        examiner, givens, givens.listed(v="η × w" if examiner.textbook.name == "xgboost" else "f(x)"), "{v}"
    )


def leaf_added(
    examiner: Examiner, givens: Givens, facts: str, added: str, slips: dict[Slip, float] | None = None
) -> Question:
    leaf, before, slips = examiner.row_leaf, float(examiner.before[examiner.row, examiner.k]), slips or {}
    if leaf.parent:
        slips[Slip.WRONG_LEAF] = before + next(node.value for node in leaf.parent.children if node != leaf)
    return margin_question(
        examiner, givens, examiner.say("reaches", node=leaf.id, givens=facts), added, slips
    )


def new_linear_margin(examiner: Examiner) -> Question:
    trace, index, k = examiner.trace, examiner.step.round, examiner.k
    before, after = (float(margins[examiner.row, k]) for margins in (examiner.before, examiner.after))
    x = np.nan_to_num(trace.problem.train.X[examiner.row])
    change = (trace.coefficients(index + 1) - trace.coefficients(index))[:, k]
    if len(x) <= FEW_TERMS:
        givens = Givens(lambda m, b, x, d: m + b + x @ d, m=before, b=change[-1], x=x, d=change[:-1])
        facts = examiner.say("weights_moved", **givens.shown)
        pairs = zip(*(givens.shown[name].split(", ") for name in "xd"), strict=True)
        added = "{b}" + "".join(f" + {bracketed(value)} × {bracketed(moved)}" for value, moved in pairs)
    else:
        total = linear_output(x, change) - change[-1]
        givens = Givens(lambda m, b, S: m + b + S, m=before, b=change[-1], S=total)
        facts, added = examiner.say("weights_moved_in_all", **givens.shown), "{b} + {S}"
    slips = {Slip.ETA_TWICE: before + examiner.params.eta * (after - before)}
    return margin_question(examiner, givens, facts, added, slips)


def margin_question(
    examiner: Examiner, givens: Givens, facts: str, added: str, slips: dict[Slip, float]
) -> Question:
    """The row's margin after the round. `givens` has its margin before as m, and `added` is the rest."""
    row, link = examiner.row, examiner.textbook.link
    before, after = (margins[row].astype(float) for margins in (examiner.before, examiner.after))
    right, step = after[examiner.k], (after - before)[examiner.k]
    usual = {Slip.UNCHANGED: before[examiner.k], Slip.NO_BASE: step}
    if link.inverse:
        usual[Slip(f"{link.predicts}_for_margin")] = examiner.prediction(after)
        usual[Slip(f"added_to_{link.predicts}")] = examiner.prediction(before) + step
    kind = "class_margin" if len(after) > 1 else "margin" if link.forward else "prediction"
    output = examiner.say(f"output.{kind}", name=examiner.class_name)
    was = examiner.say("row_was", row=examiner.trace.row_number(row), output=output, value=givens.shown["m"])
    lines = (was, facts, examiner.say("ask.update", output=output))
    working = plain_math(examiner.textbook.update().worked, added=added)
    return number_question(lines, givens, working, HIDES, Selection(row=row), right, usual | slips)


def after_round(examiner: Examiner) -> str:
    return examiner.say(
        "after_round", row=examiner.trace.row_number(examiner.row), round=examiner.step.round + 1
    )


def margins_name(examiner: Examiner) -> str:
    """What a prompt calls a row's margin, or its margins for all classes."""
    if examiner.trace.problem.outputs > 1:
        return examiner.say("margins", classes=", ".join(map(str, examiner.trace.classes or ())))
    return examiner.say("margin") if examiner.textbook.link.forward else "ŷ"


def link_working(examiner: Examiner, margins: Floats) -> str:
    """From a row's margins to its prediction. A single margin is left as {m}."""
    forward = examiner.textbook.link.forward
    assert forward
    places = {"negated": "−{m}"}
    if len(margins) > 1:
        shown = [numeral(margin, 5) for margin in margins]
        places = {"m": shown[examiner.k], "total": f"({' + '.join(f'exp({each})' for each in shown)})"}
    return plain_math(f"{forward.symbol} = {forward.worked}", **places)


def through_the_link(examiner: Examiner) -> Iterator[Question]:
    """The row's prediction after the round, where that is not simply its margin."""
    link, selection = examiner.textbook.link, Selection(row=examiner.row)
    if not link.forward:
        return
    before, after = (margins[examiner.row].astype(float) for margins in (examiner.before, examiner.after))
    added = {Slip(f"added_to_{link.predicts}"): examiner.prediction(before) + (after - before)[examiner.k]}
    if len(after) > 1:
        yield class_probability(examiner, after, selection, after_round(examiner), added)
        return
    givens = Givens(lambda m: examiner.prediction(m), m=after)
    slips = {
        Slip(f"margin_for_{link.predicts}"): after[0],
        **added,
        Slip.NO_BASE: examiner.prediction(after - before),
    }
    ask = examiner.say(f"ask.{link.predicts}", name=examiner.class_name)
    lines = (after_round(examiner), givens.listed(m=margins_name(examiner)), ask)
    yield number_question(lines, givens, link_working(examiner, after), HIDES, selection, slips=slips)


def class_probability(
    examiner: Examiner, margins: Floats, selection: Selection, when: str, slips: dict[Slip, float]
) -> Question:
    k = examiner.k
    if len(margins) <= FEW_CLASSES:
        givens = Givens(lambda m: examiner.prediction(m), m=margins)
        facts, working = givens.listed(m=margins_name(examiner)), link_working(examiner, margins)
    else:
        others = np.exp(np.delete(margins, k).astype(float)).sum()
        givens = Givens(lambda m, rest: np.exp(m) / (np.exp(m) + rest), m=margins[k], rest=others)
        facts = examiner.say("one_margin", name=examiner.class_name, **givens.shown)
        working = plain_math(f"p = {SOFTMAX.worked}", total="(exp({m}) + {rest})")
    lines = (when, facts, examiner.say("ask.probability", name=examiner.class_name))
    slips = slips | {Slip.MARGIN_FOR_PROBABILITY: float(margins[k])}
    return number_question(lines, givens, working, HIDES, selection, slips=slips)
