"""What cannot be opened is refused by name, and no damage escapes as another error."""

import codecs
import json
import pickle
import re
from contextlib import suppress

import numpy as np
import pytest
from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from tests.models.sources import NUMBERS, TARGETS, X, Y, lightgbm, lightgbm_model, xgboost_model
from xgb_core import InputError, load_model

TEXT = lightgbm_model(rounds=2).model_to_string()
FILLED = NUMBERS.fillna(0)


def refusal(source):
    with pytest.raises(InputError) as raised:
        load_model(source)
    assert raised.value.worded("zh")
    return str(raised.value)


def ranker():
    data = lightgbm.Dataset(NUMBERS, TARGETS["three"], group=[100] * 3)
    return lightgbm.train({"objective": "lambdarank", "verbose": -1, "num_threads": 1}, data, 1)


@pytest.mark.parametrize(
    ("make", "name"),
    [
        (ranker, "Ranking"),
        (lambda: lightgbm_model(NUMBERS, linear_tree=True), "linear leaves"),
        (lambda: lightgbm_model(target="positive", reg_sqrt=True), "sqrt"),
        (lambda: lightgbm_model(target="two", objective="cross_entropy_lambda"), "cross_entropy_lambda"),
        (lambda: json.dumps(lightgbm_model().dump_model()).encode(), "dump_model"),
        (lambda: xgboost_model(target="positive", objective="survival:cox"), "Survival"),
        (lambda: RandomForestRegressor(2).fit(NUMBERS, np.c_[Y, Y]), "several targets"),
        (lambda: GradientBoostingRegressor(n_estimators=1, init=LinearRegression()).fit(FILLED, Y), "init"),
        (lambda: make_pipeline(StandardScaler(), LinearRegression()).fit(FILLED, Y), "LinearRegression"),
        (lambda: GridSearchCV(RandomForestRegressor(), {}), "refit=True"),
        (RandomForestRegressor, "Train it first"),
        (lightgbm.LGBMRegressor, "Train it first"),
        (lambda: pickle.dumps(lightgbm_model()), "pickle"),
        (lambda: TEXT[:900].encode(), "cut short"),
        (lambda: TEXT[:-100].encode(), "cut short"),
        (lambda: TEXT.replace("left_child=", "left=").encode(), "left_child"),
        (lambda: re.sub(r"left_child=\S+", "left_child=0", TEXT).encode(), "Tree=0"),
        (lambda: re.sub(r"leaf_value=\S+", "leaf_value=nan", TEXT).encode(), "Tree=0"),
        (lambda: TEXT.replace("num_leaves=8", "num_leaves=900000000").encode(), "limit"),
        (lambda: TEXT.replace("max_feature_idx=4", "max_feature_idx=900000000").encode(), "limit|more than"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refused_by_name(make, name):
    assert re.search(name, refusal(make()))


@pytest.mark.parametrize(
    "content",
    [TEXT.replace("\n", "\r\n").encode(), codecs.BOM_UTF8 + TEXT.encode(), TEXT.encode("utf-16"), TEXT],
    ids=["Windows lines", "byte order mark", "UTF-16", "the text itself"],
)
def test_a_text_file_that_an_editor_saved_again(content):
    np.testing.assert_allclose(load_model(content).predict(X), lightgbm.Booster(model_str=TEXT).predict(X))


def mutations(content, count):
    """A number becomes an awkward one, a stretch is lost or doubled, or a byte changes."""
    random, numbers = np.random.default_rng(0), list(re.finditer(rb"-?\d[\d.eE+-]*", content))
    awkward = [b"-1", b"0", b"1", b"7", b"99999999999", b"1e400", b"NaN", b"0.5", b'"x"', b"[]", b""]
    for _ in range(count):
        start, end = numbers[random.integers(len(numbers))].span()
        yield content[:start] + awkward[random.integers(len(awkward))] + content[end:]
        end = start + random.integers(1, 60)
        yield (
            content[:start]
            + [b"", content[start:end] * 2, random.bytes(1)][random.integers(3)]
            + content[end:]
        )


def lightgbm_file():
    return re.sub(r"\[(?!categorical_feature)\w+: .*\n", "", TEXT).encode()


def xgboost_file(kind, **params):
    return bytes(xgboost_model(n_estimators=2, max_depth=2, **params).get_booster().save_raw(kind))


@pytest.mark.parametrize(
    "make",
    [
        lightgbm_file,
        lambda: xgboost_file("json", booster="dart", rate_drop=1, num_parallel_tree=2),
        lambda: xgboost_file("ubj"),
    ],
    ids=["LightGBM", "DART forest with categories", "UBJ with categories"],
)
def test_no_damage_escapes_as_another_error(make):
    opened, rows = 0, X.head(5)
    for content in mutations(make(), 150):
        with suppress(InputError):
            model = load_model(content)
            assert np.isfinite(model.predict(rows)).all()
            opened += 1
    assert 10 < opened < 250
