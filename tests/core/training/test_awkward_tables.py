"""Kinds of input that have broken other tree tools."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import sparse

import xgb_core
from tests.core.training.small import codes, first_tree, leaf_values, library, plain, table, tied_rows
from xgb_core.support.reasons import Stop

FOUR, STEP = [1, 2, 3, 4], [0, 0, 1, 1]
NAMES = [
    "floor area",
    'size 15"',
    "age [yr]",
    "x<5",
    "R&D <b>",
    r"a\N",
    "a_b%",
    "![x](y)",
    "a\tb",
    "面积（㎡）",
]


@pytest.mark.parametrize("name", NAMES)
def test_names_stay_as_typed(name):
    trace = plain(pd.DataFrame({name: FOUR}), STEP)
    root = first_tree(trace).root
    assert root.split.feature == root.candidates().feature[0] == trace.to_frame().Feature[0] == name


def test_a_large_tree():
    trace = plain(range(64), range(64), max_depth=6)
    assert len(first_tree(trace).leaves) == 64
    assert list(trace.predict(table(range(64)))) == list(range(64))


def test_a_tree_too_deep_for_recursion():
    x = range(1100)
    trace = plain(x, np.arange(1100) % 2, algorithm="residual", max_depth=0)
    deepest = first_tree(trace).grown[-1]
    assert (deepest.depth, deepest.count, len(deepest.rows)) == (1099, 1, 1)
    assert trace.predict(table(x)) == approx(np.arange(1100) % 2)


@pytest.mark.parametrize(("y", "gamma", "stop"), [([5] * 4, 0, Stop.NO_GAIN), (STEP, 1e9, Stop.PRUNED)])
def test_no_split(y, gamma, stop):
    trace = plain(FOUR, y, gamma=gamma)
    assert [node.stop for node in first_tree(trace).nodes] == [stop]
    assert len(trace.to_frame()) == len(trace.history) == 1


@pytest.mark.parametrize("algorithm", ["xgboost", "gbdt", "residual"])
def test_no_drift(algorithm):
    assert list(plain(FOUR, [1000] * 4, algorithm=algorithm, n_estimators=100).predict([[1]])) == [1000]


def test_equal_leaves_stay_two_nodes():
    assert sorted(leaf_values(first_tree(plain(FOUR, [0, 9, 9, 0], max_depth=2)))) == [-4.5, -4.5, 4.5]


@pytest.mark.parametrize("algorithm", ["xgboost", "gbdt"])
def test_missing_rows(algorithm):
    root = first_tree(plain([*FOUR, None, None], [0, 0, 10, 10, 0, 0], algorithm=algorithm)).root
    assert (root.split.threshold, root.split.missing_left) == (2.5, True)
    assert (list(root.left.rows), root.right.count) == ([0, 1, 4, 5], 2)
    both_ways = root.candidates().query("threshold == 2.5").set_index("missing_left").gain
    assert both_ways.to_dict() == approx({True: 133.33, False: 33.33}, abs=0.005)


def test_true_rows_reach_the_positive_leaf():
    right = first_tree(plain([True, True, False, False], [1, 1, 0, 0])).root.right
    assert (list(right.rows), right.value) == ([0, 1], 0.5)


@pytest.mark.parametrize("dtype", ["str", "object", "category"])
def test_categories_keep_their_names(dtype):
    trace = plain(pd.DataFrame({"city": list("ABCDE")}, dtype=dtype), [0, 9, 0, 9, 0])
    assert first_tree(trace).root.split.feature == "city=B"
    new = pd.DataFrame({"city": ["B", "Z", None, " "]})
    np.testing.assert_equal(trace.encode(new), [[0, 1, 0, 0, 0], [0] * 5, [np.nan] * 5, [np.nan] * 5])
    assert trace.predict(new) == approx([9, 2.25, 2.25, 2.25])


def test_a_category_code_is_the_same_as_a_float():
    trace = plain(pd.Categorical([1, 1, 2, 2]), STEP)
    assert trace.predict(table([1, 2, np.nan]))[:2] == approx([0, 1])


def test_a_stray_mark_among_numbers_is_reported():
    assert codes(plain([1, 2, "?", 4], STEP)) == ["numbers_among_text"]
    assert codes(plain(pd.Series(["a", "b", np.nan, "a"], dtype=object), STEP)) == []


@pytest.mark.parametrize("x", [[1.0001, 1.0002, 1.0003, 1.0004], 1 + np.arange(4) * 2.0**-23])
def test_a_threshold_parts_close_values(x):
    assert list(plain(x, STEP).predict(table(x))) == STEP


def test_a_value_on_the_threshold_goes_right():
    tree = first_tree(plain(FOUR, STEP))
    assert tree.trace.predict([[2.5]]) == [1]
    assert tree.path(np.array([2.5])) == [tree.root, tree.root.right]


def test_large_integers():
    wide = plain([3 * 10**9] * 2 + [5 * 10**9] * 2, STEP)
    assert (first_tree(wide).root.split.threshold, codes(wide)) == (4e9, [])
    with pytest.warns(xgb_core.Notice, match="20260104 from 20260105"):
        plain([20260104] * 2 + [20260105] * 2, STEP)


@pytest.mark.parametrize(("no", "yes"), [("否", "是"), (-1, 1), (1, 2), (False, True), (0.5, 7.5)])
def test_of_two_labels_the_last_is_positive(no, yes):
    trace = xgb_core.fit(table(FOUR), [yes, yes, no, no], min_child_weight=0, n_estimators=5)
    assert (trace.classes, trace.params.objective) == ([no, yes], "binary:logistic")
    assert list(trace.predict(table(FOUR)) > 0.5) == [True, True, False, False]


def test_a_class_with_one_row_is_reported():
    with pytest.warns(xgb_core.Notice, match="one training row.*rare"):
        trace = xgb_core.fit(table(range(7)), [*"bbbaaa", "rare"], n_estimators=1)
    assert trace.classes == ["a", "b", "rare"]
    assert len(trace.rounds[0].trees) == 3
    assert trace.rounds[0].g.shape == trace.rounds[0].h.shape == (7, 3)


@pytest.mark.parametrize("kind", [sparse.csr_matrix, sparse.csc_array, sparse.coo_array])
def test_absent_entries_are_missing_and_stored_zeros_are_not(kind):
    xgboost = library()
    X, y = tied_rows(0, blanks=0.4)
    present = ~np.isnan(X)
    matrix = sparse.csr_matrix((X[present], np.nonzero(present)), X.shape)
    trace = xgb_core.fit(kind(matrix), y, n_estimators=4)
    booster = xgboost.train({"tree_method": "exact"}, xgboost.DMatrix(matrix, y), 4)
    assert (matrix.data == 0).any()
    assert trace.predict(kind(matrix)) == approx(booster.predict(xgboost.DMatrix(matrix)), abs=1e-5)


def test_masked_entries_are_missing():
    masked = np.ma.masked_equal([[1], [-999]], -999)
    np.testing.assert_equal(plain(FOUR, STEP).encode(masked), [[1], [np.nan]])


def test_a_frame_is_matched_by_name():
    X, y = xgb_core.load_dataset("penguins")
    trace = xgb_core.fit(X, y, n_estimators=2)
    np.testing.assert_equal(trace.predict(X[X.columns[::-1]].assign(extra=1)), trace.predict(X))
