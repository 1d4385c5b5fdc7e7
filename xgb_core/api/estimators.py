"""`fit` in the form of scikit-learn's estimators, for pipelines and searches."""

import inspect
import keyword
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from xgb_core.api.fit_and_cv import fit
from xgb_core.inputs.encoding import as_pandas
from xgb_core.inputs.keywords import (
    LIBRARY_ONLY,
    NAMES,
    OLD_NAMES,
    WITHOUT_EFFECT,
    asks_for_our_way,
    canonical,
    default_objective,
    name_of,
)
from xgb_core.inputs.problem import as_pairs
from xgb_core.objectives import LOSSES, OwnLoss
from xgb_core.support.arrays import Floats
from xgb_core.support.errors import InputError

KEYWORDS = [name for name in (*NAMES, *OLD_NAMES, *WITHOUT_EFFECT, "missing") if not keyword.iskeyword(name)]


class Boosting(BaseEstimator):
    def __init__(self, **params: Any) -> None:
        for name in KEYWORDS:
            setattr(self, name, params.pop(name, None))
        for name, value in params.items():  # `lambda` gets its other name; a misspelling raises
            if not (name in LIBRARY_ONLY and asks_for_our_way(name, value)):
                setattr(self, name_of(name, []), value)

    # scikit-learn finds an estimator's parameters in this signature.
    __init__.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD)]
        + [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None) for name in KEYWORDS]
    )

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    def _fit(self, X: Any, y: pd.Series, task: str, sample_weight: Any, eval_set: Any) -> Self:
        params = {name: value for name, value in self.get_params().items() if value is not None}
        given = canonical({name: value for name, value in params.items() if name != "missing"}, [])
        if "objective" not in given:
            params["objective"] = default_objective(given.get("algorithm", "xgboost"), task)
        self._check_task(given.get("objective") or params["objective"], task)
        X = self._table(X, reset=True)
        held_out = [(self._table(rows), labels) for rows, labels in as_pairs(eval_set)]
        self.trace_ = fit(X, y, sample_weight=sample_weight, eval_set=held_out, **params)
        return self

    def _check_task(self, objective: Any, task: str) -> None:
        objective = OwnLoss.name if callable(objective) else objective
        if (LOSSES[objective].task == "regression") != (task == "regression"):
            other = "BoostingClassifier" if task == "regression" else "BoostingRegressor"
            setting = f"objective={objective}"
            raise InputError(
                "estimator_objective", estimator=type(self).__name__, setting=setting, other=other
            )

    def _table(self, X: Any, reset: bool = False) -> Any:
        """A frame keeps its text columns. As everywhere in scikit-learn, columns are matched by position."""
        X = as_pandas(X)
        if not isinstance(X, pd.DataFrame):
            return validate_data(self, X, reset=reset, accept_sparse="csr", ensure_all_finite="allow-nan")
        validate_data(self, X, reset=reset, skip_check_array=True)
        unnamed = [f"f{position}" for position in range(X.shape[1])]
        return X.set_axis(getattr(self, "feature_names_in_", unnamed), axis=1)

    def _margins(self, X: Any) -> Floats:
        """After early stopping, the rounds up to the best one count, as in the library's estimators."""
        check_is_fitted(self, "trace_")
        trace = self.trace_
        best = trace.best_iteration if trace.params.early_stopping_rounds else None
        rounds = len(trace.rounds) if best is None else best + 1
        return trace.model.margins(trace.encode(self._table(X)), rounds)


def as_series(y: Any) -> pd.Series:
    y = as_pandas(y)
    return pd.Series(column_or_1d(y, warn=True), name=getattr(y, "name", None))


class BoostingRegressor(RegressorMixin, Boosting):
    """Takes the parameters of `xgb_core.fit`; None leaves one unset. Once fitted, `trace_` is its trace."""

    __module__ = "xgb_core"  # so that a pickle names its public place

    def fit(self, X: Any, y: Any, sample_weight: Any = None, eval_set: Any = None) -> Self:
        return self._fit(X, as_series(y), "regression", sample_weight, eval_set)

    def predict(self, X: Any) -> Floats:
        margins = self._margins(X)
        return self.trace_.model.link.prediction(margins)[:, 0]


class BoostingClassifier(ClassifierMixin, Boosting):
    """Takes the parameters of `xgb_core.fit`; None leaves one unset. Once fitted, `trace_` is its trace."""

    __module__ = "xgb_core"  # so that a pickle names its public place

    def fit(self, X: Any, y: Any, sample_weight: Any = None, eval_set: Any = None) -> Self:
        labels = as_series(y)
        check_classification_targets(labels)
        self._fit(X, labels, "multiclass" if labels.nunique() > 2 else "binary", sample_weight, eval_set)
        self.classes_ = np.unique(column_or_1d(as_pandas(y)))
        return self

    def decision_function(self, X: Any) -> Floats:
        """The margins: one for each class, or with two classes the lead of the second."""
        margins = self._margins(X)
        if margins.shape[1] == 2:
            return margins[:, 1] - margins[:, 0]
        return margins[:, 0] if margins.shape[1] == 1 else margins

    def predict_proba(self, X: Any) -> Floats:
        margins = self._margins(X).astype(np.float64)
        shares = self.trace_.problem.loss.prediction(margins)
        return np.hstack([1 - shares, shares]) if shares.shape[1] == 1 else shares

    def predict(self, X: Any) -> Any:
        scores = self.decision_function(X)
        return self.classes_[(scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)]
