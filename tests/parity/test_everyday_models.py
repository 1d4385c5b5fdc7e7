"""Settings, tables and models as people really bring them. The library says what is right."""

import json
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import xgb_core
from tests.parity.compare import library_model, xgboost
from xgb_core.inputs.keywords import LIBRARY_ONLY, NAMES, WITHOUT_EFFECT
from xgb_core.io.saved_runs import run_bytes
from xgb_core.io.xgboost import check, model_bytes, model_notices, script

X, Y = xgb_core.load_dataset("diabetes")
STUMP = {"n_estimators": 1, "max_depth": 1, "learning_rate": 1, "reg_lambda": 0, "base_score": 0}


def file_of(model):
    return bytes(model.get_booster().save_raw("json"))


def assert_predicts(trace, table, expected):
    assert trace.replayed
    for kept in (trace, xgb_core.load(run_bytes(trace))):
        assert_allclose(kept.predict(table), expected, rtol=1e-5, atol=1e-6)


def test_the_librarys_own_keywords_are_accepted():
    theirs = xgboost.XGBRegressor(
        max_depth=2, n_estimators=3, tree_method="exact", device="cpu", enable_categorical=False
    )
    expected = theirs.fit(X, Y).predict(X)
    trace = xgb_core.fit(X, Y, **theirs.get_params())
    assert trace.notices == ()
    assert_allclose(trace.predict(X), expected, rtol=1e-5)
    assert_allclose(
        xgb_core.BoostingRegressor(**theirs.get_params()).fit(X, Y).predict(X), expected, rtol=1e-5
    )
    assert xgb_core.fit(X, Y, booster="gblinear", updater="coord_descent", n_estimators=1).params.linear


def test_no_real_parameter_is_said_not_to_exist():
    real = set(xgboost.XGBClassifier().get_params())
    for settings in ({"tree_method": "exact"}, {"tree_method": "hist"}, {"objective": "reg:tweedie"}):
        config = json.loads(xgboost.train(settings, xgboost.DMatrix(X, Y), 1).save_config())["learner"]
        blocks = [config["generic_param"], config["learner_train_param"], *config["objective"].values()]
        real |= {
            name
            for block in (*blocks, config["gradient_booster"]["tree_train_param"])
            if isinstance(block, dict)
            for name in block
        }
    assert real - {*NAMES, *WITHOUT_EFFECT, *LIBRARY_ONLY, "missing"} == set()


@pytest.mark.parametrize(
    "setting", [{"device": "cuda"}, {"num_parallel_tree": 4}, {"sampling_method": "gradient_based"}]
)
def test_a_value_that_asks_for_something_else_is_refused(setting):
    with pytest.raises(xgb_core.InputError, match="does not support"):
        xgb_core.fit(X, Y, **setting)


@pytest.mark.filterwarnings("ignore:.*gblinear")
def test_the_linear_booster_on_unequal_classes():
    params = {"booster": "gblinear", "n_estimators": 5}
    table, labels = xgb_core.load_dataset("penguins")
    trace = xgb_core.fit(table, labels, **params)
    booster, matrix = library_model(trace, updater="coord_descent", tree_method=None, **params)
    assert_allclose(trace.predict(table), booster.predict(matrix), atol=1e-4)
    assert check(trace).passed


@pytest.mark.parametrize(
    ("name", "settings", "is_a_list"),
    [
        ("diabetes", {}, False),
        ("moons", {}, False),
        ("penguins", {"base_score": 0.5}, False),
        ("penguins", {}, True),
    ],
)
def test_the_base_score_is_written_as_releases_before_3_1_read_it(name, settings, is_a_list):
    """They take "[152.1]" for 0.5, without a word."""
    trace = xgb_core.fit(*xgb_core.load_dataset(name), n_estimators=1, **settings)
    written = json.loads(model_bytes(trace))["learner"]["learner_model_param"]["base_score"]
    if is_a_list:
        assert "3.1 and later" in str(*model_notices(trace))
    else:
        assert model_notices(trace) == []
        assert np.float32(written) == trace.base_score[0]


@pytest.mark.filterwarnings("ignore:.*Text file input")
def test_libsvm_counted_from_one(tmp_path):
    path = tmp_path / "rows.svm"
    path.write_text("1 1:3 2:1\n0 1:1 2:2\n1 1:4 2:2\n0 1:2 2:1\n")
    matrix = xgboost.DMatrix(f"{path}?format=libsvm")
    booster = xgboost.train({"max_depth": 1}, matrix, 2)
    table = xgb_core.read_table(path)
    labels = table.pop("label")
    trace = xgb_core.from_xgboost(booster, table, labels)
    assert_predicts(trace, table, booster.predict(matrix))
    with pytest.raises(xgb_core.InputError, match="lacks columns"):
        trace.predict(X)


def test_indicators_that_pandas_made_without_the_first():
    table, _ = xgb_core.load_dataset("penguins")
    table = table.dropna(subset="body_mass_g")
    mass = table.pop("body_mass_g")
    dummies = pd.get_dummies(table, drop_first=True)
    model = xgboost.XGBRegressor(n_estimators=4, max_depth=3).fit(dummies, mass)
    trace = xgb_core.from_xgboost(file_of(model), table, mass)
    assert_predicts(trace, table, model.predict(dummies))
    assert_predicts(trace, dummies, model.predict(dummies))


def test_a_spare_class():
    table, labels = xgb_core.load_dataset("iris")
    labels = pd.factorize(labels)[0] + 1
    matrix = xgboost.DMatrix(table, labels)
    booster = xgboost.train({"objective": "multi:softprob", "num_class": 4, "max_depth": 2}, matrix, 3)
    trace = xgb_core.from_xgboost(booster, table, labels)
    assert trace.classes == [0, 1, 2, 3]
    assert_predicts(trace, table, booster.predict(matrix))


def test_column_names_of_two_levels():
    table = X.iloc[:, 2:4].set_axis(pd.MultiIndex.from_tuples([("pay", "mean"), ("pay", "sum")]), axis=1)
    model = xgboost.XGBRegressor(n_estimators=2, max_depth=2).fit(table, Y)
    assert_predicts(xgb_core.from_xgboost(file_of(model), table, Y), table, model.predict(table))


def test_another_mark_for_a_missing_value():
    table, labels = pd.DataFrame({"x": [1, 2, 3, 4, -999, -999]}), [0, 0, 10, 10, 11, 11]
    model, expected = xgboost.XGBRegressor(missing=-999, **STUMP).fit(table, labels), [0, 0, *[10.5] * 4]
    assert_predicts(xgb_core.from_xgboost(file_of(model), table, labels, missing=-999), table, expected)
    assert_predicts(xgb_core.from_xgboost(model, table, labels), table, expected)
    assert_predicts(xgb_core.fit(table, labels, missing=-999, **STUMP), table, expected)
    untold = xgb_core.from_xgboost(file_of(model), table, labels)
    assert not untold.replayed
    assert "missing=-999" in str(untold.notices[-1])


def test_a_table_that_is_wide_only_after_encoding():
    random = np.random.default_rng(0)
    table = pd.DataFrame({f"c{i}": random.permutation(230).astype(str) for i in range(9)})
    trace = xgb_core.fit(table, labels := random.normal(size=230), n_estimators=1, max_depth=2)
    assert len(trace.problem.features) == 2070
    assert check(trace).passed
    assert_predicts(xgb_core.from_xgboost(model_bytes(trace), table, labels), table, trace.predict(table))


@pytest.mark.parametrize("name", ["eta", "reg_lambda", "gamma", "min_child_weight"])
@pytest.mark.parametrize("tiny", [1e-320, 1e-40])
def test_a_setting_too_small_for_float32(name, tiny):
    trace = xgb_core.fit(*xgb_core.load_dataset("sine"), n_estimators=2, max_depth=2, **{name: tiny})
    assert check(trace).passed
    exec(script(trace), {})


def test_what_the_library_refuses_is_an_input_error():
    with pytest.raises(xgb_core.InputError, match=r"xgboost refused.*max_depth"):
        check(xgb_core.fit(X, Y, n_estimators=1), params={"max_depth": -1})


def test_a_library_that_cannot_be_loaded_is_not_said_to_be_absent(monkeypatch, tmp_path):
    trace = xgb_core.fit(X, Y, n_estimators=1)
    (tmp_path / "xgboost.py").write_text("raise ValueError('libomp.dylib could not be loaded.')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "xgboost")
    with pytest.raises(xgb_core.InputError, match=r"is installed.*libomp.dylib.*brew install libomp"):
        check(trace)
