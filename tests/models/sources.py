"""Small tables, and models that the real libraries train on them."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

xgboost, lightgbm = pytest.importorskip("xgboost"), pytest.importorskip("lightgbm")

COLOURS = ["amber", "blue", "green", "pink", "red", "teal"]


@cache
def table(seed=0, count=300):
    """Numbers with missing values and zeros, large ones that float32 merges, and two kinds of category."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "body mass": random.normal(size=count).round(2),
            "colour": pd.Categorical(random.choice(COLOURS, count), COLOURS),
            "visits": random.integers(-2, 3, count).astype(float),
            "shop": pd.Categorical(random.choice([5, 7, 90], count), [5, 7, 90]),
            "time": 1.7e9 + random.integers(0, 50, count),
        }
    )
    y = (
        X["body mass"]
        + 2 * X.colour.isin(["blue", "red"])
        + (X.visits == 0)
        + (X.shop == 7)
        + (X.time % 50 > 20)
    )
    y += random.normal(size=count) / 3
    for name in ("body mass", "colour"):
        X.loc[random.random(count) < 0.1, name] = np.nan
    return X, y.rename("y")


X, Y = table()
NUMBERS = X.select_dtypes("number")
TARGETS = {
    "number": Y,
    "positive": np.exp(Y / 3),
    "two": (Y.median() < Y).astype(int),
    "three": pd.qcut(Y, 3, labels=False),
}


def xgboost_model(rows=X, target="number", kind="XGBRegressor", **params):
    settings = {"n_estimators": 4, "max_depth": 3, "n_jobs": 1, "enable_categorical": True} | params
    return getattr(xgboost, kind)(**settings).fit(rows, TARGETS[target])


def lightgbm_model(rows=X, target="number", rounds=4, categorical="auto", **params):
    settings = {
        "verbose": -1,
        "num_threads": 1,
        "num_leaves": 8,
        "min_data_per_group": 5,
        "min_data_in_leaf": 5,
    }
    data = lightgbm.Dataset(rows, TARGETS[target], categorical_feature=categorical)
    return lightgbm.train(settings | params, data, rounds)


def on_thresholds(rows, cuts):
    """Copies of rows with a value on each threshold, and on its neighbours in float64 and float32."""
    changed = []
    for place, (column, cut) in enumerate(cuts):
        if abs(cut) < 1e37:
            near = [
                np.nextafter(kind(cut), kind(way)) for kind in (np.float32, float) for way in (-1e38, 1e38)
            ]
            for value in (cut, *near):
                copy = rows.iloc[place % 20 :: 20].copy()
                copy[rows.columns[column]] = float(value)
                changed.append(copy)
    assert changed
    return pd.concat([rows, *changed], ignore_index=True)


def assert_close(ours, theirs):
    assert np.shape(ours) == np.shape(theirs)
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-5)
