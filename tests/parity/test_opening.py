"""Real models, replayed on their tables."""

import json
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import xgb_core
from tests.parity.compare import needs_3_2, random_problem, xgboost
from xgb_core import InputError, Notice, from_xgboost
from xgb_core.io.xgboost import Promise, check

X, y = xgb_core.load_dataset("diabetes")


def trained(X=X, y=y, rounds=4, weights=None, **params):
    return xgboost.train(
        {"max_depth": 3, "nthread": 1} | params, xgboost.DMatrix(X, y, weight=weights), rounds
    )


def saved(booster, kind="json"):
    """A file has no settings, whereas a booster hints at its own."""
    return bytes(booster.save_raw(kind))


def codes(trace):
    return {notice.code for notice in trace.notices}


def floats(cells):
    """Later releases mark a leaf's threshold with pandas' NA."""
    return cells.astype("Float64").to_numpy(float, na_value=np.nan)


def assert_holds_the_model(trace, booster, X):
    expected = booster.predict(xgboost.DMatrix(X))
    np.testing.assert_allclose(trace.predict(X), expected, rtol=0, atol=1e-5 * abs(expected).max())
    untyped = booster.copy()
    untyped.feature_types = None  # or its dump rounds the thresholds of whole-number columns up
    ours, theirs = trace.to_frame(), untyped.trees_to_dataframe()
    assert ours["Feature"].tolist() == theirs["Feature"].tolist()
    np.testing.assert_allclose(
        ours[["Split", "Cover"]], floats(theirs[["Split", "Cover"]]).clip(-np.finfo("f").max), rtol=1e-5
    )
    np.testing.assert_allclose(ours["Gain"], floats(theirs["Gain"]), atol=1e-5 * theirs["Gain"].abs().max())


def assert_replayed(trace, booster, X):
    """At every split, the model's choice is among the candidates and no allowed rival beats it."""
    assert trace.replayed, trace.notices
    assert_holds_the_model(trace, booster, X)
    for node in (node for index in (0, -1) for tree in trace.rounds[index].trees for node in tree.nodes):
        if node.split:
            found = node.candidates().query("refused.isna()")
            assert found["best"].sum() == 1
            assert found["gain"].max() == pytest.approx(node.split.gain, rel=1e-3, abs=1e-4)


@pytest.mark.parametrize("kind", ["json", "ubj"])
def test_a_file_gives_up_its_eta_and_lambda(kind, tmp_path):
    booster = trained(eta=0.123, reg_lambda=2.5, tree_method="exact")
    booster.save_model(tmp_path / f"model.{kind}")
    with pytest.warns(Notice) as told:
        trace = from_xgboost(tmp_path / f"model.{kind}", X, y)
    assert "eta=0.123, reg_lambda=2.5" in str(told[0].message)
    assert_replayed(trace, booster, X)
    assert (trace.params.tree_method, trace.params.max_depth) == ("exact", 3)
    before = booster.predict(xgboost.DMatrix(X), iteration_range=(0, 2))
    np.testing.assert_allclose(trace.rounds[2].g, before - y, atol=1e-4)
    assert check(trace).passed


@pytest.mark.parametrize("seed", range(500, 518))
def test_random_models(seed):
    X, y, weights, params = random_problem(seed)
    params |= [{"tree_method": "exact"}, {"max_bin": 32}, {"tree_method": "approx"}, {"max_leaves": 5}][
        seed % 4
    ]
    params |= {"num_class": 3} if seed % 3 == 2 else {}
    params |= {"reg_alpha": 0} if params["max_delta_step"] else {}
    booster = trained(X, y, params.pop("n_estimators") // 2, weights, **params)
    trace = from_xgboost(saved(booster), X, y, sample_weight=weights)
    assert_replayed(trace, booster, X)
    settings = trace.problem.settings
    if (booster.trees_to_dataframe()["Feature"] == "Leaf").all():  # many settings give the same lone leaves
        assert "model_recovered" not in codes(trace) and "model_assumed" in codes(trace)
    else:
        assert (settings.eta, settings.reg_lambda) == (params["eta"], params["reg_lambda"])


@pytest.mark.parametrize(
    ("params", "found"),
    [
        ({"reg_alpha": 40}, lambda p: p.reg_alpha == 40),
        ({"max_delta_step": 25, "eta": 0.5}, lambda p: (p.max_delta_step, p.eta) == (25, 0.5)),
        ({"min_child_weight": 20}, lambda p: 15 < p.min_child_weight <= 21 and p.gamma == 0),
        ({"gamma": 20_000}, lambda p: 15_000 < p.gamma < 25_000),
        ({"max_bin": 16}, lambda p: p.max_bin == 16),
        ({"grow_policy": "lossguide", "max_leaves": 6, "max_depth": 0}, lambda p: p.max_leaves == 6),
        ({"base_score": 100}, lambda p: p.base_score == 100),
    ],
    ids=lambda value: str(value) if isinstance(value, dict) else "",
)
def test_other_settings_are_recovered(params, found):
    booster = trained(**params)
    trace = from_xgboost(saved(booster), X, y)
    assert_replayed(trace, booster, X)
    assert found(trace.problem.settings), trace.problem.settings


def test_pruned_branches_come_back():
    booster = trained(tree_method="exact", gamma=20_000)
    trace = from_xgboost(saved(booster), X, y)
    assert_replayed(trace, booster, X)
    assert trace.to_frame()["ID"].tolist() == booster.trees_to_dataframe()["ID"].tolist()
    assert any(leaf.pruned for leaf in trace.rounds[-1].trees[0].leaves)


@needs_3_2
@pytest.mark.parametrize("method", ["exact", "hist"])
@pytest.mark.parametrize(
    "loss", [{"objective": "reg:absoluteerror"}, {"objective": "reg:quantileerror", "quantile_alpha": 0.8}]
)
def test_losses_without_curvature(loss, method):
    booster = trained(tree_method=method, eta=0.4, reg_lambda=3, **loss)
    trace = from_xgboost(saved(booster), X, y)
    assert_replayed(trace, booster, X)
    assert (trace.problem.settings.eta, trace.params.reg_lambda, trace.params.tree_method) == (0.4, 3, method)


def test_many_rows_use_the_librarys_bins_or_else_the_models_own(monkeypatch):
    X = np.random.default_rng(0).normal(size=(20_000, 2))
    y = np.sin(X).sum(axis=1)
    booster = trained(X, y)
    trace = from_xgboost(saved(booster), X, y)
    assert_replayed(trace, booster, X)
    assert len(trace.rounds[0].trees[0].root.candidates()) == 2 * 255

    monkeypatch.setitem(sys.modules, "xgboost", None)
    trace = from_xgboost(saved(booster), X, y, max_bin=256)
    assert_replayed(trace, booster, X)
    assert "model_own_cuts" in codes(trace)


def test_estimators_with_named_classes_and_early_stopping():
    X, y = xgb_core.load_dataset("iris")
    labels, classes = pd.factorize(y, sort=True)
    estimator = xgboost.XGBClassifier(
        n_estimators=30, max_depth=2, min_child_weight=0.3, early_stopping_rounds=2
    )
    estimator.fit(X, labels, eval_set=[(X[::10], labels[::-10])], verbose=False)
    trace = from_xgboost(estimator, X, y, eval_set=[(X[::10], y[::10])])
    assert_replayed(trace, estimator.get_booster(), X)
    assert (trace.classes, trace.problem.settings.min_child_weight) == (list(classes), 0.3)
    assert "model_best_round" in codes(trace) and "valid-mlogloss" in trace.history
    np.testing.assert_allclose(
        trace.predict(X, rounds=estimator.best_iteration + 1), estimator.predict_proba(X), atol=1e-6
    )


def test_a_loaded_booster_is_not_believed_about_its_settings():
    loaded = xgboost.XGBRegressor()
    loaded.load_model(bytearray(saved(trained(eta=0.05, reg_lambda=7))))
    settings = from_xgboost(loaded, X, y).problem.settings
    assert (settings.eta, settings.reg_lambda, settings.max_depth) == (0.05, 7, 3)


@pytest.mark.parametrize("spelling", ["0.5", "5E-1", "[0.5]", "[5E-1]"])
@pytest.mark.parametrize(
    "kind", [{"objective": "binary:logistic"}, {"objective": "multi:softprob", "num_class": 3}]
)
def test_both_spellings_of_base_score(kind, spelling):
    labels = y % kind.get("num_class", 2)
    booster = trained(X, labels, 1, base_score=0.5, max_depth=1, **kind)
    document = json.loads(saved(booster))
    document["learner"]["learner_model_param"]["base_score"] = spelling
    assert_replayed(from_xgboost(json.dumps(document).encode(), X, labels), booster, X)


@pytest.mark.parametrize(
    ("params", "rows", "given", "code"),
    [
        ({"subsample": 0.6}, (X, y), {}, "model_cover_differs"),
        ({}, (X[:300], y[:300]), {}, "model_cover_differs"),
        ({}, (X, y.to_numpy()[::-1]), {}, "model_gain_differs"),
        ({}, (X, y), {"reg_lambda": 2.2}, "model_gain_differs"),
        ({}, (X, y), {"learning_rate": 0.3}, "model_leaf_differs"),
        ({}, (X, y), {"min_child_weight": 100}, "model_better_splits"),
        ({"colsample_bytree": 0.4}, (X, y), {}, "model_better_splits"),
        ({"colsample_bylevel": 0.4, "tree_method": "exact"}, (X, y), {}, "model_better_splits"),
    ],
)
def test_a_replay_that_disagrees_says_so_and_shows_the_model(params, rows, given, code, tmp_path):
    booster = trained(eta=0.2, reg_lambda=2, **params)
    trace = from_xgboost(saved(booster), *rows, **given)
    assert not trace.replayed and code in codes(trace)
    assert (trace.problem.settings.eta, trace.params.reg_lambda) == (0.2, 2)
    assert check(trace).promise is Promise.NOT_APPLICABLE
    for unknown in (lambda: trace.rounds[0].g, trace.rounds[0].trees[0].root.candidates):
        with pytest.raises(InputError, match="could not be rebuilt"):
            unknown()
    trace.save(tmp_path / "run")
    trace.save_xgboost(tmp_path / "model.json")
    for again in (trace, xgb_core.load(tmp_path / "run"), from_xgboost(tmp_path / "model.json", *rows)):
        assert_holds_the_model(again, booster, X)


def test_a_replayed_model_is_saved_like_any_run(tmp_path):
    booster = trained(gamma=20_000)
    from_xgboost(booster, X, y).save(tmp_path / "run")
    assert_replayed(xgb_core.load(tmp_path / "run"), booster, X)


def test_columns_are_matched_by_name():
    booster = trained()
    trace = from_xgboost(booster, X[X.columns[::-1]].assign(note="a"), y)
    assert_replayed(trace, booster, X)
    assert "model_unused_columns" in codes(trace)


def test_names_that_pandas_reads_untidily_are_matched(tmp_path):
    X.rename(columns={"age": "a\u0302ge", "bmi": " bmi"}).to_csv(tmp_path / "rows.csv", index=False)
    booster = trained(pd.read_csv(tmp_path / "rows.csv"))
    for table in (pd.read_csv(tmp_path / "rows.csv"), xgb_core.read_table(tmp_path / "rows.csv")):
        assert from_xgboost(saved(booster), table, y).replayed


@pytest.mark.parametrize(("blanks", "drop_first"), [(False, False), (True, False), (False, True)])
def test_text_columns_stand_for_the_dummies_of_pandas(blanks, drop_first):
    table = X.assign(town=np.array(["A", "B", None if blanks else "C"], dtype=object)[(y // 120).astype(int)])
    dummies = pd.get_dummies(table, drop_first=drop_first)
    booster = trained(dummies)
    trace = from_xgboost(saved(booster), table, y, eval_set=[(table, y)])
    assert trace.replayed and ("model_indicators" in codes(trace)) == (blanks or drop_first)
    np.testing.assert_allclose(
        trace.margins(4, 1)[:, 0], booster.predict(xgboost.DMatrix(dummies)), rtol=1e-6
    )


def test_a_libsvm_table_lacks_the_features_that_no_row_has(tmp_path):
    (tmp_path / "rows.libsvm").write_text("1.5 1:1 4:2\n0 2:1\n3 1:2 4:1\n0.5 2:3 4:5\n")
    table = xgb_core.read_table(tmp_path / "rows.libsvm")
    labels = table.pop("label")
    matrix = sparse.csr_matrix([[0, 1, 0, 0, 2], [0, 0, 1, 0, 0], [0, 2, 0, 0, 1], [0, 0, 3, 0, 5]])
    booster = trained(matrix, labels)
    assert from_xgboost(booster, table, labels).replayed
    assert_replayed(from_xgboost(booster, matrix, labels), booster, matrix)


@pytest.mark.parametrize(
    ("table", "given", "code"),
    [
        (X.drop(columns="bmi"), {}, "feature_absent"),
        (X.to_numpy()[:, 1:], {}, "feature_count"),
        (X.assign(bmi="high"), {}, "model_needs_numbers"),
        (X[:0], {}, "empty_table"),
        (X, {"objective": "reg:absoluteerror"}, "model_contradicted"),
        (X, {"base_score": 3}, "model_contradicted"),
        (X, {"lamda": 3}, "parameter_misspelt"),
    ],
)
def test_a_table_or_setting_that_cannot_fit_is_refused(table, given, code):
    with pytest.raises(InputError) as refusal:
        from_xgboost(trained(rounds=1), table, y, **given)
    assert refusal.value.code == code
