"""An opened model predicts what its own library does."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import ensemble
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from tests.models.sources import (
    NUMBERS,
    TARGETS,
    X,
    Y,
    assert_close,
    lightgbm,
    lightgbm_model,
    on_thresholds,
    table,
    xgboost,
    xgboost_model,
)
from xgb_core import InputError, fit, load_model

NEW = table(1, 100)[0].assign(visits=lambda rows: rows.visits.mask(rows.index % 7 == 0))
UNSEEN = NEW.assign(colour=pd.Categorical(NEW.colour.astype(object).mask(NEW.index % 3 == 0, "violet")))
CODES = X.assign(colour=X.colour.cat.codes.replace(-1, np.nan), shop=X.shop.cat.codes).to_numpy(float)
ODD_CODES = CODES.copy()
ODD_CODES[:60, 1] = np.resize([-3, 1.7, 6, 40, 4.2, -0.5], 60)


def outputs_of(estimator, rows):
    if not hasattr(estimator, "predict_proba"):
        return estimator.predict(rows)
    shares = estimator.predict_proba(rows)
    return shares[:, 1] if shares.shape[1] == 2 else shares


@pytest.mark.parametrize(
    "params",
    [
        {},
        {"max_cat_to_onehot": 10, "subsample": 0.7},
        {"booster": "dart", "rate_drop": 0.5},
        {"kind": "XGBRFRegressor"},
        {"kind": "XGBClassifier", "target": "two"},
        {"kind": "XGBClassifier", "target": "three", "num_parallel_tree": 2, "subsample": 0.6},
        {"kind": "XGBClassifier", "target": "three", "booster": "dart", "rate_drop": 0.5},
        {"objective": "count:poisson", "target": "positive"},
        {"objective": "reg:tweedie", "target": "positive", "tweedie_variance_power": 1.2},
        {"objective": "reg:logistic", "target": "two"},
        {"objective": "reg:squaredlogerror", "target": "positive", "min_child_weight": 0},
        {"objective": "binary:logitraw", "target": "two"},
    ],
    ids=str,
)
def test_xgboost(params):
    source = xgboost_model(**params)
    booster = source.get_booster()
    splits = booster.trees_to_dataframe().dropna(subset="Split")
    rows = on_thresholds(NEW, zip(map(X.columns.get_loc, splits.Feature), splits.Split, strict=True))
    for given in (source, booster, booster.save_raw("json"), booster.save_raw("ubj")):
        assert_close(load_model(given).predict(rows), outputs_of(source, rows))
    model, matrix = load_model(source), xgboost.DMatrix(NEW, enable_categorical=True)
    assert len(model.trees) == len(booster.get_dump())
    assert_close(
        model.predict(NEW, True, 1), booster.predict(matrix, output_margin=True, iteration_range=(0, 1))
    )
    assert_close(model.contributions(NEW), booster.predict(matrix, pred_contribs=True))
    trace = model.with_rows(NEW)
    assert_close(trace.predict(NEW, output_margin=True), booster.predict(matrix, output_margin=True))


def test_xgboost_with_codes_for_categories():
    named = xgboost_model().get_booster()
    coded = xgboost_model(CODES, feature_types=["q", "c", "q", "c", "q"]).get_booster()
    for booster in (named, coded):
        assert_close(load_model(booster).predict(ODD_CODES), booster.inplace_predict(ODD_CODES))
    # The library refuses a name that it has not seen. It goes where an unseen code does.
    unseen = np.where(np.arange(5) == 1, 40, CODES)
    assert_close(load_model(named).predict(X.assign(colour="violet")), named.inplace_predict(unseen))
    reordered = X.assign(colour=X.colour.cat.reorder_categories(X.colour.cat.categories[::-1]))
    assert_close(load_model(named).predict(reordered), named.inplace_predict(X))


def test_chinese_categories_come_back_from_the_rows():
    names = ["北京市", "上海市", "广州市", "深圳市", "杭州市", "成都市"]
    rows = X.assign(colour=X.colour.cat.rename_categories(names).astype(object).astype("category"))
    source = xgboost_model(rows)
    model, as_text = load_model(source), rows.astype({"colour": "str"})
    assert_close(model.predict(as_text), source.predict(rows))
    assert model.with_rows(as_text).problem.encoding.columns[1].values == tuple(sorted(names))
    with pytest.raises(InputError, match="not ASCII"):
        model.predict(as_text[as_text.colour != "上海市"])


def test_a_number_for_a_missing_value():
    rows = NUMBERS.fillna(-999)
    source = xgboost_model(rows, missing=-999)
    assert_close(load_model(source).predict(rows), source.predict(rows))
    assert_close(
        load_model(source.get_booster().save_raw(), missing=-999).predict(rows), source.predict(rows)
    )


def test_an_early_stopped_model_opens_at_its_best_round():
    held = [table(1, 100)]
    source = xgboost.XGBRegressor(early_stopping_rounds=3, learning_rate=1, enable_categorical=True, n_jobs=1)
    booster = source.fit(X, Y, eval_set=held, verbose=False).get_booster()
    everything = booster.inplace_predict(NEW)
    assert abs(everything - source.predict(NEW)).max() > 0.01
    for model in (load_model(source), load_model(booster.save_raw())):
        assert_close(model.predict(NEW), source.predict(NEW))
        assert_close(model.contributions(NEW).sum(axis=1), source.predict(NEW))
        assert_close(model.predict(NEW, rounds=len(model.trees)), everything)
        assert len(model.with_rows(X, Y).rounds) == source.best_iteration + 1
    assert_close(load_model(booster).predict(NEW), everything)

    other = lightgbm.LGBMRegressor(learning_rate=1, verbose=-1, n_jobs=1, early_stopping_round=3)
    other.fit(X, Y, eval_X=held[0][0], eval_y=held[0][1])
    assert len(load_model(other).trees) == other.best_iteration_ < 100
    assert_close(load_model(other).predict(NEW), other.predict(NEW))


def lightgbm_cuts(booster):
    pending = [tree["tree_structure"] for tree in booster.dump_model()["tree_info"]]
    for node in pending:
        pending += [node[side] for side in ("left_child", "right_child") if side in node]
    return {(n["split_feature"], n["threshold"]) for n in pending if n.get("decision_type") == "<="}


@pytest.mark.parametrize(
    "params",
    [
        {},
        {"zero_as_missing": True},
        {"use_missing": False},
        {"objective": "binary", "target": "two", "sigmoid": 0.6},
        {"objective": "multiclass", "target": "three", "num_class": 3},
        {"objective": "multiclassova", "target": "three", "num_class": 3},
        {"objective": "cross_entropy", "target": "two"},
        {"objective": "tweedie", "target": "positive"},
        {"objective": "quantile"},
        {"boosting": "dart", "drop_rate": 0.5, "skip_drop": 0},
        {
            "boosting": "rf",
            "bagging_freq": 1,
            "bagging_fraction": 0.6,
            "objective": "binary",
            "target": "two",
        },
    ],
    ids=str,
)
def test_lightgbm(params, tmp_path):
    booster = lightgbm_model(**params)
    booster.save_model(tmp_path / "model.txt")
    rows = on_thresholds(UNSEEN, sorted(lightgbm_cuts(booster)))
    for given in (booster, tmp_path / "model.txt"):
        assert_close(load_model(given).predict(rows), booster.predict(rows))
    model = load_model(booster)
    assert_close(model.predict(ODD_CODES), booster.predict(ODD_CODES))
    assert_close(model.predict(NEW, rounds=2), booster.predict(NEW, num_iteration=2))
    assert_close(model.with_rows(UNSEEN).predict(UNSEEN), booster.predict(UNSEEN))
    if params.get("boosting") != "rf":  # where the library leaves these two undivided
        assert_close(model.predict(NEW, output_margin=True), booster.predict(NEW, raw_score=True))
        assert_close(model.contributions(NEW).reshape(100, -1), booster.predict(NEW, pred_contrib=True))


def test_lightgbm_with_other_kinds_of_table():
    coded = lightgbm_model(CODES, categorical=[1, 3])
    assert_close(load_model(coded).predict(ODD_CODES), coded.predict(ODD_CODES))
    rows = X.assign(shop=X.shop.cat.as_ordered())  # which the library splits as a number
    ordered = lightgbm_model(rows)
    assert_close(
        load_model(ordered).predict(UNSEEN), ordered.predict(UNSEEN.assign(shop=NEW.shop.cat.as_ordered()))
    )
    gaps = sparse.csr_matrix(NUMBERS.to_numpy())
    assert_close(load_model(lightgbm_model(gaps)).predict(gaps), lightgbm_model(gaps).predict(gaps))
    stump = lightgbm_model(min_gain_to_split=1e9)
    assert_close(load_model(stump).predict(X), stump.predict(X))


FILLED = NUMBERS.fillna(0).assign(time=lambda rows: rows.time % 50)


@pytest.mark.parametrize(
    ("kind", "target", "params"),
    [
        ("GradientBoostingRegressor", "number", {"subsample": 0.7}),
        ("GradientBoostingRegressor", "number", {"loss": "huber", "init": "zero"}),
        ("GradientBoostingClassifier", "two", {}),
        ("GradientBoostingClassifier", "two", {"loss": "exponential"}),
        ("GradientBoostingClassifier", "three", {}),
        ("RandomForestRegressor", "number", {}),
        ("RandomForestClassifier", "two", {"class_weight": {0: 1, 1: 3}}),
        ("RandomForestClassifier", "three", {}),
        ("ExtraTreesRegressor", "number", {}),
    ],
)
def test_scikit_learn(kind, target, params):
    rows = FILLED if "Boosting" in kind else NUMBERS
    source = getattr(ensemble, kind)(n_estimators=3, max_depth=4, random_state=0, **params)
    trees = [each.tree_ for each in np.ravel(source.fit(rows, TARGETS[target]).estimators_)]
    cuts = {cut for tree in trees for cut in zip(tree.feature, tree.threshold, strict=True) if cut[0] >= 0}
    new = on_thresholds(FILLED if "Boosting" in kind else NEW[rows.columns], sorted(cuts))
    model = load_model(source)
    assert_close(model.predict(new), outputs_of(source, new))
    assert_close(model.with_rows(rows, TARGETS[target]).predict(new), outputs_of(source, new))
    if kind == "GradientBoostingClassifier":
        assert_close(model.predict(new, output_margin=True), source.decision_function(new))


@pytest.mark.parametrize(
    ("kind", "target", "params"),
    [
        ("Regressor", "number", {}),
        ("Regressor", "positive", {"loss": "poisson"}),
        ("Classifier", "two", {}),
        ("Classifier", "three", {}),
    ],
)
def test_histogram_boosting(kind, target, params):
    source = getattr(ensemble, f"HistGradientBoosting{kind}")(max_iter=3, min_samples_leaf=5, **params)
    source.fit(X, TARGETS[target])
    nodes = np.concatenate([tree.nodes for trees in source._predictors for tree in trees])
    nodes = nodes[(nodes["is_leaf"] == 0) & (nodes["is_categorical"] == 0)]
    columns = np.array([1, 3, 0, 2, 4])[nodes["feature_idx"]]
    rows = on_thresholds(UNSEEN, sorted(set(zip(columns, nodes["num_threshold"], strict=True))))
    assert_close(load_model(source).predict(rows), outputs_of(source, rows))


@pytest.mark.parametrize(
    "last",
    [
        ensemble.RandomForestClassifier(n_estimators=3, random_state=0),
        xgboost.XGBClassifier(n_estimators=3, n_jobs=1),
        lightgbm.LGBMClassifier(n_estimators=3, n_jobs=1, verbose=-1),
    ],
    ids=lambda last: type(last).__name__,
)
@pytest.mark.filterwarnings("ignore:X does not have valid feature names")
def test_a_search_over_a_pipeline(last):
    steps = make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore"), ["colour", "shop"]),
        (make_pipeline(SimpleImputer(), StandardScaler()), ["body mass", "visits"]),
        sparse_threshold=1,
    )
    pipeline = make_pipeline(steps, last)
    search = GridSearchCV(pipeline, {f"{pipeline.steps[-1][0]}__max_depth": [2, 3]}, cv=2)
    model = load_model(search.fit(X, TARGETS["two"]))
    assert_close(model.predict(UNSEEN), outputs_of(search, UNSEEN))
    assert "onehotencoder__colour_blue" in model.features
    margins = model.with_rows(X, TARGETS["two"]).staged_margins[-1][0][:, 0]
    assert_close(margins, model.predict(X, output_margin=True))
    with pytest.raises(InputError, match="earlier steps"):
        model.predict(NUMBERS)


def test_text_columns_stand_for_indicators_even_if_a_value_is_absent():
    rows = pd.get_dummies(X, columns=["colour"]).drop(columns="shop")
    booster, chosen = lightgbm_model(rows), X.colour != "red"
    assert_close(load_model(booster).predict(X[chosen]), booster.predict(rows[chosen]))


def test_our_own_file_keeps_chinese_categories(tmp_path):
    rows = X.assign(colour=X.colour.cat.rename_categories(list("黄蓝绿粉红青")))
    trace = fit(rows, Y, enable_categorical=True, n_estimators=2)
    trace.save_xgboost(tmp_path / "model.json")
    assert_close(
        load_model(tmp_path / "model.json").predict(rows[:3].astype({"colour": "str"})),
        trace.predict(rows[:3]),
    )
