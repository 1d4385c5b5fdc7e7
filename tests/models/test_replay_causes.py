"""A replay that fails lists the cause that made it fail, and none that the figures rule out."""

import numpy as np
import pytest

from tests.models.sources import NUMBERS, TARGETS, X, Y, xgboost, xgboost_model
from xgb_core import from_xgboost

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
        ({"params": {"subsample": 0.7} | LOGISTIC, "labels": HIGH}, {"row_sampling", "other_rows"}),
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
        ({"params": {"colsample_bynode": 0.5}}, "column_sampling"),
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
