"""What a browser keeps comes back as it was, and what is damaged costs only itself."""

import json
from dataclasses import replace
from enum import Enum
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

import numpy as np
import pandas as pd
import pytest
import xgboost

import xgb_core
from xgb_app.runs.chosen_run import Run
from xgb_app.runs.source import Source
from xgb_app.state import stored_parts, stored_work
from xgb_app.state.deflated import deflated
from xgb_app.state.homes import Home, state_fields
from xgb_app.state.model_upload import ModelUpload
from xgb_app.state.stored_parts import checksum
from xgb_app.state.stored_values import has_fields, kept_fields
from xgb_app.state.stored_work import restore, work_of
from xgb_app.state.table_draft import Document, Draft
from xgb_app.state.visitor import Visitor
from xgb_core.io.saved_runs import run_bytes
from xgb_core.io.tables.read_options import Options
from xgb_core.support.errors import Worded
from xgb_core.trace import Trace

TABLE = pd.DataFrame(
    {
        "剂量": [0.1 + 0.2, np.nan, 3, 1e-300],
        "small": np.array([0.1, 2, 3, 4], "float32"),
        "count": pd.array([1, None, 3, 2**53 + 1], "Int64"),
        "city": ["01", None, "b\n&c", "01"],
        "mixed": pd.Series(["a", 1, None, 2.5], dtype=object),
        "new": pd.array([True, False, None, True], "boolean"),
        "cured": pd.Categorical(["yes", "no", "no", "yes"], ["yes", "no"], ordered=True),
    }
).set_axis([0, 2, 3, 7])
OWN = Source(
    TABLE.drop(columns="cured"), TABLE["cured"], np.array([1, 2, 1, 0.5]), title="t.csv", uploaded=True
)
TRACE = xgb_core.fit(*xgb_core.load_dataset("dosage"), n_estimators=2)
# Values of the types that check what they are given. Any other is made up from its declaration.
SAMPLES = {
    **{bool: True, int: 3, float: 0.25, str: "表 x", bytes: b"\0\xff", Any: (0.5, "a")},
    **{pd.DataFrame: TABLE, Source: OWN, Trace: TRACE, Run: Run(OWN, {"eta": 0.5, "eval_metric": ("auc",)})},
    Options: Options("gb18030", ";", 2, ("?",), 1),
}


def sample(kind):
    origin, inner = get_origin(kind), get_args(kind)
    if kind in SAMPLES:
        return SAMPLES[kind]
    if origin in (Union, UnionType):
        return sample(next(each for each in inner if each is not NoneType))
    if origin is dict:
        return {sample(inner[0]): sample(inner[1])}
    if origin in (list, tuple):
        return origin(sample(each) for each in inner if each is not ...)
    if origin is Literal or issubclass(kind, Enum):
        return list(inner or kind)[-1]
    if issubclass(kind, Worded):
        return xgb_core.InputError("too_many_rows", limit=5)
    return kind(**{name: sample(hint) for name, hint in kept_fields(kind).items()})


def assert_same(one, other):
    assert isinstance(one, Trace) or type(one) is type(other)
    if isinstance(one, pd.DataFrame | pd.Series):
        (pd.testing.assert_frame_equal if one.ndim == 2 else pd.testing.assert_series_equal)(
            one, other, check_exact=True
        )
    elif isinstance(one, Trace):
        assert run_bytes(one) == run_bytes(other)
    elif has_fields(type(one)):
        for name in kept_fields(type(one)):
            assert_same(getattr(one, name), getattr(other, name))
    elif isinstance(one, dict):
        assert_same(list(one.items()), list(other.items()))
    elif isinstance(one, list | tuple | np.ndarray):
        for pair in zip(one, other, strict=True):
            assert_same(*pair)
    else:
        assert repr(one) == repr(other)


def stored(state):
    work = work_of(state)
    record = {"format": "boostlab work", "version": 1, "fields": work.entries}
    return record, {name: part.text for name, part in work.parts.items()}


def restored(record, parts):
    state = Visitor()
    notice = restore(state, json.dumps(record), parts)
    return state, notice and notice.code


def entry(value):
    text = json.dumps(value)
    return {"checksum": checksum(text.encode()), "json": text, "parts": []}


def kept(state):
    return {f.path: getattr(f.group, f.name) for f in state_fields(state) if f.home is not Home.VISIT}


def test_every_field_that_is_declared_for_the_link_or_the_browser_comes_back():
    state = Visitor()
    for each in state_fields(state):
        if each.home is not Home.VISIT:
            was = getattr(each.group, each.name)
            setattr(each.group, each.name, not was if each.kind is bool else sample(each.kind))
    state.homework.class_file = "3B.csv"
    record, parts = stored(state)
    back, notice = restored(record, parts)
    assert notice is None and record["fields"].keys() == kept(state).keys()
    assert_same(kept(back), kept(state))
    assert back.run.source.key == OWN.key and back.run.source is back.compare.pinned.source
    assert back.homework.class_file == ""


def test_a_new_visitor_s_record_is_almost_empty_and_a_bundled_set_is_only_named():
    assert list(stored(Visitor())[0]["fields"]) == ["language"]
    record, parts = stored(Visitor(run=Run(Source.bundled("iris", 0.3), {"eta": 0.1}, TRACE)))
    run = restored(record, parts)[0].run
    assert (parts, run.source.key, run.settings, run.trace) == ({}, ("iris", 0.3, None), {"eta": 0.1}, None)


def test_an_opened_model_comes_back_without_training():
    X, y = xgb_core.load_dataset("sine")
    booster = xgboost.train({"max_depth": 2}, xgboost.DMatrix(X, y), 3)
    state, upload = Visitor(), ModelUpload()
    upload.receive("model.json", bytes(booster.save_raw("json")))
    upload.open(Source(X, y))
    state.data.model, state.run = upload, Run.of_trace(upload.outcome, upload.name)
    back, notice = restored(*stored(state))
    assert (notice, back.data.model.model.round_count) == (None, 3)
    assert back.run.trace is back.data.model.outcome and back.run.source.key == state.run.source.key
    assert back.run.trace.predict(X) == pytest.approx(booster.predict(xgboost.DMatrix(X)), abs=1e-6)


def test_a_table_is_written_once_however_often_the_page_is_drawn(monkeypatch):
    state = Visitor(run=Run(OWN, {}))
    first = work_of(state)
    monkeypatch.setattr(stored_parts, "part_of", None)
    state.run = Run(replace(OWN, held_out=0.25), {"eta": 0.1})
    assert work_of(state).parts == first.parts


def test_what_is_too_large_is_left_out_and_the_rest_is_kept(monkeypatch):
    monkeypatch.setattr(stored_work, "MAX_STORED_BYTES", 5000)
    state = Visitor(run=Run(OWN, {}))
    state.data.drafts["file"], state.data.tab = Draft(Document("big.csv", b"1,2\n" * 2000)), "file"
    assert not work_of(state).is_whole
    back, notice = restored(*stored(state))
    assert (notice, back.run.source.key, back.data.tab, back.data.drafts) == (None, OWN.key, "file", {})


BOMB = b"[" + b" " * 2**25 + b"]"


@pytest.mark.parametrize(
    "damage",
    [
        lambda fields, parts: parts.clear(),
        lambda fields, parts: parts.update({name: text[:-9] for name, text in parts.items()}),
        lambda fields, parts: parts.update(dict.fromkeys(parts, deflated(BOMB, 1))),
        lambda fields, parts: fields["run"].update(json=fields["run"]["json"].replace("0.5", "0.6")),
        lambda fields, parts: fields.update(run=None),
        lambda fields, parts: fields.update(run=entry("text")),
        lambda fields, parts: fields.update(run=entry({"source": {"bundled": "x", "held_out": 0}})),
        lambda fields, parts: fields.update(
            run=entry(json.loads(fields["run"]["json"]) | {"settings": [["a", 1]]})
        ),
    ],
)
def test_a_damaged_field_gives_a_notice_and_loses_nothing_else(damage):
    state = Visitor(run=Run(OWN, {"eta": 0.5}))
    state.results.threshold = 0.3
    record, parts = stored(state)
    damage(record["fields"], parts)
    back, notice = restored(record, parts)
    assert (notice, back.run.source.name, back.results.threshold) == ("stored_damaged", "dosage", 0.3)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ('{"format": "boostlab work", "version": 2, "fields": 7}', "stored_newer"),
        ('{"format": "other", "version": 1, "fields": {}}', "stored_unreadable"),
        ('{"format": "boostlab work", "version": 1, "fields": []}', "stored_unreadable"),
        ('{"format": "boostl', "stored_unreadable"),
        ("[" * 10**5, "stored_unreadable"),
    ],
    ids=range(5),
)
def test_a_newer_or_foreign_record_gives_a_notice(text, code):
    assert restore(Visitor(), text, {}).code == code


def test_stored_rows_cannot_pass_for_a_bundled_set_nor_set_what_belongs_to_the_visit():
    record, parts = stored(Visitor(run=Run(OWN, {})))
    run = json.loads(record["fields"]["run"]["json"])
    run["source"]["name"] = "iris"
    record["fields"] |= {"run": entry(run), "next_page": entry("data.py"), "dropped.field": entry(1)}
    back, notice = restored(record, parts)
    assert (notice, back.run.source.name, back.next_page) == (None, None, None)
