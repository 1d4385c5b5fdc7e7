"""`fit` and `cv`."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import zip_longest
from statistics import fmean
from typing import Any

import numpy as np
import pandas as pd

from xgb_core.boost import Training
from xgb_core.inputs.keywords import canonical
from xgb_core.inputs.problem import Problem, Rows, prepare
from xgb_core.metrics import EarlyStopping
from xgb_core.support.arrays import Floats, Indices
from xgb_core.support.errors import InputError
from xgb_core.trace import Trace


def fit(X: Any, y: Any, *, sample_weight: Any = None, eval_set: Any = None, **params: Any) -> Trace:
    """Boost a DataFrame, an array or a sparse matrix, and return the record of everything that happened.

    Parameters have xgboost's names, aliases and defaults. `algorithm=` chooses one of its ancestors.
    """
    problem = prepare(X, y, params, sample_weight, eval_set)
    warn_of(problem)
    return train(problem)


def train(problem: Problem) -> Trace:
    training = Training(problem)
    for _ in training:
        pass
    return training.trace()


def warn_of(problem: Problem) -> None:
    for notice in problem.notices:
        warnings.warn(notice, stacklevel=3)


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


def fold_problems(problem: Problem, nfold: int, folds: Any = None) -> Iterator[Problem]:
    """The problem once for each fold of its training rows, with that fold held out."""
    from sklearn.model_selection import KFold, StratifiedKFold  # slow to import, and seldom needed

    rows = problem.train
    codes, _ = pd.factorize(rows.labels)
    if folds is None:
        if not isinstance(nfold, int | np.integer) or not 2 <= nfold <= len(rows.X):
            raise InputError("fold_count", nfold=nfold, rows=len(rows.X))
        stratify = problem.target.classes is not None and np.bincount(codes).min() >= nfold
        folds = (StratifiedKFold if stratify else KFold)(
            nfold, shuffle=True, random_state=problem.params.seed
        )
    settings = replace(problem.settings, early_stopping_rounds=0)
    for pair in fold_positions(folds, codes):
        yield replace(problem, settings=settings, parts=tuple(subset(rows, part) for part in pair))


def fold_positions(folds: Any, codes: Indices) -> list[tuple[Indices, Indices]]:
    everything = np.arange(len(codes))
    try:
        given = folds.split(everything, codes) if hasattr(folds, "split") else folds
        pairs = [(everything[np.asarray(train)], everything[np.asarray(test)]) for train, test in given]
    except (TypeError, ValueError, IndexError) as error:
        raise InputError("folds_form", last=len(codes) - 1) from error
    if not pairs or not all(part.ndim == 1 and len(part) for pair in pairs for part in pair):
        raise InputError("folds_form", last=len(codes) - 1)
    return pairs


def subset(rows: Rows, positions: Indices) -> Rows:
    table, labels = (part.iloc[positions].reset_index(drop=True) for part in (rows.table, rows.labels))
    weights = None if rows.weights is None else rows.weights[positions]
    if weights is not None and not weights.any():
        raise InputError("fold_without_weight")
    return Rows(table, labels, np.asfortranarray(rows.X[positions]), rows.y[positions], weights)


def fold_summary(traces: Iterable[Trace]) -> pd.DataFrame:
    """Only a fold's curves are kept, so the traces may be made one at a time."""
    folds = defaultdict(list)
    for trace in traces:
        for metric in trace.params.eval_metric:
            for part, name in enumerate(("train", "test")):
                folds[f"{name}-{metric}"].append(trace.curve(metric, part))
    columns: dict[str, Floats] = {}
    for name, curves in folds.items():
        # A fold that ended early, as AdaBoost can, keeps its last value.
        longest = max(map(len, curves))
        padded = [np.pad(curve, (0, longest - len(curve)), "edge")[1:] for curve in curves]
        columns |= {f"{name}-mean": np.mean(padded, axis=0), f"{name}-std": np.std(padded, axis=0)}
    return pd.DataFrame(columns).rename_axis("round")
