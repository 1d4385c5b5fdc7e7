"""Small runs that between them reach every kind of step."""

from functools import cache

import numpy as np
import pandas as pd

import xgb_core


def table(rows, features=2, blanks=False):
    draw = np.random.default_rng(rows + features)
    X = pd.DataFrame(draw.uniform(0, 10, (rows, features)).round(1), columns=list("abcde")[:features])
    y = (3 * np.sin(X["a"]) + X.iloc[:, -1] * 0.7 + draw.normal(0, 1, rows) + 11).round(2)
    return X.mask(draw.random(X.shape) < 0.2 * blanks), y


def own_loss(y, margin):
    return np.tanh(margin - y), np.full(len(y), 0.7)


# Each is the number of rows, of features and of classes, then the parameters.
RUNS = {
    "small": (9, 1, 0, {}),
    "two features": (12, 2, 0, {"gamma": 3, "max_depth": 3}),
    "large": (80, 5, 0, {"gamma": 20, "max_depth": 3}),
    "blanks": (14, 2, 0, {"blanks": True}),
    "blanks, large": (60, 4, 2, {"blanks": True, "tree_method": "approx"}),
    "hist": (14, 1, 0, {"tree_method": "hist", "max_bin": 4, "gamma": 4}),
    "penalties": (40, 2, 0, {"reg_alpha": 1.5, "reg_lambda": 2.5}),
    "clipped": (40, 2, 2, {"max_delta_step": 0.6, "reg_alpha": 0.4}),
    "weighted": (13, 2, 2, {"weighted": True, "min_child_weight": 0}),
    "scale_pos_weight": (40, 2, 2, {"scale_pos_weight": 2.5}),
    "too light": (7, 1, 2, {"min_child_weight": 3}),
    "no room": (9, 1, 2, {}),
    "base given": (20, 2, 0, {"base_score": 0.5, "eta": 1}),
    "softmax": (45, 2, 3, {}),
    "seven classes": (70, 2, 7, {"n_estimators": 1, "max_depth": 1}),
    "rows drawn": (30, 2, 0, {"subsample": 0.7}),
    "all rows drawn": (6, 1, 0, {"subsample": 0.99}),
    "features drawn": (30, 5, 0, {"colsample_bytree": 0.8, "colsample_bynode": 0.6}),
    "absolute": (30, 2, 0, {"objective": "reg:absoluteerror"}),
    "quantile": (30, 2, 0, {"objective": "reg:quantileerror", "quantile_alpha": 0.8}),
    "poisson": (30, 2, 0, {"objective": "count:poisson", "weighted": True}),
    "poisson, given": (12, 1, 0, {"objective": "count:poisson", "base_score": 2}),
    "poisson, linear": (20, 2, 0, {"objective": "count:poisson", "booster": "gblinear"}),
    "gamma": (30, 2, 0, {"objective": "reg:gamma", "weighted": True}),
    "tweedie": (20, 2, 0, {"objective": "reg:tweedie", "tweedie_variance_power": 1.3}),
    "pseudo-huber": (20, 2, 0, {"objective": "reg:pseudohubererror", "huber_slope": 20}),
    "shares": (20, 2, 0, {"objective": "reg:logistic", "shares": True}),
    "categories": (14, 1, 0, {"enable_categorical": True, "towns": True}),
    "categories, large": (60, 2, 2, {"enable_categorical": True, "towns": True}),
    "monotone": (14, 2, 0, {"monotone_constraints": "a:1,b:1", "max_depth": 3, "reg_alpha": 0.2}),
    "monotone, large": (60, 3, 0, {"monotone_constraints": "a:-1,c:1", "max_depth": 4}),
    "monotone, stuck": (9, 1, 2, {"monotone_constraints": "a:-1", "min_child_weight": 0}),
    "interaction": (40, 3, 0, {"interaction_constraints": "a:b", "max_depth": 3}),
    "own loss": (20, 2, 0, {"objective": own_loss}),
    "linear": (20, 2, 0, {"booster": "gblinear"}),
    "linear, penalised": (30, 5, 3, {"booster": "gblinear", "reg_lambda": 0.2, "reg_alpha": 0.01}),
    "residual": (10, 1, 0, {"algorithm": "residual", "min_impurity_decrease": 0.2}),
    "gbdt": (40, 4, 0, {"algorithm": "gbdt", "weighted": True, "min_samples_leaf": 3}),
    "gbdt, stuck": (7, 1, 0, {"algorithm": "gbdt", "min_samples_leaf": 4}),
    "gbdt, logistic": (14, 2, 2, {"algorithm": "gbdt"}),
    "gbdt, huber": (30, 2, 0, {"algorithm": "gbdt", "objective": "reg:huber"}),
    "gbdt, absolute": (12, 2, 0, {"algorithm": "gbdt", "objective": "reg:absoluteerror"}),
    "adaboost, perfect": (13, 1, 2, {"algorithm": "adaboost", "max_depth": 1}),
    "text": (10, 1, 0, {"text": True}),
    "adaboost": (13, 2, 2, {"algorithm": "adaboost", "max_depth": 1}),
    "adaboost, deep": (50, 4, 2, {"algorithm": "adaboost", "eta": 0.6, "weighted": True}),
}


@cache
def run(name):
    rows, features, classes, settings = RUNS[name]
    params = {"n_estimators": 2, "max_depth": 2} | settings
    X, y = table(rows, features, params.pop("blanks", False))
    if params.pop("text", False):
        X["city"] = np.where(y > y.median(), "<b>{old}", "*new*")
    if params.pop("towns", False):
        X["town"] = pd.qcut(y, 5, labels=["Rye", "Ayr", "Looe", "Ely", "Bude"]).astype(str).mask(X.index == 3)
    if params.pop("shares", False):
        y = y / 25
    if classes:
        y = pd.qcut(y, classes, labels=list("pqrstuv")[:classes]).astype(str)
    if params.pop("weighted", False):
        params["sample_weight"] = np.arange(rows) % 3 * 0.75 + 0.5
    if params.get("booster") == "gblinear":
        del params["max_depth"]
    return xgb_core.fit(X, y, **params)
