import subprocess
import sys

import numpy as np
import pytest

import xgb_core
from tests.parity.compare import needs_3_2
from tests.parity.tables import odd_table
from xgb_core.io.xgboost import script


def assert_script_repeats(trace, tmp_path, language="en"):
    names = {}
    (tmp_path / "run.py").write_text(script(trace, language), "utf-8")
    exec((tmp_path / "run.py").read_text("utf-8"), names)
    for name, rows in zip(trace.problem.row_set_names, trace.problem.row_sets, strict=True):
        expected = trace.predict(rows.table, output_margin=True)
        found = names["booster"].predict(names["matrix"](names["ROWS"][name]), output_margin=True)
        np.testing.assert_allclose(found, expected, atol=1e-5 * abs(expected).max())


def test_it_runs_alone_and_prints_the_published_tree(tmp_path):
    X, y = xgb_core.load_dataset("dosage")
    text = script(xgb_core.fit(X, y, n_estimators=2, max_depth=2, reg_lambda=0, base_score=0.5))
    (tmp_path / "run.py").write_text(text, "utf-8")
    done = subprocess.run(
        [sys.executable, "run.py"], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert "<15]" in done.stdout and "gain=120.333" in done.stdout
    assert "xgb_core" not in text


@needs_3_2
@pytest.mark.parametrize(
    ("name", "params"),
    [
        ("penguins", {"base_score": [0.1, 0.2, 0.7]}),
        ("mushroom", {"tree_method": "hist", "max_leaves": 5, "grow_policy": "lossguide"}),
        ("breast_cancer", {"gamma": 2, "reg_alpha": 0.5, "scale_pos_weight": 2, "eval_metric": "auc"}),
        ("diabetes", {"objective": "reg:quantileerror"}),
        ("diabetes", {"booster": "gblinear", "eta": 0.3, "reg_lambda": 1}),
    ],
)
def test_bundled_sets(name, params, tmp_path):
    assert_script_repeats(xgb_core.fit(*xgb_core.load_dataset(name), n_estimators=3, **params), tmp_path)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_an_own_table_with_odd_text_weights_and_held_out_rows(language, tmp_path):
    X, y = odd_table(200)
    weights, held_out = np.arange(150) % 3 + 0.5, [(X[150:], y[150:])]
    trace = xgb_core.fit(
        X[:150], y[:150], sample_weight=weights, eval_set=held_out, n_estimators=4, max_depth=2
    )
    assert any(name.startswith("kind") for name in trace.to_frame()["Feature"])
    assert_script_repeats(trace, tmp_path, language)


@pytest.mark.parametrize("params", [{"algorithm": "gbdt"}, {"objective": lambda y, m: (m - y, y * 0 + 1)}])
def test_runs_that_the_library_cannot_repeat_say_so(params):
    trace = xgb_core.fit(*xgb_core.load_dataset("dosage"), n_estimators=1, **params)
    with pytest.raises(xgb_core.InputError, match="script"):
        script(trace)
