"""The check that users see: it keeps each promise, says which applies, and can fail."""

import sys
from dataclasses import replace

import numpy as np
import pytest

import xgb_core
from tests.parity.compare import needs_3_2, random_problem, xgboost
from xgb_core.io.xgboost import Promise, check
from xgb_core.io.xgboost.agreement import follow
from xgb_core.io.xgboost.library import library_params, train_library
from xgb_core.io.xgboost.model_source import read_model
from xgb_core.io.xgboost.node_pairs import Fault
from xgb_core.io.xgboost.promises import PromiseReason, promise_reason


def run(name="diabetes", **params):
    return xgb_core.fit(*xgb_core.load_dataset(name), **{"n_estimators": 4, "max_depth": 3} | params)


def tie_proof_faults(trace, **of_library):
    booster, _ = train_library(trace, library_params(trace) | of_library)
    pairs = follow(trace, read_model(booster))
    assert len(pairs) == len(booster.trees_to_dataframe())
    return [pair for pair in pairs if pair.fault]


def test_every_node_that_the_library_dumps_is_counted():
    X, y = xgb_core.load_dataset("breast_cancer")
    settings = {"objective": "binary:logistic", "tree_method": "exact", "max_depth": 3, "gamma": 2}
    trace, shares = xgb_core.fit(X, y, n_estimators=5, **settings), []
    dump = xgboost.train(settings, xgboost.DMatrix(X, trace.problem.train.y), 5).trees_to_dataframe()
    report = check(trace, shares.append)
    assert (report.passed, report.first_difference, report.agreeing) == (True, None, len(dump))
    assert [pair.node for pair in report.pairs] == dump["Node"].tolist()
    assert [pair.theirs.cover for pair in report.pairs] == pytest.approx(dump["Cover"].tolist())
    assert shares == sorted(shares) and 0 < shares[0] < shares[-1] <= 1


@pytest.mark.parametrize("seed", range(400, 436))
def test_tie_proof_on_random_problems(seed):
    X, y, weights, params = random_problem(seed)
    params |= {"n_estimators": 4, "tree_method": ("approx", "exact", "approx", "hist")[seed % 4]}
    if params["tree_method"] != "exact":
        params |= [{"max_bin": 16}, {}, {"max_leaves": 5}, {"grow_policy": "lossguide", "max_leaves": 6}, {}][
            seed % 5
        ]
    if params["max_delta_step"]:
        params["reg_alpha"] = 0  # from 3.4 the two together give another gain
    assert tie_proof_faults(xgb_core.fit(X, y, sample_weight=weights, **params)) == []


@pytest.mark.parametrize("name", ["diabetes", "breast_cancer", "penguins"])
def test_approx_is_tie_proof(name):
    report = check(run(name, tree_method="approx", max_bin=32))
    assert (report.promise, report.passed) == (Promise.TIE_PROOF, True)


@pytest.mark.parametrize("method", ["hist", "approx"])
def test_more_than_8192_rows_are_tie_proof(method):
    random = np.random.default_rng(0)
    X = random.normal(size=(20_000, 3))
    y = X[:, 0] * X[:, 1] + random.normal(size=len(X)) > 0
    X[random.random(X.shape) < 0.05] = np.nan
    report = check(xgb_core.fit(X, y, n_estimators=3, max_depth=4, tree_method=method))
    assert (report.promise, report.passed) == (Promise.TIE_PROOF, True)
    assert report.agreeing > 60


OFF = [
    {"reg_lambda": 1.1},
    {"eta": 0.301},
    {"reg_alpha": 1},
    {"gamma": 30_000},
    {"min_child_weight": 30},
    {"max_depth": 2},
    {"max_depth": 4},
    {"max_delta_step": 20},
    {"max_leaves": 5},
    {"max_bin": 8},
    {"base_score": 150},
]


@pytest.mark.parametrize("method", ["hist", "approx"])
@pytest.mark.parametrize("off", OFF, ids=str)
def test_the_check_fails_when_one_parameter_is_off(off, method):
    plain = run(tree_method=method, n_estimators=2)
    off_by_one = run(tree_method=method, n_estimators=2, **off)
    as_if_plain = {name: getattr(plain.problem.settings, name) for name in off} | {
        "base_score": float(plain.base_score[0])
    }
    for report in (check(plain, params=off), check(off_by_one, params=as_if_plain)):
        assert (report.passed, report.only_ties) == (False, False)
        assert report.first_difference or not report.starts_agree


def test_the_check_fails_when_our_formula_is_wrong(monkeypatch):
    monkeypatch.setattr("xgb_core.gain.soft_threshold", lambda G, alpha: G)
    for method in ("exact", "approx"):
        assert check(run(reg_alpha=50, tree_method=method)).passed is False


def with_root(trace, change):
    tree, *rest = trace.model.trees
    tree = tree._replace(nodes=(change(tree.nodes[0]), *tree.nodes[1:]))
    return replace(trace, model=replace(trace.model, trees=(tree, *rest)))


@needs_3_2
@pytest.mark.parametrize(
    ("fault", "change"),
    [
        (Fault.FEATURE, lambda split: split._replace(column=0)),
        (Fault.THRESHOLD, lambda split: split._replace(threshold=split.threshold * (1 + 2e-7))),
        (Fault.MISSING, lambda split: split._replace(missing_left=False)),
        (Fault.GAIN, lambda split: split._replace(gain=split.gain * 1.0001)),
    ],
)
def test_the_first_difference_is_named(fault, change):
    report = check(with_root(run(), lambda root: root._replace(split=change(root.split))))
    pair = report.first_difference
    assert (pair.round, pair.node, pair.fault) == (0, 0, fault)
    assert (report.passed, report.agreeing, len(report.identical_trees)) == (False, len(report.pairs) - 1, 3)


@pytest.mark.parametrize(
    ("params", "release", "ground"),
    [
        ({}, (3, 2), PromiseReason.SAME_SEARCH),
        ({"tree_method": "hist", "max_bin": 14}, (3, 2), PromiseReason.SAME_SEARCH),
        ({"tree_method": "hist", "max_bin": 13}, (3, 2), PromiseReason.MANY_ROWS),  # 442 rows > 32 × 13
        ({"tree_method": "approx"}, (3, 2), PromiseReason.APPROX),
        ({}, (3, 4), PromiseReason.OTHER_RELEASE),
        ({"objective": "reg:absoluteerror"}, (3, 4), PromiseReason.OTHER_FORMULA),
        ({"reg_alpha": 1, "max_delta_step": 1}, (3, 4), PromiseReason.OTHER_FORMULA),
        ({"colsample_bytree": 0.5}, (3, 2), PromiseReason.SAMPLING),
        ({"algorithm": "gbdt"}, (3, 2), PromiseReason.ANCESTOR),
    ],
)
def test_which_promise_applies(params, release, ground):
    assert promise_reason(run(n_estimators=1, **params), release) is ground


def test_sampling_promises_nothing_but_shows_both_errors():
    report = check(run(subsample=0.5))
    assert (report.promise, report.passed, report.pairs) == (Promise.NONE, None, ())
    assert report.metrics[0] != report.metrics[1] == pytest.approx(report.metrics[0], rel=0.1)


def test_the_linear_booster_is_checked_by_its_predictions():
    trace = run("iris", booster="gblinear", max_depth=None, reg_lambda=0.1)
    report = check(trace)
    assert (report.promise, report.passed, report.agreeing_rows) == (Promise.PREDICTIONS, True, 150)
    assert check(trace, params={"reg_lambda": 0.11}).passed is False


@pytest.mark.parametrize(
    "params",
    [
        {"objective": lambda y, margin: (np.tanh((margin - y) / 50), np.full_like(y, 0.02))},
        {"objective": "reg:quantileerror", "quantile_alpha": 0.8, "tree_method": "approx"},
        {"name": "iris", "base_score": [0.1, 0.2, 0.7]},
        {"name": "iris", "objective": "multi:softmax"},
        {"name": "breast_cancer", "scale_pos_weight": 3},
        {"gamma": 1e9},
    ],
)
def test_rarer_settings_keep_their_promise(params):
    report = check(run(**params))
    assert report.passed or report.ground is PromiseReason.OTHER_FORMULA


def test_without_the_library_only_ancestors_are_answered(monkeypatch):
    monkeypatch.setitem(sys.modules, "xgboost", None)
    assert check(run(algorithm="gbdt")).promise is Promise.NOT_APPLICABLE
    with pytest.raises(xgb_core.InputError, match="pip install"):
        check(run())
