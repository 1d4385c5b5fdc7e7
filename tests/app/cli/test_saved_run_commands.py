import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xgboost
from pptx import Presentation
from pypdf import PdfReader

import xgb_core
import xgb_viz
from xgb_app.cli.console import COMMANDS
from xgb_course.worksheets import worksheet_html


@pytest.fixture(autouse=True)
def trace(boostlab):
    fitted = xgb_core.fit(*xgb_core.load_dataset("iris"), n_estimators=2, max_depth=2)
    fitted.save("run")
    return fitted


@pytest.fixture
def exported(boostlab):
    def content(options):
        assert boostlab(f"export run -o {options}").status == 0
        return Path(options.split()[0]).read_bytes()

    return content


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_each_command_has_help_with_an_example(boostlab, command, language):
    status, out, _ = boostlab(f"{command} --help --lang {language}")
    assert status == 0 and f"\n  boostlab {command}" in out


def test_one_tree_is_the_one_that_save_tree_writes(exported, trace):
    options = {"figures": ["gain"], "direction": "right", "root": 2, "max_depth": 1, "convention": "paper"}
    xgb_viz.save_tree(trace.rounds[1].trees[2], "wanted.dot", language="zh", **options)
    flags = "--figures gain --direction right --root 2 --max-depth 1 --convention paper --lang zh"
    assert exported(f"t.dot --round 2 --class {trace.classes[2]} {flags}") == Path("wanted.dot").read_bytes()
    assert exported("t.PNG").startswith(b"\x89PNG") and b"<svg" in exported("t.svg")


def test_a_pdf_has_the_trees_that_were_chosen(exported, trace):
    of_class = f"--class {trace.classes[0]}"
    choices = ["", "--round 2", of_class, f"--round 1 {of_class}", f"--frames {of_class}"]
    pages = [len(PdfReader(io.BytesIO(exported(f"t.pdf {choice}"))).pages) for choice in choices]
    assert pages == [6, 3, 2, 1, 3]  # the first class is parted from the rest by one split


def test_a_deck_has_the_rounds_and_the_class_that_were_chosen(exported):
    def titles(options):
        slides = Presentation(io.BytesIO(exported(f"t.pptx --class setosa {options}"))).slides
        return [slide.shapes.title.text for slide in slides]

    # After the cover and the start come setosa's gradients, its one split and its leaves, then the update.
    first, second, both = titles(""), titles("--round 2"), titles("--rounds 2")
    assert (len(first), len(second)) == (6, 5) and both == first + second[1:]
    assert "< 2.45" in first[3] and "增益" in titles("--lang zh --style plain")[3]


def test_the_other_kinds_of_file(exported, trace):
    names = zipfile.ZipFile(io.BytesIO(exported("t.zip --images svg"))).namelist()
    assert names[-1] == "round-2-class-3.svg"
    assert list(pd.read_csv(io.BytesIO(exported("t.csv --table metrics")))["round"]) == [1, 2]
    assert json.loads(exported("t.json"))["classes"] == trace.classes
    assert b"xgboost" in exported("t.py")
    X = xgboost.DMatrix(trace.problem.train.table)
    for options in ("model.json --xgboost", "model.ubj"):
        model = xgboost.Booster(model_file=bytearray(exported(options)))
        np.testing.assert_allclose(model.predict(X), trace.predict(trace.problem.train.table), rtol=1e-5)


def test_the_replay_is_the_one_that_save_replay_writes(exported, trace):
    xgb_viz.save_replay(trace, "wanted.html", language="zh")
    assert exported("replay.html --lang zh") == Path("wanted.html").read_bytes()


def test_check_says_what_a_model_file_lacks(boostlab, trace):
    trace.save_xgboost("model.json")
    status, _, error = boostlab("check model.json")
    assert status == 2 and "needs its training rows" in error


def test_a_binary_model_that_counts_its_entries_is_known_by_its_content(boostlab, trace):
    trace.save_xgboost("model.ubj")
    entries = Path("model.ubj").read_bytes()[1:-1]  # learner and version
    Path("counted").write_bytes(b"{#i\x02" + entries)
    assert boostlab("export counted -o tree.svg").status == 0


def test_check_passes_fails_or_promises_nothing(boostlab, trace):
    nodes = len(trace.to_frame())
    status, out, _ = boostlab("check run")
    assert status == 0 and f"{nodes} of {nodes}" in out

    wrong = replace(trace.problem, settings=replace(trace.problem.settings, reg_lambda=1.1))
    replace(trace, problem=wrong).save("wrong")
    status, out, _ = boostlab("check wrong")
    assert status == 1 and "First difference: Round 1" in out
    assert boostlab("check wrong --lang zh").status == 1

    for options in ("--subsample 0.5", "--algorithm gbdt"):
        boostlab(f"train sine --n-estimators 2 {options}")
        assert boostlab("check sine.boostlab").status == 3


def test_a_worksheet_and_its_key(boostlab):
    assert boostlab("worksheet --seed 7 -o sheet.html").status == 0
    assert Path("sheet.html").read_text("utf-8") == worksheet_html("regression", 7)
    assert Path("sheet-key.html").read_text("utf-8") == worksheet_html("regression", 7, key=True)
    assert boostlab("worksheet --seed 7 --key --kind adaboost --students 2 --lang zh").status == 0
    wanted = worksheet_html("adaboost", 7, language="zh", key=True, students=2)
    assert Path("worksheet-key.html").read_text("utf-8") == wanted


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("export run", "--output"),
        ("export absent -o t.svg", "absent"),
        ("export run -o t.gif", ".svg"),
        ("export run -o t.svg --round 0", "1 to 2"),
        ("export run -o t.svg --round 3", "1 to 2"),
        ("export run -o t.svg --round one", "one"),
        ("export run -o t.svg --class rose", "rose"),
        ("export run -o t.svg --root 99", "99"),
        ("export run -o t.svg --max-depth -1", "max_depth"),
        ("export run -o t.svg --frames", "--frames"),
        ("export run -o t.csv --round 1", "--round"),
        ("export run -o t.zip --root 1", "--root"),
        ("export run -o t.pptx --round 1 --rounds 2", "not both"),
        ("export run -o t.pptx --rounds 0", "1 to 2"),
        ("export run -o t.pptx --class rose", "rose"),
        ("export run -o t.pptx --direction right", "--direction"),
        ("export linear -o t.pdf", "no trees"),
        ("export linear -o t.svg --class x", "no trees"),
        ("export table.csv -o t.svg", "not a saved run"),
        ("check table.csv", "not a saved run"),
        ("check", "RUN"),
        ("worksheet --seed -1", "seed"),
        ("worksheet --students 5000", "students"),
        ("worksheet -o sheet.pdf", ".html"),
        ("worksheet --lang fr", "en, zh"),
    ],
)
def test_bad_input_is_one_line(refused, line, cause):
    xgb_core.fit([[1], [2], [3]], [1, 2, 4], booster="gblinear", n_estimators=1).save("linear")
    Path("table.csv").write_text("x,y\n1,2\n")
    assert cause in refused(line)
