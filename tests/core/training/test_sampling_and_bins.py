import numpy as np
import pytest
from pytest import approx

import xgb_core
from tests.core.training.small import all_trees, first_tree, library, plain, tied_rows

X = np.random.default_rng(0).normal(size=(300, 16))
Y = X.sum(axis=1)
SHARES = ["subsample", "colsample_bytree", "colsample_bylevel", "colsample_bynode"]


def sampled(**params):
    return xgb_core.fit(X, Y, **{"n_estimators": 4, "max_depth": 3} | params)


@pytest.mark.parametrize("algorithm", ["xgboost", "gbdt"])
@pytest.mark.parametrize("share", SHARES)
def test_a_seed_repeats_its_run(share, algorithm):
    first, again, other = (
        sampled(algorithm=algorithm, seed=seed, **{share: 0.5}).to_frame() for seed in (1, 1, 2)
    )
    assert first.equals(again)
    assert not first.equals(other)


def test_rows_left_out_shape_no_tree_but_still_move():
    xgboost, trace = library(), sampled(subsample=0.6, base_score=0)
    rows = first_tree(trace).root.rows
    params = {"tree_method": "exact", "max_depth": 3, "base_score": 0}
    booster = xgboost.train(params, xgboost.DMatrix(X[rows], Y[rows]), 1)
    assert trace.rounds[1].g == approx(booster.predict(xgboost.DMatrix(X)) - Y, abs=1e-5)
    samples = {tuple(tree.root.rows) for tree in all_trees(trace)}
    assert len(samples) == 4
    assert all(len(sample) == approx(180, abs=4 * np.sqrt(300 * 0.6 * 0.4)) for sample in samples)


@pytest.mark.parametrize(
    ("shares", "most"),
    [
        ((0.5, 0.5, 0.5), (8, 4, 2)),
        ((0.3, 1, 1), (4, 4, 4)),
        ((1, 0.2, 1), (16, 3, 3)),
        ((0.01, 0.5, 0.5), (1, 1, 1)),
    ],
)
def test_draws_of_features_nest(shares, most):
    for tree in all_trees(sampled(**dict(zip(SHARES[1:], shares, strict=True)))):
        inner = [node for node in tree.nodes if node.split]
        drawn, depths = np.array([node.features for node in inner]), np.array([n.depth for n in inner])
        assert drawn.any(axis=0).sum() <= most[0]
        assert all(drawn[depths == depth].any(axis=0).sum() <= most[1] for depth in depths)
        assert set(drawn.sum(axis=1)) == {most[2]}
        assert all(node.features[node.split.column] for node in inner)


def test_a_tiny_share_still_draws_a_row():
    assert {tree.root.count for tree in all_trees(sampled(subsample=1e-9))} == {1}


def test_the_edges_of_a_hundred_values():
    """As xgboost 3.2's `get_quantile_cut` gives them."""
    (edges,) = first_tree(plain(range(1, 101), range(100), tree_method="hist", max_bin=4)).edges
    assert edges[1:] == approx([26, 52, 75, 200.00002])


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("objective", ["reg:squarederror", "binary:logistic"])
@pytest.mark.parametrize("seed", range(4))
def test_approx_predicts_as_the_library(seed, objective, weighted):
    xgboost, (X, y) = library(), tied_rows(seed, 301, blanks=seed % 2 * 0.1)
    y = y > 0 if objective == "binary:logistic" else y
    weights = 1 + np.arange(301) % 3 if weighted else None
    params = {"tree_method": "approx", "max_bin": 16, "max_depth": 3, "objective": objective}
    booster = xgboost.train(params, xgboost.DMatrix(X, y, weight=weights), 6)
    trace = xgb_core.fit(X, y, sample_weight=weights, n_estimators=6, **params)
    assert trace.predict(X) == approx(booster.predict(xgboost.DMatrix(X)), abs=1e-5)


def test_approx_gives_each_bin_an_equal_share_of_h():
    x = np.linspace(-1, 1, 1000)[:, None]
    y = np.random.default_rng(0).random(1000) < 0.5 + x[:, 0]
    last = all_trees(xgb_core.fit(x, y, tree_method="approx", max_bin=8, n_estimators=15))[-1]
    (edges,) = last.edges
    assert np.histogram(x[:, 0], edges, weights=last.h)[0] == approx(last.h.sum() / 8, abs=0.5)
    assert np.ptp(np.histogram(x, edges)[0]) > 100  # so the shares of rows are far from equal
