import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import xgboost

import xgb_core
from xgb_core.inputs.parameters import PARAMETERS
from xgb_core.io.tables.datasets import DATASETS
from xgb_core.support.assets import app_folder

HOUSES = (
    "面积;city;w;price;sold\n50,5;A;1;100;yes\n60;B;2;150;no\n70;A;1;;no\n80;B;3;260;yes\n90;A;1;300;no\n"
)


@pytest.fixture(autouse=True)
def houses(boostlab):
    Path("houses.csv").write_text(HOUSES, "utf-8")


def test_the_text_has_statquests_figures(boostlab):
    status, out, err = boostlab("train dosage --n-estimators 2")
    first_tree = out.split("\n\n")[0]
    assert status == 0
    assert all(
        text in first_tree for text in ("< 15", "gain 120.3", "< 30", "gain 140.2", "w = −10.5", "w = −7.5")
    )
    assert "train-rmse" in out and "Round 2 of 2" in err
    assert len(xgb_core.load("dosage.boostlab").rounds) == 2


def test_notices_name_the_options_that_change_a_guess(boostlab):
    Path("t.csv").write_text("who,x,kind\nA,5,1\nB,6,2\nC,7,3\nD,6,2\nAverage,6,2\n")
    err = boostlab("train t.csv --n-estimators 1").err
    assert all(err.count(text) == 1 for text in ("--target", "multi:softprob", "keep all rows"))
    boostlab("train t.csv --n-estimators 1 --keep-rows --objective multi:softprob")
    trace = xgb_core.load("t.boostlab")
    assert (len(trace.problem.train.X), trace.classes) == (5, [1, 2, 3])


def test_a_file_trains_as_xgboost_does_by_default(boostlab):
    X, y = xgb_core.load_dataset("diabetes")
    X.assign(outcome=y).to_csv("d.csv", index=False)
    status, out, err = boostlab("train --num-round 4 d.csv --target outcome --max_depth=2 --json --quiet")
    printed = json.loads(out)
    theirs = xgboost.train({"max_depth": 2, "tree_method": "exact"}, xgboost.DMatrix(X, y), 4)
    wanted = theirs.predict(xgboost.DMatrix(X))
    assert (status, err) == (0, "")
    np.testing.assert_allclose(xgb_core.load("d.boostlab").predict(X), wanted, rtol=1e-5)
    assert printed["rounds"][3]["metrics"]["train-rmse"] == pytest.approx(((wanted - y) ** 2).mean() ** 0.5)
    assert printed["rounds"][0]["trees"][0]["nodes"][0]["feature"] == theirs.trees_to_dataframe().Feature[0]


@pytest.mark.parametrize("name", DATASETS)
def test_every_bundled_set_trains_with_its_own_settings(boostlab, name):
    assert boostlab(f"train {name} --n-estimators 1").status == 0
    trace = xgb_core.load(f"{name}.boostlab")
    assert trace.params.algorithm == DATASETS[name].algorithm
    assert len(trace.problem.row_sets) == 1 + bool(DATASETS[name].held_out)
    assert list(trace.problem.train.table) == list(xgb_core.load_dataset(name)[0])


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize(
    ("options", "name", "value"),
    [
        ("moons --algorithm adaboost", "algorithm", "adaboost"),
        ("sine --algorithm gbdt --loss huber", "objective", "reg:huber"),
        ("iris --booster gblinear --num-class 3", "booster", "gblinear"),
        ("iris --base-score 0,-1e-1,1", "base_score", (0, -0.1, 1)),
        ("sine --lambda 4 --learning-rate .5 --eval-metric mae,rmse", "eval_metric", ("mae", "rmse")),
        ("sine --held-out 0.3 --early-stopping-rounds 1 --eta 2.5", "early_stopping_rounds", 1),
        ("iris --objective multi:softmax", "objective", "multi:softmax"),
        ("penguins --target body_mass_g", "objective", "reg:squarederror"),
    ],
)
def test_any_parameter_can_be_given(boostlab, options, name, value, language):
    assert boostlab(f"train {options} --n-estimators 3 -o run --lang {language}").status == 0
    assert getattr(xgb_core.load("run").problem.settings, name) == value


def test_weights_follow_their_rows_and_assumptions_are_said(boostlab):
    status, _, err = boostlab("train houses.csv --target price --weights w --features 面积,city --nround 1")
    rows = xgb_core.load("houses.boostlab").problem.train
    assert status == 0 and "nround is read as n_estimators" in err
    assert rows.table.to_dict("list") == {"面积": [50.5, 60, 80, 90], "city": list("ABBA")}
    assert list(rows.weights) == [1, 2, 3, 1]


def test_the_positive_class_can_be_chosen(boostlab):
    assert "positive class is no" in boostlab("train houses.csv --target sold --positive no").out
    assert xgb_core.load("houses.boostlab").classes == ["yes", "no"]


def test_the_readers_guesses_can_be_overridden(boostlab):
    Path("bare.txt").write_bytes("1\t甲\n-9\t乙\n3\t甲\n3\t乙\n".encode("big5"))
    assert boostlab("train bare.txt --encoding big5 --separator tab --header 0 --missing -9").status == 0
    trace = xgb_core.load("bare.boostlab")
    assert set(trace.classes) == {"甲", "乙"}
    np.testing.assert_array_equal(trace.problem.train.X[:, 0], [1, np.nan, 3, 3])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "DATA"),
        ("pengiuns", "Try: penguins"),
        ("absent.csv", "absent.csv"),
        ("houses.csv --target prise", "price"),
        ("houses.csv --targt price", "--target"),
        ("houses.csv --target price --max-dept 3", "--max-depth"),
        ("houses.csv --target price --eta", "--eta needs a value"),
        ("houses.csv --target price --eta fast", "fast"),
        ("houses.csv --target price --eta 1 --learning-rate 2", "eta"),
        ("houses.csv --target price --weights city", "weight"),
        ("houses.csv --target price --algorithm adaboost", "adaboost"),
        ("houses.csv --target price --early-stopping-rounds 2", "--held-out"),
        ("houses.csv --target price -o houses.csv", "would replace"),
        ("houses.csv --target 'two\nlines'", "two lines"),
        ("iris -o absent/run.boostlab", "folder that exists"),
        ("iris --held-out 2", "2"),
        ("iris --algorithm gbdt", "gbdt"),
        ("sine --algorithm gbdt --gamma 1", "gamma"),
        ("iris --monotone-constraints height:1", "monotone_constraints"),
        ("iris --separator ';'", "bundled"),
        ("iris extra", "extra"),
    ],
)
def test_bad_input_is_one_line(refused, arguments, cause):
    assert cause in refused(f"train {arguments}")


def test_the_help_lists_every_parameter(boostlab):
    out = boostlab("train --help").out
    assert all(f"--{name.replace('_', '-')}" in out for name in PARAMETERS)


def test_a_closed_pipe_is_no_error_and_the_run_is_kept(tmp_path):
    command = [sys.executable, "-m", "xgb_app.cli", "train", "iris", "--quiet", "-o", tmp_path / "run"]
    with subprocess.Popen(
        command, cwd=app_folder(), stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)
    assert xgb_core.load(tmp_path / "run").classes


def test_tiny_targets_that_give_no_split_are_explained(boostlab):
    Path("t.csv").write_text("x,y\n" + "".join(f"{x},{x}e-6\n" for x in range(20)))
    assert "If the target's values are tiny, rescale them." in boostlab("train t.csv --n-estimators 2").err
    assert "No tree splits" not in boostlab("train dosage").err
