"""Gamma, Tweedie, pseudo-Huber and logistic regression, against the library."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit

import xgb_core
from tests.parity.compare import assert_same_trees, library_model, random_problem, xgboost
from xgb_core.io.xgboost import check, script

# Each objective's labels, from a signal of about ±2, and its own parameter.
OBJECTIVES = {
    # On labels that span six powers of ten, gamma loss diverges in the library too.
    "reg:gamma": (lambda signal: np.exp(2 * np.tanh(signal / 2)), {}),
    "reg:tweedie": (lambda signal: 5 * signal.clip(0), {"tweedie_variance_power": 1.3}),
    "reg:pseudohubererror": (lambda signal: signal**3 / 4, {"huber_slope": 1.7}),
    "reg:logistic": (expit, {}),
}


def problem(objective, seed):
    X, signal, weights, params = random_problem(seed)
    labels, own = OBJECTIVES[objective]
    return X, labels(signal / 10), weights, params | {"objective": objective, "n_estimators": 4, **own}


@pytest.mark.parametrize("seed", range(0, 42, 3))
@pytest.mark.parametrize("objective", OBJECTIVES)
def test_the_same_trees_on_random_problems(objective, seed):
    X, y, weights, params = problem(objective, seed)
    params["tree_method"] = ("exact", "hist")[seed % 2]
    assert_same_trees(xgb_core.fit(X, y, sample_weight=weights, **params), **params)


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_the_metric_the_check_the_script_and_both_saved_forms(objective, tmp_path):
    X, y, _, _ = problem(objective, 3)
    params = {"objective": objective, "n_estimators": 3, "max_depth": 2, **OBJECTIVES[objective][1]}
    trace = xgb_core.fit(X, y, **params)
    booster, matrix = library_model(trace, **params)
    name, value = booster.eval(matrix).split("eval-")[1].split(":")
    assert trace.history.iloc[-1].item() == pytest.approx(float(value), rel=1e-5)
    assert xgb_core.fit(X, y, eval_metric=name, **params).params == trace.params
    assert check(trace).passed
    exec(script(trace), names := {})
    trace.save(tmp_path / "run.boostlab")
    trace.save_xgboost(tmp_path / "model.json")
    opened = xgb_core.from_xgboost(bytes(booster.save_raw("json")), X, y)
    assert opened.replayed
    for predicted in (
        opened.predict(X),
        xgb_core.load(tmp_path / "run.boostlab").predict(X),
        xgb_core.BoostingRegressor(**params).fit(X, y).predict(X),
        xgboost.Booster(model_file=tmp_path / "model.json").predict(xgboost.DMatrix(X)),
        names["booster"].predict(xgboost.DMatrix(X), validate_features=False),
    ):
        assert_allclose(predicted, booster.predict(matrix), rtol=1e-4, atol=1e-6)


def test_a_start_that_overshoots_is_the_librarys_and_is_reported():
    X, y = xgb_core.load_dataset("diabetes")
    params = {"objective": "reg:pseudohubererror", "n_estimators": 1}
    with pytest.warns(xgb_core.Notice, match="outside the range of the labels"):
        trace = xgb_core.fit(X, y, **params)
    assert_same_trees(trace, **params)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"objective": "reg:gamma"}, "y > 0, but row 1"),
        ({"objective": "reg:logistic"}, "0 ≤ y ≤ 1, but row 3"),
        ({"objective": "reg:tweedie", "tweedie_variance_power": 2}, "must be below 2"),
        ({"objective": "reg:tweedie", "eval_metric": "tweedie-nloglik@1.2"}, "does not fit"),
        ({"objective": "reg:pseudohubererror", "huber_slope": 0}, "must be above 0"),
    ],
)
def test_what_they_cannot_fit_is_named(settings, words):
    with pytest.raises(xgb_core.InputError, match=words):
        xgb_core.fit([[1], [2], [3]], [0, 1, 2], **settings)
