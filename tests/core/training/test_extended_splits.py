"""Sets of categories and constraints: by hand, by brute force, in each spelling, and in a saved run."""

import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import xgb_core
from xgb_core.support.reasons import Stop

PLAIN = {"objective": "reg:squarederror", "reg_lambda": 0, "eta": 1, "base_score": 0, "n_estimators": 1}
RANDOM = np.random.default_rng(0)
X = pd.DataFrame(RANDOM.normal(size=(80, 3)).round(2), columns=["a", "b", "x: y"])
X["town"] = RANDOM.choice(list("pqrstu"), 80)
Y = np.sin(3 * X["a"]) + X["a"] * X["b"] + X["x: y"] + X["town"].isin(["q", "t"]) * 2


def fit(**params):
    return xgb_core.fit(X, Y, **{"n_estimators": 5, "max_depth": 4} | params)


def test_a_leaf_is_held_at_the_middle_of_the_split_above():
    # The root's sides have the weights 4 and 10, so the leaf that asks for 8 on the left is held at 7.
    trace = xgb_core.fit(
        [[1, 0], [1, 1], [2, 0], [2, 1]], [0, 8, 12, 8], monotone_constraints=(1, 0), **PLAIN
    )
    tree = trace.trees[0]
    assert [node.split.gain for node in tree.nodes if node.split] == [36, 31, 8]
    assert [leaf.weight for leaf in tree.leaves] == [0, 7, 12, 8]
    assert [(leaf.constraints.low, leaf.constraints.high) for leaf in tree.leaves[1:3]] == [
        (-np.inf, 7),
        (7, np.inf),
    ]


def test_a_node_whose_every_cut_goes_the_wrong_way_says_so():
    root = xgb_core.fit([[1], [2], [3]], [1, 2, 3], monotone_constraints=[-1], **PLAIN).trees[0].root
    assert root.stop is Stop.CONSTRAINTS
    assert root.candidates()["refused"].tolist() == ["monotone"] * 2


@pytest.mark.parametrize("method", ["exact", "hist", "approx"])
def test_predictions_never_go_the_wrong_way(method):
    grid = X.loc[X.index[:20].repeat(50)].assign(a=np.tile(np.linspace(-3, 3, 50), 20))
    steps = [
        np.diff(fit(tree_method=method, monotone_constraints=given).predict(grid).reshape(20, 50))
        for given in (None, {"a": -1})
    ]
    assert steps[0].max() > 0.1
    assert steps[1].max() <= 0 < -steps[1].min()


def test_only_the_features_of_one_group_meet_on_a_path():
    def paths(trace):
        leaves = (leaf for tree in trace.trees for leaf in tree.leaves)
        return {frozenset(node.split.feature.split("=")[0] for node in leaf.lineage[:-1]) for leaf in leaves}

    found = paths(fit(interaction_constraints=[["a", "town"]], n_estimators=12))
    assert {path for path in found if len(path) > 1} == {frozenset({"a", "town"})}
    assert max(map(len, paths(fit(interaction_constraints=[])))) == 1


def test_the_line_of_categories_holds_the_best_of_all_sets():
    root = xgb_core.fit(X[["town"]], Y, enable_categorical=True, **PLAIN).trees[0].root

    def gain(names):
        return (
            sum(side.sum() ** 2 / len(side) for _, side in Y.groupby(X["town"].isin(names)))
            - Y.sum() ** 2 / 80
        )

    every_set = [names for size in range(1, 6) for names in combinations("pqrstu", size)]
    assert root.split.gain == pytest.approx(max(map(gain, every_set)), rel=1e-5)
    assert len(root.candidates()) == 5
    assert root.by_category(0).weights == pytest.approx(Y.groupby(X["town"]).mean().to_numpy(), rel=1e-5)


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        (
            "monotone_constraints",
            [{"a": 1, "x: y": -1}, "a:1, x: y:-1", (1, 0, -1), "(1,0,-1,0)", np.array([1.0, 0, -1])],
        ),
        (
            "interaction_constraints",
            [[["a", "town"], ["b"]], "a:town,b", "[[0, 3], [1]]", [(0, "town"), {1}]],
        ),
    ],
)
def test_every_spelling_gives_the_same_run_and_survives_as_text(name, spellings):
    runs = [fit(**{name: spelling}, n_estimators=2) for spelling in spellings]
    runs += [fit(**{name: getattr(run.params, name)}, n_estimators=2) for run in runs]
    assert len({run.predict(X).tobytes() for run in runs}) == 1
    assert not np.array_equal(runs[0].predict(X), fit(n_estimators=2).predict(X))


@pytest.mark.parametrize(
    ("params", "words"),
    [
        ({"monotone_constraints": {"agee": 1}}, "“agee”, which is not a feature"),
        ({"monotone_constraints": {"a": 2}}, "Give each feature 1"),
        ({"monotone_constraints": 1}, "Give each feature 1"),
        ({"monotone_constraints": "{a"}, "Give each feature 1"),
        ({"monotone_constraints": (0, 0, 0, 0, 1)}, "position 4"),
        ({"monotone_constraints": {"town": 1}}, "no order"),
        ({"monotone_constraints": {"town": 1}, "enable_categorical": True}, "no order"),
        ({"monotone_constraints": {"a": 1}, "algorithm": "gbdt"}, "has no monotone_constraints"),
        ({"interaction_constraints": ["a", "b"]}, "List the groups"),
        ({"interaction_constraints": [[0, -1]]}, "position -1"),
        ({"enable_categorical": "maybe"}, "true, false"),
    ],
)
def test_a_wrong_setting_is_named(params, words):
    with pytest.raises(xgb_core.InputError, match=words):
        fit(**params)


def test_too_many_categories_are_refused():
    with pytest.raises(xgb_core.InputError, match="5,001 categories"):
        xgb_core.fit({"id": np.arange(5001).astype(str)}, np.arange(5001), enable_categorical=True)


def described(path):
    with np.load(path) as archive:
        return json.loads(archive["run.json"])


@pytest.mark.parametrize("order", [list("utsrqpz"), [9, 8, 70, 6, 5, 4, 3]])
def test_a_saved_run_keeps_its_sets_its_constraints_and_the_order_of_its_categories(order, tmp_path):
    table = X.assign(town=pd.Categorical.from_codes(pd.factorize(X["town"].mask(X.index == 3))[0], order))
    settings = {
        "enable_categorical": True,
        "monotone_constraints": "a:1",
        "interaction_constraints": "a:town",
    }
    trace = xgb_core.fit(table, Y, n_estimators=3, eval_set=[(table[:9], Y[:9])], **settings)
    trace.save(path := tmp_path / "run.boostlab")
    opened = xgb_core.load(path)
    assert (described(path)["version"], opened.params) == (2, trace.params)
    assert opened.model.trees == trace.model.trees
    pd.testing.assert_frame_equal(*(each.trees[2].root.left.candidates() for each in (trace, opened)))
    again = xgb_core.fit(*opened.problem.train.indexed, n_estimators=3, **settings)
    assert again.model.trees == trace.model.trees


def test_a_run_that_uses_nothing_new_is_written_as_the_first_release_wrote_it(tmp_path):
    fit(enable_categorical=False, monotone_constraints=(0, 0)).save(path := tmp_path / "run.boostlab")
    first = described("tests/core/saved_runs/version-1/pruned.boostlab")
    assert described(path)["version"] == 1
    assert described(path)["settings"].keys() == first["settings"].keys()
