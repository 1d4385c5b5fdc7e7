"""Contributions as the charts need them: tree by tree, remembered, and for a sample of a large table."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from xgb_core.support.arrays import Features, Floats, Indices
from xgb_core.support.errors import InputError
from xgb_core.trace import Trace
from xgb_core.trace.contributions import tree_contributions
from xgb_viz.charts.figure import shown_rows
from xgb_viz.formulas.textbooks import textbook_of
from xgb_viz.text.markup import shortened
from xgb_viz.text.numerals import cell_numeral
from xgb_viz.text.phrases import class_name
from xgb_viz.text.words import Words
from xgb_viz.trace_cache import remembered

AVERAGE = -1  # the column of the bias, which is the model's answer when no feature is known
MOST_LEAVES = 150_000  # every leaf is visited, even for one row
MOST_ROWS, FEWEST_ROWS = 300, 100
LEAF_VISITS = 6_000_000  # rows × leaves, past which the sample shrinks


class TreeParts(NamedTuple):
    """One tree's contributions. Only the columns that it uses are kept, since a table may have thousands."""

    columns: Indices
    values: Floats  # rows × those columns


@remembered(32)
def leaves_after(trace: Trace, k: int) -> Indices:
    """How many leaves output k has after 0, 1, 2, … rounds."""
    rounds = map(trace.model.trees_of_round, range(len(trace.rounds)))
    counts = [1 + sum(bool(node.split) for node in trees[k].nodes) if trees else 0 for trees in rounds]
    return np.cumsum([0, *counts])


def most_rounds(trace: Trace, k: int) -> int:
    return int((leaves_after(trace, k) <= MOST_LEAVES).sum()) - 1


@remembered(8)
def worked_out(trace: Trace, k: int, rows: bytes) -> dict[int, TreeParts]:
    """By round. It fills as trees are asked for, so that moving between rounds repeats nothing."""
    return {}


def parts_by_tree(trace: Trace, X: Features, rounds: int, k: int) -> list[TreeParts]:
    if rounds > most_rounds(trace, k):
        raise InputError("too_many_leaves", most=MOST_LEAVES, rounds=most_rounds(trace, k))
    known = worked_out(trace, k, X.tobytes())
    for index in range(rounds):
        if index not in known:
            values = tree_contributions(trace.model.trees_of_round(index)[k].nodes, X)
            columns = np.flatnonzero(values.any(axis=0))
            known[index] = TreeParts(columns, values[:, columns])
    return [known[index] for index in range(rounds)]


def contributions_of(trace: Trace, X: Features, rounds: int, k: int) -> Floats:
    """Rows × features, and last the bias, for output k."""
    if trace.params.linear or not rounds:
        return trace.model.margin_contributions(X, rounds)[:, k]
    total = trace.model.margin_contributions(X, 0)[:, k]
    for columns, values in parts_by_tree(trace, X, rounds, k):
        total[:, columns] += values
    return total


class ExplainedRows(NamedTuple):
    """The contributions of one set of rows, or of a sample of it."""

    trace: Trace
    row_set: int
    k: int
    rows: Indices  # their positions in the set
    X: Features
    values: Floats  # rows × features, and last the bias
    final: Floats  # the same after the last round, which keeps the axes still

    @classmethod
    def of(cls, trace: Trace, rounds: int, row_set: int, k: int) -> "ExplainedRows":
        trace.require_rows()
        if not rounds:
            raise InputError("view_needs_a_round")
        X, last = trace.problem.row_sets[row_set].X, most_rounds(trace, k)
        affordable = LEAF_VISITS // max(int(leaves_after(trace, k)[last]), 1)
        rows = shown_rows(len(X), min(MOST_ROWS, max(affordable, FEWEST_ROWS)))
        values, final = (contributions_of(trace, X[rows], count, k) for count in (rounds, last))
        return cls(trace, row_set, k, rows, X[rows], values, final)

    @property
    def numbers(self) -> Indices:
        return self.trace.problem.row_sets[self.row_set].numbers[self.rows]

    @property
    def mean_sizes(self) -> Floats:
        """For each feature, how far it moves a row on average, whichever the direction."""
        return np.abs(self.values[:, :-1]).mean(axis=0)

    def table(self) -> pd.DataFrame:
        table = pd.DataFrame(self.values, columns=[*self.trace.problem.features, "(bias)"])
        table.insert(0, "(row)", self.numbers, allow_duplicates=True)
        return table


def sample_text(trace: Trace, row_set: int, shown: int, words: Words) -> str:
    count = len(trace.problem.row_sets[row_set].X)
    return words("why.rows_sampled", shown=shown, count=count) if shown < count else ""


def scale_name(trace: Trace, k: int, words: Words) -> str:
    """What contributions add up to: the prediction itself, or the margin that a link turns into it."""
    kind = "margin" if textbook_of(trace).link.forward else "prediction"
    if trace.classes:
        return words(f"why.scale.class_{kind}", name=shortened(class_name(trace, k), 20))
    return words(f"why.scale.{kind}")


def scale_note(trace: Trace, k: int, words: Words) -> str:
    """A sentence on the link, if the run has one."""
    if not textbook_of(trace).link.forward:
        return ""
    return (
        words("why.scale_note.class", name=class_name(trace, k))
        if trace.classes
        else words("why.scale_note.margin")
    )


def cover_text(trace: Trace, words: Words) -> str:
    """What a node's cover adds up. Libraries other than xgboost count rows, as GBDT does."""
    origin = trace.model.origin
    return words(f"why.cover.{'gbdt' if origin and not origin.is_xgboost else textbook_of(trace).name}")


def value_text(trace: Trace, column: int, value: float, words: Words, longest: int = 60) -> str:
    """A feature with a row's value of it, such as "age = 31" or "city ≠ Rome"."""
    feature = trace.problem.encoding.features[column]
    name, kind = shortened(feature.source.name, longest), feature.source.kind
    if np.isnan(value):
        return words("why.is_missing", name=shortened(feature.name, longest))
    if feature.value is not None:
        return f"{name} {'=' if value else '≠'} {shortened(feature.value, longest)}"
    if kind == "category":
        names = feature.source.values
        shown = shortened(names[int(value)], longest) if 0 <= value < len(names) else words("why.unseen")
    else:
        shown = words(f"why.boolean.{int(bool(value))}") if kind == "boolean" else cell_numeral(value)
    return f"{name} = {shown}"
