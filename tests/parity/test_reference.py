"""The parameter reference marks whatever is not xgboost's, as the installed library tells it."""

import inspect
import json
import re

import numpy as np
import pytest
import xgboost

from tests.parity.compare import RELEASE
from tests.viz.reading import text
from xgb_core.inputs.parameters import PARAMETERS
from xgb_core.params import Params
from xgb_course.lessons.reference import OUR_DEFAULTS, OUR_NAMES, parameters
from xgb_viz.text.words import Words

ROWS = xgboost.DMatrix(np.arange(8.0)[:, None], np.arange(8) % 2)


def settings_in(config):
    for name, value in config.items():
        yield from settings_in(value) if isinstance(value, dict) else [(name, value)]


def library_settings(**params):
    return dict(settings_in(json.loads(xgboost.train(params, ROWS, 1).save_config())))


def objectives_settings():
    """Those that the library reports only under their own objective."""
    return library_settings(objective="reg:tweedie") | library_settings(objective="reg:pseudohubererror")


def is_unknown(name, value):
    try:
        xgboost.train({name: value}, ROWS, 1)
    except xgboost.core.XGBoostError as error:
        return "Unknown" in str(error)
    return False


def test_the_marked_names_are_those_that_the_library_does_not_know():
    known = {*library_settings(objective="reg:quantileerror", quantile_alpha=0.5), "num_round"}
    known |= objectives_settings().keys()
    known |= {*xgboost.XGBRegressor().get_params(), *inspect.signature(xgboost.cv).parameters}
    unknown = {name for each in PARAMETERS.values() for name in (each.name, *each.aliases)} - known
    for name in ("objective", "eval_metric"):
        unknown |= {value for value in PARAMETERS[name].choices if is_unknown(name, value)}
    assert unknown == OUR_NAMES == set(re.findall(r"([a-z_:]+)†", parameters(Words())))


def test_every_other_default_is_the_library_s():
    estimators = xgboost.XGBRegressor().get_params()
    theirs = {"enable_categorical": estimators["enable_categorical"]} | objectives_settings()
    theirs |= library_settings() | {
        "n_estimators": inspect.signature(xgboost.train).parameters["num_boost_round"].default
    }
    for name in (
        PARAMETERS.keys() - OUR_NAMES - {"objective", "base_score", "eval_metric", "early_stopping_rounds"}
    ):
        ours = getattr(Params(), name)
        same = (
            ours == str(theirs.get(name)).replace("()", "")  # its way to write no monotone constraint
            if isinstance(ours, str)
            else ours == pytest.approx(float(theirs.get(name, "nan")))
        )
        changed_later = name == "enable_categorical" and RELEASE >= (3, 3)
        assert same != (name in OUR_DEFAULTS or changed_later), name
    assert f"100† xgboost.train: {theirs['n_estimators']};" in text(parameters(Words()))
