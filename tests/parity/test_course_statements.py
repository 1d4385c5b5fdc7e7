"""What the lessons say about xgboost, checked by running it on the lessons' own table."""

import json
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_matrix

from tests.course.lessons import SLID, lesson
from tests.parity.compare import needs_3_2
from xgb_core.inputs.holdout import hold_out
from xgb_course.lessons.kiosk import DAYS, SUMMER, UNCOUNTED
from xgb_course.lessons.pictures import algorithm_picture, tuning_picture

xgboost = pytest.importorskip("xgboost")
TABLE = pd.DataFrame(DAYS)
BY_HAND = {"tree_method": "exact", "max_depth": 1, "eta": 1, "reg_lambda": 0, "min_child_weight": 0}
QUEUE = {"y": DAYS["queue"], "objective": "binary:logistic"}
WEATHER = TABLE[["weather"]].astype("category")


def matrix(X, y=None):
    return xgboost.DMatrix(X, y, enable_categorical=True)


def trained(X=TABLE[["temperature"]], y=DAYS["sales"], rounds=1, **params):
    return xgboost.train(BY_HAND | {"nthread": 1} | params, matrix(X, y), rounds)


def roots(booster):
    return [json.loads(tree) for tree in booster.get_dump(dump_format="json", with_stats=True)]


def leaves(node):
    return (
        [leaf for child in node["children"] for leaf in leaves(child)]
        if "children" in node
        else [node["leaf"]]
    )


def predicted(booster, *temperatures):
    return booster.predict(matrix(pd.DataFrame({"temperature": temperatures or DAYS["temperature"]})))


def settings(booster):
    return json.loads(booster.save_config())["learner"]["gradient_booster"]


def summer():
    X, y, _, ((X_held, y_held),) = hold_out(*SUMMER.table(), SUMMER.held_out)
    return X, y, X_held, y_held


def test_the_defaults():
    config = settings(xgboost.train({}, matrix(TABLE[["temperature"]], DAYS["sales"]), 1))
    expected = {"eta": 0.3, "max_depth": 6, "lambda": 1, "alpha": 0, "gamma": 0, "min_child_weight": 1}
    expected |= {"max_bin": 256, "max_cat_to_onehot": 4}
    assert {name: float(config["tree_train_param"][name]) for name in expected} == pytest.approx(expected)
    assert config["tree_train_param"]["grow_policy"] == "depthwise"
    assert "grow_quantile_histmaker" in json.dumps(config["updater"])


def test_three_stumps_add_to_a_base_score_that_is_not_printed():
    booster = trained(rounds=3)
    assert [(root["split_condition"], *leaves(root)) for root in roots(booster)] == [
        (23, -5, 5),
        (27, -1, 3),
        (23, 1, -1),
    ]
    assert predicted(booster, 26) == 10 + 5 - 1 - 1


def test_a_printed_leaf_includes_eta():
    assert leaves(roots(trained(eta=0.5))[0]) == [-2.5, 2.5]


def test_early_stopping_keeps_the_later_trees_and_only_the_wrapper_leaves_them_out():
    X, y, X_held, y_held = summer()
    params, held = {"max_depth": 4, "eta": 0.2, "nthread": 1}, matrix(X_held, y_held)
    booster = xgboost.train(
        params, matrix(X, y), 50, evals=[(held, "held")], early_stopping_rounds=10, verbose_eval=False
    )
    assert booster.num_boosted_rounds() == booster.best_iteration + 1 + 10
    best = booster.predict(held, iteration_range=(0, booster.best_iteration + 1))
    assert not np.allclose(booster.predict(held), best)
    wrapper = xgboost.XGBRegressor(**params, early_stopping_rounds=10)
    assert wrapper.fit(X, y, eval_set=[(X_held, y_held)], verbose=False).predict(X_held) == pytest.approx(
        best
    )


def test_leaves_add_to_the_margin_and_three_classes_have_three_trees():
    booster = trained(**QUEUE, eta=0.5)
    assert leaves(roots(booster)[0]) == pytest.approx([-1, 0.6])
    assert predicted(booster, 30) == pytest.approx(1 / (1 + np.exp(-0.6)))
    flavours = pd.factorize(TABLE["flavour"])[0]
    assert len(roots(trained(y=flavours, objective="multi:softprob", num_class=3))) == 3


def test_friedmans_leaves_are_newton_steps_too_but_his_second_split_differs():
    from sklearn.ensemble import GradientBoostingClassifier

    gbdt = GradientBoostingClassifier(n_estimators=2, learning_rate=0.5, max_depth=1)
    first, second = (each[0].tree_ for each in gbdt.fit(TABLE[["temperature"]], DAYS["queue"]).estimators_)
    ours = roots(trained(**QUEUE, eta=0.5, rounds=2))
    assert 0.5 * first.value.ravel()[1:] == pytest.approx(leaves(ours[0]))
    assert (second.threshold[0], ours[1]["split_condition"]) == (27, 21)


@pytest.mark.parametrize(("alpha", "weight"), [(0, -4), (10, -2)])
def test_the_penalties_shrink_the_leaf(alpha, weight):
    assert leaves(roots(trained(reg_lambda=1, reg_alpha=alpha))[0])[0] == weight


def test_an_alpha_as_large_as_g_leaves_nothing():
    assert set(predicted(trained(reg_lambda=1, reg_alpha=20))) == {10}


def test_the_gain_has_no_half_and_no_gamma_and_the_threshold_itself_goes_right():
    booster = trained(reg_lambda=1, gamma=159)
    assert roots(booster)[0]["gain"] == pytest.approx(160)
    assert predicted(booster, 22.99, 23).tolist() == [6, 14]
    assert len(leaves(roots(trained(reg_lambda=1, gamma=161))[0])) == 1


def test_gamma_prunes_under_exact_and_stops_at_once_under_hist():
    assert leaves(roots(trained(max_depth=3, gamma=3))[0]) == [-6, -2, 2, 8]
    residuals = DAYS["sales"] - predicted(trained(rounds=2))
    found = [roots(trained(y=residuals, max_depth=2, gamma=10, tree_method=m))[0] for m in ("exact", "hist")]
    assert [len(leaves(root)) for root in found] == [3, 1]


@pytest.mark.parametrize("method", ["exact", "hist"])
def test_the_default_cover_lets_only_the_first_tree_split(method):
    first, *later = roots(
        trained(**QUEUE, rounds=5, eta=0.3, reg_lambda=1, min_child_weight=1, tree_method=method)
    )
    assert [child["cover"] for child in first["children"]] == [1, 1]
    assert [leaves(root) for root in later] == [pytest.approx([0], abs=1e-6)] * 4


def test_a_lone_leaf_adds_its_weight_unless_its_cover_is_too_small():
    def lone_leaf(least):
        return leaves(roots(trained(base_score=0, reg_lambda=2, min_child_weight=least))[0])

    assert lone_leaf(5) == [80 / (8 + 2)]
    if xgboost.__version__.startswith("3.2"):
        assert lone_leaf(9) == [0]


def test_scale_pos_weight_multiplies_h_and_raises_every_probability():
    assert roots(trained(**QUEUE, scale_pos_weight=4, base_score=0.5))[0]["cover"] == 4 * 0.25 + 4 * 4 * 0.25
    usual, scaled = (predicted(trained(**QUEUE, eta=0.3, rounds=3, scale_pos_weight=s)) for s in (1, 4))
    assert (scaled > usual).all()


def test_the_code_that_is_shown_prints_the_trees_that_are_shown(capsys):
    example = algorithm_picture.PICTURE.example
    exec("\n".join(algorithm_picture.code(example)), {})
    printed = capsys.readouterr().out.split()
    shown = [
        word for tree in example.trace.trees for line in algorithm_picture.dump(tree) for word in line.split()
    ]
    assert len(shown) == 8
    assert all(whole.startswith(cut_short) for whole, cut_short in zip(printed, shown, strict=True))


@pytest.mark.parametrize(("gaps", "goes_left"), [(UNCOUNTED, False), ((1, 3), True)])
def test_the_default_direction_is_learnt(gaps, goes_left):
    visitors = TABLE[["visitors"]].drop(index=[day - 1 for day in gaps]).reindex(TABLE.index)
    (root,) = roots(trained(visitors))
    assert (root["gain"], root["missing"] == root["yes"]) == (pytest.approx(200), goes_left)


@pytest.mark.parametrize(("method", "goes_left"), [("exact", True), ("hist", False)])
def test_an_unforeseen_missing_value_follows_the_method(method, goes_left):
    (root,) = roots(trained(TABLE[["visitors"]], tree_method=method))
    assert (root["missing"] == root["yes"]) == goes_left


def test_zero_is_missing_only_in_a_sparse_matrix():
    zeros = np.array([[100], [300], [200], [400], [0], [500], [600], [0]], float)
    assert [roots(trained(X))[0]["gain"] for X in (zeros, csr_matrix(zeros))] == pytest.approx([96, 200])


def test_four_categories_are_sorted_and_fewer_go_one_against_the_rest():
    def gain(**params):
        return roots(trained(WEATHER, tree_method="hist", **params))[0]["gain"]

    assert [gain(), gain(max_cat_to_onehot=5)] == pytest.approx([144.5, 13**2 / 2 + 13**2 / 6])
    with pytest.raises(xgboost.core.XGBoostError, match="categorical"):
        trained(WEATHER)


@needs_3_2  # later releases place the edges of the bins by another sketch
@pytest.mark.parametrize(("bins", "threshold", "gain"), [(3, 22, 135), (4, 24, 160)])
def test_hist_splits_only_between_bins(bins, threshold, gain):
    (root,) = roots(trained(tree_method="hist", max_bin=bins, reg_lambda=1))
    assert (root["split_condition"], root["gain"]) == (threshold, pytest.approx(gain))


@pytest.mark.parametrize(("policy", "values"), [("depthwise", [-6, -2, 5]), ("lossguide", [-5, 2, 8])])
def test_the_order_of_growth_decides_where_the_last_leaf_goes(policy, values):
    assert (
        leaves(roots(trained(tree_method="hist", max_depth=6, max_leaves=3, grow_policy=policy))[0]) == values
    )


def test_a_true_constraint_costs_on_the_training_days_and_pays_on_new_ones():
    assert (np.diff(predicted(trained(max_depth=3))) < 0).any()
    assert (np.diff(predicted(trained(max_depth=3, monotone_constraints="(1)"))) >= 0).all()
    X, y, X_held, y_held = summer()

    def errors(direction):
        booster = trained(X, y, 20, max_depth=4, eta=0.3, reg_lambda=1, monotone_constraints=f"({direction})")
        return [np.mean((booster.predict(matrix(a)) - b) ** 2) for a, b in ((X, y), (X_held, y_held))]

    free, rising, falling = map(errors, (0, 1, -1))
    assert free[0] < rising[0] < falling[0]
    assert rising[1] < free[1] < falling[1]


def test_counts_stay_positive_under_the_poisson_loss_whose_default_steps_are_shorter():
    assert predicted(trained(y=DAYS["cakes"], rounds=2), 16) < 0
    plain, usual = (
        trained(y=DAYS["cakes"], objective="count:poisson", **more) for more in ({"max_delta_step": 0}, {})
    )
    assert predicted(plain, 16) == pytest.approx(2 / np.e)
    assert 2 / np.e < predicted(usual, 16) < 2


def test_the_contributions_are_the_mean_over_both_orders():
    X = TABLE[["warm", "weekend"]]
    assert trained(X, max_depth=2).predict(matrix(X), pred_contribs=True)[7].tolist() == [5.5, 2.5, 10]


def test_the_five_importances():
    booster = trained(max_depth=2)
    kinds = {"weight": 3, "total_gain": 248, "gain": 248 / 3, "total_cover": 16, "cover": 16 / 3}
    assert {kind: booster.get_score(importance_type=kind)["temperature"] for kind in kinds} == pytest.approx(
        kinds
    )


def test_trees_are_flat_beyond_the_data():
    assert len(set(predicted(trained(max_depth=2, eta=0.5, rounds=20), 30, 38))) == 1


@pytest.mark.filterwarnings("ignore:.*deprecated")
@pytest.mark.parametrize("reg_lambda", [0, 2])
def test_the_linear_boosters_step_scales_lambda_by_the_rows_and_pulls_on_the_coefficient(reg_lambda):
    x, y, w = np.array(DAYS["temperature"]) - 23, np.array(DAYS["sales"]), 0
    for _ in range(3):
        G, H, penalty = (10 + w * x - y) @ x, x @ x, len(x) * reg_lambda
        w -= 0.3 * (G + penalty * w) / (H + penalty)
    params = {"booster": "gblinear", "eta": 0.3, "reg_lambda": reg_lambda, "nthread": 1}
    (model,) = xgboost.train(params, matrix(x[:, None], y), 3).get_dump(dump_format="json")
    assert json.loads(model)["weight"] == pytest.approx([w], rel=1e-4)


def test_scikit_learns_adaboost_weights_are_twice_the_textbooks():
    from sklearn.ensemble import AdaBoostClassifier

    model = AdaBoostClassifier(n_estimators=1).fit(TABLE[["temperature"]], DAYS["queue"])
    assert model.estimator_weights_ == pytest.approx([np.log(7)])


def validation_curve(example, **params):
    X, y, _, ((X_held, y_held),) = hold_out(*example.table(), example.held_out)
    history, params = {}, {"tree_method": "exact", "nthread": 1} | params
    held = [(matrix(X_held, y_held), "held")]
    xgboost.train(params, matrix(X, y), 50, evals=held, evals_result=history, verbose_eval=False)
    return history["held"]["rmse"]


def test_the_round_to_stop_at():
    curve = validation_curve(SUMMER, max_depth=4, eta=0.2, reg_lambda=0)
    assert np.argmin(curve) + 1 == SLID[13, 2][0] == lesson(13).steps[1].question.answer.key.value


def test_depth_two_tunes_best_and_exactly_two_settings_beat_the_score():
    lowest = {
        (depth, least, eta): min(
            validation_curve(tuning_picture.PICTURE.example, max_depth=depth, min_child_weight=least, eta=eta)
        )
        for depth, least, eta in product((1, 2, 3, 6), (1, 5, 20), (0.1, 0.3))
    }
    winners = sorted((each for each in lowest if lowest[each] < tuning_picture.TO_BEAT), key=lowest.get)
    assert winners == [(6, 5, 0.3), (2, 1, 0.3)]


def test_the_base_score_of_the_log_loss_is_the_share_of_ones():
    booster = trained(y=[0, 0, 0, 0, 0, 0, 1, 1], objective="binary:logistic", eta=0)
    assert predicted(booster) == pytest.approx([0.25] * 8)


def test_approx_moves_its_edges_with_h_and_hist_keeps_its_first():
    x, y = np.arange(48.0)[:, None], [0] * 18 + [1, 0] * 6 + [1] * 18

    def thresholds(method):
        booster = trained(x, y, 8, objective="binary:logistic", max_depth=3, max_bin=4, tree_method=method)
        return set(booster.trees_to_dataframe()["Split"].dropna())

    assert len(thresholds("hist")) <= 3 < len(thresholds("approx"))


def test_the_number_of_threads_changes_no_tree():
    X, y, *_ = summer()
    one, two = (trained(X, y, 3, max_depth=3, tree_method="hist", nthread=count) for count in (1, 2))
    assert one.get_dump() == two.get_dump()


def test_the_linear_booster_is_deprecated_from_version_3_3(recwarn):
    xgboost.train({"booster": "gblinear", "nthread": 1}, matrix(TABLE[["temperature"]], DAYS["sales"]), 1)
    version = tuple(map(int, xgboost.__version__.split(".")[:2]))
    assert any("deprecated" in str(each.message) for each in recwarn) == (version >= (3, 3))
