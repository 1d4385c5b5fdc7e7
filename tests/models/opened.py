"""Traces of opened models: one of each kind, with rows, with no labels, and with no rows."""

from functools import cache

from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier

from tests.models.sources import NUMBERS, TARGETS, X, lightgbm_model, table, xgboost_model
from xgb_core import load_model

SMALL = {"n_estimators": 2, "max_depth": 2}
OTHER_X, OTHER_Y = table(2, 9)  # so few that some nodes get none
OTHER_X = OTHER_X.assign(colour=[*OTHER_X.colour[:-1], "violet"])
NAMED = TARGETS["three"].map({0: "low", 1: "middle", 2: "top"})

KINDS = {
    "sampled": lambda: load_model(xgboost_model(NUMBERS, subsample=0.6, **SMALL)).with_rows(
        X, TARGETS["number"]
    ),
    "DART on other rows": lambda: load_model(xgboost_model(booster="dart", rate_drop=1, **SMALL)).with_rows(
        OTHER_X, OTHER_Y
    ),
    "xgboost forest": lambda: load_model(
        xgboost_model(kind="XGBRFClassifier", target="two", **SMALL)
    ).with_rows(X, TARGETS["two"]),
    "xgboost alone": lambda: load_model(xgboost_model(kind="XGBClassifier", target="three", **SMALL)).trace,
    "LightGBM": lambda: load_model(lightgbm_model(rounds=2, num_leaves=4)).with_rows(OTHER_X, OTHER_Y),
    "LightGBM alone": lambda: load_model(lightgbm_model(rounds=2, num_leaves=4, zero_as_missing=True)).trace,
    "forest": lambda: load_model(
        RandomForestClassifier(**SMALL, random_state=0).fit(NUMBERS, NAMED)
    ).with_rows(X, NAMED),
    "no labels": lambda: load_model(
        HistGradientBoostingClassifier(max_iter=2, max_depth=2).fit(X, TARGETS["two"])
    ).with_rows(OTHER_X),
}


@cache
def opened(kind):
    return KINDS[kind]()
