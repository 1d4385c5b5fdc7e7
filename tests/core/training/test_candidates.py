"""`Node.candidates` against a search that tries every cut on the node's own rows."""

from itertools import product

import numpy as np
import pytest
from pytest import approx

import xgb_core
from tests.core.training.small import all_trees, tied_rows
from xgb_core.support.reasons import Stop

SETTINGS = [
    {"min_child_weight": 3, "gamma": 1},
    {"objective": "binary:logistic", "alpha": 0.2, "min_child_weight": 0.7},
    {"objective": "multi:softprob", "reg_lambda": 0, "min_child_weight": 0, "n_estimators": 1},
    {"subsample": 0.7, "colsample_bytree": 0.7, "colsample_bylevel": 0.5},
    {"tree_method": "hist", "max_bin": 6, "min_child_weight": 3},
    {"tree_method": "hist", "subsample": 0.7, "colsample_bynode": 0.7, "grow_policy": "lossguide"},
    {"tree_method": "approx", "max_bin": 5, "objective": "binary:logistic"},
    {"algorithm": "gbdt", "min_samples_leaf": 4, "subsample": 0.8},
    {"algorithm": "adaboost", "objective": "binary:exponential", "min_samples_leaf": 3},
]


def left_rows(node, column, threshold, missing_left):
    values = node.tree.trace.problem.train.X[node.rows, column]
    return np.where(np.isnan(values), missing_left, values < threshold)


def partings(node, cuts):
    """Each way in which these cuts part the node's rows. Which side is called left does not matter."""
    masks = ((cut[0], left_rows(node, *cut)) for cut in cuts)
    return {(column, tuple(left == left[0])) for column, left in masks if 0 < left.sum() < len(left)}


def every_cut(node):
    X, edges = node.tree.trace.problem.train.X, node.tree.edges
    for column, values in enumerate(edges or X[node.rows].T):
        yield from product([column], [*np.unique(values[~np.isnan(values)]), np.inf], (True, False))


def score(g, h, params):
    if params.algorithm == "adaboost":
        return -min(h[g > 0].sum(), h[g < 0].sum())
    return max(abs(g.sum()) - params.reg_alpha, 0) ** 2 / (h.sum() + params.reg_lambda)


def refusal(node, column, sides):
    params, drawn = node.tree.trace.params, node.features
    if drawn is not None and not drawn[column]:
        return "not_sampled"
    if min(len(h) for _, h in sides) < params.min_samples_leaf:
        return "min_samples_leaf"
    return "min_child_weight" if min(h.sum() for _, h in sides) < params.min_child_weight else "nan"


def check_node(node):
    params, found = node.tree.trace.params, node.candidates()
    g, h = node.tree.g[node.rows], node.tree.h[node.rows]
    assert (node.G, node.H, node.count) == approx((g.sum(), h.sum(), len(g)), abs=1e-9)
    cuts = list(zip(found.column, found.threshold, found.missing_left, strict=True))
    assert partings(node, cuts) == partings(node, every_cut(node))

    expected, refusals = [], []
    for cut in cuts:
        left = left_rows(node, *cut)
        sides = (g[left], h[left]), (g[~left], h[~left])
        gain = sum(score(*side, params) for side in sides) - score(g, h, params)
        expected.append([*(terms.sum() for side in sides for terms in side), gain])
        refusals.append(refusal(node, cut[0], sides))
    figures = found[["G_left", "H_left", "G_right", "H_right", "gain"]]
    np.testing.assert_allclose(figures, np.reshape(expected, (-1, 5)), atol=1e-4)
    assert [str(reason) for reason in found.refused] == refusals

    allowed = found[found.refused.isna()]
    if node.best:
        (winner,) = allowed[allowed.best].itertuples()
        assert (winner.feature, winner.threshold, winner.gain) == (
            node.best.feature,
            node.best.threshold,
            node.best.gain,
        )
        assert winner.gain == approx(allowed.gain.max())
    elif node.stop is not Stop.MAX_DEPTH:
        assert allowed.empty


@pytest.mark.parametrize("blanks", [0, 0.2])
@pytest.mark.parametrize("params", SETTINGS, ids=str)
def test_candidates_agree_with_brute_force(params, blanks):
    X, y = tied_rows(3, 36, blanks)
    task = params.get("objective", "reg")[:3]
    y = {"reg": y, "bin": y > 0, "mul": np.digitize(y, [-0.5, 0.5])}[task]
    trace = xgb_core.fit(X, y, **{"n_estimators": 2, "max_depth": 3} | params)
    for tree in all_trees(trace):
        assert tree.root.best
        for node in tree.grown:
            check_node(node)


@pytest.mark.parametrize("method", ["exact", "hist", "approx"])
def test_the_winner_is_found_again_when_rows_have_become_certain(method):
    """Then h spans sixteen powers of ten, and sums lose their last digits."""
    X, y = tied_rows(0, 80, 0.1)
    trace = xgb_core.fit(
        X, y > 0, tree_method=method, eta=2, reg_lambda=0, min_child_weight=0, n_estimators=25
    )
    splits = [node for tree in all_trees(trace) for node in tree.nodes if node.split]
    assert len(splits) > 100
    for node in splits[::3]:
        found = node.candidates()
        assert list(found.gain[found.best]) == [node.split.gain]
        assert node.left.count and node.right.count
