"""The figures of Results equal scikit-learn's and xgboost's, on xgboost's own predictions."""

import numpy as np
import pytest
import xgboost
from sklearn import metrics
from sklearn.model_selection import StratifiedKFold

import xgb_core
from tests.viz.reading import actions, text
from tests.viz.results.twins import OBJECTIVES, ROUNDS, twins
from tests.viz.runs import stump
from xgb_core.objectives import LOSSES, metrics_of
from xgb_core.support.catalogues import catalogue
from xgb_viz.formulas.link_formulas import LINKS
from xgb_viz.results.classification import Classification, area_under, roc_chart, roc_curves
from xgb_viz.results.cross_validation import best_of_folds, cross_validate, folds_chart
from xgb_viz.results.importance import (
    MEASURES,
    coefficient_table,
    gain_by_round_table,
    importance_chart,
    importance_table,
)
from xgb_viz.results.learning_curves import learning_chart, learning_summary
from xgb_viz.results.objective_curves import objective_summary, objective_table
from xgb_viz.results.residuals import regression_scores, residual_chart
from xgb_viz.results.result_tables import class_tiles
from xgb_viz.results.single_trees import regions, tree_tiles, whole_box
from xgb_viz.text.words import Words

EN = Words()
# Whether the training rows are weighted, the rounds used, and the set that is scored.
CASES = pytest.mark.parametrize(("weighted", "rounds", "part"), [(False, 2, 1), (False, 6, 0), (True, 3, 0)])


@CASES
def test_mse_mae_and_residuals(weighted, rounds, part):
    both = twins("diabetes", weighted)
    y, p = both.labels(part), both.predicted(rounds, part)
    expected = {
        "mse": metrics.mean_squared_error(y, p, sample_weight=both.weights),
        "rmse": metrics.root_mean_squared_error(y, p, sample_weight=both.weights),
        "mae": metrics.mean_absolute_error(y, p, sample_weight=both.weights),
    }
    assert regression_scores(both.trace, rounds, part) == pytest.approx(expected, rel=1e-5)
    points, histogram = residual_chart(both.trace, rounds, part, EN)["data"]
    assert points["y"] == pytest.approx(y - p, abs=0.01)
    assert sum(histogram["x"]) == len(y)


@CASES
@pytest.mark.parametrize(
    ("name", "positive", "threshold"),
    [("breast_cancer", 1, 0.5), ("breast_cancer", 1, 0.27), ("iris", 2, 0.3), ("iris", None, 0.5)],
)
def test_confusion_accuracy_precision_recall_and_roc(name, positive, threshold, weighted, rounds, part):
    both = twins(name, weighted)
    y, p, by = both.labels(part), both.predicted(rounds, part), {"sample_weight": both.weights}
    p = np.c_[1 - p, p] if p.ndim == 1 else p
    pair = (y, p.argmax(axis=1)) if positive is None else (y == positive, p[:, positive] > threshold)
    classified = Classification(both.trace, rounds, part, positive, threshold)
    assert classified.confusion.tolist() == metrics.confusion_matrix(*pair, **by).tolist()
    assert classified.accuracy == pytest.approx(metrics.accuracy_score(*pair, **by))
    assert classified.precision == pytest.approx(metrics.precision_score(*pair, average=None, **by))
    assert classified.recall == pytest.approx(metrics.recall_score(*pair, average=None, **by))
    areas = {k: area_under(curve) for k, curve in roc_curves(classified).items()}
    scored = range(3) if positive is None else [positive]
    assert areas == pytest.approx({k: metrics.roc_auc_score(y == k, p[:, k], **by) for k in scored})


def test_the_threshold_is_marked_where_it_falls_on_the_roc():
    both = twins("breast_cancer")
    (right, false), (missed, found) = metrics.confusion_matrix(both.labels(1), both.predicted(2, 1) > 0.3)
    mark = roc_chart(Classification(both.trace, 2, 1, 1, 0.3), EN)["data"][-1]
    assert mark["x"] + mark["y"] == pytest.approx([false / (right + false), found / (missed + found)])


def test_precision_is_left_blank_when_no_row_is_called_positive():
    shown = text(class_tiles(Classification(twins("breast_cancer").trace, 2, 1, 1, 1.0), EN))
    assert "precision– = 0 / 0" in shown


@pytest.mark.parametrize("rounds", [1, ROUNDS])
@pytest.mark.parametrize("settings", [{}, {"gamma": 2.5}, {"tree_method": "hist", "max_bin": 16}], ids=str)
@pytest.mark.parametrize("name", OBJECTIVES)
def test_all_five_importances(name, settings, rounds):
    trace, booster, *_ = twins(name, **settings)
    table = importance_table(trace, rounds).set_index("feature")
    for measure in MEASURES:
        expected = booster[:rounds].get_score(importance_type=measure)
        assert table[measure].to_dict() == pytest.approx(expected, rel=1e-4)


def test_each_measure_s_winner_is_drawn_with_a_star():
    trace, booster, *_ = twins("breast_cancer")
    for bars in importance_chart(importance_table(trace, ROUNDS), EN)["data"]:
        scores = booster.get_score(importance_type=bars["name"])
        starred = {name for name, shown in zip(bars["hovertext"], bars["text"], strict=True) if "★" in shown}
        assert starred == {name for name, score in scores.items() if score == max(scores.values())}


def test_gain_by_round_sums_the_trees_of_all_classes():
    trace, booster, *_ = twins("iris")
    table = gain_by_round_table(trace).set_index("feature")
    for index in range(ROUNDS):
        expected = booster[index].get_score(importance_type="total_gain")
        assert table[index + 1].dropna().to_dict() == pytest.approx(expected, rel=1e-4)


def test_the_linear_booster_s_importance_is_its_weights():
    X, y = xgb_core.load_dataset("diabetes")
    params = {"booster": "gblinear", "eta": 0.5, "base_score": 100}
    booster = xgboost.train(params | {"updater": "coord_descent", "nthread": 1}, xgboost.DMatrix(X, y), 3)
    table = coefficient_table(xgb_core.fit(X, y, n_estimators=3, **params), 3).set_index("feature")
    assert table["weight"].to_dict() == pytest.approx(booster.get_score(), rel=1e-3)


def test_the_best_round_and_the_early_stop_are_xgboost_s():
    both = twins("diabetes")
    (train, held), log = both.trace.problem.row_sets, {}
    params = {"max_depth": 3, "eta": 0.5, "tree_method": "exact"}
    watch = {"evals": [(both.matrices[1], "held")], "evals_result": log, "verbose_eval": False}
    booster = xgboost.train(params, both.matrices[0], 100, early_stopping_rounds=4, **watch)
    trace = xgb_core.fit(
        train.table, train.labels, eval_set=[(held.table, held.labels)], early_stopping_rounds=4, **params
    )
    _, curve, best, stop = learning_chart(trace, "rmse", EN)["data"]
    assert curve["y"][1:] == pytest.approx(log["held"]["rmse"], rel=1e-4)
    assert best["x"] + stop["x"] == [booster.best_iteration + 1, booster.num_boosted_rounds()]
    assert actions(learning_summary(trace, "rmse", 1, EN))[-1] == {"rounds": booster.best_iteration + 1}


def test_the_objective_of_a_stump_by_hand():
    # From a mean of 5, each side has |G| = 10 and H = 2, so with λ = 2 its leaf is ±2.5.
    trace = stump({"x": [1, 2, 3, 4]}, [0, 0, 10, 10], reg_lambda=2, gamma=3)
    table = objective_table(trace)
    assert table["loss"].tolist() == [4 * 5**2 / 2, 4 * 2.5**2 / 2]
    assert table["penalty"].tolist() == [0, 2 * (3 / 2 + 2 * 2.5**2 / 2)]
    assert text(objective_summary(trace, 1, EN)).startswith("Objective 28 = loss 12.5 + penalty 15.5.")


@pytest.mark.parametrize("name", ["breast_cancer", "iris"])
def test_the_objective_has_the_summed_log_loss_and_the_library_s_leaves(name):
    both = twins(name, True)
    line = objective_table(both.trace).iloc[4]
    loss = metrics.log_loss(both.labels(0), both.predicted(4, 0), normalize=False, sample_weight=both.weights)
    leaves = both.booster[:4].trees_to_dataframe().query("Feature == 'Leaf'")["Gain"]
    assert [line["loss"], line["penalty"]] == pytest.approx([loss, (leaves**2).sum() / 2], rel=1e-4)


def test_the_band_of_cross_validation_is_xgboost_s():
    both = twins("breast_cancer")
    folds = list(StratifiedKFold(3, shuffle=True, random_state=0).split(both.labels(0), both.labels(0)))
    params = {"objective": "binary:logistic", "max_depth": 3, "tree_method": "exact", "nthread": 1}
    expected = xgboost.cv(params, both.matrices[0], ROUNDS, folds=folds)
    mean, deviation = (expected[f"test-logloss-{name}"].to_numpy() for name in ("mean", "std"))
    table = cross_validate(both.trace, 3)
    drawn = [line["y"] for line in folds_chart(table, "logloss", EN)["data"][3:]]
    np.testing.assert_allclose(drawn, [mean - deviation, mean + deviation, mean], atol=1e-4)
    assert best_of_folds(table, "logloss")[0] == mean.argmin() + 1


def test_the_single_trees_add_up_to_xgboost_s_margin():
    both, columns = twins("diabetes"), (2, 8)
    trace, rows = both.trace, both.trace.problem.train.X
    others, whole = rows[0], whole_box(trace, columns)
    points = np.tile(others, (40, 1))
    points[:, columns] = rows[:40, columns]
    margins = np.full(len(points), trace.base_margin[0], dtype=float)
    for tree in trace.trees:
        for box, value in regions(tree.root, whole, others):
            inside = [(low <= points[:, c]) & (points[:, c] < high) for c, (low, high) in box.items()]
            margins += value * np.all(inside, axis=0)
    assert margins == pytest.approx(both.booster.inplace_predict(points, validate_features=False), rel=1e-5)
    opened = [action["step"] for action in actions(tree_tiles(trace, 2, columns, 0, EN))]
    assert opened == [[0, 0, "base", 0], [0, 0, "leaves", 0], [1, 0, "leaves", 0]]


@pytest.mark.parametrize("name", LOSSES)
def test_every_loss_has_the_words_that_results_need(name):
    loss = LOSSES[name]
    keys = [f"results.metric.{metric}" for metric in metrics_of(loss)]
    assert {*keys, f"results.trees_add_up.{LINKS[loss.link.name].predicts}"} <= set(catalogue("en"))
