"""What a trace holds, and the figures of the run as a whole. trace.py adds its rounds, trees and nodes."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from xgb_core.algorithms import Algorithm
from xgb_core.extensions.bins import Edges
from xgb_core.extensions.extended_grower import SearchTable, search_table
from xgb_core.inputs.problem import Problem
from xgb_core.params import Params
from xgb_core.support.arrays import Features, Floats, frozen
from xgb_core.support.errors import InputError, Notice
from xgb_core.support.reasons import Ending
from xgb_core.trace.metrics import best_round, measure
from xgb_core.trace.model import Model, Summarised
from xgb_core.trace.records import RoundRecord


@dataclass(frozen=True, eq=False, repr=False)
class RecordedRun(Summarised):
    """A model with its rows and its record of training."""

    problem: Problem
    model: Model
    staged_margins: tuple[tuple[Floats, ...], ...]  # after 0, 1, 2, … rounds, for each row set
    records: tuple[RoundRecord, ...] | None  # None for an opened model that its table does not reproduce
    ending: Ending

    @property
    def replayed(self) -> bool:
        return self.records is not None

    @property
    def has_rows(self) -> bool:
        """Only an opened model can lack them."""
        return len(self.problem.train.X) > 0

    @property
    def has_labels(self) -> bool:
        return self.has_rows and not np.isnan(self.problem.train.y[0, 0])

    @property
    def recomputes(self) -> bool:
        """Whether this is a model of xgboost that was not replayed, but has rows to work out g and h on."""
        origin = self.model.origin
        own_loss = origin is None or (origin.is_xgboost and origin.objective == self.params.objective)
        return not self.replayed and self.has_labels and own_loss

    def require_rows(self) -> None:
        if not self.has_rows:
            raise InputError("model_needs_rows")

    def require_labels(self) -> None:
        if not self.has_labels:
            raise InputError("model_needs_labels")

    def require_training(self) -> tuple[RoundRecord, ...]:
        if self.records is None:
            raise InputError("not_replayed")
        return self.records

    @property
    def params(self) -> Params:
        return self.problem.params

    @property
    def algorithm(self) -> Algorithm:
        return self.problem.algorithm

    @property
    def classes(self) -> list[Any] | None:
        return None if self.problem.target.classes is None else list(self.problem.target.classes)

    @property
    def notices(self) -> tuple[Notice, ...]:
        return self.problem.notices

    @property
    def base_score(self) -> Floats:
        return self.model.base_score

    @property
    def base_margin(self) -> Floats:
        return self.model.base_margin

    def margins(self, rounds: int, row_set: int = 0) -> Floats:
        """Rows × outputs after so many rounds. Row set 0 is the training rows; the held-out sets follow."""
        return self.staged_margins[rounds][row_set]

    def row_number(self, row: int) -> int:
        """What the user's own table calls the training row at this position."""
        return int(self.problem.train.numbers[row])

    def coefficients(self, rounds: int) -> Floats:
        """The linear booster's weights after so many rounds: features × outputs, then the bias."""
        shape = (len(self.problem.features) + 1, self.model.outputs)
        return self.model.coefficients[rounds - 1] if rounds else np.zeros(shape)

    def encode(self, X: Any) -> Features:
        """The float32 matrix that the trees test, with one indicator for each value of a text column."""
        return self.model.encoding.encode(X)

    def predict(self, X: Any, output_margin: bool = False, rounds: int | None = None) -> Floats:
        """Values or probabilities from the first `rounds` rounds, as `Booster.predict` gives them."""
        return self.model.predict(X, output_margin, rounds)

    def contributions(self, X: Any) -> Floats:
        """SHAP values in the margin, as `Booster.predict(pred_contribs=True)`: the bias is last."""
        return self.model.contributions(X)

    @cached_property
    def _curves(self) -> dict[tuple[str, int], Floats]:
        return {}

    def curve(self, metric: str, row_set: int = 0) -> Floats:
        """A metric after 0, 1, 2, … rounds."""
        if (metric, row_set) not in self._curves:
            self.require_labels()
            rows = self.problem.row_sets[row_set]
            values = [
                measure(metric, self.problem, rows, margins[row_set]) for margins in self.staged_margins
            ]
            self._curves[metric, row_set] = frozen(np.array(values))
        return self._curves[metric, row_set]

    @property
    def history(self) -> pd.DataFrame:
        """The metrics after each round, in columns such as `train-rmse` and `valid-rmse`."""
        curves = {
            f"{name}-{metric}": self.curve(metric, row_set)[1:]
            for row_set, name in enumerate(self.problem.row_set_names)
            for metric in self.params.eval_metric
        }
        return pd.DataFrame(curves).rename_axis("round")

    @property
    def best_iteration(self) -> int | None:
        """The round, from 0, with the best last metric on the last held-out set."""
        metric, row_set = self.params.eval_metric[-1], len(self.problem.row_sets) - 1
        if not row_set or not self.model.round_count or np.isnan(self.curve(metric, row_set)).any():
            return None
        return best_round(metric, self.curve(metric, row_set)[1:])

    @cached_property
    def _search_tables(self) -> dict[bool, tuple[Edges | None, SearchTable]]:
        return {}

    def search_table(self, edges: Edges | None) -> SearchTable:
        """The table as the search saw it. Approx has new bins for each tree, so only the latest are kept."""
        kept = self._search_tables.get(edges is None)
        if kept is None or kept[0] is not edges:
            table = search_table(self.problem.train.X, edges, self.problem.encoding.categorical, self.params)
            kept = self._search_tables[edges is None] = edges, table
        return kept[1]
