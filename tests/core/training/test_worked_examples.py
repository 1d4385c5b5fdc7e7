"""Published examples, to the digits that their authors print."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import xgb_core
from tests.core.training.small import all_trees, first_tree, gains, leaf_values, roots, table
from xgb_core.support.reasons import Stop


def thresholds(trace):
    return [root.split.threshold for root in roots(trace)]


def misses(trace, x, y):
    """Prediction minus label, with a line for each number of rounds from 0."""
    return np.array([trace.predict(table(x), rounds=k) - y for k in range(len(trace.rounds) + 1)])


def similarities(*nodes):
    return [node.tree.trace.algorithm.score(node.G, node.H) for node in nodes]


def test_li_hang_adaboost():
    """Li Hang, Statistical Learning Methods (统计学习方法), example 8.1, which carries its rounding along."""
    x, y = table(range(10)), np.array([1, 1, 1, -1, -1, -1, 1, 1, 1, -1])
    trace = xgb_core.fit(x, y, algorithm="adaboost", n_estimators=4)
    trees = all_trees(trace)[:3]
    assert thresholds(trace)[:3] == [2.5, 8.5, 5.5]
    assert [tree.root.left.weight for tree in trees] == [1, 1, -1]
    errors = [tree.h[np.sign(tree.output(trace.encode(x))) != y].sum() for tree in trees]
    assert errors == approx([0.3, 0.2143, 0.182], abs=1e-3)
    assert [abs(tree.root.left.value) for tree in trees] == approx([0.4236, 0.6496, 0.7514], abs=1e-3)
    weights = [(0.07143, 0.07143, 0.16667), (0.0455, 0.1667, 0.106), (0.125, 0.102, 0.065)]
    for boosting_round, (a, b, c) in zip(trace.rounds[1:], weights, strict=True):
        assert boosting_round.h == approx([a, a, a, b, b, b, c, c, c, a], abs=1e-3)
    assert list(trace.history["train-error"][:3] * 10) == approx([3, 3, 0])


@pytest.mark.parametrize(
    "params", [{"algorithm": "residual"}, {"eta": 1, "reg_lambda": 0, "base_score": 0}], ids=str
)
def test_li_hang_boosting_tree(params):
    """The same book, example 8.2, which carries two decimals along."""
    x, y = range(1, 11), [5.56, 5.7, 5.91, 6.4, 6.8, 7.05, 8.9, 8.7, 9.0, 9.05]
    trace = xgb_core.fit(table(x), y, n_estimators=6, max_depth=1, **params)

    def printed(*figures):
        return approx(figures, abs=0.015)

    errors = [np.var(y) * 10 - gain for gain in gains(first_tree(trace).root).values()]
    assert errors == printed(15.72, 12.07, 8.36, 5.78, 3.91, 1.93, 8.01, 11.73, 15.74)
    assert thresholds(trace) == [6.5, 3.5, 6.5, 4.5, 6.5, 2.5]
    assert [root.left.value for root in roots(trace)] == printed(6.24, -0.52, 0.15, -0.16, 0.07, -0.15)
    assert [root.right.value for root in roots(trace)] == printed(8.91, 0.22, -0.22, 0.11, -0.11, 0.04)
    assert (misses(trace, x, y)[1:] ** 2).sum(axis=1) == printed(1.93, 0.79, 0.47, 0.3, 0.23, 0.17)
    assert trace.predict(table(x)) == printed(5.63, 5.63, 5.82, 6.56, 6.83, 6.83, 8.95, 8.95, 8.95, 8.95)


def dosage_tree(x, y, **params):
    start = {"n_estimators": 1, "max_depth": 2, "reg_lambda": 0, "base_score": 0.5}
    return first_tree(xgb_core.fit(table(x), y, **start | params))


def test_statquest_regression():
    """Josh Starmer, StatQuest, XGBoost Part 1: Regression."""
    rows = [10, 20, 25, 35], [-10, 7, 8, -7]
    tree = dosage_tree(*rows)
    root = tree.root
    assert list(-tree.g) == [-10.5, 6.5, 7.5, -7.5]
    assert similarities(*tree.nodes) == approx([4, 110.25, 14.08, 98, 56.25], abs=0.005)
    assert gains(root) == approx({15: 120.33, 22.5: 4, 30: 56.33}, abs=0.005)
    assert gains(root.right) == approx({22.5: 28.17, 30: 140.17}, abs=0.005)
    assert root.left.weight == -10.5
    assert tree.trace.predict([[10]]) == approx([-2.65])
    assert len(dosage_tree(*rows, gamma=130).leaves) == 3
    assert leaf_values(dosage_tree(*rows, gamma=150)) == approx([-0.3])

    root = dosage_tree(*rows, reg_lambda=1).root
    assert similarities(root, root.left, root.right) == approx([3.2, 55.12, 10.56], abs=0.01)
    assert (root.split.gain, root.left.weight) == approx((62.48, -5.25), abs=0.01)
    assert dosage_tree(*rows, reg_lambda=1, gamma=130).root.stop is Stop.PRUNED


def test_statquest_classification():
    """Josh Starmer, StatQuest, XGBoost Part 2: Classification, which cuts its figures off at two decimals."""
    x, y = [2, 8, 12, 18], [0, 1, 1, 0]
    tree = dosage_tree(x, y, min_child_weight=0)
    root = tree.root
    assert similarities(root, root.left, root.right) == approx([0, 0.33, 1], abs=0.01)
    assert (root.split.threshold, root.split.gain) == approx((15, 1.33), abs=0.01)
    assert gains(root.left) == approx({5: 2.66, 10: 0.66}, abs=0.01)
    assert [root.left.left.H, root.left.right.H, root.left.H] == [0.25, 0.5, 0.75]
    assert [leaf.weight for leaf in tree.leaves] == [-2, -2, 2]
    assert tree.trace.predict(table(x), output_margin=True) == approx([-0.6, 0.6, 0.6, -0.6])
    assert tree.trace.predict(table(x)) == approx([0.35, 0.65, 0.65, 0.35], abs=0.005)

    penalised = dosage_tree(x, y, min_child_weight=0, reg_lambda=1)
    assert [leaf.weight for leaf in penalised.leaves] == approx([-0.4, -0.4, 0.67], abs=0.005)
    assert len(dosage_tree(x, y, min_child_weight=0, gamma=2).leaves) == 3
    assert dosage_tree(x, y, min_child_weight=0, gamma=3).root.stop is Stop.PRUNED
    assert dosage_tree(x, y, min_child_weight=1).root.stop is Stop.MIN_CHILD_WEIGHT


def test_fifteen_rows():
    """CSDN author qq_22238533, xgboost原理分析以及实践, who names a cut by the value above it."""
    x1, x2 = [1, 2, 3, 1, 2, 6, 7, 6, 7, 6, 8, 9, 10, 8, 9], [-5, 5, -2, 2, 0] * 3
    X, y = pd.DataFrame({"x1": x1, "x2": x2}), [0, 0, 1, 1, 1, 1, 1, 0, 0, 1, 1, 1, 0, 0, 1]
    trace = xgb_core.fit(X, y, n_estimators=2, max_depth=3, eta=0.1, min_child_weight=0, base_score=0.5)
    root = first_tree(trace).root
    along_x1 = [0.0557275, 0.1263157, -0.0768588, -0.0494417, -0.0768588, -0.080827, 0.6152046]
    assert list(gains(root, "x1").values()) == approx(along_x1, abs=1e-6)
    assert list(gains(root, "x2").values()) == approx([-0.080827, 0.218623, 0.218623, -0.080827], abs=1e-6)
    assert (root.split.feature, root.split.threshold) == ("x1", 9.5)
    assert (root.split.gain, root.right.weight, root.right.value) == approx((0.615205, -0.4, -0.04), abs=1e-6)
    probabilities = [0.490001, 0.494445, 0.522712, 0.494445, 0.522712, 0.522712, 0.494445, 0.522712]
    assert trace.predict(X[:8], rounds=1) == approx(probabilities, abs=1e-6)
    # The second g is misprinted as 0.490001: it must equal that row's probability, above.
    assert trace.rounds[1].g[:5] == approx([0.490001, 0.494445, -0.477288, -0.505555, -0.477288], abs=1e-6)
    assert trace.rounds[1].h[:5] == approx([0.2499, 0.249969, 0.249484, 0.249969, 0.249484], abs=1e-6)


RENTS = {
    "reg:squarederror": {
        "start": 1418,
        "cuts": [925, 825, 925],
        "leaves": [-145.5, 582, -92.5, 61.7, 15.4, -61.7],
        "final": [1195.4, 1195.4, 1349.6, 1349.6, 2000],
        "mse": [94576, 9895, 4190, 3240],
        "mae": [246, 74, 54, 42],
    },
    "reg:absoluteerror": {
        "start": 1280,
        "cuts": [825, 775, 925],
        "leaves": [-100, 170, -20, 10, -5, 540],
        "final": [1155, 1185, 1455, 1455, 2000],
        "mse": [113620, 66440, 64840, 6180],
        "mae": [218, 152, 148, 40],
    },
}


@pytest.mark.parametrize("objective", RENTS)
def test_rents(objective):
    """Terence Parr and Jeremy Howard, How to explain gradient boosting."""
    x, y, printed = [750, 800, 850, 900, 950], [1160, 1200, 1280, 1450, 2000], RENTS[objective]
    trace = xgb_core.fit(table(x), y, algorithm="gbdt", loss=objective, max_depth=1, eta=1, n_estimators=3)
    assert trace.base_score == approx([printed["start"]])
    assert thresholds(trace) == printed["cuts"]
    leaves = [value for tree in all_trees(trace) for value in leaf_values(tree)]
    assert leaves == approx(printed["leaves"], abs=0.05)
    assert trace.predict(table(x)) == approx(printed["final"], abs=0.05)
    assert (misses(trace, x, y) ** 2).mean(axis=1) == approx(printed["mse"], abs=1)
    assert abs(misses(trace, x, y)).mean(axis=1) == approx(printed["mae"], abs=1)
