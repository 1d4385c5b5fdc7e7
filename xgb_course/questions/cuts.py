"""Questions on where a node is cut: from its rows when they are few, or else among cuts with their sums."""

import sys
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from xgb_core.support.arrays import Floats
from xgb_core.support.reasons import Stop
from xgb_core.trace.candidates import candidate_split
from xgb_course.marking import RIGHT, WRONG, CutKey, Gap
from xgb_course.questions.examiner import Examiner
from xgb_course.questions.gains import settings
from xgb_course.questions.question import Question, choice_question, paragraph
from xgb_viz.formulas.bounds import bounds_of
from xgb_viz.scenes.constraint_notes import way_of
from xgb_viz.scenes.offered_cuts import is_by_hand, offered_cuts, rounding_margin, weighed_cuts
from xgb_viz.steps import Answer, Selection
from xgb_viz.text.markup import shortened
from xgb_viz.text.numerals import cell_numeral, numeral
from xgb_viz.text.phrases import cell_text, threshold_text
from xgb_viz.text.words import Words

HIDES = frozenset({Answer.SPLIT, Answer.GAIN, Answer.PRUNED, Answer.WEIGHT})


def best_cut(examiner: Examiner) -> Iterator[Question]:
    node, found = examiner.node, weighed_cuts(examiner.node)
    if node.stop is Stop.CONSTRAINTS:
        yield why_refused(examiner)
    elif not node.best:
        yield why_no_cut(examiner, found)
    elif is_by_hand(node, found):
        tied = found["refused"].isna() & (found["gain"] >= node.best.gain - rounding_margin(node))
        yield from from_rows(examiner, found.assign(right=tied | found["best"]))
    elif offered := offered_cuts(node, found, Words(examiner.display.language)):
        yield among_cuts(examiner, offered)


def from_rows(examiner: Examiner, found: pd.DataFrame) -> Iterator[Question]:
    best, features = examiner.node.best, examiner.trace.problem.features
    assert best
    columns = sorted(found["column"].unique())
    selection = Selection(node=examiner.node.id)
    solution = examiner.say("best_is", test=examiner.test(best))
    if len(columns) > 1:
        winners = set(found["column"][found["right"]])
        markings = {features[column]: RIGHT if column in winners else WRONG for column in columns}
        lines = (*rows_listed(examiner, found, columns), examiner.say("ask.feature"))
        yield choice_question(
            lines, markings, examiner.say("best_feature", name=best.feature), HIDES, selection
        )
    values = examiner.trace.problem.train.X[examiner.node.rows, best.column]
    present = values[~np.isnan(values)]
    is_number = examiner.trace.problem.encoding.features[best.column].source.kind == "number"
    if is_number and 0 < best.goes_left(present).sum() < len(present):
        prompt = paragraph(
            (*rows_listed(examiner, found, [best.column]), examiner.say("ask.cut", name=best.feature))
        )
        cuts = found[found["column"] == best.column]
        key = CutKey(gaps(present, cuts[cuts["right"]]), gaps(present, cuts[cuts["refused"].notna()]))
        yield Question(prompt, HIDES, selection, threshold_text(examiner.trace, best), solution, key)


def gaps(present: Floats, cuts: pd.DataFrame) -> tuple[Gap, ...]:
    """For each cut, the neighbouring values that it parts."""
    sides = (candidate_split(cut).goes_left(present) for cut in cuts.itertuples())
    values, far = present.astype(float), sys.float_info.max
    return tuple(
        Gap(float(values[left].max(initial=-far)), float(values[~left].min(initial=far))) for left in sides
    )


def merit(examiner: Examiner, gain: float) -> str:
    """The figure by which a cut of the node is ranked, with its name."""
    return examiner.say(
        "merit", value=numeral(examiner.textbook.merit(gain, examiner.node.G, examiner.node.H))
    )


def rows_listed(examiner: Examiner, found: pd.DataFrame, columns: list[int]) -> Iterator[str]:
    """The node's rows, a line for each quantity, in the order of the first feature."""
    X, features = examiner.trace.problem.train.X, examiner.trace.problem.features
    rows = examiner.node.rows[np.argsort(X[examiner.node.rows, columns[0]], kind="stable")]
    yield examiner.say(
        "node_rows", node=examiner.node.id, count=len(rows), settings=settings(examiner, limits=True)
    ).strip()
    constraints, categorical = examiner.node.constraints, examiner.trace.problem.encoding.categorical
    yield from (examiner.say(f"bound_{b.end}", value=numeral(b.value, 5)) for b in bounds_of(examiner.node))
    for column in columns:
        if constraints and constraints.directions[column]:
            yield examiner.say(f"must_be_{way_of(examiner.node, column)}", name=shortened(features[column]))
        if column in categorical:
            cells = [cell_text(examiner.trace, row, column, Words(examiner.display.language)) for row in rows]
        else:
            cells = [cell_numeral(value) for value in X[rows, column]]
        yield f"{shortened(features[column])}:  " + ",  ".join(cells)
    y, g, h = examiner.trace.algorithm.y[rows, examiner.k], examiner.tree.g[rows], examiner.tree.h[rows]
    g = examiner.textbook.slopes(g, h, examiner.before[rows, examiner.k])
    for name, values in examiner.textbook.row_figures(y, g, h).items():
        yield f"{examiner.say(name) if name == 'weight' else name}:  " + ",  ".join(map(numeral, values))
    if examiner.tree.edges is not None:
        for column in (column for column in columns if column not in categorical):
            cuts = found[found["column"] == column].sort_values("threshold").drop_duplicates("threshold")
            edges = (threshold_text(examiner.trace, candidate_split(cut)) for cut in cuts.itertuples())
            yield examiner.say("bin_edges", name=shortened(features[column]), cuts=", ".join(edges))


def among_cuts(examiner: Examiner, cuts: dict[str, pd.Series]) -> Question:
    """The reply gives only the rivals' gains, since the best one's is the next question."""
    lines = [examiner.say("node_cuts", node=examiner.node.id, settings=settings(examiner)).strip()]
    lines += [examiner.say(f"bound_{b.end}", value=numeral(b.value, 5)) for b in bounds_of(examiner.node)]
    for label, cut in cuts.items():
        left, right = examiner.sums(cut.G_left, cut.H_left), examiner.sums(cut.G_right, cut.H_right)
        lines.append(examiner.say("cut_sums", test=label, left=left, right=right))
    markings = {label: RIGHT if cut.best else WRONG for label, cut in cuts.items()}
    solution = paragraph(
        examiner.say(
            "cut_merit", test=label, merit=examiner.say("the_best") if cut.best else merit(examiner, cut.gain)
        )
        for label, cut in cuts.items()
    )
    question = choice_question(
        (*lines, examiner.say("ask.among")), markings, solution, HIDES, Selection(node=examiner.node.id)
    )
    return replace(question, tabled=tuple(lines[1:]))


def why_no_cut(examiner: Examiner, found: pd.DataFrame) -> Question:
    """For a root that had no cut to weigh."""
    node = examiner.node
    facts = [examiner.say("node_size", node=node.id, count=node.count, cuts=len(found))]
    if examiner.textbook.second_order:
        facts.append(
            f"H = {numeral(node.H)},  min_child_weight = {numeral(examiner.params.min_child_weight)}"
        )
        if len(found):
            evenest = found[["H_left", "H_right"]].min(axis=1).max()
            facts.append(examiner.say("evenest", left=numeral(evenest), right=numeral(node.H - evenest)))
    else:
        facts += [
            f"{name} = {getattr(examiner.params, name)}" for name in ("min_samples_split", "min_samples_leaf")
        ]
    reason = "no_cuts" if node.stop is Stop.NO_CANDIDATES or not len(found) else "too_small"
    markings = {
        examiner.say(f"outcome.{key}"): RIGHT if key == reason else WRONG
        for key in ("made", "too_small", "no_cuts")
    }
    solution = examiner.say(f"outcome.{reason}_because")
    return choice_question(
        (*facts, examiner.say("ask.made")), markings, solution, HIDES, Selection(node=node.id)
    )


def why_refused(examiner: Examiner) -> Question:
    """For a root whose every cut goes against a monotone constraint."""
    markings = {examiner.say("outcome.made"): WRONG, examiner.say("outcome.all_refused"): RIGHT}
    lines = (examiner.say("all_wrong_way"), examiner.say("ask.made"))
    solution = examiner.say("outcome.all_refused_because")
    return choice_question(lines, markings, solution, HIDES, Selection(node=examiner.node.id))
