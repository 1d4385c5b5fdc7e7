import numpy as np
import pytest

import xgb_core
from tests.parity.compare import assert_same_trees, library_model, random_problem, xgboost
from xgb_core.io.tables.datasets import DATASETS


@pytest.mark.parametrize("method", ["exact", "hist"])
@pytest.mark.parametrize("name", DATASETS)
def test_bundled_sets(name, method):
    X, y = xgb_core.load_dataset(name)
    rows = 8192 if method == "hist" else len(X)  # beyond that, the library's cuts depend on its batches
    params = dict(DATASETS[name].params) | {"tree_method": method}
    assert_same_trees(xgb_core.fit(X[:rows], y[:rows], **params), **params)


@pytest.mark.parametrize("method", ["exact", "hist"])
@pytest.mark.parametrize("blanks", [0, 0.15])
@pytest.mark.parametrize("name", ["breast_cancer", "diabetes", "iris"])
def test_fifty_deep_rounds(name, blanks, method):
    X, y = xgb_core.load_dataset(name)
    X = X.mask(np.random.default_rng(0).random(X.shape) < blanks)
    params = {"n_estimators": 50, "tree_method": method}
    assert_same_trees(xgb_core.fit(X, y, **params), **params)


@pytest.mark.parametrize("seed", range(120))
def test_random_problems_under_exact(seed):
    X, y, weights, params = random_problem(seed)
    assert_same_trees(xgb_core.fit(X, y, sample_weight=weights, **params), **params)


@pytest.mark.parametrize("seed", range(200, 320))
def test_random_problems_under_hist(seed):
    X, y, weights, params = random_problem(seed)
    params |= {"tree_method": "hist", "max_bin": (256, 32, 256, 64)[seed % 4]}
    params |= [{}, {"max_leaves": 5}, {"grow_policy": "lossguide", "max_leaves": 7, "max_depth": 0}, {}, {}][
        seed % 5
    ]
    assert_same_trees(xgb_core.fit(X, y, sample_weight=weights, **params), **params)


@pytest.mark.parametrize("method", ["hist", "exact"])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    "loss", [{"objective": "reg:absoluteerror"}, {"objective": "reg:quantileerror", "quantile_alpha": 0.8}]
)
def test_losses_without_curvature(loss, weighted, method):
    X, y = xgb_core.load_dataset("diabetes")
    weights = np.random.default_rng(1).integers(1, 4, len(X)) if weighted else None
    params = {"n_estimators": 15, "max_depth": 3, "tree_method": method, **loss}
    assert_same_trees(xgb_core.fit(X, y, sample_weight=weights, **params), **params)


def test_softmax_predicts_classes():
    params = {"n_estimators": 5, "objective": "multi:softmax"}
    assert_same_trees(xgb_core.fit(*xgb_core.load_dataset("penguins"), **params), **params)


def test_the_comparison_notices_a_wrong_lambda():
    trace = xgb_core.fit(*xgb_core.load_dataset("diabetes"), n_estimators=3, reg_lambda=1.1)
    with pytest.raises(AssertionError):
        assert_same_trees(trace, n_estimators=3)


@pytest.mark.filterwarnings("ignore:.*gblinear")
@pytest.mark.parametrize("penalties", [{}, {"reg_lambda": 0.1, "reg_alpha": 0.02, "eta": 0.3}])
@pytest.mark.parametrize("name", ["diabetes", "moons", "iris"])
def test_linear_booster(name, penalties):
    X, y = xgb_core.load_dataset(name)
    X = X.mask(np.random.default_rng(0).random(X.shape) < 0.05)
    params = {"booster": "gblinear", "n_estimators": 20, **penalties}
    trace = xgb_core.fit(X, y, **params)
    booster, matrix = library_model(trace, updater="coord_descent", tree_method=None, **params)
    expected = booster.predict(matrix, output_margin=True)
    np.testing.assert_allclose(
        trace.predict(X, output_margin=True), expected, atol=1e-5 * np.abs(expected).max()
    )


def test_own_loss():
    def log_cosh(y, margin):
        return np.tanh((margin - y) / 50), 1 / np.cosh((margin - y) / 50) ** 2 / 50 + 0.01

    X, y = xgb_core.load_dataset("diabetes")
    trace = xgb_core.fit(X, y, objective=log_cosh, n_estimators=5, max_depth=2)
    matrix = xgboost.DMatrix(X, y)
    settings = {"tree_method": "exact", "max_depth": 2}
    booster = xgboost.train(settings, matrix, 5, obj=lambda margin, rows: log_cosh(rows.get_label(), margin))
    np.testing.assert_allclose(trace.predict(X), booster.predict(matrix), rtol=1e-5)
