"""One small run of each kind that a scene must be able to show."""

from functools import cache

import numpy as np
import pandas as pd
import xgboost

import xgb_core

DOSAGE = {"max_depth": 2, "eta": 0.3, "reg_lambda": 0, "base_score": 0.5}
# The data set, or the target's kind in a small table with blanks and text, then the settings.
RUNS = {
    "dosage": ("dosage", DOSAGE),
    "pruned": ("dosage", DOSAGE | {"reg_lambda": 1, "gamma": 130}),
    "held": ("dosage", DOSAGE | {"gamma": 130}),
    "two classes": ("binary", {"min_child_weight": 0.3}),
    "three classes": ("classes", {"min_child_weight": 0.3, "objective": "multi:softmax"}),
    "penalties": ("number", {"alpha": 1.5, "gamma": 2}),
    "clipped": ("binary", {"max_delta_step": 0.4, "scale_pos_weight": 2, "min_child_weight": 0}),
    "weighted": ("number", {"sample_weight": np.linspace(0.5, 2, 30)}),
    "hist": ("number", {"tree_method": "hist", "max_bin": 4, "gamma": 8}),
    "approx": ("binary", {"tree_method": "approx", "max_bin": 4, "min_child_weight": 0}),
    "leaf-wise": ("number", {"grow_policy": "lossguide", "max_leaves": 5, "max_depth": 5}),
    "sampled": ("number", {"subsample": 0.6, "colsample_bytree": 0.8, "colsample_bynode": 0.5}),
    "absolute": ("number", {"objective": "reg:absoluteerror"}),
    "quantile": ("number", {"objective": "reg:quantileerror", "quantile_alpha": 0.8}),
    "poisson": ("counts", {"objective": "count:poisson"}),
    "poisson, given": ("counts", {"objective": "count:poisson", "base_score": 0.5, "max_delta_step": 0}),
    "gamma": ("amounts", {"objective": "reg:gamma"}),
    "tweedie": ("counts", {"objective": "reg:tweedie", "tweedie_variance_power": 1.3}),
    "pseudo-huber": ("number", {"objective": "reg:pseudohubererror", "huber_slope": 6}),
    "shares": ("shares", {"objective": "reg:logistic", "min_child_weight": 0.3}),
    "categories": ("towns", {"enable_categorical": True, "max_cat_to_onehot": 4, "min_child_weight": 3}),
    "single categories": ("towns", {"enable_categorical": True, "max_cat_to_onehot": 9}),
    "monotone": ("number", {"monotone_constraints": {"a": 1, "b": -1}, "max_depth": 3}),
    "interaction": ("number", {"interaction_constraints": [["a", "city"]], "monotone_constraints": "a:-1"}),
    "own loss": ("number", {"objective": lambda y, margin: (np.tanh(margin - y), np.ones(len(y)))}),
    "linear": ("number", {"booster": "gblinear", "reg_lambda": 0.1, "alpha": 0.05}),
    "linear classes": ("classes", {"booster": "gblinear"}),
    "adaboost": ("binary", {"algorithm": "adaboost", "max_depth": 1}),
    "residual": ("number", {"algorithm": "residual", "min_samples_leaf": 4}),
    "gbdt": ("binary", {"algorithm": "gbdt", "min_samples_split": 12}),
    "huber": ("number", {"algorithm": "gbdt", "objective": "reg:huber"}),
    "one leaf": ("number", {"gamma": 1e9, "n_estimators": 1}),
}


def table(kind):
    random = np.random.default_rng(3)
    X = pd.DataFrame({"a": random.normal(size=30).round(1), "b": random.integers(0, 9, 30).astype(float)})
    X["city"] = random.choice(["Ely", "Rye", "Ayr"], 30)
    y = (4 * X["a"] + X["b"] + 3 * (X["city"] == "Rye") + random.normal(size=30)).round(1)
    X.loc[::7, "b"] = np.nan
    if kind == "counts":
        y = y.clip(0).round()
    if kind in ("amounts", "shares"):
        y = (np.exp(y / 6) if kind == "amounts" else y.rank() / 31).round(2)
    if kind == "towns":
        codes = random.integers(6, size=30)
        X["city"] = pd.Series(np.array(["Ely", "Rye", "Ayr", "<b>", "北京", "Looe"])[codes]).mask(
            X.index % 9 == 0
        )
        y += 9 * (codes % 3)
    classes = {"binary": ["no", "yes"], "classes": ["low", "mid", "top"]}.get(kind)
    return X, (pd.qcut(y, len(classes), labels=classes).astype(str) if classes else y).rename("y")


@cache
def run(name):
    if name == "not replayed":
        X, y = table("number")
        X = X.drop(columns="city")
        model = xgboost.train({"subsample": 0.5, "max_depth": 2}, xgboost.DMatrix(X, y), 2)
        return xgb_core.from_xgboost(model, X, y)
    source, settings = RUNS[name]
    X, y = xgb_core.load_dataset(source) if source == "dosage" else table(source)
    return xgb_core.fit(X, y, **{"n_estimators": 2, "max_depth": 2} | settings)


NAMES = [*RUNS, "not replayed"]


def stump(X, y, **settings):
    plain = {"objective": "reg:squarederror", "max_depth": 1, "eta": 1, "reg_lambda": 0, "n_estimators": 1}
    return xgb_core.fit(pd.DataFrame(X), y, **plain | settings)
