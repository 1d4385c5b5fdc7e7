import re

import numpy as np
import pytest

import xgb_core
from tests.core.training.small import codes, tied_rows
from xgb_core.inputs.parameters import PARAMETERS

X, Y = tied_rows(0, 40)


def fit(y=Y, **params):
    return xgb_core.fit(X, y, **{"n_estimators": 2} | params)


def test_the_defaults_are_xgboosts():
    trace = xgb_core.fit(X, Y, max_depth=None)
    params = trace.problem.settings
    assert (len(trace.rounds), params.max_depth, params.eta, params.max_bin) == (100, 6, 0.3, 256)
    assert (params.reg_lambda, params.reg_alpha, params.gamma, params.min_child_weight) == (1, 0, 0, 1)
    assert (params.tree_method, trace.notices, trace.classes) == ("exact", (), None)


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ({"learning_rate": 0.5}, {"eta": 0.5}),
        ({"lambda": 4, "alpha": 2, "min_split_loss": 1}, {"reg_lambda": 4, "reg_alpha": 2, "gamma": 1}),
        ({"random_state": 3}, {"seed": 3}),
        ({"metrics": "mae, rmse"}, {"eval_metric": np.array(["mae", "rmse"])}),
        ({"max_depth": "2", "tree_method": "Hist"}, {"max_depth": np.int64(2), "tree_method": "hist"}),
        ({"algorithm": "gbdt", "reg_lambda": 0, "gamma": 0, "tree_method": "exact"}, {"algorithm": "gbdt"}),
    ],
)
def test_other_spellings_need_no_notice(given, meant):
    trace = fit(**given)
    assert (trace.params, trace.notices) == (fit(**meant).params, ())


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ({"objective": "reg:linear"}, {"objective": "reg:squarederror"}),
        ({"loss": "ls"}, {"objective": "reg:squarederror"}),
        ({"loss": "lad"}, {"objective": "reg:absoluteerror"}),
        ({"max_leaf_nodes": 3}, {"max_leaves": 3}),
        ({"nround": 3, "n_estimators": None}, {"n_estimators": 3}),
        ({"silent": 1}, {}),
        ({"nthread": 4}, {}),
    ],
)
def test_old_spellings_work_with_a_notice(old, new):
    with pytest.warns(xgb_core.Notice) as caught:
        trace = fit(tree_method="hist", **old)
    (warning,) = caught
    assert any(str(word) in str(warning.message) for word in next(iter(old.items())))
    assert (warning.filename, trace.notices) == (__file__, (warning.message,))
    assert trace.params == fit(tree_method="hist", **new).params


@pytest.mark.parametrize(
    "setting",
    [
        {"objective": "reg:absoluteerror"},
        {"objective": "reg:quantileerror"},
        {"colsample_bynode": 0.5},
        {"enable_categorical": True},
        {"grow_policy": "lossguide"},
        {"max_leaves": 4},
        {"max_depth": 0},
    ],
    ids=str,
)
def test_settings_that_exact_cannot_honour(setting):
    trace = fit(**setting)
    assert (trace.params.tree_method, codes(trace)) == ("hist", ["method_is_hist"])
    if "objective" in setting:
        assert codes(fit(tree_method="exact", **setting)) == ["exact_keeps_newton_leaves"]
    else:
        with pytest.raises(xgb_core.InputError, match=next(iter(setting))):
            fit(tree_method="exact", **setting)


STRONG = {
    **{"max_depth": 2, "eta": 0.7, "reg_lambda": 9, "gamma": 99, "reg_alpha": 1, "min_child_weight": 5},
    **{"max_delta_step": 0.1, "base_score": 0.2, "scale_pos_weight": 3, "quantile_alpha": 0.2, "max_bin": 2},
    **{"max_leaves": 1, "subsample": 0.5, "colsample_bytree": 0.1, "colsample_bylevel": 0.1},
    **{"colsample_bynode": 0.1, "min_samples_split": 99, "min_samples_leaf": 19, "min_impurity_decrease": 99},
    **{"huber_slope": 3, "tweedie_variance_power": 1.1, "max_cat_to_onehot": 9, "max_cat_threshold": 2},
    **{"monotone_constraints": (-1, -1, -1), "interaction_constraints": []},
}
KINDS = [
    {},
    {"tree_method": "hist"},
    {"booster": "gblinear"},
    *({"algorithm": a} for a in ("gbdt", "residual", "adaboost")),
]


@pytest.mark.parametrize("kind", KINDS, ids=str)
def test_every_setting_works_or_is_reported_or_refused(kind):
    numbers = {name for name, entry in PARAMETERS.items() if not entry.choices}
    assert numbers - set(STRONG) == {"enable_categorical", "n_estimators", "seed", "early_stopping_rounds"}
    unseen = tied_rows(1)[0]
    usual = fit(Y > 0, n_estimators=4, **kind).predict(unseen)
    for name, value in STRONG.items():
        try:
            trace = fit(Y > 0, n_estimators=4, **kind, **{name: value})
        except xgb_core.InputError as error:
            assert (error.code, error.values["name"]) == ("parameter_not_for_algorithm", name)
        else:
            assert np.array_equal(trace.predict(unseen), usual) == ("does_not_apply" in codes(trace)), name


@pytest.mark.parametrize(
    ("params", "words"),
    [
        ({"max_dept": 3}, "Did you mean max_depth?"),
        ({"zzz": 3}, "no parameter zzz"),
        ({"num_parallel_tree": 3}, "does not support"),
        ({"evals": []}, "eval_set=[(X, y)]"),
        ({"eta": 0.1, "learning_rate": 0.2}, "eta is given twice"),
        ({"eta": -1}, "eta must be at least 0"),
        ({"subsample": 0}, "subsample must be above 0"),
        ({"subsample": 1.5}, "subsample must be at most 1"),
        ({"n_estimators": 0}, "n_estimators must be at least 1"),
        ({"max_depth": 2.5}, "max_depth must be a whole number"),
        *(
            ({"gamma": bad}, "gamma must be a finite")
            for bad in ("x", np.nan, np.inf, 1e39, True, np.True_, [1])
        ),
        ({"objective": "survival:cox"}, "Choose from: reg:squarederror"),
        ({"objective": "reg:huber"}, "xgboost cannot use the objective reg:huber"),
        ({"algorithm": "adaboost"}, "separates two classes"),
        ({"algorithm": "gbdt", "gamma": 1}, "gbdt has no gamma"),
        ({"algorithm": "gbdt", "tree_method": "hist"}, "gbdt has no tree_method"),
        ({"algorithm": "gbdt", "booster": "gblinear"}, "gbdt has no booster"),
        ({"min_samples_leaf": 5}, "xgboost has no min_samples_leaf"),
        ({"eval_metric": "auc"}, "auc does not fit reg:squarederror"),
        ({"eval_metric": []}, "eval_metric cannot be"),
        ({"booster": "gblinear", "objective": "lad"}, "needs a loss with curvature"),
        ({"y": Y > 0, "base_score": 1}, "is a probability"),
        ({"base_score": [1, 2]}, "base_score has 2 values"),
        ({"y": Y > 0, "num_class": 3}, "the target has 2 classes"),
        ({"early_stopping_rounds": 3}, "needs held-out rows"),
    ],
)
def test_a_wrong_setting_is_named(params, words):
    with pytest.raises(xgb_core.InputError, match=re.escape(words)):
        fit(**params)
