"""The record of a run. Training writes it once; everything else only reads it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_integer

from xgb_core.algorithms import Algorithm, algorithm_for
from xgb_core.api.frames import trees_frame
from xgb_core.extensions.histogram import BinnedColumns
from xgb_core.extensions.linear import after_moves, linear_output
from xgb_core.inputs.params import Params
from xgb_core.inputs.problem import Problem
from xgb_core.metrics import best_round, measure
from xgb_core.records import Ending, Move, RoundRecord
from xgb_core.routing import tree_output
from xgb_core.split import SortedColumns
from xgb_core.support.arrays import Floats, frozen
from xgb_core.support.errors import InputError, Notice
from xgb_core.support.user_files import FilePath, write_whole
from xgb_core.tree import Tree


def starting_margins(problem: Problem, base_score: Floats) -> tuple[Floats, ...]:
    base_margin = problem.loss.base_margin(base_score)
    return tuple(frozen(np.tile(base_margin, (len(rows.X), 1))) for rows in problem.parts)


def squeezed(table: Floats) -> Floats:
    """One figure for each row, unless there is one for each class."""
    return table[:, 0] if table.shape[1] == 1 else table


@dataclass(frozen=True, eq=False, repr=False)
class Trace:
    problem: Problem
    base_score: Floats  # one for each output
    records: tuple[RoundRecord, ...]
    ending: Ending
    replayed: bool = True  # False for an opened model whose figures the table does not reproduce

    def __repr__(self) -> str:
        return f"<Trace: {self.params.algorithm}, {self.params.objective}, {len(self.records)} rounds>"

    @property
    def params(self) -> Params:
        return self.problem.params

    @property
    def classes(self) -> list[Any] | None:
        return None if self.problem.target.classes is None else list(self.problem.target.classes)

    @property
    def notices(self) -> tuple[Notice, ...]:
        return self.problem.notices

    @property
    def base_margin(self) -> Floats:
        return self.problem.loss.base_margin(self.base_score)

    @cached_property
    def algorithm(self) -> Algorithm:
        return algorithm_for(self.problem)

    @property
    def rounds(self) -> Sequence[Round]:
        return Rounds(self)

    def margins(self, rounds: int, part: int = 0) -> Floats:
        """Rows × outputs after so many rounds. Part 0 is the training rows, and 1 the first held-out set."""
        return (
            self.records[rounds - 1].margins if rounds else starting_margins(self.problem, self.base_score)
        )[part]

    @cached_property
    def _curves(self) -> dict[tuple[str, int], Floats]:
        return {}

    def curve(self, metric: str, part: int = 0) -> Floats:
        """A metric after 0, 1, 2, … rounds, worked out from the stored margins."""
        if (metric, part) not in self._curves:
            rows, counts = self.problem.parts[part], range(len(self.records) + 1)
            values = [measure(metric, self.problem, rows, self.margins(count, part)) for count in counts]
            self._curves[metric, part] = frozen(np.array(values))
        return self._curves[metric, part]

    @property
    def history(self) -> pd.DataFrame:
        """The metrics after each round, in columns such as `train-rmse` and `valid-rmse`."""
        curves = {
            f"{name}-{metric}": self.curve(metric, part)[1:]
            for part, name in enumerate(self.problem.part_names)
            for metric in self.params.eval_metric
        }
        return pd.DataFrame(curves).rename_axis("round")

    @property
    def best_iteration(self) -> int | None:
        """The round, from 0, with the best last metric on the last held-out set."""
        metric, part = self.params.eval_metric[-1], len(self.problem.parts) - 1
        if not part or not self.records or np.isnan(self.curve(metric, part)).any():
            return None
        return best_round(metric, self.curve(metric, part)[1:])

    def encode(self, X: Any) -> Floats:
        """The float32 matrix that the trees test, with one indicator for each value of a text column."""
        return self.problem.encoding.encode(X)

    def predict(self, X: Any, output_margin: bool = False, rounds: int | None = None) -> Floats:
        """Values or probabilities from the first `rounds` rounds, as `Booster.predict` gives them."""
        if rounds is not None and not (is_integer(rounds) and 0 <= rounds <= len(self.records)):
            raise InputError("rounds_out_of_range", rounds=rounds, most=len(self.records))
        margin = self.margins_of(self.encode(X), len(self.records) if rounds is None else rounds)
        if output_margin:
            return squeezed(margin)
        if self.params.objective == "multi:softmax":
            return margin.argmax(axis=1).astype(np.float32)
        return squeezed(self.problem.loss.prediction(margin))

    def margins_of(self, X: Floats, rounds: int) -> Floats:
        """Rows × outputs for any encoded rows: the base margin, plus what each round adds."""
        margin = np.tile(self.base_margin, (len(X), 1))
        if self.params.linear:
            return (margin + linear_output(X, self.coefficients(rounds))).astype(margin.dtype)
        for record in self.records[:rounds]:
            for k, tree in enumerate(record.trees):
                margin[:, k] += tree_output(tree, X, margin.dtype)
        return margin

    def coefficients(self, rounds: int) -> Floats:
        """The linear booster's weights after so many rounds: features × outputs, then the bias."""
        zeros = np.zeros((len(self.problem.features) + 1, self.problem.outputs))
        return after_moves(zeros, self.records[rounds - 1].moves) if rounds else zeros

    def to_frame(self) -> pd.DataFrame:
        """One line for each node, as `Booster.trees_to_dataframe`, followed by our own columns."""
        return trees_frame([tree for boosting_round in self.rounds for tree in boosting_round.trees])

    def save(self, path: FilePath) -> None:
        """Write the table, the settings and the trees as one file, which `xgb_core.load` opens."""
        from xgb_core.io.saved_runs.run_file import run_bytes  # it imports this file

        write_whole(path, run_bytes(self))

    def save_xgboost(self, path: FilePath) -> None:
        """Write a model that xgboost loads and predicts the same from: JSON, or UBJ for a .ubj name."""
        from xgb_core.io.xgboost import save_xgboost  # it imports this file

        save_xgboost(self, path)

    @cached_property
    def _sorted_columns(self) -> SortedColumns:
        return SortedColumns(self.problem.train.X)

    @cached_property
    def _binned_columns(self) -> dict[str, tuple[tuple[Floats, ...], BinnedColumns]]:
        return {}

    def columns(self, edges: tuple[Floats, ...] | None) -> SortedColumns | BinnedColumns:
        """The table as the search saw it. Approx has new bins for each tree, so only the latest are kept."""
        if edges is None:
            return self._sorted_columns
        kept_edges, binned = self._binned_columns.get("latest", (None, None))
        if binned is None or kept_edges is not edges:
            binned = BinnedColumns(self.problem.train.X, edges)
            self._binned_columns["latest"] = edges, binned
        return binned


@dataclass(frozen=True)
class Rounds(Sequence["Round"]):
    """Rounds and trees point to their trace, but it keeps none of them, so a dropped trace is freed at once.

    They are made when asked for, like nodes: compare them with ==, not with `is`.
    """

    trace: Trace

    def __len__(self) -> int:
        return len(self.trace.records)

    def __getitem__(self, index: Any) -> Any:
        chosen = range(len(self))[index]
        return tuple(self[i] for i in chosen) if isinstance(chosen, range) else Round(self.trace, chosen)


@dataclass(frozen=True, repr=False)
class Round:
    trace: Trace
    index: int

    def __repr__(self) -> str:
        return f"<Round {self.index} of {self.trace}>"

    @property
    def trees(self) -> tuple[Tree, ...]:
        return tuple(Tree(self, k, tree) for k, tree in enumerate(self.trace.records[self.index].trees))

    @property
    def moves(self) -> tuple[Move, ...]:
        return self.trace.records[self.index].moves

    @property
    def gradients(self) -> tuple[Floats, Floats]:
        """g and h as rows × outputs, worked out again from the margins that the round began with."""
        if not self.trace.replayed:
            raise InputError("not_replayed")
        stored = self.trace.records[self.index].gradients
        return stored or self.trace.algorithm.gradients(self.trace.margins(self.index))

    @property
    def g(self) -> Floats:
        return squeezed(self.gradients[0])

    @property
    def h(self) -> Floats:
        return squeezed(self.gradients[1])
