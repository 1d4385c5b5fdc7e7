"""Opening a model that another library trained."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from xgb_core.api.drawable_trees import drawable_trees
from xgb_core.api.public_trace import Trace, warn_of
from xgb_core.inputs.keywords import missing_mark
from xgb_core.io.any_model import opened_trace, read_any_model
from xgb_core.io.models.model_rows import trace_of
from xgb_core.io.models.opened_model import OpenedModel
from xgb_core.io.xgboost import open_model
from xgb_core.support.arrays import Floats
from xgb_core.support.errors import InputError
from xgb_core.trace.model import ModelTree, Summarised


class LoadedModel(Summarised):
    """Another library's model. It predicts and can be drawn as it is, and `with_rows` gives it a table."""

    def __init__(self, opened: OpenedModel) -> None:
        self._opened = opened

    def __repr__(self) -> str:
        origin = self._opened.origin
        return f"<Model: {origin.library}, {origin.objective}, {len(self._opened.trees)} trees>"

    @cached_property
    def trees(self) -> tuple[ModelTree, ...]:
        """In the library's order, including any after the best round."""
        return drawable_trees(self._opened, trace_of(self._opened))

    @cached_property
    def trace(self) -> Trace:
        """The model with no rows, for its importances, a typed row's path or a replay."""
        return Trace.of(opened_trace(self._opened))

    @property
    def features(self) -> list[str]:
        return [column.name for column in self._opened.encoding.columns]

    @property
    def classes(self) -> list[Any] | None:
        """Only a live classifier knows their names."""
        return None if self._opened.classes is None else list(self._opened.classes)

    @property
    def best_iteration(self) -> int | None:
        """From 0, for a model of xgboost that stopped early."""
        return self._opened.best_round

    def predict(self, X: Any, output_margin: bool = False, rounds: int | None = None) -> Floats:
        """Values or probabilities. Unless `rounds` is given, from the rounds that the source would use."""
        return self._opened.predict(X, output_margin, rounds)

    def contributions(self, X: Any) -> Floats:
        """SHAP values in the margin, as `Booster.predict(pred_contribs=True)`: the bias is last."""
        return self._opened.contributions(X)

    def with_rows(self, X: Any, y: Any = None, *, sample_weight: Any = None, eval_set: Any = None) -> Trace:
        """A trace of the model on any rows, for plots, saved runs and trees that show their data."""
        trace = opened_trace(self._opened, X, y, sample_weight, eval_set)
        warn_of(trace.problem)
        return Trace.of(trace)


def load_model(source: Any, *, missing: float | None = None) -> LoadedModel:
    """Open a tree model, which needs no rows.

    `source` is a file of xgboost or LightGBM (a path or its bytes), a live model of either, one of
    scikit-learn's GradientBoosting, HistGradientBoosting and RandomForest, or a pipeline or search that ends
    in any of these. `missing` is the number that xgboost took as a missing value, which its files omit.
    """
    model = read_any_model(source)
    if missing is not None:
        if not model.origin.is_xgboost:
            raise InputError("model_mark_not_needed", library=model.origin.library)
        model = replace(model, encoding=replace(model.encoding, missing=missing_mark(missing)))
    return LoadedModel(model)


def from_xgboost(
    model: Any, X: Any, y: Any, *, sample_weight: Any = None, eval_set: Any = None, **params: Any
) -> Trace:
    """Replay a real model on the rows that it was trained on.

    `model` is a JSON or UBJ file (a path or its bytes), a Booster, an XGBClassifier or an XGBRegressor.
    Settings that are not given are recovered from its figures. If those cannot be rebuilt from the rows,
    `trace.replayed` is False and a notice says where they differ.
    """
    trace = open_model(model, X, y, params, sample_weight, eval_set)
    warn_of(trace.problem)
    return Trace.of(trace)
