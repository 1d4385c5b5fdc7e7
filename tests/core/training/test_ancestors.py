from itertools import pairwise, product

import numpy as np
import pytest
from pytest import approx
from scipy.special import expit
from sklearn.ensemble import GradientBoostingClassifier, GradientBoostingRegressor

import xgb_core
from tests.core.training.small import T, all_trees, first_tree, leaf_values, plain, table, tied_rows
from xgb_core.inputs.problem import prepare
from xgb_core.support.reasons import Ending

LIMITS = [
    {},
    {"min_samples_leaf": 8},
    {"min_samples_split": 60, "max_depth": 4},
    {"min_impurity_decrease": 0.004},
    {"max_leaf_nodes": 5, "max_depth": None},
    {"learning_rate": 0.6, "max_depth": 1},
]


def real_splits(estimator):
    """scikit-learn also splits rows that differ only by rounding, which changes no prediction."""
    tree = estimator.tree_
    return (tree.impurity[tree.children_left >= 0] > 1e-12).sum()


def uneven_weights(count):
    return np.random.default_rng(0).uniform(0.5, 2, count)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("limits", LIMITS, ids=str)
@pytest.mark.parametrize("loss", ["squared_error", "log_loss"])
def test_gbdt_agrees_with_scikit_learn(loss, limits, weighted):
    X, signal = tied_rows(0, 200)
    weights = uneven_weights(200) if weighted else None
    kind, y = (
        (GradientBoostingClassifier, signal > 0)
        if loss == "log_loss"
        else (GradientBoostingRegressor, signal)
    )
    model = kind(n_estimators=10, random_state=0, **limits).fit(X, y, weights)
    limits = {name: value or 0 for name, value in limits.items()}  # no limit is None there, and 0 here
    trace = xgb_core.fit(X, y, algorithm="gbdt", sample_weight=weights, n_estimators=10, **limits)
    assert trace.predict(X) == approx(
        model.predict_proba(X)[:, 1] if loss == "log_loss" else model.predict(X)
    )
    assert [len(tree.leaves) - 1 for tree in all_trees(trace)] == list(
        map(real_splits, model.estimators_[:, 0])
    )


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("loss", ["absolute_error", "huber", "quantile"])
def test_robust_losses_agree_with_scikit_learn(loss, seed):
    """With uneven weights, since its median of an even count is not the textbook's, and signs often tie.

    Both start from 0: a median start is some row's label, and there the two take different subgradients.
    """
    X, y = tied_rows(seed, 200)
    params, weights = {"loss": loss, "n_estimators": 10, "max_depth": 2}, uneven_weights(200)
    model = GradientBoostingRegressor(init="zero", random_state=0, **params).fit(X, y, weights)
    trace = xgb_core.fit(X, y, algorithm="gbdt", sample_weight=weights, base_score=0, **params)
    assert trace.predict(X) == approx(model.predict(X))


@pytest.mark.parametrize("scale", [2.0**-40, 2.0**40])
@pytest.mark.parametrize("loss", ["ls", "lad", "huber", "quantile"])
def test_gbdt_does_not_depend_on_the_unit_of_the_target(loss, scale):
    X, y = tied_rows(0)
    one, other = (xgb_core.fit(X, y * k, algorithm="gbdt", loss=loss, n_estimators=4) for k in (1, scale))
    assert len(first_tree(one).leaves) > 2
    assert other.predict(X) / scale == approx(one.predict(X))


def test_an_outlier_hides_no_split_elsewhere():
    y = [0, 0, 1, 1, 1e9]
    assert plain(range(5), y, algorithm="residual", max_depth=2).predict(table(range(5))) == approx(y)


def test_rounding_alone_makes_no_split():
    trace = plain(range(40), [0.1] * 23 + [1e3 / 7] * 17, algorithm="residual", max_depth=4, n_estimators=3)
    assert [len(tree.leaves) for tree in all_trees(trace)] == [2, 1, 1]


def test_the_residual_tree_starts_from_nothing_and_takes_full_steps():
    trace = xgb_core.fit(table(T[0]), T[1], algorithm="residual", max_depth=1, n_estimators=2)
    assert leaf_values(first_tree(trace)) == [3, 9]
    assert list(-trace.rounds[1].g) == [-1, 1, 0, 0, -1, 1]


def least_error(X, labels, weights):
    """Every feature, every cut, blanks on either side, and either vote on each side."""
    errors = []
    for column in X.T:
        values = np.unique(column[~np.isnan(column)])
        cuts = [*((low + high) / 2 for low, high in pairwise(values)), np.inf]
        for cut, blanks_left, left, right in product(cuts, (True, False), (-1, 1), (-1, 1)):
            votes = np.where(np.where(np.isnan(column), blanks_left, column < cut), left, right)
            errors.append(weights[votes != labels].sum())
    return min(errors)


@pytest.mark.parametrize("seed", range(16))
def test_adaboost_agrees_with_brute_force(seed):
    X, signal = tied_rows(seed, 25, blanks=seed % 2 * 0.2)
    labels, weights = np.where(signal > 0, 1, -1), uneven_weights(25) if seed % 4 > 1 else np.ones(25)
    trace = xgb_core.fit(X, labels, algorithm="adaboost", sample_weight=weights, n_estimators=6)
    margin = np.zeros(25)
    assert len(trace.rounds) == 6
    for tree in all_trees(trace):
        weights = weights / weights.sum()
        votes, e = np.sign(tree.output(trace.encode(X))), least_error(X, labels, weights)
        assert tree.h == approx(weights)
        assert weights[votes != labels].sum() == approx(e)
        alpha = np.log((1 - e) / e) / 2
        margin, weights = margin + alpha * votes, weights * np.exp(-alpha * labels * votes)
    assert trace.predict(X, output_margin=True) == approx(margin)
    assert trace.predict(X) == approx(expit(2 * margin))


def test_a_perfect_stump_ends_adaboost():
    trace = xgb_core.fit(table(range(4)), list("aabb"), algorithm="adaboost")
    assert (len(trace.rounds), trace.ending) == (1, Ending.PERFECT)
    assert trace.predict([[0], [3]]) == approx([0, 1], abs=1e-9)


def test_a_useless_stump_ends_adaboost_and_is_not_kept():
    xor = [[0, 0], [0, 1], [1, 0], [1, 1]]
    trace = xgb_core.fit(xor, list("abba"), algorithm="adaboost")
    assert (len(trace.rounds), trace.ending) == (0, Ending.USELESS)
    assert list(trace.predict(xor)) == [0.5] * 4
    assert trace.history.empty and trace.to_frame().empty


def test_rounding_decides_neither_a_tied_vote_nor_the_best_of_useless_cuts():
    """The weights 0.1 + 0.2 and 0.3 are equal, though their float64 sums are not."""
    X, y, weights = (
        [[1], [1], [1], [2], [2], [3], [3]],
        [0, 0, 1, 0, 1, 0, 1],
        [0.1, 0.2, 0.3, 0.7, 0.7, 0.1, 0.1],
    )
    problem = prepare(X, y, {"algorithm": "adaboost"}, weights)
    for sign in (1, -1):
        assert problem.algorithm.weight(sign * (0.1 + 0.2 - 0.3), 0.6) == 1
    root = xgb_core.fit(X, y, sample_weight=weights, algorithm="gbdt", n_estimators=1).rounds[0].trees[0].root
    assert root.split is None
    assert root.best.threshold == 1.5
