"""Metrics, early stopping and cross-validation, against the library."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.model_selection import KFold, StratifiedKFold

import xgb_core
from tests.core.training.small import library, tied_rows
from xgb_core.support.reasons import Ending

X, SIGNAL = tied_rows(0, 300, blanks=0.1)
WEIGHTS = 1 + np.arange(300) % 4 / 2
RUNS = {
    "regression": (SIGNAL, {"eval_metric": ["mae", "rmse"]}),
    "quantile": (
        SIGNAL,
        {
            "objective": "reg:quantileerror",
            "quantile_alpha": 0.7,
            "eval_metric": ["quantile"],
            "tree_method": "hist",
        },
    ),
    "binary": (
        SIGNAL > 0,
        {"objective": "binary:logistic", "eval_metric": ["logloss", "rmse", "error", "auc"]},
    ),
    "plateaus": (SIGNAL > 0, {"objective": "binary:logistic", "eval_metric": ["error"]}),
    "multiclass": (
        np.digitize(SIGNAL, [-0.5, 0.5]),
        {"objective": "multi:softprob", "num_class": 3, "eval_metric": ["merror", "mlogloss"]},
    ),
}


def run(name):
    y, params = RUNS[name]
    return y, {"tree_method": "exact", "max_depth": 3, "eta": 0.5, **params}


@pytest.mark.parametrize("patience", [None, 1, 4])
@pytest.mark.parametrize("name", RUNS)
def test_history_and_early_stopping(name, patience):
    xgboost, (y, params), history = library(), run(name), {}
    held = [(X[200:240], y[200:240]), (X[240:], y[240:])]
    train = xgboost.DMatrix(X[:200], y[:200], weight=WEIGHTS[:200])
    matrices = [train, *(xgboost.DMatrix(*pair) for pair in held)]
    watched = list(zip(matrices, ["train", "valid", "valid2"], strict=True))
    rounds = 60 if patience else 8
    booster = xgboost.train(
        params,
        train,
        rounds,
        evals=watched,
        evals_result=history,
        early_stopping_rounds=patience,
        verbose_eval=0,
    )
    params |= {"n_estimators": rounds, "early_stopping_rounds": patience}
    trace = xgb_core.fit(X[:200], y[:200], sample_weight=WEIGHTS[:200], eval_set=held, **params)

    curves = {f"{part}-{metric}": curve for part in history for metric, curve in history[part].items()}
    pd.testing.assert_frame_equal(trace.history, pd.DataFrame(curves), check_names=False, atol=1e-6)
    assert trace.ending is (Ending.EARLY_STOPPING if patience else Ending.ALL_ROUNDS)
    if patience:
        assert trace.best_iteration == booster.best_iteration
    assert trace.predict(X) == approx(booster.predict(xgboost.DMatrix(X)), abs=1e-5)  # the later trees stay
    two_rounds = booster.predict(xgboost.DMatrix(X), iteration_range=(0, 2))
    assert trace.predict(X, rounds=2) == approx(two_rounds, abs=1e-5)


@pytest.mark.parametrize("patience", [None, 3])
@pytest.mark.parametrize("name", ["regression", "binary", "multiclass"])
def test_cross_validation(name, patience):
    xgboost, (y, params) = library(), run(name)
    folds = list(
        (KFold if name == "regression" else StratifiedKFold)(3, shuffle=True, random_state=7).split(X, y)
    )
    stopping = {"num_boost_round": 10_000 if patience else 5, "early_stopping_rounds": patience}
    theirs = xgboost.cv(params, xgboost.DMatrix(X, y, weight=WEIGHTS), folds=folds, **stopping)
    for choice in ({"folds": folds}, {"nfold": 3, "seed": 7}):
        ours = xgb_core.cv(X, y, sample_weight=WEIGHTS, **choice, **stopping, **params)
        pd.testing.assert_frame_equal(ours, theirs, check_names=False, check_like=True, atol=1e-6)


def test_a_splitter_stands_for_its_folds():
    tables = [xgb_core.cv(X, SIGNAL, folds=folds, n_estimators=2) for folds in (KFold(2), KFold(2).split(X))]
    pd.testing.assert_frame_equal(*tables)


def test_a_fold_that_ends_early_keeps_its_last_value():
    x, y = np.arange(6)[:, None], [0, 0, 0, 1, 1, 0]
    folds = [([0, 1, 2, 3, 4], [5]), ([0, 1, 2, 3, 4, 5], [0])]  # the first is parted by one stump
    errors = xgb_core.cv(x, y, folds=folds, algorithm="adaboost", n_estimators=3)["test-error-mean"]
    assert list(errors) == [0.5] * 3


def test_one_class_has_no_auc_and_so_no_best_round():
    trace = xgb_core.fit(X, SIGNAL > 0, eval_set=[(X[:2], [True, True])], eval_metric="auc", n_estimators=2)
    assert trace.history["valid-auc"].isna().all()
    assert trace.best_iteration is None
