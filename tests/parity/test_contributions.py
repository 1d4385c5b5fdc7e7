from itertools import permutations

import numpy as np
import pytest

import xgb_core
from tests.parity.compare import xgboost
from xgb_core.io.xgboost import model_bytes
from xgb_core.trace.contributions import tree_contributions
from xgb_core.trace.model import ModelNode
from xgb_core.tree import Split

pytestmark = pytest.mark.filterwarnings("ignore:.*gblinear")


def with_missing(X):
    return X.mask(np.random.default_rng(0).random(X.shape) < 0.15)


@pytest.mark.parametrize(
    ("name", "params"),
    [
        ("diabetes", {"max_depth": 12}),
        ("diabetes", {"gamma": 20_000}),
        ("diabetes", {"gamma": 1e9}),
        ("diabetes", {"objective": "count:poisson", "tree_method": "hist"}),
        ("diabetes", {"algorithm": "gbdt", "objective": "reg:huber"}),
        ("diabetes", {"booster": "gblinear"}),
        ("moons", {"subsample": 0.5, "scale_pos_weight": 2}),
        ("moons", {"algorithm": "adaboost", "max_depth": 2}),
        ("penguins", {"grow_policy": "lossguide", "max_leaves": 5}),
        ("iris", {"booster": "gblinear"}),
    ],
)
def test_contributions_equal_the_librarys_and_add_up_to_the_margin(name, params):
    X, y = xgb_core.load_dataset(name)
    X = with_missing(X)
    trace = xgb_core.fit(X, y, n_estimators=4, **params)
    booster = xgboost.Booster(model_file=bytearray(model_bytes(trace)))
    matrix = xgboost.DMatrix(trace.encode(X), feature_names=booster.feature_names)
    expected, found = booster.predict(matrix, pred_contribs=True), trace.contributions(X)
    if params.get("algorithm") == "adaboost":
        expected /= 2  # its margin is half the log-odds, which are what the library's file holds
    assert found.shape == expected.shape
    tolerance = 1e-5 * abs(expected).max()
    np.testing.assert_allclose(found, expected, rtol=0, atol=tolerance)
    margin = trace.predict(X, output_margin=True)
    np.testing.assert_allclose(found.sum(axis=-1), margin, rtol=0, atol=tolerance)


def test_two_features_that_act_only_together_share_the_credit():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 8]
    trace = xgb_core.fit(X, y, objective="reg:squarederror", n_estimators=1, eta=1, reg_lambda=0)
    np.testing.assert_allclose(trace.contributions([[1, 1], [0, 1]]), [[3, 3, 2], [-3, 1, 2]], atol=1e-12)


def answer(nodes, x, known, at=0):
    """The definition: follow the row at a known feature, and go both ways by cover at any other."""
    node = nodes[at]
    if not node.split:
        return node.value
    below = [answer(nodes, x, known, child) for child in node.children]
    if node.split.column in known:
        return below[0 if node.split.goes_left(x[node.split.column]) else 1]
    return np.average(below, weights=[nodes[child].cover for child in node.children])


def over_every_order(nodes, x):
    orders, total = list(permutations(range(len(x)))), np.zeros(len(x))
    for order in orders:
        total[list(order)] += np.diff([answer(nodes, x, order[:count]) for count in range(len(x) + 1)])
    return [*total / len(orders), answer(nodes, x, ())]


def test_contributions_are_the_mean_over_every_order_of_the_features():
    X, y = xgb_core.load_dataset("diabetes")
    trace = xgb_core.fit(with_missing(X.iloc[:, 1:5]), y, n_estimators=1, max_depth=5)
    nodes, rows = trace.model.trees[0].nodes, trace.problem.train.X[:6]
    expected = [over_every_order(nodes, x) for x in rows]
    np.testing.assert_allclose(tree_contributions(nodes, rows), expected, atol=1e-9)


def test_a_leaf_that_no_training_row_reached_is_explained_too():
    nodes = [
        ModelNode(None, 0, 4, None, None, Split("a", 0, 0.5, True, 1), (1, 2)),
        ModelNode(0, 1, 4, None, None, Split("b", 1, 0.5, True, 1), (3, 4)),
        ModelNode(0, 1, 0, None, 9),
        ModelNode(1, 2, 1, None, -3),
        ModelNode(1, 2, 3, None, 5),
    ]
    rows = np.float32([[0, 0], [1, 0], [1, 1]])
    expected = [over_every_order(nodes, x) for x in rows]
    np.testing.assert_allclose(tree_contributions(nodes, rows), expected, atol=1e-9)


def test_no_rows_have_no_contributions():
    X, y = xgb_core.load_dataset("iris")
    assert xgb_core.fit(X, y, n_estimators=1).contributions(X[:0]).shape == (0, 3, 5)
