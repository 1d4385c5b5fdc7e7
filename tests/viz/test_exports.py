"""Many trees, frames, the trace as tables, and replays."""

import io
import json
import zipfile
from xml.etree import ElementTree

import pandas as pd
import pytest
import xgboost
from pypdf import PdfReader

import xgb_core
from tests.viz.reading import pdf_text
from tests.viz.runs import NAMES, run, stump, table
from xgb_viz import save_replay
from xgb_viz.exports import bundles, replay
from xgb_viz.exports.trace_tables import trace_csv, trace_json
from xgb_viz.trees.dot import DiagramOptions

SVG = "{http://www.w3.org/2000/svg}"


def test_all_trees_as_one_pdf_or_a_zip():
    pictures = bundles.finished_trees(bundles.trees_of(run("three classes"), range(2)), DiagramOptions())
    pages = PdfReader(io.BytesIO(bundles.bundle(pictures, None, DiagramOptions()))).pages
    assert len(pages) == 6 and "top" in pdf_text(pages[5]) and "gain" in pdf_text(pages[5])
    names = zipfile.ZipFile(io.BytesIO(bundles.bundle(pictures, "png", DiagramOptions()))).namelist()
    assert names == [f"round-{r}-class-{k}.png" for r in (1, 2) for k in (1, 2, 3)]


def test_frames_grow_the_tree_in_place():
    pictures = bundles.frames(run("dosage").rounds[0].trees, DiagramOptions())
    archive = zipfile.ZipFile(io.BytesIO(bundles.bundle(pictures, "svg", DiagramOptions())))
    frames = [ElementTree.fromstring(archive.read(name)) for name in archive.namelist()]
    boxes = [
        {g.get("id"): g[0].get("d") for g in frame.iter(f"{SVG}g") if g.get("class") == "node"}
        for frame in frames
    ]
    assert [len(drawn) for drawn in boxes] == [1, 3, 5, 5]
    assert all(drawn.items() <= boxes[-1].items() for drawn in boxes)
    assert len({frame.get("viewBox") for frame in frames}) == 1


def test_the_tables_hold_what_xgboost_gives():
    X, y = table("number")
    X = X.drop(columns="city")
    trace = xgb_core.fit(X, y, n_estimators=2, max_depth=2)
    booster = xgboost.train({"tree_method": "exact", "max_depth": 2}, xgboost.DMatrix(X, y), 2)
    nodes, rows = (pd.read_csv(io.BytesIO(trace_csv(trace, name))) for name in ("model", "rows"))
    theirs = booster.trees_to_dataframe()
    assert nodes.gain.fillna(nodes.value).tolist() == pytest.approx(theirs.Gain.tolist(), rel=1e-5)
    assert nodes.H.tolist() == theirs.Cover.tolist()
    predicted = booster.predict(xgboost.DMatrix(X))
    assert rows[rows["round"] == 2].margin_after.tolist() == pytest.approx(predicted, abs=1e-5)
    assert json.loads(trace_json(trace))["rounds"][1]["rows"]["margin_after"] == pytest.approx(
        predicted, abs=1e-5
    )


def test_a_spreadsheet_reads_chinese_and_runs_no_name_as_a_formula():
    content = trace_csv(
        stump({"=1+1": [1, 2, 3, 4], "面积": [1, 2, 2, 1]}, [0, 1, 8, 5], max_depth=2), "model"
    )
    assert content.startswith(b"\xef\xbb\xbf")
    assert set(pd.read_csv(io.BytesIO(content)).feature.dropna()) == {"'=1+1"}


@pytest.mark.parametrize("name", NAMES)
def test_every_kind_of_run_exports_as_strict_json_and_as_a_replay(name):
    assert len(json.loads(trace_json(run(name)), parse_constant=pytest.fail)["rounds"]) == len(
        run(name).rounds
    )
    stored = json.loads(replay.run_json(run(name), replay.Display(), 1))
    assert len(stored["steps"]) == stored["starts"][-1] >= 4


def test_thirty_rounds_of_breast_cancer_stay_under_8_mb(tmp_path):
    trace = xgb_core.fit(*xgb_core.load_dataset("breast_cancer"), n_estimators=30, max_depth=3)
    save_replay(trace, tmp_path / "replay.html")
    assert (tmp_path / "replay.html").stat().st_size < 8_000_000


def test_a_replay_that_is_too_long_says_how_many_rounds_fit(tmp_path):
    trace = stump({"x": range(64)}, range(64), max_depth=6, eta=0.01, n_estimators=50)
    with pytest.raises(xgb_core.InputError, match="first 45 rounds"):  # 66 steps a round, and the start
        save_replay(trace, tmp_path / "replay.html")
