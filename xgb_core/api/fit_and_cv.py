"""`fit` and `cv`."""

from dataclasses import replace
from itertools import zip_longest
from statistics import fmean
from typing import Any

import pandas as pd

from xgb_core.api.public_trace import Trace, warn_of
from xgb_core.inputs.keywords import canonical
from xgb_core.inputs.problem import prepare
from xgb_core.trace.folds import fold_problems, fold_summary
from xgb_core.trace.metrics import EarlyStopping
from xgb_core.trace.training import Training, train


def fit(X: Any, y: Any, *, sample_weight: Any = None, eval_set: Any = None, **params: Any) -> Trace:
    """Boost a DataFrame, an array or a sparse matrix, and return the record of everything that happened.

    Most parameters have xgboost's names, aliases and defaults, but `tree_method` starts at "exact" and the
    rounds at 100. `algorithm=` chooses one of its ancestors.
    """
    problem = prepare(X, y, params, sample_weight, eval_set)
    warn_of(problem)
    return Trace.of(train(problem))


def cv(
    X: Any, y: Any, *, nfold: int = 5, folds: Any = None, sample_weight: Any = None, **params: Any
) -> pd.DataFrame:
    """k-fold cross-validation, as `xgboost.cv`: columns such as `test-rmse-mean`, one line for each round.

    Rows are shuffled by `seed`, and classes are spread evenly; or pass `folds`, a scikit-learn splitter or
    pairs of training and test positions. If it stops early, the table ends at the best round of the mean.
    """
    given = {"early_stopping_rounds": params.pop("early_stopping_rounds", None)}
    stopping = canonical(given, [])
    problem = prepare(X, y, params, sample_weight)
    warn_of(problem)
    problems = fold_problems(problem, nfold, folds)
    early_stopping = EarlyStopping(replace(problem.params, **stopping))
    if not early_stopping.patience:
        return fold_summary(map(train, problems))  # one fold in memory at a time

    trainings, kept = [Training(fold) for fold in problems], None
    for _ in zip_longest(*trainings):  # the folds take each round together
        if early_stopping.is_due(lambda: fmean(training.held_out_metric() for training in trainings)):
            kept = early_stopping.best + 1
            break
    return fold_summary(training.trace() for training in trainings).iloc[:kept]
