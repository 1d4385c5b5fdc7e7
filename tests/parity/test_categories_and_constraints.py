"""Sets of categories, monotone constraints and interaction constraints, against the library."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import xgb_core
from tests.parity.compare import assert_same_trees, needs_3_2, random_problem, xgboost
from xgb_core.io.xgboost import check, script
from xgb_core.io.xgboost.promises import has_other_formula


def with_categories(seed):
    """Two more columns of 2 to 40 categories, in an order of their own, some unused and some missing."""
    X, y, weights, params = random_problem(seed)
    random, X = np.random.default_rng(seed), pd.DataFrame(X).add_prefix("x")
    for name in ("c", "d"):
        count = random.choice([2, 3, 5, 12, 40])
        codes = random.integers(count, size=len(X))
        if params["objective"] == "reg:squarederror":
            y = y + 8 * random.normal(size=count)[codes]
        codes[random.random(len(X)) < random.choice([0, 0.2])] = -1
        cells = pd.Categorical.from_codes(codes, [f"k{i}" for i in random.permutation(count + 1)])
        X.insert(int(random.integers(X.shape[1] + 1)), name, cells)
    params |= {"tree_method": "hist", "enable_categorical": True, "n_estimators": 4}
    params |= {"max_cat_to_onehot": int(random.choice([1, 4, 8])), "max_cat_threshold": (3, 64)[seed % 2]}
    return X, y, weights, params


def drawn_constraints(seed, is_number, kinds):
    random, width = np.random.default_rng(seed), len(is_number)
    directions = random.choice([-1, 0, 1], width) * is_number
    directions[np.argmax(is_number)] = (-1, 1)[seed % 2]
    groups = [sorted(set(random.choice(width, 2).tolist())) for _ in range(random.integers(3))]
    drawn = {"monotone": tuple(directions.tolist()), "interaction": str(groups)}
    return {f"{kind}_constraints": drawn[kind] for kind in kinds}


@pytest.mark.parametrize("seed", range(400, 440))
def test_random_problems_with_categories(seed):
    X, y, weights, params = with_categories(seed)
    if seed >= 425:
        params |= drawn_constraints(seed, X.columns.str.startswith("x"), ["monotone", "interaction"])
    assert_same_trees(xgb_core.fit(X, y, sample_weight=weights, **params), **params)


@pytest.mark.parametrize("seed", [401, 403, 418, 419, 421, 422, 425, 437])
def test_categories_agree_with_every_release_when_none_is_too_light(seed):
    X, y, weights, params = with_categories(seed)
    params["min_child_weight"] = 0
    assert_same_trees(xgb_core.fit(X, y, sample_weight=weights, **params), **params)


def test_a_light_category_ends_the_promise_from_release_3_4():
    def differs(release, **params):
        return has_other_formula(xgb_core.fit(*towns(), **ALL | params), release)

    # Every h of squared error is 1, and the six towns are sorted unless the limit is above six.
    assert differs((3, 4), min_child_weight=1.5)
    assert not differs((3, 3), min_child_weight=1.5)
    assert not differs((3, 4), min_child_weight=1)
    assert not differs((3, 4), min_child_weight=1.5, max_cat_to_onehot=7)


@pytest.mark.parametrize("method", ["exact", "hist"])
@pytest.mark.parametrize("seed", range(500, 530))
def test_random_problems_with_constraints(seed, method):
    X, y, weights, params = random_problem(seed)
    kinds = (["monotone"], ["interaction"], ["monotone", "interaction"])[seed // 3 % 3]
    params |= {"tree_method": method, "n_estimators": 4} | drawn_constraints(seed, [True] * X.shape[1], kinds)
    if method == "hist" and seed % 5 == 0:
        params |= {"grow_policy": "lossguide", "max_leaves": 6}
    assert_same_trees(xgb_core.fit(X, y, sample_weight=weights, **params), **params)


def towns(names=("Rye", "Ayr", "Looe", "Ely", "Bude", "Deal"), rows=150):
    random = np.random.default_rng(1)
    codes, age = random.integers(len(names), size=rows), random.integers(80, size=rows)
    X = pd.DataFrame({"age": age, "town": pd.Categorical.from_codes(codes, names), "u": random.random(rows)})
    X.loc[::11, "town"] = None
    return X, 5 * np.sin(age / 9) + age / 10 + 4 * (codes % 3) + random.normal(size=rows)


ALL = {"enable_categorical": True, "n_estimators": 4, "max_depth": 3, "tree_method": "hist"}
ALL |= {"monotone_constraints": {"age": 1}, "interaction_constraints": [["age", "town"]]}


def test_the_estimator_equals_the_librarys_on_a_frame():
    X, y = towns()
    ours, theirs = (kind(**ALL).fit(X, y) for kind in (xgb_core.BoostingRegressor, xgboost.XGBRegressor))
    assert_allclose(ours.predict(X), theirs.predict(X), rtol=1e-5)
    sets = (
        frame["Category"].dropna()
        for frame in (ours.trace_.to_frame(), theirs.get_booster().trees_to_dataframe())
    )
    found, expected = ([[int(code) for code in codes] for codes in column] for column in sets)
    assert found == expected != []


@pytest.mark.parametrize("method", ["hist", "approx"])
def test_the_check_passes_and_can_fail(method):
    trace = xgb_core.fit(*towns(), **ALL | {"tree_method": method})
    assert check(trace).passed
    for off in ({"monotone_constraints": "()"}, {"interaction_constraints": ""}, {"max_cat_to_onehot": 9}):
        assert check(trace, params=off).passed is False, off


@needs_3_2
@pytest.mark.parametrize("native", [True, False])
def test_the_script_repeats_the_run(native):
    X, y = towns(("北京", "a,b", '"', "NA", "007"))
    held = X[:20].assign(town=["never seen", "北京"] * 10)
    trace = xgb_core.fit(X, y, eval_set=[(held, y[:20])], **ALL | {"enable_categorical": native})
    exec(script(trace), names := {})
    for part, rows in (("train", X), ("valid", held)):
        assert_allclose(
            names["booster"].predict(names["matrix"](names["ROWS"][part])), trace.predict(rows), rtol=1e-5
        )


@pytest.mark.parametrize("suffix", ["json", "ubj"])
@pytest.mark.parametrize(
    "names", [("Rye", "Ayr", "Looe", "Ely", "B"), (30, 2, 100, 7, -1), np.int8([5, 4, 3, 2])]
)
def test_the_library_loads_our_model_and_matches_categories_by_name(names, suffix, tmp_path):
    X, y = towns(names)
    trace = xgb_core.fit(X, y, **ALL)
    trace.save_xgboost(path := tmp_path / f"model.{suffix}")
    reordered = X.assign(town=X["town"].cat.reorder_categories(X["town"].cat.categories.sort_values()))
    for rows in (X, reordered):
        found = xgboost.Booster(model_file=path).predict(xgboost.DMatrix(rows, enable_categorical=True))
        assert_allclose(found, trace.predict(X), rtol=1e-5)
        assert_allclose(xgb_core.load_model(path).predict(rows), found, rtol=1e-5)


def test_names_that_are_not_ascii_go_to_the_library_as_codes(tmp_path):
    X, y = towns(("上海", "北京", "Zürich", "广州", "Rye"))
    trace = xgb_core.fit(X, y, **ALL)
    with pytest.warns(xgb_core.Notice, match="town by code alone"):
        trace.save_xgboost(path := tmp_path / "model.json")
    found = xgboost.Booster(model_file=path).predict(xgboost.DMatrix(X, enable_categorical=True))
    assert_allclose(found, trace.predict(X), rtol=1e-5)
    assert_allclose(xgb_core.load_model(path).predict(X.astype({"town": object})), found, rtol=1e-5)


@needs_3_2
@pytest.mark.parametrize("native", [True, False])
def test_our_exported_model_is_replayed_with_its_constraints(native, tmp_path):
    X, y = towns()
    trace = xgb_core.fit(X, y, **ALL | {"enable_categorical": native})
    trace.save_xgboost(tmp_path / "model.json")
    opened = xgb_core.from_xgboost(tmp_path / "model.json", X, y)
    assert opened.replayed
    assert opened.params.monotone_constraints == "age:1"
    ours, again = (each.trees[1].root.left.candidates() for each in (trace, opened))
    pd.testing.assert_frame_equal(ours, again, rtol=1e-5)


@needs_3_2
def test_the_librarys_own_model_is_replayed_only_when_its_constraints_are_known():
    X, y = towns()
    model = xgboost.XGBRegressor(**ALL).fit(X, y)
    assert xgb_core.from_xgboost(model, X, y).replayed
    from_file = xgb_core.from_xgboost(bytes(model.get_booster().save_raw("json")), X, y)
    assert not from_file.replayed
    assert "constraints" in " ".join(map(str, from_file.notices))
    assert_allclose(from_file.predict(X), model.predict(X), rtol=1e-5)
