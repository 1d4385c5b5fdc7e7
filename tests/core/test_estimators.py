import pickle
import subprocess
import sys

import numpy as np
import pytest
import xgboost
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from xgb_core import BoostingClassifier, BoostingRegressor, InputError, load_dataset
from xgb_core.support.assets import app_folder

EXPECTED_FAILURES = dict.fromkeys(
    ("check_sample_weight_equivalence_on_dense_data", "check_sample_weight_equivalence_on_sparse_data"),
    "A row of weight 0 still places thresholds, as in xgboost, so it differs from a row that is left out.",
)


@parametrize_with_checks(
    [BoostingRegressor(n_estimators=10), BoostingClassifier(n_estimators=5)],
    expected_failed_checks=lambda estimator: EXPECTED_FAILURES,
    xfail_strict=True,
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_weights_above_zero_are_the_same_as_repeated_rows():
    random = np.random.default_rng(0)
    X, y, weights = random.random((30, 4)), random.random(30), random.integers(1, 5, 30)
    weighted = BoostingRegressor(n_estimators=5).fit(X, y, sample_weight=weights)
    repeated = BoostingRegressor(n_estimators=5).fit(X.repeat(weights, axis=0), y.repeat(weights))
    np.testing.assert_allclose(weighted.predict(X), repeated.predict(X), rtol=1e-5)


@pytest.mark.parametrize("name", ["breast_cancer", "iris"])
def test_the_classifier_predicts_as_the_librarys(name):
    X, y = load_dataset(name)
    params = {"n_estimators": 5, "max_depth": 3, "learning_rate": 0.5, "tree_method": "exact"}
    ours = BoostingClassifier(**params).fit(X, y)
    theirs = xgboost.XGBClassifier(**params).fit(X.to_numpy(), np.unique(y, return_inverse=True)[1])
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X.to_numpy()), atol=1e-5)
    assert list(ours.predict(X)) == list(np.unique(y)[theirs.predict(X.to_numpy())])
    assert list(ours.classes_) == ours.trace_.classes


def test_after_early_stopping_the_regressor_predicts_as_the_librarys():
    X, y = load_dataset("diabetes")
    params = {"max_depth": 3, "early_stopping_rounds": 3, "tree_method": "exact"}
    rows, held_out = (X[:300], y[:300]), [(X[300:], y[300:])]
    ours = BoostingRegressor(**params).fit(*rows, eval_set=held_out)
    theirs = xgboost.XGBRegressor(**params).fit(*rows, eval_set=held_out, verbose=False)
    assert len(ours.trace_.rounds) == theirs.best_iteration + 4
    np.testing.assert_allclose(ours.predict(X), theirs.predict(X), rtol=1e-5)


def test_a_pipeline_in_a_grid_search():
    X, y = load_dataset("moons")
    pipeline = make_pipeline(SimpleImputer(), BoostingClassifier(n_estimators=10))
    grid = {"boostingclassifier__eta": [1e-9, 0.5], "boostingclassifier__algorithm": ["xgboost", "adaboost"]}
    search = GridSearchCV(pipeline, grid, cv=3, scoring="neg_log_loss", error_score="raise").fit(X, y)
    assert search.best_estimator_[-1].trace_.params.eta == 0.5


def test_text_columns_blanks_and_pickling():
    X, y = load_dataset("penguins")
    model = BoostingClassifier(n_estimators=5, objective="multi:softmax")
    assert cross_val_score(model, X, y, cv=3).min() > 0.9
    copy = pickle.loads(pickle.dumps(model.fit(X, y)))
    np.testing.assert_array_equal(copy.predict_proba(X), model.predict_proba(X))


def test_two_distinct_numbers_are_still_a_regression():
    model = BoostingRegressor(n_estimators=1, eta=1, **{"lambda": 0}).fit([[1], [2]], [10, 30])
    assert list(model.predict([[1], [2]])) == [10, 30]


def test_bad_parameters_name_the_remedy():
    with pytest.raises(InputError, match="max_depth"):
        BoostingRegressor(max_dept=3)
    with pytest.raises(InputError, match="Use BoostingClassifier"):
        BoostingRegressor(objective="binary:logistic").fit([[1], [2]], [0, 1])
    with pytest.raises(InputError, match="Use BoostingRegressor"):
        BoostingClassifier(algorithm="residual").fit([[1], [2]], [0, 1])


def test_importing_the_core_does_not_import_scikit_learn():
    code = "import sys, xgb_core; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=app_folder()).returncode == 0
