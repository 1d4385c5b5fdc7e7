"""Poisson loss is one class in the core. Everything here must follow from what that class declares."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import poisson

import xgb_core
from tests.parity.compare import assert_same_trees, library_model, needs_3_2, random_problem, xgboost
from xgb_core.inputs.holdout import hold_out
from xgb_core.io.xgboost import check, script

POISSON = {"objective": "count:poisson"}


def counts(rows=200):
    random = np.random.default_rng(0)
    X = random.normal(size=(rows, 3))
    return X, random.poisson(np.exp(0.8 * X[:, 0] + 0.5))


@pytest.mark.parametrize("method", ["exact", "hist"])
@pytest.mark.parametrize("seed", range(0, 60, 3))
def test_the_same_trees_on_random_problems(seed, method):
    X, signal, weights, params = random_problem(seed)
    y = np.random.default_rng(seed).poisson(np.exp(np.clip(signal / 15, -3, 3)))
    params |= POISSON | {"tree_method": method}
    if seed % 2:
        del params["max_delta_step"]  # its default is 0.7 here
    assert_same_trees(xgb_core.fit(X, y, sample_weight=weights, **params), **params)


def test_the_metric_is_the_negative_log_likelihood():
    X, y = counts()
    trace = xgb_core.fit(X, y, n_estimators=4, **POISSON)
    found = trace.history["train-poisson-nloglik"].iloc[-1]
    assert found == pytest.approx(-poisson.logpmf(y, trace.predict(X)).mean(), rel=1e-6)
    booster, matrix = library_model(trace, n_estimators=4)
    assert found == pytest.approx(float(booster.eval(matrix).split(":")[-1]), rel=1e-3)


def test_approx_bins_again_for_each_tree():
    trace = xgb_core.fit(*counts(), n_estimators=6, tree_method="approx", max_bin=8, **POISSON)
    assert not np.array_equal(trace.trees[0].edges[0], trace.trees[-1].edges[0])
    assert check(trace).passed


@needs_3_2
def test_approx_grows_the_same_trees():
    params = {"n_estimators": 6, "max_depth": 3, "tree_method": "approx", "max_bin": 8, **POISSON}
    assert_same_trees(xgb_core.fit(*counts(), **params), **params)


def test_counts_are_held_out_as_numbers_and_not_as_classes():
    X, y = xgb_core.load_dataset("diabetes")
    held = [
        hold_out(X, y, 0.2, objective=name).eval_set[0][1] for name in ("count:poisson", "reg:squarederror")
    ]
    assert len(held[0]) == 89
    assert held[0].equals(held[1])


@pytest.mark.filterwarnings("ignore:.*gblinear")
@pytest.mark.parametrize("settings", [{}, {"max_delta_step": 0}, {"booster": "gblinear"}])
def test_the_check_the_script_and_both_saved_forms(settings, tmp_path):
    X, y = counts()
    trace = xgb_core.fit(X, y, n_estimators=5, **POISSON, **settings)
    assert check(trace).passed
    names = {}
    exec(script(trace), names)
    trace.save(tmp_path / "run.boostlab")
    trace.save_xgboost(tmp_path / "model.json")
    for predicted in (
        xgb_core.load(tmp_path / "run.boostlab").predict(X),
        xgboost.Booster(model_file=tmp_path / "model.json").predict(xgboost.DMatrix(X)),
        names["booster"].predict(xgboost.DMatrix(X), validate_features=False),
    ):
        assert_allclose(predicted, trace.predict(X), rtol=1e-4)


@pytest.mark.parametrize("settings", [{}, {"max_delta_step": 0.2, "reg_lambda": 3}, {"max_delta_step": 0}])
def test_the_librarys_own_model_is_replayed(settings):
    X, y = counts()
    model = xgboost.XGBRegressor(n_estimators=5, max_depth=3, learning_rate=0.2, **POISSON, **settings).fit(
        X, y
    )
    opened = xgb_core.from_xgboost(bytes(model.get_booster().save_raw("json")), X, y)
    assert opened.replayed
    assert (opened.problem.settings.eta, opened.problem.settings.reg_lambda) == (
        0.2,
        settings.get("reg_lambda", 1),
    )
    assert_allclose(opened.predict(X), model.predict(X), rtol=1e-5)


def test_the_estimator_predicts_counts_and_not_margins():
    X, y = counts()
    ours = xgb_core.BoostingRegressor(n_estimators=3, max_depth=2, **POISSON).fit(X, y)
    theirs = xgboost.XGBRegressor(n_estimators=3, max_depth=2, tree_method="exact", **POISSON).fit(X, y)
    assert_allclose(ours.predict(X), theirs.predict(X), rtol=1e-5)


@pytest.mark.parametrize(
    ("y", "settings", "words"),
    [
        ([1, 2, -3], {}, "y ≥ 0, but row 3 has the label -3"),
        ([0, 0, 0], {}, "cannot start from the mean"),
        ([1, 2, 3], {"base_score": 0}, "must be above 0"),
        ([1, 2, 3], {"algorithm": "gbdt"}, "cannot use the objective"),
    ],
)
def test_what_it_cannot_fit_is_named(y, settings, words):
    with pytest.raises(xgb_core.InputError, match=words):
        xgb_core.fit([[1], [2], [3]], y, **POISSON, **settings)
