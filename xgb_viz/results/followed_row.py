"""One row on its way through a model: the terms of its margin, and its figures round by round."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from xgb_core.support.arrays import Floats
from xgb_core.support.errors import InputError
from xgb_core.trace import Node, Trace
from xgb_viz.formulas.textbooks import textbook_of
from xgb_viz.results.requirements import require_trees
from xgb_viz.steps import Stage, Step


class Term(NamedTuple):
    """One addend of a margin, and the step that made it."""

    value: float
    step: Step


@dataclass(frozen=True, eq=False)
class FollowedRow:
    trace: Trace
    cells: dict[str, Any]  # by column of the table; None is a blank
    label: Any = None  # unknown for a typed row, unless it is given
    training_row: int | None = None

    @classmethod
    def of_row(cls, trace: Trace, row_set: int, row: int) -> "FollowedRow":
        rows = trace.problem.row_sets[row_set]
        if not isinstance(row, int | np.integer) or not 0 <= row < len(rows.X):
            raise InputError("row_out_of_range", row=row, most=len(rows.X) - 1)
        (cells,) = rows.table.iloc[[row]].to_dict("records")
        cells = {name: None if pd.isna(cell) else cell for name, cell in cells.items()}
        return cls(
            trace, cells, rows.labels.iloc[row] if trace.has_labels else None, None if row_set else int(row)
        )

    @classmethod
    def typed(cls, trace: Trace, cells: Mapping[str, Any], label: Any = None) -> "FollowedRow":
        """Columns that are left out are blank."""
        names = [column.name for column in trace.problem.encoding.columns]
        if unknown := [str(name) for name in cells if name not in names]:
            raise InputError("row_column_unknown", name=unknown[0], names=", ".join(names))
        return cls(trace, {name: cells.get(name) for name in names}, label)

    def changed(self, column: str, cell: Any) -> "FollowedRow":
        return replace(self, cells=self.cells | {column: cell}, training_row=None)

    @cached_property
    def x(self) -> Floats:
        return self.trace.encode(pd.DataFrame([self.cells], dtype=object))[0]

    @cached_property
    def y(self) -> Floats | None:
        return None if self.label is None else self.trace.problem.target.encode(pd.Series([self.label]))

    @cached_property
    def leaves(self) -> list[list[Node]]:
        """Round × output: the leaf that the row ends in."""
        return [[tree.path(self.x)[-1] for tree in boosting.trees] for boosting in self.trace.rounds]

    @cached_property
    def margins(self) -> Floats:
        """After 0, 1, 2, … rounds × outputs, added in the order and precision that `predict` uses."""
        trace, base = self.trace, self.trace.base_margin
        if trace.params.linear:
            return np.vstack(
                [trace.model.margins(self.x[None], count) for count in range(len(trace.rounds) + 1)]
            )
        values = [[leaf.value for leaf in leaves] for leaves in self.leaves]
        return np.array([base, *values], dtype=base.dtype).cumsum(axis=0)

    @property
    def predictions(self) -> Floats:
        return self.trace.problem.loss.prediction(self.margins)

    def terms(self, rounds: int, k: int) -> list[Term]:
        """The base margin, then a leaf of each tree; or the bias, then weight × value for each feature."""
        base = Term(float(self.trace.base_margin[k]), Step())
        if not self.trace.params.linear:
            leaves = [leaves[k] for leaves in self.leaves[:rounds]]
            return [base, *(Term(textbook_of(self.trace).held(leaf)[1], leaf_step(leaf)) for leaf in leaves)]
        weights = self.trace.coefficients(rounds)[:, k]
        products = [weights[-1], *(weights[:-1] * np.nan_to_num(self.x))] if rounds else []
        steps = (Step(rounds - 1, k, Stage.COORDINATE, place) for place in range(len(products)))
        return [base, *map(Term, map(float, products), steps)]

    def gradients(self, k: int) -> tuple[Floats, Floats]:
        """g and h at the start of each round. Only a training row's are ever summed into a tree."""
        trace, textbook = self.trace, textbook_of(self.trace)
        trace.require_training()
        if self.training_row is not None:
            pairs = [[table[self.training_row, k] for table in each.gradients] for each in trace.rounds]
        elif self.y is None:
            raise InputError("gradients_need_label")
        elif textbook.shares_weight or not textbook.loss.known:
            raise InputError("gradients_need_training_row")
        else:
            pairs = [self.unseen_gradients(self.y, index, k) for index in range(len(trace.rounds))]
        g, h = np.array(pairs, dtype=np.float64).reshape(-1, 2).T
        return g, h

    def unseen_gradients(self, y: Floats, index: int, k: int) -> list[float]:
        """g and h of a row that training never saw, taken as a row of weight 1."""
        loss = self.trace.algorithm.loss_at(self.trace.margins(index))
        g, h = loss.gradients(y, self.margins[[index]])
        return [g[0, k], h[0, k] if textbook_of(self.trace).second_order else 1.0]


def leaf_step(leaf: Node) -> Step:
    return Step(leaf.tree.round.index, leaf.tree.class_index, Stage.LEAVES, leaf.id)


def history_table(followed: FollowedRow, k: int) -> pd.DataFrame:
    """The margin and prediction after each round, and the g and h that the round began with, if any."""
    table = pd.DataFrame({"margin": followed.margins[:, k], "prediction": followed.predictions[:, k]})
    with suppress(InputError):
        table["g"], table["h"] = (np.r_[np.nan, values] for values in followed.gradients(k))
    return table.rename_axis("round").reset_index()


class ChangedPath(NamedTuple):
    """A tree that sends a changed row to another leaf."""

    fork: Node  # the split at which the two paths part
    before: Node
    after: Node


def changed_paths(followed: FollowedRow, changed: FollowedRow, rounds: int) -> list[ChangedPath]:
    require_trees(followed.trace)
    if not rounds:
        raise InputError("view_needs_a_round")
    return [
        ChangedPath([node for node in before.lineage if node in after.lineage][-1], before, after)
        for old, new in zip(followed.leaves[:rounds], changed.leaves, strict=False)
        for before, after in zip(old, new, strict=True)
        if before != after
    ]
