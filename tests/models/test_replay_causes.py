"""A replay that fails lists the cause that made it fail, and none that the figures rule out."""

import numpy as np
import pandas as pd
import pytest

from tests.models.sources import NUMBERS, TARGETS, X, Y, xgboost, xgboost_model
from xgb_core import fit, from_xgboost

ROWS = NUMBERS.drop(columns="time")
WEIGHTS = np.random.default_rng(0).uniform(0.5, 2, len(Y))
HIGH = (Y.median() < Y).astype(int)
LOGISTIC = {"objective": "binary:logistic"}


def causes(params, labels=Y, weights=None, supplied=None, given=None, **training):
    matrix = xgboost.DMatrix(ROWS, labels, weight=weights)
    booster = xgboost.train({"max_depth": 3, "nthread": 1} | params, matrix, 4, **training)
    trace = from_xgboost(booster.save_raw(), *(supplied or (ROWS, labels)), **given or {})
    (notice,) = (notice for notice in trace.notices if "causes" in notice.values)
    assert not trace.replayed
    assert all(notice.worded(language).count("{") == 0 for language in ("en", "zh"))
    return set(notice.values["causes"].split())


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ({"params": {"subsample": 0.7}}, {"row_sampling"}),
        ({"params": {"subsample": 0.7} | LOGISTIC, "labels": HIGH}, {"row_sampling"}),
        ({"params": {}, "weights": WEIGHTS}, {"weights"}),
        ({"params": {}, "weights": WEIGHTS / WEIGHTS.mean()}, {"weights"}),
        ({"params": {}, "supplied": (ROWS[:200], Y[:200])}, {"other_rows"}),
        ({"params": LOGISTIC, "labels": HIGH, "supplied": (ROWS[:200], HIGH[:200])}, {"other_rows"}),
        ({"params": {}, "supplied": (ROWS * 2, Y)}, {"other_values"}),
        ({"params": {}, "supplied": (ROWS, Y**2)}, {"labels", "own_loss"}),
        ({"params": {"lambda": 5}, "given": {"reg_lambda": 1}}, {"given"}),
        (
            {"params": {}, "callbacks": [xgboost.callback.LearningRateScheduler([0.5, 0.4, 0.3, 0.2])]},
            "changing",
        ),
        ({"params": {"colsample_bynode": 0.5}}, {"column_sampling"}),
        ({"params": {"monotone_constraints": "(0,1)"}}, "monotone"),
        ({"params": {"interaction_constraints": "[[0],[1]]"}}, "interaction"),
    ],
)
def test_causes(case, expected):
    found = causes(**case)
    if isinstance(expected, str):  # the figures cannot tell these apart from their neighbours
        assert expected in found
        assert not found & {"row_sampling", "weights", "other_rows", "other_values"}
    else:
        assert found == expected


@pytest.mark.parametrize("params", [{}, {"kind": "XGBClassifier", "target": "two", "max_cat_to_onehot": 8}])
def test_a_model_with_categories_is_replayed(params):
    source = xgboost_model(reg_lambda=4, **params)
    for given in (source, source.get_booster().save_raw()):
        trace = from_xgboost(given, X.astype({"colour": "str"}), TARGETS[params.get("target", "number")])
        assert (trace.replayed, trace.params.reg_lambda) == (True, 4)
        assert trace.trees[0].root.candidates().query("best").gain.item() == pytest.approx(
            source.get_booster().trees_to_dataframe().Gain[0], rel=1e-5
        )


def test_all_of_a_balanced_table_is_not_taken_for_the_half_that_was_trained_on():
    half = HIGH.groupby(HIGH).head(75).index
    booster = xgboost.train(LOGISTIC | {"max_depth": 3}, xgboost.DMatrix(ROWS.loc[half], HIGH[half]), 8)
    assert "other_rows" in from_xgboost(booster.save_raw(), ROWS, HIGH).notices[0].values["causes"]


def many_categories(seed):
    """So many that some are lighter than a node's children, which decides their place in the line."""
    random = np.random.default_rng(seed)
    codes = random.integers(0, 12, len(Y))
    return X.assign(town=pd.Categorical(codes)), np.exp(Y / 3 + codes % 3 / 2)


@pytest.mark.parametrize(
    "params",
    [
        {"objective": "count:poisson"},
        {"objective": "reg:tweedie"},
        {"min_child_weight": 10},
        {"max_cat_to_onehot": 8},
        {"max_cat_to_onehot": 20},
    ],
)
def test_a_file_is_replayed_whichever_way_its_categories_were_lined_up(params):
    rows, labels = many_categories(0)
    source = xgboost.XGBRegressor(n_estimators=3, max_depth=3, enable_categorical=True, **params)
    trace = from_xgboost(source.fit(rows, labels).get_booster().save_raw(), rows, labels)
    assert trace.replayed
    for node in (node for tree in trace.trees for node in tree.nodes if node.split):
        assert node.candidates().query("best").gain.item() == pytest.approx(node.split.gain, rel=1e-3)


def test_a_limit_on_sets_is_named():
    rows, labels = many_categories(0)
    source = xgboost.XGBRegressor(n_estimators=3, max_depth=3, enable_categorical=True, max_cat_threshold=2)
    trace = from_xgboost(source.fit(rows, labels).get_booster().save_raw(), rows, labels)
    assert trace.notices[0].values["causes"] == "category_limits"


@pytest.mark.parametrize(
    "constraint",
    [
        {"monotone_constraints": {"body mass": -1}},
        {"interaction_constraints": [["visits", "colour"], ["time"]]},
    ],
)
def test_a_live_model_and_our_own_file_bring_their_constraints(constraint, tmp_path):
    source = xgboost_model(**constraint)
    assert not from_xgboost(source.get_booster().save_raw(), X, Y).replayed
    assert from_xgboost(source, X, Y).replayed
    text = X.astype({"colour": "str"})  # its indicators move the later features' positions
    for native in (True, False):
        fit(text, Y, n_estimators=3, max_depth=3, enable_categorical=native, **constraint).save_xgboost(
            tmp_path / "m.json"
        )
        assert from_xgboost(tmp_path / "m.json", text, Y).replayed


def test_a_classifiers_parameters_train_three_classes_as_it_does():
    source = xgboost.XGBClassifier(n_estimators=2, max_depth=2, tree_method="hist")
    trace = fit(ROWS, TARGETS["three"], **source.get_params())
    np.testing.assert_allclose(
        trace.predict(ROWS), source.fit(ROWS, TARGETS["three"]).predict_proba(ROWS), atol=1e-6
    )
