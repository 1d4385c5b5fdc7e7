"""Blackboard-sized runs, and a view of the real library."""

import numpy as np
import pandas as pd
import pytest

import xgb_core

T = [1, 2, 3, 4, 5, 6], [2, 4, 3, 9, 8, 10]
PLAIN = {"objective": "reg:squarederror", "n_estimators": 1, "max_depth": 1, "eta": 1, "reg_lambda": 0}


def table(x):
    return x if isinstance(x, pd.DataFrame) else pd.DataFrame({"x": x})


def plain(x, y, **params):
    """Squared error, depth 1, η = 1 and λ = 0, starting at the mean."""
    return xgb_core.fit(table(x), y, **PLAIN | params)


def first_tree(trace):
    return trace.rounds[0].trees[0]


def all_trees(trace):
    return [tree for boosting_round in trace.rounds for tree in boosting_round.trees]


def roots(trace):
    return [tree.root for tree in all_trees(trace)]


def leaf_values(tree):
    return [leaf.value for leaf in tree.leaves]


def gains(node, feature="x"):
    """Each candidate's gain, by rising threshold."""
    found = node.candidates()
    return found[found.feature == feature].sort_values("threshold").set_index("threshold").gain.to_dict()


def codes(trace):
    return [notice.code for notice in trace.notices]


def library():
    return pytest.importorskip("xgboost")


def tied_rows(seed, rows=60, blanks=0.0):
    """Three features, from few distinct values to all distinct, and a noisy signal."""
    random = np.random.default_rng(seed)
    X = np.column_stack([random.normal(size=rows).round(digits) for digits in (0, 1, 4)])
    signal = X[:, 0] + X[:, 1] * X[:, 2] + random.normal(size=rows) / 2
    X[random.random(X.shape) < blanks] = np.nan
    return X, signal
