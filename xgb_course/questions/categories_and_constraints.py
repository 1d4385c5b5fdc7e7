"""Questions on the line-up of categories, and on the cuts that a constraint refuses."""

from collections.abc import Iterator

import numpy as np

from xgb_core.support.arrays import Mask
from xgb_core.support.reasons import Refusal
from xgb_course.marking import RIGHT, WRONG
from xgb_course.questions.examiner import Examiner
from xgb_course.questions.gains import HIDES, settings
from xgb_course.questions.question import Question, choice_question
from xgb_viz.formulas.bounds import bounds_of
from xgb_viz.scenes.constraint_notes import path_names, way_of
from xgb_viz.scenes.node_search import Search
from xgb_viz.steps import Selection
from xgb_viz.text.markup import shortened
from xgb_viz.text.numerals import distinct_numerals, numeral

FEW_CATEGORIES = 4


def end_of_the_line(examiner: Examiner) -> Iterator[Question]:
    """Among a few categories, so that it can be worked by hand."""
    node = examiner.node
    if not node.best or node.best.categories is None:
        return
    sums = node.by_category(node.best.column)
    names, weights = examiner.trace.problem.encoding.features[sums.column].source.values, sums.weights
    H = sums.sums[:, 1]
    codes = np.flatnonzero((H > 0) & (examiner.params.min_child_weight <= H))[:FEW_CATEGORIES].tolist()
    if sums.one_against_rest or len({numeral(weights[code], 3) for code in codes}) < 2:
        return
    lines = (
        examiner.say(
            "lined_up", name=shortened(node.best.feature), node=node.id, settings=settings(examiner)
        ),
        *(f"{shortened(names[code])}:  {examiner.sums(*sums.sums[code])}" for code in codes),
        examiner.say("ask.first_in_line"),
    )
    top = weights[codes].max()
    markings = {names[code]: RIGHT if np.isclose(weights[code], top, rtol=1e-3) else WRONG for code in codes}
    ranked = sorted(codes, key=lambda code: -weights[code])
    line = ",  ".join(f"{shortened(names[code])} {numeral(weights[code])}" for code in ranked)
    yield choice_question(lines, markings, examiner.say("line_is", line=line), HIDES, Selection(node=node.id))


def allowed_or_refused(examiner: Examiner) -> Iterator[Question]:
    if examiner.node.constraints:
        search = Search(examiner.node)
        yield from the_right_way(examiner, search)
        yield from may_meet(examiner, search)


def yes_or_no(examiner: Examiner, lines: list[str], allowed: bool, solution: str) -> Question:
    markings = {
        examiner.say("outcome.allowed"): RIGHT if allowed else WRONG,
        examiner.say("outcome.refused"): WRONG if allowed else RIGHT,
    }
    return choice_question(lines, markings, solution, HIDES, Selection(node=examiner.node.id))


def strongest(search: Search, among: Mask) -> int | None:
    """Whether or not it was refused, so that the answer is sometimes yes and sometimes no."""
    return int(np.where(among, search.gain, -np.inf).argmax()) if among.any() else None


def the_right_way(examiner: Examiner, search: Search) -> Iterator[Question]:
    node = examiner.node
    assert node.constraints
    weighed = search.allowed | search.refused_for(Refusal.MONOTONE)
    if (index := strongest(search, weighed & (node.constraints.directions[search.column] != 0))) is None:
        return
    split, (left, right, _) = search.split(index), search.sums(index)
    w_left, w_right, _ = search.weights(index)
    if np.isclose(w_left, w_right, rtol=1e-2):  # too close to call from rounded figures
        return
    way, allowed = way_of(node, split.column), bool(search.allowed[index])
    lines = [
        examiner.say(f"must_be_{way}", name=shortened(split.feature)),
        examiner.say(
            "cut_sums", test=examiner.test(split), left=examiner.sums(*left), right=examiner.sums(*right)
        ),
        settings(examiner),
        *(examiner.say(f"bound_{bound.end}", value=numeral(bound.value, 5)) for bound in bounds_of(node)),
        examiner.say("ask.allowed"),
    ]
    shown = dict(zip(("left", "right"), distinct_numerals(w_left, w_right), strict=True))
    moves = examiner.say("weights_rise" if w_right > w_left else "weights_fall", **shown)
    verdict = examiner.say("outcome.allowed_because" if allowed else "outcome.refused_because")
    yield yes_or_no(examiner, lines, allowed, f"{moves}\n{verdict}")


def may_meet(examiner: Examiner, search: Search) -> Iterator[Question]:
    node, features = examiner.node, examiner.trace.problem.features
    constraints = node.constraints
    assert constraints
    if constraints.groups is None or not constraints.path:
        return
    if (index := strongest(search, ~np.isin(search.column, list(constraints.path)))) is None:
        return
    column = int(search.column[index])
    groups = "  ".join(
        f"[{shortened(', '.join(features[at] for at in sorted(group)), 120)}]" for group in constraints.groups
    )
    name, allowed = shortened(features[column]), bool(constraints.usable()[column])
    lines = [
        examiner.say("groups_are", groups=groups) if groups else examiner.say("no_groups"),
        examiner.say("path_is", node=node.id, path=", ".join(path_names(node))),
        examiner.say("ask.may_meet", name=name),
    ]
    yield yes_or_no(examiner, lines, allowed, examiner.say("meets" if allowed else "meets_not", name=name))
