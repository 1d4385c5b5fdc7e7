import datetime
import io
import json
from dataclasses import fields
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import xgb_core
from tests.core.saved_runs.runs import KINDS, assert_same_numbers, example, mixed_table
from xgb_core.inputs.problem import Problem, Rows
from xgb_core.inputs.target import Target
from xgb_core.io.saved_runs import run_bytes
from xgb_core.params import Params
from xgb_core.trace import records
from xgb_core.trace.model import Model, ModelNode, ModelTree

VERSION_1 = Path(__file__).parent / "version-1"


def reopened(trace):
    return xgb_core.load(run_bytes(trace))


@pytest.mark.parametrize("kind", KINDS)
def test_a_run_opens_to_the_same_trace(kind, tmp_path):
    trace = example(kind)
    trace.save(tmp_path / "run.boostlab")
    opened = xgb_core.load(tmp_path / "run.boostlab")

    assert_same_numbers(opened, trace)
    assert opened.problem.target == trace.problem.target
    for found, wanted in zip(opened.problem.row_sets, trace.problem.row_sets, strict=True):
        pd.testing.assert_frame_equal(found.table, wanted.table)
        pd.testing.assert_series_equal(found.labels, wanted.labels)
    X, _ = mixed_table(seed=2)
    np.testing.assert_array_equal(opened.predict(X), trace.predict(X))
    pd.testing.assert_frame_equal(opened.history, trace.history)
    if trace.replayed and trace.rounds[-1].trees:
        candidates = [each.rounds[-1].trees[-1].root.candidates() for each in (opened, trace)]
        pd.testing.assert_frame_equal(*candidates)
    assert run_bytes(opened) == run_bytes(trace)


def test_the_examples_hold_what_they_are_for():
    assert any(node.pruned for tree in example("pruned").rounds[0].trees for node in tree.nodes)
    assert example("pruned").notices
    assert reopened(example("classes")).classes == ["low", "middle", "high"]
    with pytest.raises(xgb_core.InputError, match="could not be rebuilt"):
        _ = reopened(example("not-replayed")).rounds[0].g


@pytest.mark.parametrize(
    "cells",
    [
        pd.array([1, None, 3, 4], dtype="Int64"),
        pd.array([True, None, False, True], dtype="boolean"),
        pd.Series([True, None, False, True], dtype=object),
        pd.Series([1, "1", 1.0, "a"], dtype=object),
        pd.Series([Decimal("0.1"), Decimal(2), Decimal(3), None]),
        pd.Categorical([10, 2, None, 10]),
        pd.cut([1, 2, 3, 4], 2),
        ["a", " ", "", "nan"],
        ["\0", "a\nb", '"', "😀"],
        [None] * 4,
        np.array([1, 2, 3, 2**63], dtype=np.uint64),
        np.array([0.1, 0.2, 0.3, 0.4], dtype=np.float16),
        pd.array([0.1, None, 0.3, 0.4], dtype="float32[pyarrow]"),
        pd.arrays.SparseArray([0, 0, 1.5, 0]),
    ],
    ids=lambda cells: str(pd.Series(cells).dtype),
)
def test_every_kind_of_column_is_encoded_as_before(cells):
    X = pd.DataFrame({"odd": cells, "x": [1, 2, 3, 5]})
    trace = xgb_core.fit(X, [1, 2, 3, 9], n_estimators=2, eval_set=[(X[::-1], [1, 2, 3, 4])])
    opened = reopened(trace)
    assert_same_numbers(opened, trace)
    np.testing.assert_array_equal(opened.encode(X), trace.encode(X))


@pytest.mark.parametrize("classes", [(False, True), (-1, 1), (0.5, 2.5), (1, "1"), ("否", "是")])
def test_classes_keep_their_types(classes):
    opened = reopened(xgb_core.fit([[1], [2], [3], [4]], list(classes * 2), n_estimators=1))
    assert [(type(label), label) for label in opened.classes] == [(type(label), label) for label in classes]


def test_dates_as_classes_become_text():
    days = [datetime.date(2026, 1, day) for day in (1, 2, 1, 2)]
    assert reopened(xgb_core.fit(np.eye(4), days, n_estimators=1)).classes == ["2026-01-01", "2026-01-02"]


def test_sparse_input_early_stopping_and_a_run_with_no_rounds():
    X, y = sparse.random(30, 5, density=0.5, random_state=0), np.arange(30.0)
    stopped = xgb_core.fit(X, y, eval_set=[(X, y[::-1])], early_stopping_rounds=2)
    useless = xgb_core.fit([[1], [1]], [0, 1], algorithm="adaboost")
    assert (len(stopped.rounds), len(useless.rounds)) == (3, 0)
    for trace in (stopped, useless):
        assert_same_numbers(reopened(trace), trace)


def test_a_file_of_version_2_keeps_its_mark_for_a_missing_value():
    """This file is never written again. By hand, the stump's leaves are 0 and 42/4."""
    trace = xgb_core.load(VERSION_1.with_name("version-2") / "missing-mark.boostlab")
    assert trace.predict([[1], [3], [-999]]).tolist() == [0, 10.5, 10.5]


def test_files_of_version_2_keep_categories_constraints_and_another_library_s_model():
    """These files are never written again. Each has one stump, whose leaves are the means of their rows."""
    days = pd.DataFrame({"sky": ["sun", "rain", "fog", "snow"], "hours": [1, 2, 3, 4]})
    own = xgb_core.load(VERSION_1.with_name("version-2") / "categories.boostlab")
    assert own.predict(days).tolist() == [9, 2, 9, 2]
    assert own.params.enable_categorical and own.params.monotone_constraints
    opened = xgb_core.load(VERSION_1.with_name("version-2") / "lightgbm.boostlab")
    assert opened.predict(days[["hours"]]) == pytest.approx([2, 2, 9, 9])


@pytest.mark.parametrize("settings", [{"objective": "count:poisson"}, {"missing": -999}])
def test_what_the_first_release_cannot_read_has_a_later_version(settings):
    trace = xgb_core.fit([[1], [2], [3]], [1, 2, 4], n_estimators=1, **settings)
    with np.load(io.BytesIO(run_bytes(trace))) as archive:
        assert json.loads(archive["run.json"])["version"] == 2


def test_numpy_alone_reads_the_file():
    with np.load(io.BytesIO(run_bytes(example("pruned"))), allow_pickle=False) as archive:
        assert json.loads(archive["run.json"])["version"] == 1
        assert archive["nodes"]["G"][0] == example("pruned").rounds[0].trees[0].root.G


@pytest.mark.parametrize("kind", KINDS)
def test_files_of_version_1_still_open(kind):
    """These files are never written again. The figures are those of the traces that were saved."""
    wanted = json.loads((VERSION_1 / "figures.json").read_text("utf-8"))[kind]
    trace = xgb_core.load(VERSION_1 / f"{kind}.boostlab")
    assert trace.classes == wanted["classes"]
    np.testing.assert_allclose(trace.predict(trace.problem.train.table[:3]), wanted["predictions"], 1e-6)
    np.testing.assert_allclose(trace.history.iloc[-1], wanted["metrics"], 1e-6)
    if trace.replayed:
        np.testing.assert_allclose(trace.rounds[-1].g[:3], wanted["g"], 1e-6)


def test_the_format_knows_every_field():
    """A new field must be saved too, which needs a new version of the format: see docs/saved-runs.md."""
    counts = {
        kind.__name__: len(fields(kind)) for kind in (xgb_core.Trace, Problem, Rows, Target, Params, Model)
    }
    counts |= {
        kind.__name__: len(kind._fields)
        for kind in (ModelNode, ModelTree, records.NodeRecord, records.TreeRecord)
    }
    assert counts == {
        "Trace": 5,
        "Problem": 6,
        "Rows": 6,
        "Target": 3,
        "Model": 7,
        "Params": 35,
        "ModelNode": 7,
        "ModelTree": 2,
        "NodeRecord": 4,
        "TreeRecord": 3,
    }
