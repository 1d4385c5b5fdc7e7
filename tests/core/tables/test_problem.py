import numpy as np
import pandas as pd
import pytest

from xgb_core import InputError, fit
from xgb_core.io.tables.column_advice import advise
from xgb_core.io.tables.examples import split_table, suggest_target
from xgb_core.io.tables.reader import read_pasted

ROWS = np.arange(60)
FAIR = ROWS * 7 % 11
SICK = ROWS % 3 == 0


def table(y):
    return pd.DataFrame({"x": np.arange(len(y)), "price": y})


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("a", ROWS + 1, "id"),
        ("a", ROWS + 1 + (ROWS >= 9), "id"),
        ("row.names", ROWS * 37 % 61, "id"),
        ("手机号", 13800138000 + ROWS % 7, "id"),
        ("PatientId", ROWS * 37 % 61, "id"),
        ("编号", ROWS * 37 % 61, "id"),
        ("a", [f"K{row}Z" for row in ROWS], "id"),
        ("a", [f"a remark, number {row}" for row in ROWS], "free_text"),
        ("a", [f"{row % 28 + 1} Jan 2024" for row in ROWS], "date"),
        ("a", [f"2024年{row % 12 + 1}月3日" for row in ROWS], "date"),
        ("a", pd.date_range("2024-01-01", periods=60), "date"),
        ("a", ["unknown", *map(str, ROWS[1:])], "stray_text"),
        ("a", 5, "constant"),
        ("a", np.nan, "empty"),
        ("a", np.where(SICK, "ward", "home"), "gives_away"),
        ("a", SICK * 100 + FAIR, "gives_away"),
        ("humid", ROWS * 37 % 61, None),
        ("a", np.where(ROWS % 2, 1, np.nan), None),
        ("a", np.where(ROWS % 2, "m", "f"), None),
    ],
)
def test_advice(name, values, reason):
    frame = pd.DataFrame({name: values, "fair": FAIR, "sick": SICK})
    assert [(each.column, each.reason) for each in advise(frame, "sick")] == (
        [(name, reason)] if reason else []
    )
    assert (name in split_table(frame, "sick").X) == (reason in (None, "gives_away"))


def test_a_rescaled_target_gives_it_away():
    frame = pd.DataFrame({"cents": ROWS**2 * 100 + 5, "fair": FAIR, "price": ROWS**2})
    assert [(each.column, each.reason) for each in advise(frame, "price")] == [("cents", "gives_away")]


def test_a_blank_target_is_named_and_never_a_class():
    problem = split_table(read_pasted("x,y\n1,0\n2,1\n3,\n4,1\n", "t").frame, "y")
    assert (problem.X["x"].tolist(), problem.y.tolist(), problem.classes) == ([1, 2, 4], [0, 1, 1], (0, 1))
    assert "row 3" in str(problem.notices[0])


@pytest.mark.parametrize(
    ("y", "task", "objective"),
    [
        ([1, 2, 3, 1], None, "reg:squarederror"),
        ([1, 2, 3, 1], "classification", "multi:softprob"),
        ([0, 9, 9, 0], None, "binary:logistic"),
        ([0, 9, 9, 0], "regression", "reg:squarederror"),
        ([True, False, True, False], "regression", "reg:squarederror"),
        (["是", "否", "是", "否"], None, "binary:logistic"),
    ],
)
def test_the_task_reaches_fit(y, task, objective):
    problem = split_table(table(y), "price", task=task)
    trace = fit(problem.X, problem.y, objective=problem.objective, n_estimators=1)
    assert problem.objective == objective
    assert tuple(() if trace.classes is None else trace.classes) == problem.classes


@pytest.mark.parametrize(
    ("y", "positive"), [(["a", "a", "b", "b"], "a"), ([0, 0, 1, 1], "0"), ([True, True, False, False], True)]
)
def test_the_chosen_positive_class_is_the_one_predicted(y, positive):
    problem = split_table(table(y), "price", positive=positive)
    trace = fit(problem.X, problem.y, n_estimators=3, min_child_weight=0)
    assert (trace.predict(problem.X) > 0.5).tolist() == [True, True, False, False]


def test_true_and_false_with_blanks_can_be_a_feature():
    problem = split_table(read_pasted("ok,y\ntrue,5\nfalse,1\n,1\ntrue,5\nfalse,0\n", "t").frame)
    trace = fit(problem.X, problem.y, n_estimators=1, max_depth=1, eta=1, reg_lambda=0)
    np.testing.assert_allclose(trace.predict(problem.X), [5, 2 / 3, 2 / 3, 5, 2 / 3], rtol=1e-5)


@pytest.mark.parametrize("name", ["trial_id", "row.names", "身份证号", "手机号", "订单号"])
def test_a_counter_is_neither_a_feature_nor_the_target(name):
    problem = split_table(pd.DataFrame({"fair": FAIR, "sick": SICK, name: ROWS + 1}))
    assert (list(problem.X), problem.y.name) == (["fair"], "sick")


@pytest.mark.parametrize(
    ("y", "are_codes"), [([1, 2, 3, 1], True), ([0, 5, 9, 0], False), ([1, 2, 3, 4], False)]
)
def test_class_codes_are_pointed_out_until_the_task_is_chosen(y, are_codes):
    X = table(y)[["x"]]
    for notices in (split_table(table(y), "price").notices, fit(X, y, n_estimators=1).notices):
        assert ["only 1, 2, 3" in str(each) and "objective" in str(each) for each in notices] == [
            True
        ] * are_codes
    assert not split_table(table(y), "price", task="regression").notices
    assert not fit(X, y, n_estimators=1, objective="reg:squarederror").notices


def test_the_suggested_target():
    assert suggest_target(pd.DataFrame({"y": [1, 2], "Label": [0, 1], "z": [3, 4]})) == "Label"
    assert suggest_target(pd.DataFrame({"a": [1, 2], "b": [0, 1], "same": [3, 3]})) == "b"


@pytest.mark.parametrize(
    ("y", "choices", "message"),
    [
        ([1, 2], {"target": "Prise"}, "Did you mean “price”"),
        ([1, 2], {"features": ["weight"]}, "The columns are: x, price"),
        ([1, 2], {"features": ["price"]}, "cannot be a feature too"),
        ([1, 2], {"features": []}, "No feature"),
        ([1, 2], {"task": "ranking"}, "not a task"),
        ([1, 2], {"positive": 3}, "Choose one of: 1, 2"),
        (["a", "b", "c"], {"positive": "a"}, "two classes"),
        ([None, None], {}, "blank in every row"),
        (["a", "a"], {}, "always “a”"),
        (["1", None, "two"], {"task": "regression"}, "row 3 of “price” holds “two”"),
        (["1.5", "2.5", "3.5", "tbc"], {}, "also holds “tbc”"),
        (list(range(101)), {"task": "classification"}, "101 classes"),
    ],
)
def test_bad_choices_are_named(y, choices, message):
    with pytest.raises(InputError, match=message):
        split_table(table(y), **{"target": "price", **choices})
