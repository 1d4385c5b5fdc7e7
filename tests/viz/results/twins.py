"""A run of ours beside the model that xgboost trains on the same rows."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
import xgboost
from sklearn.model_selection import train_test_split

import xgb_core

ROUNDS = 6
OBJECTIVES = {"diabetes": "reg:squarederror", "breast_cancer": "binary:logistic", "iris": "multi:softprob"}


class Twins(NamedTuple):
    trace: xgb_core.Trace
    booster: xgboost.Booster
    matrices: list[xgboost.DMatrix]  # the training rows, then those held out
    weights: Any

    def predicted(self, rounds, part, **options):
        return self.booster[:rounds].predict(self.matrices[part], **options)

    def labels(self, part):
        return self.matrices[part].get_label()


@cache
def twins(name, weighted=False, **settings):
    X, y = xgb_core.load_dataset(name)
    y = y if name == "diabetes" else y.astype("category").cat.codes
    X, held_X, y, held_y = train_test_split(X, y, random_state=1)
    weights = np.random.default_rng(0).integers(1, 4, len(y)) if weighted else None
    params = {"objective": OBJECTIVES[name], "max_depth": 3, "tree_method": "exact", **settings}
    trace = xgb_core.fit(
        X, y, sample_weight=weights, eval_set=[(held_X, held_y)], n_estimators=ROUNDS, **params
    )
    matrices = [xgboost.DMatrix(X, y, weight=weights), xgboost.DMatrix(held_X, held_y)]
    params |= {"nthread": 1} | ({"num_class": 3} if name == "iris" else {})
    return Twins(trace, xgboost.train(params, matrices[0], ROUNDS), matrices, weights)
