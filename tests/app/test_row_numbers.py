"""A row is shown under its number in the user's own file, whichever set it fell into."""

import io

import numpy as np
import pandas as pd
import pytest

import xgb_core
from xgb_app.runs.source import Source
from xgb_app.state.cell_edits import numbered_table, whole_table
from xgb_core.io.saved_runs import run_bytes
from xgb_core.io.tables.examples import split_table
from xgb_course.questions import questions_at
from xgb_viz.exports.trace_tables import trace_csv
from xgb_viz.results.predicted_rows import hardest_rows, predictions_table
from xgb_viz.results.residuals import residual_table
from xgb_viz.steps import Display, Selection, Stage, Step

# Each label is ten times its row's number. Rows 1 and 7 have none, and are left out.
FILE = pd.DataFrame({"x": np.arange(40) % 7, "y": 10.0 * np.arange(1, 41)})
FILE.loc[[0, 6], "y"] = np.nan


def fitted(source):
    X, y, weights, eval_set = source.parts
    return xgb_core.fit(X, y, sample_weight=weights, eval_set=eval_set, n_estimators=2)


def uploaded(**options):
    examples = split_table(FILE, "y", ["x"])
    return Source(examples.X, examples.y, **{"held_out": 0.2} | options)


def reopened(trace):
    return xgb_core.load(run_bytes(trace))


@pytest.mark.parametrize(
    "kept", [lambda trace: trace, reopened, lambda t: fitted(Source.of_trace(reopened(t)))]
)
def test_tables_and_questions_name_the_rows_of_the_file(kept):
    trace = kept(fitted(uploaded()))
    tables = [predictions_table(trace, 1), pd.read_csv(io.BytesIO(trace_csv(trace, "rows")))]
    tables += [make(trace, 1, part) for make in (hardest_rows, residual_table) for part in (0, 1)]
    for table in tables:
        assert (10 * table["row"] == table["label"]).all()
    assert sorted(tables[0]["row"]) == [n for n in range(1, 41) if n not in (1, 7)]
    prompt = questions_at(trace, Step(stage=Stage.GRADIENTS), Selection(row=9), Display())[0].prompt
    label = int(trace.problem.train.labels[9])
    assert f"Row {label // 10}:  y = {label}," in prompt


@pytest.mark.parametrize("options", [{}, {"held_out": 0.33}, {"weights": np.arange(1, 39)}])
def test_a_saved_run_gives_back_the_whole_table_in_its_order(options):
    trace = fitted(uploaded(**options))
    source = Source.of_trace(reopened(trace))
    assert whole_table(source).to_numpy().tolist() == FILE.dropna().to_numpy().tolist()
    assert (10 * numbered_table(source)["row"] == numbered_table(source)["y"]).all()
    assert "row" not in numbered_table(Source.bundled("iris"))
    assert fitted(source).history.equals(trace.history)
    assert source.held_out == (0 if options else 0.2)


@pytest.mark.parametrize(
    ("index", "numbers"),
    [
        ([8, 2, 5], [9, 3, 6]),
        (pd.Index([8, 2, 5], name="customer"), [1, 2, 3]),
        ([4, 4, 5], [1, 2, 3]),
        ([-1, 0, 1], [1, 2, 3]),
        (list("abc"), [1, 2, 3]),
    ],
)
def test_only_an_index_of_positions_numbers_the_rows(index, numbers):
    trace = xgb_core.fit([[1], [2], [3]], pd.Series([1.0, 2, 4], index=index), n_estimators=1)
    assert predictions_table(trace, 1)["row"].tolist() == numbers
