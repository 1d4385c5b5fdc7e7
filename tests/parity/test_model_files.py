"""Whatever is given as a model is either read or refused with its fault named."""

import codecs
import io
import json
import pickle
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest

from tests.parity.compare import xgboost
from xgb_core import InputError, from_xgboost

pytestmark = pytest.mark.filterwarnings("ignore:.*gblinear")

X = pd.DataFrame({"a": np.arange(12.0), "b": np.arange(12) % 3})
y = np.arange(12) ** 2


def trained(labels=y, table=X, **params):
    matrix = xgboost.DMatrix(table, labels, enable_categorical=True)
    return xgboost.train({"max_depth": 2, "nthread": 1} | params, matrix, 2)


BOOSTER = trained()
JSON, UBJ = (bytes(BOOSTER.save_raw(kind)) for kind in ("json", "ubj"))


def refusal(model):
    with pytest.raises(InputError) as raised:
        from_xgboost(model, X, y)
    assert raised.value.worded("zh")
    return str(raised.value)


@pytest.mark.parametrize(
    ("params", "name"),
    [
        ({"booster": "gblinear", "max_depth": None}, "gblinear"),
        ({"objective": "rank:ndcg", "labels": y % 2}, "Ranking"),
        ({"objective": "survival:cox"}, "survival:cox"),
        ({"objective": "binary:hinge", "labels": y % 2}, "binary:hinge"),
        ({"labels": np.c_[y, y]}, "several targets"),
        ({"labels": np.c_[y, y], "multi_strategy": "multi_output_tree"}, "multi_output_tree"),
        ({"objective": "reg:quantileerror", "quantile_alpha": np.array([0.1, 0.9])}, "several targets"),
    ],
)
def test_other_kinds_of_model_are_refused_by_name(params, name):
    booster = trained(**params)
    assert name in refusal(booster)
    assert name in refusal(booster.save_raw("json"))


@pytest.mark.parametrize(
    ("model", "fault"),
    [
        (b"", "empty"),
        (b" \r\n", "empty"),
        (JSON[:-40], "cut short"),
        (UBJ[:-40], "cut short"),
        (b'{"a":' * 100_000, "cut short"),
        (b"{L\x7f\xff\xff\xff\xff\xff\xff\xff", "cut short"),
        (b"a,b\n1,2\n", "not an xgboost model"),
        (b'{"cells": []}', "not an xgboost model"),
        (b"\x89PNG\r\n\x1a\n\xff", "not an xgboost model"),
        (b"PK\x03\x04", "packed"),
        (b"binf" + bytes(200), "old binary"),
        (b"tree\nversion=v4\n", "LightGBM"),
        (pickle.dumps(BOOSTER), "pickle"),
        (BOOSTER.save_config().encode(), "save_config"),
        (f"[\n{BOOSTER.get_dump(dump_format='json')[0]}]".encode(), "dump_model"),
        (f"booster[0]:\n{BOOSTER.get_dump()[0]}".encode(), "dump_model"),
        ("no such file.json", "no such file.json"),
        (".", "Cannot read"),
        (None, "NoneType"),
        (xgboost.Booster(), "Train it first"),
        (xgboost.XGBRegressor(), "Train it first"),
        (xgboost.train({}, xgboost.DMatrix(X, y), 0), "Train it first"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_model_is_named(model, fault):
    assert fault in refusal(model)


@pytest.mark.parametrize(
    "model",
    [
        io.BytesIO(UBJ),
        io.StringIO(JSON.decode()),
        codecs.BOM_UTF8 + JSON,
        JSON.decode().encode("utf-16"),
        json.dumps(json.loads(JSON), indent=2).replace("\n", "\r\n").encode(),
    ],
    ids=["stream", "text stream", "byte order mark", "UTF-16", "indented"],
)
def test_a_file_that_an_editor_saved_again(model):
    np.testing.assert_array_equal(from_xgboost(model, X, y).predict(X), BOOSTER.inplace_predict(X))


@pytest.mark.parametrize(
    ("array", "place", "value"),
    [
        ("left_children", 1, 0),  # a loop
        ("left_children", 0, 99),
        ("right_children", 0, 1),
        ("split_indices", 0, 2),
        ("split_indices", 0, -1),
        ("split_conditions", 0, float("nan")),
        ("split_conditions", -1, float("inf")),
        ("sum_hessian", 0, -1),
    ],
)
def test_an_impossible_tree_is_named(array, place, value):
    document = json.loads(JSON)
    document["learner"]["gradient_booster"]["model"]["trees"][1][array][place] = value
    assert "trees[1]" in refusal(json.dumps(document).encode())


def slots(value):
    for key in value if isinstance(value, dict) else range(min(len(value), 1)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from slots(value[key])


def test_no_damage_escapes_as_another_error():
    document, random, files = json.loads(JSON), np.random.default_rng(0), []
    for holder, key in list(slots(document)):
        kept = holder[key]
        for holder[key] in (None, [], {"a": 1}, "x", -1, 1e30):
            files.append(json.dumps(document).encode())
        holder[key] = kept
    for place in random.integers(len(UBJ), size=150):
        files += [UBJ[:place], UBJ[:place] + random.bytes(1) + UBJ[place + 1 :]]
    opened = 0
    for content in files:
        with suppress(InputError):
            given = {"eta": 0.3, "reg_lambda": 1, "reg_alpha": 0, "max_delta_step": 0, "max_bin": 256}
            assert np.isfinite(from_xgboost(content, X, y, **given).predict(X)).all()
            opened += 1
    assert 0 < opened < len(files) / 2


@pytest.mark.parametrize(
    "limit",
    [
        "xgboost.model_source.MAX_FILE_BYTES",
        "models.file_trees.MAX_MODEL_NODES",
        "models.file_trees.MAX_DEPTH",
        "models.model_rows.MAX_REPLAYED_MARGINS",
    ],
)
def test_limits(limit, monkeypatch):
    monkeypatch.setattr(f"xgb_core.io.{limit}", 1)
    assert "limit" in refusal(JSON)
