"""Runs small enough to work out on paper: the figures of the lessons, and one case of each rule."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import xgb_core
from tests.core.training.small import T, first_tree, gains, leaf_values, library, plain, table
from xgb_core.support.reasons import Stop

FOUR = [1, 2, 3, 4]


def test_a_missed_row_comes_to_weigh_a_half():
    trace = xgb_core.fit(table(T[0]), list("+++--+"), algorithm="adaboost", n_estimators=2)
    assert [boosting_round.h[5] for boosting_round in trace.rounds] == approx([1 / 6, 1 / 2])
    assert abs(first_tree(trace).root.left.value) == approx(0.805, abs=5e-4)


@pytest.mark.parametrize("algorithm", ["xgboost", "gbdt"])
def test_the_second_tree_learns_what_is_left(algorithm):
    assert leaf_values(plain(*T, algorithm=algorithm, eta=0.5, n_estimators=2).rounds[1].trees[0]) == [
        -0.75,
        0.75,
    ]


@pytest.mark.parametrize(("eta", "error"), [(0, 58), (0.5, 17.5), (1, 4), (2, 58)])
def test_the_size_of_a_step(eta, error):
    assert plain(*T, eta=eta).history["train-rmse"][0] ** 2 * 6 == approx(error)


@pytest.mark.parametrize(("objective", "follows"), [("ls", True), ("lad", False), ("huber", False)])
def test_only_squared_error_follows_an_outlier(objective, follows):
    y = [0] * 10 + [1] * 9 + [1000]
    trace = plain([0] * 10 + [1] * 10, y, algorithm="gbdt", objective=objective)
    assert trace.predict([[1]]) == approx(100.9 if follows else 1, abs=0.1)


def test_the_newton_step_of_one_row():
    tree = first_tree(plain([1, 2], [0, 1], objective="binary:logistic", min_child_weight=0))
    assert (tree.g[1], tree.h[1], tree.root.right.weight) == (-0.5, 0.25, 2)


@pytest.mark.parametrize(
    ("params", "w"), [({}, -3), ({"reg_lambda": 3}, -1.5), ({"alpha": 3}, -2), ({"max_delta_step": 1}, -1)]
)
def test_what_a_leaf_holds(params, w):
    leaf = first_tree(plain(*T, **params)).root.left
    assert (leaf.G, leaf.H, leaf.weight) == (9, 3, w)


def test_the_sorted_scan():
    assert list(gains(first_tree(plain(*T)).root).values()) == approx([19.2, 27, 54, 27, 19.2])


@pytest.mark.parametrize(("method", "leaves"), [("exact", 3), ("hist", 1), ("approx", 1)])
def test_only_exact_keeps_a_weak_split_above_a_strong_one(method, leaves):
    assert (
        len(first_tree(plain(FOUR, [0, 10, 10, 2], max_depth=2, gamma=42, tree_method=method)).leaves)
        == leaves
    )


def test_a_pruned_branch_stays_in_the_trace():
    tree = first_tree(plain(*T, max_depth=2, gamma=2))
    left = tree.root.left
    assert (left.split, left.left, left.right, left.value) == (None, None, None, -3)
    assert (left.pruned.split.threshold, left.pruned.split.gain) == (1.5, 1.5)
    assert (list(left.pruned.left.rows), list(left.pruned.right.rows)) == ([0], [1, 2])
    assert (len(tree.nodes), len(tree.grown), tree.root.pruned) == (3, 7, None)
    assert len(first_tree(plain(*T, max_depth=2, gamma=1.5)).leaves) == 4  # equality keeps a split


def test_a_leaf_adds_to_the_margin_not_to_the_probability():
    trace = plain([1, 2], [0, 1], objective="binary:logistic", min_child_weight=0, eta=0.1)
    assert first_tree(trace).root.right.value == approx(0.2)
    assert trace.predict([[2]]) == approx(0.550, abs=5e-4)


def test_cover_forbids_a_split_of_four_rows():
    root = first_tree(xgb_core.fit(table(FOUR), [0, 0, 1, 1], n_estimators=1)).root
    middle = root.candidates().set_index("threshold").loc[2.5]
    assert (root.stop, middle.H_left, middle.H_right) == (Stop.MIN_CHILD_WEIGHT, 0.5, 0.5)
    assert middle.refused == "min_child_weight"


@pytest.mark.parametrize(("method", "prediction"), [("exact", 3), ("hist", 9)])
def test_where_a_blank_goes_if_training_had_none(method, prediction):
    assert plain(*T, tree_method=method).predict([[np.nan]]) == [prediction]


def test_two_bins_give_up_gain():
    root = first_tree(plain(range(1, 9), [0, 0, 0, 9, 9, 9, 9, 9], tree_method="hist", max_bin=2)).root
    assert (root.split.gain, root.candidates(exact=True).gain.max()) == approx((91.1, 151.9), abs=0.05)


def test_only_the_linear_booster_follows_a_line_past_the_data():
    x, y = table(range(-3, 4)), np.arange(-3, 4) * 2 + 1
    assert xgb_core.fit(x, y, booster="gblinear").predict([[10]]) == approx(21, abs=1e-3)
    assert xgb_core.fit(x, y).predict([[10]]) == approx(7, abs=0.01)


def test_a_linear_round_moves_the_bias_and_then_each_feature():
    trace = plain([1, 2], [2, 6], booster="gblinear", base_score=0, eta=0.5, max_depth=None)
    bias, slope = trace.rounds[0].moves
    assert (bias.column, bias.G, bias.H, bias.target, bias.after) == (None, -8, 2, 4, 2)
    assert (slope.column, slope.G, slope.H, slope.target, slope.after) == (0, -8, 5, 1.6, 0.8)


@pytest.mark.parametrize(("policy", "parents"), [("depthwise", [0, 1]), ("lossguide", [0, 2])])
def test_which_waiting_leaf_gets_the_last_split(policy, parents):
    tree = first_tree(plain(FOUR, [0, 1, 20, 25], max_depth=0, max_leaves=3, grow_policy=policy))
    assert [node.id for node in tree.nodes if node.split] == parents
    assert tree.nodes[3 - parents[1]].stop is Stop.MAX_LEAVES


@pytest.mark.parametrize(
    ("x", "y", "params", "stop"),
    [
        (*T, {}, Stop.MAX_DEPTH),
        ([1, 1, 1], [1, 2, 3], {}, Stop.NO_CANDIDATES),
        ([1, 1, 1], [1, 2, 3], {"tree_method": "hist"}, Stop.NO_CANDIDATES),
        ([1, 1, 2], [1, 2, 3], {"min_child_weight": 1.5}, Stop.MIN_CHILD_WEIGHT),
        ([1, 1, 2, 2], [1, 2, 2, 1], {}, Stop.NO_GAIN),
        (*T, {"gamma": 55}, Stop.PRUNED),
        (*T, {"gamma": 55, "tree_method": "hist"}, Stop.GAMMA),
        (*T, {"algorithm": "gbdt", "min_samples_split": 7}, Stop.MIN_SAMPLES_SPLIT),
        (*T, {"algorithm": "gbdt", "min_samples_leaf": 4}, Stop.MIN_SAMPLES_LEAF),
        (*T, {"algorithm": "gbdt", "min_impurity_decrease": 9.1}, Stop.MIN_IMPURITY_DECREASE),
        (*T, {"algorithm": "gbdt", "min_impurity_decrease": 9}, Stop.MAX_DEPTH),
    ],
)
def test_every_leaf_says_why_it_stopped(x, y, params, stop):
    assert {leaf.stop for leaf in first_tree(plain(x, y, **params)).leaves} == {stop}


@pytest.mark.parametrize("method", ["exact", "hist"])
@pytest.mark.parametrize(
    ("params", "gain"),
    [
        ({}, 4.8),
        ({"alpha": 1}, 10 / 3),
        ({"alpha": 1, "max_delta_step": 100}, 14 / 3),
        ({"alpha": 1, "max_delta_step": 1.2}, 10.08 - 7),
    ],
)
def test_a_clipped_score_leaves_out_alpha_as_the_library_does(params, gain, method):
    xgboost, y = library(), [0, 0, 3, 3]
    params = {"base_score": 0, "reg_lambda": 1, "eta": 0.5, "max_depth": 1, "tree_method": method, **params}
    ours = plain(FOUR, y, **params).to_frame()
    theirs = xgboost.train(params, xgboost.DMatrix(pd.DataFrame({"x": FOUR}), y), 1).trees_to_dataframe()
    assert ours.Gain[0] == approx(gain, rel=1e-5)
    assert list(ours.Gain) == approx(list(theirs.Gain), rel=1e-5)
