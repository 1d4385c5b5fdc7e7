import numpy as np
import pytest

import xgb_core
from tests.parity.compare import xgboost
from tests.parity.tables import odd_table
from xgb_core.io.xgboost import model_bytes

pytestmark = pytest.mark.filterwarnings("ignore:.*gblinear")


def assert_predicts_the_same(path, trace, X):
    booster = xgboost.Booster(model_file=path)
    found = booster.predict(xgboost.DMatrix(trace.encode(X), feature_names=booster.feature_names))
    expected = trace.predict(X)
    np.testing.assert_allclose(found, expected, rtol=0, atol=1e-5 * abs(expected).max())
    return booster


@pytest.mark.parametrize("suffix", ["json", "ubj"])
@pytest.mark.parametrize(
    ("name", "params"),
    [
        ("diabetes", {"gamma": 20_000}),
        ("diabetes", {"gamma": 1e9}),
        ("diabetes", {"objective": "reg:absoluteerror"}),
        ("diabetes", {"objective": "reg:quantileerror", "quantile_alpha": 0.2}),
        ("diabetes", {"objective": lambda y, margin: (margin - y, np.ones_like(y))}),
        ("diabetes", {"algorithm": "gbdt", "objective": "reg:huber"}),
        ("diabetes", {"algorithm": "residual"}),
        ("diabetes", {"booster": "gblinear"}),
        ("moons", {"subsample": 0.5, "scale_pos_weight": 2}),
        ("moons", {"algorithm": "gbdt"}),
        ("moons", {"algorithm": "adaboost"}),
        ("penguins", {"grow_policy": "lossguide", "max_leaves": 4}),
        ("penguins", {"objective": "multi:softmax"}),
        ("iris", {"booster": "gblinear"}),
    ],
)
def test_the_library_predicts_the_same(name, params, suffix, tmp_path):
    X, y = xgb_core.load_dataset(name)
    trace = xgb_core.fit(X, y, n_estimators=3, **params)
    trace.save_xgboost(tmp_path / f"model.{suffix}")
    unseen = X.mask(np.random.default_rng(0).random(X.shape) < 0.2)
    assert_predicts_the_same(tmp_path / f"model.{suffix}", trace, unseen)


@pytest.mark.parametrize("suffix", ["json", "ubj"])
def test_odd_names_survive_a_trip_through_the_library(suffix, tmp_path):
    X, y = odd_table()
    trace, path = (
        xgb_core.fit(X, y, n_estimators=4, max_depth=3, gamma=0.5, min_child_weight=0.3),
        tmp_path / f"m.{suffix}",
    )
    trace.save_xgboost(path)
    booster = assert_predicts_the_same(path, trace, X)
    assert {"floor area", "面积（㎡）", "age (yr)", "age (yr)_", r"a\N"} < set(booster.feature_names)
    booster.save_model(path)
    opened = xgb_core.from_xgboost(path, X[X.columns[::-1]], y)
    assert opened.problem.settings == trace.problem.settings
    assert opened.to_frame().equals(trace.to_frame())


def test_the_library_carries_on_training_and_explains(tmp_path):
    X, y = (part.to_numpy() for part in xgb_core.load_dataset("diabetes"))
    booster = xgboost.Booster(
        model_file=bytearray(model_bytes(xgb_core.fit(X, y, n_estimators=2, max_depth=2)))
    )
    matrix = xgboost.DMatrix(X, y)
    longer = xgboost.train({"tree_method": "exact", "max_depth": 2}, matrix, 2, xgb_model=booster)
    expected = xgb_core.fit(X, y, n_estimators=4, max_depth=2).predict(X)
    np.testing.assert_allclose(longer.predict(matrix, pred_contribs=True).sum(axis=1), expected, rtol=1e-5)


def test_a_scikit_learn_wrapper_loads_it(tmp_path):
    X, y = xgb_core.load_dataset("iris")
    trace, wrapper = xgb_core.fit(X, y, n_estimators=3), xgboost.XGBClassifier()
    trace.save_xgboost(tmp_path / "model.json")
    wrapper.load_model(tmp_path / "model.json")
    np.testing.assert_allclose(wrapper.predict_proba(X), trace.predict(X), atol=1e-6)


def test_a_failed_write_names_the_path(tmp_path):
    trace = xgb_core.fit(*xgb_core.load_dataset("dosage"), n_estimators=1)
    with pytest.raises(xgb_core.InputError, match="absent"):
        trace.save_xgboost(tmp_path / "absent" / "model.json")
