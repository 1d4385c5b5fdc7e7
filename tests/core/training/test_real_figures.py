"""The right results for runs that popular articles and books show."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.datasets import load_breast_cancer, load_svmlight_files
from sklearn.metrics import confusion_matrix, mean_squared_error
from sklearn.model_selection import train_test_split

import xgb_core
from tests.core.training.small import first_tree, leaf_values
from tests.shared import shared_table


def parted(X, y):
    return train_test_split(X, y, test_size=0.2, random_state=2020)


def test_breast_cancer():
    X, X_test, y, y_test = parted(*load_breast_cancer(return_X_y=True))
    trace = xgb_core.fit(X, y, eval_set=[(X_test, y_test)], n_estimators=9, eta=1, min_child_weight=0)
    assert confusion_matrix(y_test, trace.predict(X_test) > 0.5).tolist() == [[46, 2], [1, 65]]
    assert 1 - trace.curve("error", 1)[-1] == approx(0.9737, abs=5e-5)


@pytest.fixture
def agaricus():
    return load_svmlight_files([shared_table(f"agaricus.txt.{part}") for part in ("train", "test")])


@pytest.mark.parametrize(
    ("params", "counts"), [({}, [[835, 0], [0, 776]]), ({"max_depth": 2, "eta": 1}, [[813, 22], [13, 763]])]
)
def test_agaricus(agaricus, params, counts):
    X, y, X_test, y_test = agaricus
    trace = xgb_core.fit(X, y, n_estimators=2, **params)
    assert confusion_matrix(y_test, trace.predict(X_test) > 0.5).tolist() == counts


def test_agaricus_in_five_folds(agaricus):
    auc = xgb_core.cv(*agaricus[:2], n_estimators=10, eval_metric="auc", tree_method="hist")["test-auc-mean"]
    assert auc[0] == approx(0.9985, abs=5e-5)
    assert list(auc[5:].round(4)) == [1] * 5


def test_boston():
    X = pd.read_csv(shared_table("boston_house_prices.csv"), skiprows=1)
    X, X_test, y, y_test = parted(X.drop(columns="MEDV"), X.MEDV)
    trace = xgb_core.fit(X, y, n_estimators=50, base_score=0, min_child_weight=0)
    assert mean_squared_error(y, trace.predict(X)) == approx(0.024917, abs=1e-6)
    assert mean_squared_error(y_test, trace.predict(X_test)) == approx(10.141, abs=5e-4)


def test_five_steps():
    """P. Harrington, Machine Learning in Action, chapter 9."""
    cells = np.loadtxt(shared_table("ex0.txt"))
    X, y = cells[:, :2], cells[:, 2]
    trace = xgb_core.fit(X, y, algorithm="residual", n_estimators=1, max_leaves=5)
    assert sorted(leaf_values(first_tree(trace))) == approx([-0.0238, 1.029, 1.98, 2.9836, 3.9872], abs=5e-5)
    assert ((trace.predict(X) - y) ** 2).sum() == approx(7.7747, abs=5e-5)
