"""Questions on where a node is cut: from its rows when they are few, or else among cuts with their sums."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from xgb_core.support.arrays import Floats
from xgb_core.support.reasons import Stop
from xgb_core.tree import Split
from xgb_course.marking import RIGHT, UNREADABLE, WRONG, Marking, Slip, slipped
from xgb_course.questions.gains import merit, settings, side
from xgb_course.questions.question import BY_HAND, Examiner, Question, paragraph
from xgb_course.typed import readings
from xgb_viz.steps import Answer, Selection
from xgb_viz.text.numerals import cell_numeral, numeral

HIDES = frozenset({Answer.SPLIT, Answer.GAIN, Answer.PRUNED, Answer.WEIGHT})
FEW_FEATURES = 3
CHOICES = 3


def best_cut(ex: Examiner) -> Iterator[Question]:
    if not ex.node.best:
        yield why_no_cut(ex)
        return
    found = ex.node.candidates()
    found = found[found["refused"] != "not_sampled"]
    # Rounded givens cannot tell apart gains this close, so they count as tied.
    margin = 1e-3 * abs(ex.node.best.gain) + 1e-6 * abs(ex.trace.algorithm.score(ex.node.G, ex.node.H))
    tied = found["refused"].isna() & (found["gain"] >= ex.node.best.gain - margin)
    found = found.assign(right=tied | found["best"])
    if ex.node.count <= BY_HAND and found["column"].nunique() <= FEW_FEATURES:
        yield from from_rows(ex, found)
    else:
        yield from among_cuts(ex, found[found["refused"].isna()])


def from_rows(ex: Examiner, found: pd.DataFrame) -> Iterator[Question]:
    best, features = ex.node.best, ex.trace.problem.features
    assert best
    columns = sorted(found["column"].unique())
    selection, winner = Selection(node=ex.node.id), next(found[found["best"]].itertuples())
    solution = ex.say("best_is", test=ex.test(ex.node.best), merit=merit(ex, winner))
    if len(columns) > 1:
        winners = set(found["column"][found["right"]])
        markings = {features[column]: RIGHT if column in winners else WRONG for column in columns}
        lines = (*rows_listed(ex, found, columns), ex.say("ask.feature"))
        yield ex.choice(lines, markings, ex.say("best_feature", name=best.feature), HIDES, selection)
    values = ex.trace.problem.train.X[ex.node.rows, best.column]
    is_number = ex.trace.problem.encoding.features[best.column].source.kind == "number"
    if is_number and np.nanmin(values) < best.threshold <= np.nanmax(values):
        prompt = paragraph((*rows_listed(ex, found, [best.column]), ex.say("ask.cut", name=best.feature)))
        mark = partial(mark_cut, values=values, cuts=found[found["column"] == best.column])
        answer = ex.threshold(best.column, best.threshold)
        yield Question(prompt, (), HIDES, selection, answer, solution, mark)


def mark_cut(text: str, values: Floats, cuts: pd.DataFrame) -> Marking:
    """Any threshold is right that parts the rows as a best cut does, wherever their blanks must go."""

    def parts_like(threshold: float, some: pd.DataFrame) -> bool:
        return any(
            np.array_equal(cut._replace(threshold=threshold).goes_left(values), cut.goes_left(values))
            for cut in map(Split.of_candidate, some.itertuples())
        )

    with np.errstate(over="ignore"):
        typed: list[Any] = [np.float32(reading.value) for reading in readings(text.rpartition("<")[2])]
    if not typed:
        return UNREADABLE
    best = cuts[cuts["right"]]
    if any(parts_like(threshold, best) for threshold in typed):
        return RIGHT
    if any(parts_like(np.nextafter(threshold, np.float32(np.inf)), best) for threshold in typed):
        return slipped(Slip.ON_THRESHOLD)
    refused = cuts[cuts["refused"].notna()]
    return slipped(Slip.REFUSED_CUT) if any(parts_like(t, refused) for t in typed) else WRONG


def rows_listed(ex: Examiner, found: pd.DataFrame, columns: list[int]) -> Iterator[str]:
    """The node's rows, a line for each quantity, in the order of the first feature."""
    X, features = ex.trace.problem.train.X, ex.trace.problem.features
    rows = ex.node.rows[np.argsort(X[ex.node.rows, columns[0]], kind="stable")]
    g, h = ex.tree.g[rows], ex.tree.h[rows]
    yield ex.say("node_rows", node=ex.node.id, count=len(rows), settings=settings(ex, limits=True)).strip()
    for column in columns:
        yield f"{features[column]}:  " + ",  ".join(cell_numeral(value) for value in X[rows, column])
    if ex.params.algorithm == "xgboost":
        quantities = {"g": g, "h": h}
    elif ex.params.algorithm == "adaboost":
        quantities = {"y": 2 * ex.trace.algorithm.y[rows, 0] - 1, "w": h}
    else:
        quantities = {"r": -g / np.where(h > 0, h, 1)} | ({} if (h == 1).all() else {ex.say("weight"): h})
    for name, values in quantities.items():
        yield f"{name}:  " + ",  ".join(numeral(value) for value in values)
    if ex.tree.edges is not None:
        for column in columns:
            edges = np.unique(found["threshold"][found["column"] == column])
            cuts = ", ".join(ex.threshold(column, edge) for edge in edges)
            yield ex.say("bin_edges", name=features[column], cuts=cuts)


def among_cuts(ex: Examiner, found: pd.DataFrame) -> Iterator[Question]:
    """The best cut beside rivals that are clearly weaker, from other features where there are some."""
    rivals = found[~found["right"]].sort_values("gain", ascending=False, kind="stable")
    assert ex.node.best
    rivals = rivals[rivals["gain"] < ex.node.best.gain - 0.05 * abs(ex.node.best.gain)]
    spread = rivals.iloc[:: len(rivals) // 8 + 1]
    rivals = pd.concat([rivals.drop_duplicates("column"), spread]).drop_duplicates("gain")
    offered = pd.concat([found[found["best"]], rivals.head(CHOICES - 1)]).sort_values(["column", "threshold"])
    cuts = {ex.test(cut): cut for cut in offered.itertuples()}
    if sum(cut.right for cut in cuts.values()) != 1 or len(cuts) == 1:
        return
    lines = [ex.say("node_cuts", node=ex.node.id, settings=settings(ex)).strip()]
    for label, cut in cuts.items():
        left, right = side(ex, cut.G_left, cut.H_left), side(ex, cut.G_right, cut.H_right)
        lines.append(ex.say("cut_sums", test=label, left=left, right=right))
    markings = {label: RIGHT if cut.right else WRONG for label, cut in cuts.items()}
    solution = paragraph(ex.say("cut_merit", test=label, merit=merit(ex, cut)) for label, cut in cuts.items())
    yield ex.choice((*lines, ex.say("ask.among")), markings, solution, HIDES, Selection(node=ex.node.id))


def why_no_cut(ex: Examiner) -> Question:
    """For a root that had no cut to weigh."""
    node, found = ex.node, ex.node.candidates()
    found = found[found["refused"] != "not_sampled"]
    facts = [ex.say("node_size", node=node.id, count=node.count, cuts=len(found))]
    if ex.params.algorithm == "xgboost":
        facts.append(f"H = {numeral(node.H)},  min_child_weight = {numeral(ex.params.min_child_weight)}")
        if len(found):
            evenest = found[["H_left", "H_right"]].min(axis=1).max()
            facts.append(ex.say("evenest", left=numeral(evenest), right=numeral(node.H - evenest)))
    else:
        facts += [
            f"{name} = {getattr(ex.params, name)}" for name in ("min_samples_split", "min_samples_leaf")
        ]
    reason = "no_cuts" if node.stop is Stop.NO_CANDIDATES or not len(found) else "too_small"
    markings = {
        ex.say(f"outcome.{key}"): RIGHT if key == reason else WRONG
        for key in ("made", "too_small", "no_cuts")
    }
    solution = ex.say(f"outcome.{reason}_because")
    return ex.choice((*facts, ex.say("ask.made")), markings, solution, HIDES, Selection(node=node.id))
