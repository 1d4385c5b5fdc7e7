"""Train the library on a trace's own matrix: 3.2 must grow the same trees, and a later one tie with ours."""

import numpy as np
import pytest

from xgb_core.io.xgboost.agreement import follow
from xgb_core.io.xgboost.model_source import read_model
from xgb_core.io.xgboost.node_pairs import strict_pairs
from xgb_core.io.xgboost.promises import has_other_formula

xgboost = pytest.importorskip("xgboost")

RELEASE = tuple(map(int, xgboost.__version__.split(".")[:2]))
needs_3_2 = pytest.mark.skipif(RELEASE != (3, 2), reason="identical trees are promised against xgboost 3.2")


def library_model(trace, **params):
    rows = trace.problem.train
    labels = rows.y.argmax(axis=1) if trace.problem.outputs > 1 else rows.y[:, 0]
    kinds = ["c" if each.source.kind == "category" else "q" for each in trace.problem.encoding.features]
    native = (
        {"feature_types": kinds, "enable_categorical": True} if params.pop("enable_categorical", 0) else {}
    )
    matrix = xgboost.DMatrix(rows.X, labels, weight=rows.weights, **native)
    rounds = params.pop("n_estimators")
    params = {"tree_method": "exact", "objective": trace.params.objective, "nthread": 1, **params}
    if trace.problem.outputs > 1:
        params["num_class"] = trace.problem.outputs
    return xgboost.train(params, matrix, rounds), matrix


def assert_same_trees(trace, **params):
    if has_other_formula(trace, RELEASE):
        pytest.skip("with these settings this release uses another formula than 3.2")
    booster, matrix = library_model(trace, **params)
    model = read_model(booster)
    pairs = list(strict_pairs(trace, model) if RELEASE == (3, 2) else follow(trace, model))
    assert len(pairs) >= len(trace.rounds) * trace.problem.outputs
    assert [pair for pair in pairs if pair.fault][:1] == []
    if RELEASE != (3, 2):  # a tie may have gone the other way, and the predictions with it
        np.testing.assert_allclose(trace.base_score, model.base_score, rtol=1e-5, atol=1e-6)
        return
    for margin in (True, False):
        expected = booster.predict(matrix, output_margin=margin)
        found = trace.predict(trace.problem.train.table, output_margin=margin)
        np.testing.assert_allclose(found, expected, rtol=0, atol=1e-5 * np.abs(expected).max())


def random_problem(seed):
    """Tied values, missing values, three objectives, weights, and every penalty."""
    random = np.random.default_rng(seed)
    rows, columns = int(random.choice([30, 80, 300, 900])), int(random.integers(1, 7))
    X = random.normal(size=(rows, columns))
    signal = X[:, 0] * X[:, -1] + X[:, 0] + random.normal(size=rows) / 2
    for column in X.T:
        column[:] = column.round(random.choice([0, 1, 6]))
        column[random.random(rows) < random.choice([0, 0, 0.1, 0.4])] = np.nan
    objective = ("reg:squarederror", "binary:logistic", "multi:softprob")[seed % 3]
    y = (signal * 10, signal > 0, np.digitize(signal, np.quantile(signal, [0.3, 0.7])))[seed % 3]
    choices = {
        "eta": [0.1, 0.3, 1],
        "reg_lambda": [0, 0.1, 1, 5],
        "reg_alpha": [0, 0, 0.3],
        "gamma": [0, 0, 0.5, 3],
        "min_child_weight": [0.1, 1, 3],
        "max_delta_step": [0, 0, 0.7],
    }
    params = {name: float(random.choice(values)) for name, values in choices.items()}
    params |= {"objective": objective, "n_estimators": 8, "max_depth": int(random.integers(1, 6))}
    if objective == "binary:logistic" and random.random() < 0.4:
        params["scale_pos_weight"] = 3
    if random.random() < 0.3:
        params["base_score"] = 0.4
    weights = random.integers(1, 8, rows) / 2 if random.random() < 0.3 else None
    return X, y, weights, params
