"""Train the library on a trace's own matrix and demand the same trees, from its own dump."""

import json

import numpy as np
import pytest

xgboost = pytest.importorskip("xgboost")

needs_3_2 = pytest.mark.skipif(
    not xgboost.__version__.startswith("3.2."), reason="identical trees are promised against xgboost 3.2"
)


def library_model(trace, **params):
    rows = trace.problem.train
    labels = rows.y.argmax(axis=1) if trace.problem.outputs > 1 else rows.y[:, 0]
    matrix = xgboost.DMatrix(rows.X, labels, weight=rows.weights)
    rounds = params.pop("n_estimators")
    params = {"tree_method": "exact", "objective": trace.params.objective, "nthread": 1, **params}
    if trace.problem.outputs > 1:
        params["num_class"] = trace.problem.outputs
    return xgboost.train(params, matrix, rounds), matrix


def assert_same_trees(trace, **params):
    booster, matrix = library_model(trace, **params)
    theirs = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]["model"]["trees"]
    ours = [tree for boosting_round in trace.rounds for tree in boosting_round.trees]
    assert len(ours) == len(theirs)
    for tree, arrays in zip(ours, theirs, strict=True):
        gain_scale = max(abs(gain) for gain in arrays["loss_changes"]) + tree.root.G**2 / (tree.root.H + 1)
        leaf_scale = max(abs(leaf.value) for leaf in tree.leaves) + np.abs(tree.g).mean()
        pending = [(tree.root, 0)]
        while pending:
            node, i = pending.pop()
            where = f"{tree}, node {node.id}"
            assert node.id == i, where
            assert abs(node.H - arrays["sum_hessian"][i]) <= 1e-5 * tree.root.H, where
            assert (node.split is None) == (arrays["left_children"][i] == -1), where
            if node.split is None:
                assert abs(node.value - arrays["split_conditions"][i]) <= 1e-5 * leaf_scale, where
                continue
            assert node.split.column == arrays["split_indices"][i], where
            assert node.split.threshold == np.float32(arrays["split_conditions"][i]), where
            assert node.split.missing_left == arrays["default_left"][i], where
            assert abs(node.split.gain - arrays["loss_changes"][i]) <= 1e-5 * gain_scale, where
            pending += [(node.left, arrays["left_children"][i]), (node.right, arrays["right_children"][i])]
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
