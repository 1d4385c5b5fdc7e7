"""Step through and Export, over the data sets and settings."""

import json

import pytest

from tests.viz.reading import text
from xgb_core.io.tables.datasets import DATASETS

SETTINGS = [
    {"data": "dosage", "n_estimators": 1},
    {"data": "dosage", "gamma": 1e9},
    {"data": "dosage_classes", "min_child_weight": 1},
    {"data": "penguins", "tree_method": "approx", "max_bin": 4, "subsample": 0.5},
    {"data": "iris", "booster": "gblinear"},
    {"data": "moons", "algorithm": "adaboost"},
    {"data": "sine", "algorithm": "gbdt", "objective": "reg:huber"},
    {"data": "steps", "grow_policy": "lossguide", "max_leaves": 3, "early_stopping_rounds": 1},
]


def shown_scene(app):
    sent = [
        json.loads(part.proto.json)
        for part in app.get("bidi_component")
        if "stage" in part.proto.component_name
    ]
    return next(iter(sent[0]["scenes"].values()))


@pytest.mark.parametrize("name", DATASETS)
def test_each_data_set_opens_on_its_first_split(open_page, name):
    app = open_page(data=name)
    split = app.session_state["visitor"].run.trace.rounds[0].trees[0].root.split
    scene = shown_scene(app)
    assert text(scene["sentence"]).startswith(split.feature.split("=")[0])
    assert scene["panels"]["main"]["states"] == {"0": "split", "1": "undecided", "2": "undecided"}
    assert "data" in scene["panels"]["upper"]


@pytest.mark.parametrize("fields", SETTINGS, ids=str)
def test_settings_on_both_pages(open_page, fields):
    app = open_page(language="zh", round=99, stage="update", **fields)
    rounds = len(app.session_state["visitor"].run.trace.rounds)
    assert shown_scene(app)["round"] == f"第 {rounds} / {rounds} 轮"
    export = open_page("export", **fields)
    labels = [button.label for button in export.button]
    assert "HTML" in labels and ("SVG" in labels) == ("booster" not in fields)
