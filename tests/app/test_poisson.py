"""Poisson loss works everywhere in the app, which has no line about it. It asks the registries."""

import json
import re
import runpy
from urllib.parse import parse_qsl

import numpy as np
import pandas as pd
import pytest

from tests.app.driving import open_tab, page_text, run_of, upload
from xgb_app.cli import main
from xgb_app.links.write_link import link_query
from xgb_core import load
from xgb_core.objectives import LOSSES
from xgb_core.support.assets import app_folder

xgboost = pytest.importorskip("xgboost")

POISSON = "count:poisson"
LINK = {"data": "diabetes", "n_estimators": 3, "objective": POISSON}
DRAW = np.random.default_rng(0)
COUNTS = pd.DataFrame({"x": DRAW.integers(40, size=100)})
COUNTS["visits"] = DRAW.poisson(0.5 + COUNTS["x"] / 8)


def assert_predicts_as_xgboost(trace):
    """The library is left to its own default for max_delta_step."""
    rows, params = trace.problem.train, trace.params
    given = {"objective": POISSON, "tree_method": "exact", "max_depth": params.max_depth, "eta": params.eta}
    matrix = xgboost.DMatrix(rows.table, rows.labels)
    booster = xgboost.train(given, matrix, len(trace.rounds))
    np.testing.assert_allclose(trace.predict(rows.table), booster.predict(matrix), rtol=1e-5)


def test_the_app_names_no_loss():
    names = re.compile("|".join(["poisson", *(f'"{name}"' for name in LOSSES if ":" in name)]), re.IGNORECASE)
    files = [path for folder in ("xgb_app", "pages") for path in (app_folder() / folder).rglob("*.py")]
    assert len(files) > 50
    assert [path.name for path in files if names.search(path.read_text("utf-8"))] == []


def test_the_sidebar_switches_to_it_and_away_with_its_defaults(open_page, sound):
    def shown():
        return app.number_input(key="set_max_delta_step").value, app.selectbox(key="set_eval_metric").value

    app = open_page("results", data="diabetes", n_estimators=3)
    before = run_of(app).trace
    sound(app.selectbox(key="set_objective").set_value(POISSON).run())
    assert shown() == (0.7, "poisson-nloglik")
    assert_predicts_as_xgboost(run_of(app).trace)
    sound(app.selectbox(key="set_objective").set_value("reg:squarederror").run())
    assert (shown(), run_of(app).trace) == ((0, "rmse"), before)


def test_its_metric_does_not_stand_in_the_way_of_another_loss_or_algorithm(open_page, sound):
    for control, value in (("set_objective", "reg:absoluteerror"), ("set_algorithm", "gbdt")):
        app = open_page("results", **LINK, eval_metric="poisson-nloglik")
        params = run_of(sound(app.selectbox(key=control).set_value(value).run())).trace.params
        assert params.objective.startswith("reg:") and params.eval_metric[0] in ("mae", "rmse")


def test_negative_labels_are_named_and_leave_the_run(open_page, capsys, tmp_path):
    app = open_page("results", data="dosage")
    before = run_of(app).trace
    app.selectbox(key="set_objective").set_value(POISSON).run()
    assert (len(app.error), run_of(app).trace) == (1, before)
    assert app.selectbox(key="set_objective").value == "reg:squarederror"
    assert main(["train", "dosage", "--objective", POISSON, "-o", str(tmp_path / "run.boostlab")]) == 2
    linked = open_page("results", data="dosage", objective=POISSON)
    for text in (page_text(app), page_text(linked), capsys.readouterr().err):
        assert POISSON in text and "≥ 0" in text


@pytest.mark.parametrize(
    "more", [{}, {"max_delta_step": "0.2"}, {"booster": "gblinear", "stage": "update"}], ids=str
)
def test_a_link_holds_it_and_only_what_differs_from_its_defaults(open_page, more):
    app = open_page("results", **LINK, **more)
    written = dict(parse_qsl(link_query(app.session_state["visitor"])))
    assert written == {**LINK, "n_estimators": "3", **more, "lang": "en"}
    assert run_of(app).trace.params.max_delta_step == pytest.approx(float(more.get("max_delta_step", 0.7)))


def test_uploaded_counts_hold_out_their_share_and_are_no_classes(open_page, sound):
    app = upload(open_tab(open_page, "file"), "file", "counts.csv", COUNTS.to_csv(index=False))
    sound(app.selectbox(key="set_objective").set_value(POISSON).run())
    trace = run_of(sound(app.select_slider(key="file_held_out").set_value(0.3).run())).trace
    assert ([len(rows.X) for rows in trace.problem.row_sets], trace.classes) == ([70, 30], None)
    assert_predicts_as_xgboost(trace)


def test_the_check_passes_and_its_script_predicts_the_same(open_page):
    app, names = open_page("check", **LINK), {}
    assert "The check passed." in app.success[0].value
    exec(app.code[0].value, names)
    trace, predictions = run_of(app).trace, names["booster"].predict(names["matrix"](names["ROWS"]["train"]))
    np.testing.assert_allclose(trace.predict(trace.problem.train.table), predictions, rtol=1e-5)


@pytest.mark.parametrize(
    ("page", "tabs"),
    [("results", ["curves", "fit", "errors", "importance"]), ("row", ["sum", "paths", "history", "change"])],
)
@pytest.mark.parametrize("language", ["en", "zh"])
def test_its_results_are_drawn(open_page, sound, page, tabs, language):
    app = open_page(page, language, **LINK)
    for tab in tabs:
        sound(app.button_group(key=f"{page}.tab").set_value(tab).run())
        assert app.main.get("bidi_component")[1:] and not app.main.info, tab


def test_the_command_line_trains_checks_and_writes_its_script(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    COUNTS.to_csv("counts.csv", index=False)
    assert main(f"train counts.csv --objective {POISSON} --held-out 0.2 --n-estimators 3".split()) == 0
    printed, trace = capsys.readouterr().out, load("counts.boostlab")
    assert "poisson-nloglik" in printed and "max_delta_step=0.7" in printed
    assert [len(rows.X) for rows in trace.problem.row_sets] == [80, 20]
    assert_predicts_as_xgboost(trace)
    assert (main(["check", "counts.boostlab"]), main(["export", "counts.boostlab", "-o", "s.py"])) == (0, 0)
    assert (
        json.loads(runpy.run_path("s.py")["booster"].save_config())["learner"]["objective"]["name"] == POISSON
    )
