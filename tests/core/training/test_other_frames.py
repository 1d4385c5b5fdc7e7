"""Frames of polars and Arrow, and numbers that a frame holds as text."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import xgb_core
from xgb_core import InputError, Notice, cv, fit

COLUMNS = {"a": [1, 2, None, 4, 5, 6], "b": [9.5, 1, 8, 2, 7, 3], "city": ["p", "q", None, "p", "q", "q"]}
PRICE = [1.0, 5, 2, 8, 3, 9]
SETTINGS = {"n_estimators": 2, "max_depth": 2}
frames = pytest.mark.parametrize("frame", [pl.DataFrame, pl.LazyFrame, pa.table, pa.record_batch])


@frames
def test_names_are_kept_and_matched(frame):
    X, y, turned = frame(COLUMNS), frame({"price": PRICE}), frame(dict(reversed(COLUMNS.items())))
    trace = fit(X, y, eval_set=[(turned, y)], **SETTINGS)
    expected = fit(pd.DataFrame(COLUMNS), PRICE, **SETTINGS).predict(pd.DataFrame(COLUMNS))
    assert (trace.problem.features, trace.problem.target.name) == (("a", "b", "city=p", "city=q"), "price")
    np.testing.assert_array_equal(trace.predict(turned), expected)
    np.testing.assert_array_equal(trace.problem.row_sets[1].X, trace.problem.train.X)
    assert cv(X, y, nfold=2, **SETTINGS).equals(cv(pd.DataFrame(COLUMNS), PRICE, nfold=2, **SETTINGS))


@pytest.mark.parametrize(
    ("frame", "y", "name"),
    [
        (pl.DataFrame, pl.Series("kind", list("uvuvuv")), "kind"),
        (pa.table, pa.chunked_array([list("uvuvuv")]), "y"),
    ],
)
def test_estimators(frame, y, name):
    model = xgb_core.BoostingClassifier(min_child_weight=0, **SETTINGS).fit(frame(COLUMNS), y)
    assert (list(model.feature_names_in_), model.trace_.problem.target.name) == (list(COLUMNS), name)
    assert model.predict(frame(COLUMNS)).tolist() == list("uvuvuv")


@frames
def test_a_real_model_finds_its_columns_by_name(frame):
    xgboost = pytest.importorskip("xgboost")
    X = pd.DataFrame(COLUMNS)[["b", "a"]]
    model = xgboost.XGBRegressor(**SETTINGS).fit(X, PRICE)
    trace = xgb_core.from_xgboost(model, frame(COLUMNS), PRICE)
    assert trace.replayed
    np.testing.assert_allclose(trace.predict(frame(COLUMNS)), model.predict(X), rtol=1e-6)


def test_numbers_held_as_text_are_pointed_out():
    X = pd.DataFrame({"charge": ["10.5", "20.5", " ", "30.5"]})
    with pytest.warns(Notice, match="“charge”.*convert"):
        fit(X, PRICE[:4], **SETTINGS)
    assert not fit(X.astype("category"), PRICE[:4], **SETTINGS).notices
    with pytest.raises(InputError, match=r"“charge”.*Convert"):
        fit(pd.DataFrame({"charge": np.arange(5000).astype(str)}), np.arange(5000))
