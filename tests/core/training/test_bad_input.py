import pickle
from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.model_selection import KFold

import xgb_core
from tests.core.training.small import T, table

X, Y = table(T[0]), np.array(T[1])
CLASSES = [0, 0, 1, 1, 0, 1]


def refusal(function, *args, **kwargs):
    with pytest.raises(xgb_core.InputError) as caught:
        function(*args, **kwargs)
    assert isinstance(caught.value, ValueError)
    assert caught.value.worded("zh") != str(caught.value) == str(pickle.loads(pickle.dumps(caught.value)))
    return caught.value


def cases(inputs):
    return [pytest.param(code, bad, id=code) for code, bad_ones in inputs.items() for bad in bad_ones]


TABLES = {
    "empty_table": [[], X[:0], X[[]], np.zeros((6, 0)), table([" "] * 6)],
    "not_a_table": [
        *(None, "houses.csv", T[0], [[1], [2, 3]], np.zeros((6, 2, 2)), {"a": [1, 2], "b": [1]}, {"a": 1}),
        *(sparse.coo_array(Y), sparse.csr_array(X * 1j)),
    ],
    "feature_kind": [X * 1j, table(pd.date_range("2026", periods=6))],
    "feature_name_repeated": [X[["x", "x"]], pd.DataFrame({"a": ["b"] * 6, "a=b": 1})],
    "cell_too_large": [X * np.inf, X * 1e39, pd.DataFrame({"x": [10**400] * 6}, dtype=object)],
    "too_many_columns": [np.zeros((6, 2001)), sparse.coo_array((6, 10**9))],
    "too_many_rows": [sparse.coo_array((10**9, 1))],
}
ARGUMENTS = {
    "target_not_one_column": [
        {"y": y} for y in (None, "x", [[1, 2]] * 6, [[1], [1, 2]] * 3, [{}] * 6, Y * 1j)
    ],
    "target_length": [{"y": Y[1:]}, {"eval_set": [(X, Y[1:])]}],
    "label_blank": [{"y": [*T[1][1:], blank]} for blank in (None, np.nan, "", pd.NA)],
    "cell_too_large": [{"y": Y * np.inf}, {"y": [1, np.inf] * 3}],
    "target_not_numbers": [{"y": list("aabbcc"), "objective": "reg:squarederror"}],
    "target_one_class": [{"y": ["a"] * 6}, {"y": [1] * 6, "objective": "binary:logistic"}],
    "target_not_two_classes": [{"objective": "binary:logistic"}],
    "target_not_classes": [{"y": Y / 7, "objective": "multi:softprob"}],
    "algorithm_not_for_multiclass": [
        {"y": list("aabbcc"), "algorithm": name} for name in ("gbdt", "adaboost")
    ],
    "weights_form": [{"sample_weight": weights} for weights in (2, [1, 2], list("abcdef"), Y * 1j)],
    "weights_values": [{"sample_weight": Y * factor} for factor in (-1, 0, np.nan, 1e300, 1e-300)],
    "eval_set_form": [{"eval_set": (X, Y)}, {"eval_set": X}],
    "class_unseen": [{"y": CLASSES, "eval_set": [(X, Y)]}],
    "auc_needs_both_classes": [
        {"y": CLASSES, "eval_set": [(X, [1] * 6)], "eval_metric": "auc", "early_stopping_rounds": 2}
    ],
    "own_loss_shape": [{"objective": lambda y, margin: None}, {"objective": lambda y, margin: (y, 1)}],
    "own_loss_values": [{"objective": lambda y, m: (y, -y)}, {"objective": lambda y, m: (y * np.nan, y)}],
    "diverged": [
        {"eta": 30},
        {"eta": 30, "booster": "gblinear"},
        {"y": Y * 1e20},
        {"sample_weight": Y * 1e25},
    ],
}
FOLDS = {
    "fold_count": [{"nfold": count} for count in (1, 7, 2.5, "3")],
    "folds_form": [
        {"folds": folds}
        for folds in (3, [], "ab", [([0], [6])], [([0], [])], [([0],)], [([0.5], [1])], KFold(7))
    ],
    "fold_without_weight": [{"nfold": 6, "sample_weight": CLASSES}],
    "eval_set_misplaced": [{"eval_set": [(X, Y)]}],
    "too_low": [{"early_stopping_rounds": -1}],
}
PREDICTIONS = {
    "feature_count": [{"X": [[1, 2]]}],
    "feature_absent": [{"X": pd.DataFrame({"z": [1]})}],
    "feature_kind": [{"X": bad} for bad in TABLES["feature_kind"]],
    "cell_not_a_number": [{"X": [["tall"]]}],
    "rounds_out_of_range": [{"X": X, "rounds": rounds} for rounds in (-1, 3, 1.5, True, "1")],
}


@pytest.mark.parametrize(("code", "bad"), cases(TABLES))
def test_bad_tables(code, bad):
    assert refusal(xgb_core.fit, bad, Y).code == code


@pytest.mark.parametrize(("code", "bad"), cases(ARGUMENTS))
def test_bad_arguments(code, bad):
    assert refusal(xgb_core.fit, X, **{"y": Y} | bad).code == code


@pytest.mark.parametrize(("code", "bad"), cases(FOLDS))
def test_bad_folds(code, bad):
    assert refusal(xgb_core.cv, X, Y, **bad).code == code


@pytest.mark.parametrize(("code", "bad"), cases(PREDICTIONS))
def test_bad_predictions(code, bad):
    assert refusal(xgb_core.fit(X, Y, n_estimators=2).predict, **bad).code == code


def test_the_row_at_fault_is_named():
    assert "row 3" in str(refusal(xgb_core.fit, X, [0, 1, None, 1, 0, 1]))
    assert "Row 2 of “x”" in str(refusal(xgb_core.fit, table([1, np.inf, 3, 4, 5, 6]), Y))


def test_what_would_not_fit_in_memory_is_refused_before_training():
    rows = np.arange(200_000)
    assert refusal(xgb_core.fit, table(rows), rows, n_estimators=10_000).values["most"] == 5000
    words = table([f"w{row}" for row in rows[:5000]])
    assert refusal(xgb_core.fit, words, rows[:5000]).code == "encoding_too_large"


def test_unusual_labels():
    assert xgb_core.fit(X, [Decimal(label) for label in T[1]], n_estimators=1).base_score == [6]
    day = date(2026, 1, 1)
    assert xgb_core.fit(X, ["a", day, 3] * 2, n_estimators=1).classes == [3, day, "a"]
