"""AdaBoost's own questions: on the weights of rows, on a stump's error, and on the vote."""

from collections.abc import Iterator

import numpy as np

from xgb_core import algorithms
from xgb_core.trace import Tree
from xgb_course.marking import RIGHT, WRONG, Marking, Slip
from xgb_course.questions import gains, leaves, prediction_questions
from xgb_course.questions.examiner import Examiner
from xgb_course.questions.question import Givens, Question, choice_question, number_question
from xgb_viz.formulas.textbooks import AdaBoost
from xgb_viz.steps import Answer, Selection
from xgb_viz.text.numerals import numeral
from xgb_viz.text.plain_math import plain_math, plain_working

HIDES = (Answer.GRADIENTS,)


def error_of(tree: Tree) -> float:
    algorithm = tree.trace.algorithm
    assert isinstance(algorithm, algorithms.AdaBoost)
    return algorithm.error([(leaf.G, leaf.H) for leaf in tree.leaves])


def sign_markings(value: float) -> dict[str, Marking]:
    """Either sign is right for 0."""
    return {"+1": RIGHT if value >= 0 else WRONG, "−1": RIGHT if value <= 0 else WRONG}


def first_weight(examiner: Examiner) -> Iterator[Question]:
    algorithm, row = examiner.trace.algorithm, examiner.row
    own = 1 if algorithm.weights is None else algorithm.weights[row]
    givens = Givens(lambda own, total: own / total, own=own, total=algorithm.total_weight)
    key = "first_weight" if algorithm.weights is None else "first_weight_given"
    lines = (examiner.say(key, row=examiner.trace.row_number(row), **givens.shown),)
    slips = {Slip.NOT_NORMALISED: own}
    working = f"w = {plain_math(AdaBoost.first_weight(weighted=False).worked)}"
    yield number_question(lines, givens, working, HIDES, Selection(row=row), slips=slips)


def row_weight(examiner: Examiner) -> Iterator[Question]:
    """A row's weight, from its weight in the round before."""
    if examiner.step.round == 0:
        yield from first_weight(examiner)
        return
    row, last = examiner.row, examiner.trace.rounds[examiner.step.round - 1].trees[0]
    givens = Givens(
        lambda w, a, e, y, v: w * np.exp(-a * y * v) / (e * np.exp(a) + (1 - e) * np.exp(-a)),
        w=last.h[row],
        a=last.coefficient,
        e=error_of(last),
        y=examiner.textbook.label(examiner.trace.algorithm.y[row, 0]),
        v=last.path(examiner.trace.problem.train.X[row])[-1].weight,
    )
    w, a, e, y, v = givens.exact.values()
    Z = numeral(e * np.exp(a) + (1 - e) * np.exp(-a), 5)
    weight = plain_working(AdaBoost.NEXT_WEIGHT, power="−{y} × {a} × {v}", Z=Z)
    working = f"{plain_working(AdaBoost.NORMALISER)} = {Z}\n{weight}"
    lines = (
        examiner.say("last_stump", round=examiner.step.round, givens=givens.listed(e="e", a="α")),
        examiner.say(
            "row_had",
            row=examiner.trace.row_number(row),
            givens=givens.listed(w="w", y="y"),
            vote=givens.shown["v"],
        ),
        examiner.say("ask.row_weight"),
    )
    slips = {
        Slip.UNCHANGED: w,
        Slip.NOT_NORMALISED: w * np.exp(-a * y * v),
        Slip.WEIGHT_REVERSED: givens.result(v=-v),
    }
    yield number_question(lines, givens, working, HIDES, Selection(row=row), examiner.tree.h[row], slips)


def weighted_error(examiner: Examiner) -> Iterator[Question]:
    if not examiner.node.best:
        return
    left, right = gains.sides_of_the_cut(examiner)
    (a, b), (c, d) = (examiner.textbook.exact_sums(side.G, side.H).values() for side in (left, right))
    givens = Givens(lambda a, b, c, d: min(a, b) + min(c, d), a=a, b=b, c=c, d=d)
    sides = gains.cut_lines(examiner, givens.listed(a="W₊", b="W₋"), givens.listed(c="W₊", d="W₋"))
    slips = {Slip.ACCURACY_FOR_ERROR: left.H + right.H - givens.result()}
    lines = (*sides, examiner.say("ask.cut_error"))
    working = plain_working(AdaBoost.CUT_ERROR._replace(rule=""))
    yield number_question(lines, givens, working, gains.HIDES, Selection(node=examiner.node.id), slips=slips)


def leaf_vote(examiner: Examiner) -> Iterator[Question]:
    leaf = examiner.chosen_leaf
    plus, minus = examiner.textbook.exact_sums(leaf.G, leaf.H).values()
    lines = (
        examiner.say("leaf_has", node=leaf.id, givens=examiner.sums(leaf.G, leaf.H)),
        examiner.say("ask.vote"),
    )
    solution = examiner.say("vote_is", vote=numeral(leaf.weight, signed=True))
    yield choice_question(lines, sign_markings(plus - minus), solution, leaves.HIDES, Selection(node=leaf.id))


def alpha(examiner: Examiner) -> Iterator[Question]:
    tree, eta, least = examiner.tree, examiner.params.eta, algorithms.AdaBoost.noise
    e, votes = error_of(tree), np.sign(tree.output(examiner.trace.problem.train.X))
    missed = votes != examiner.textbook.label(examiner.trace.algorithm.y[:, 0])
    givens = Givens(lambda e, eta: eta * np.log((1 - e) / e) / 2, e=max(e, least), eta=eta)
    lines = (
        examiner.say("perfect" if e <= least else "missed", count=missed.sum(), rows=len(votes)),
        givens.listed(e="e") if eta == 1 else givens.listed(e="e", eta="η"),
        examiner.say("ask.alpha"),
    )
    slips = {
        Slip.ALPHA_DOUBLED: 2 * tree.coefficient,
        Slip.LOG_BASE: tree.coefficient / np.log(10),
        Slip.NO_ETA: givens.result(eta=1),
        Slip.ROWS_FOR_WEIGHTS: givens.result(e=missed.mean()),
    }
    working = plain_working(AdaBoost.alpha(shrunk=eta != 1))
    yield number_question(lines, givens, working, leaves.HIDES, Selection(), tree.coefficient, slips)


def new_vote(examiner: Examiner) -> Iterator[Question]:
    yield prediction_questions.leaf_added(examiner, *prediction_questions.weight_givens(examiner))


def predicted_class(examiner: Examiner) -> Iterator[Question]:
    vote = examiner.after[examiner.row, 0]
    lines = (prediction_questions.after_round(examiner), f"F(x) = {numeral(vote)}", examiner.say("ask.class"))
    solution = f"sign({numeral(vote)}) = {numeral(np.sign(vote), signed=True)}"
    yield choice_question(
        lines, sign_markings(vote), solution, prediction_questions.HIDES, Selection(row=examiner.row)
    )
