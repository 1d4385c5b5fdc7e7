"""The Check against xgboost page."""

import json
import sys

import numpy as np
import pandas as pd
import pytest

from tests.app.driving import page_text, run_of
from xgb_core import fit, load_dataset
from xgb_viz.text.phrases import exact_test_text
from xgb_viz.text.words import Words

xgboost = pytest.importorskip("xgboost")

BOTH = pytest.mark.parametrize("language", ["en", "zh"])
PASSED = {"en": "The check passed.", "zh": "核对通过。"}


def markup(app):
    """The counts, and then the table of nodes."""
    shown = (json.loads(each.proto.json) for each in app.main.get("bidi_component"))
    return [data["markup"] for data in shown if "markup" in data]


def run_script(app):
    names = {}
    exec(app.code[0].value, names)
    return names["booster"], names["matrix"](names["ROWS"]["train"])


@BOTH
@pytest.mark.parametrize("data", ["diabetes", "moons", "penguins"])
def test_it_counts_the_nodes_that_its_own_script_grows(open_page, language, data):
    app = open_page("check", language, data=data, n_estimators=3)
    booster, matrix = run_script(app)
    nodes, trace = len(booster.trees_to_dataframe()), run_of(app).trace
    assert PASSED[language] in app.success[0].value and xgboost.__version__ in app.success[0].value
    assert f"{nodes} {'of' if language == 'en' else '/'} {nodes}<" in markup(app)[0]
    np.testing.assert_allclose(booster.predict(matrix), trace.predict(trace.problem.train.table), rtol=1e-5)


@pytest.mark.parametrize(("language", "fault"), [("en", "node 0. Other gain"), ("zh", "节点 0，增益不同")])
def test_another_lambda_fails_at_the_first_gain(open_page, sound, language, fault):
    app = (
        open_page("check", language, data="dosage", reg_lambda=0)
        .toggle(key="check.other_lambda")
        .set_value(True)
        .run()
    )
    assert (len(app.success), len(app.error)) == (0, 1) and fault in page_text(app)
    # StatQuest works this root out for both: 120.33 with λ = 0, and 62.49 with λ = 1.
    for text in (page_text(app), markup(app)[1]):
        assert "120.333" in text and "62.487" in text
    assert PASSED[language] in page_text(sound(app.toggle(key="check.other_lambda").set_value(False).run()))


def test_any_tree_can_be_listed(open_page):
    app = open_page("check", data="iris", n_estimators=2).main.selectbox[0].set_value((1, 2)).run()
    dump = run_script(app)[0].trees_to_dataframe().query("Tree == 5")
    assert markup(app)[1].count("Agrees") == len(dump)
    assert f"{dump['Feature'].iloc[0]} &lt; {np.float32(dump['Split'].iloc[0])!s}," in markup(app)[1]


@BOTH
def test_a_split_on_categories_gives_their_names_beside_the_library_s_codes(open_page, language):
    settings = {"tree_method": "hist", "max_depth": 1, "n_estimators": 1, "enable_categorical": True}
    app = open_page("check", language, data="mushroom", held_out=0, **settings)
    X, y = load_dataset("mushroom")
    X = X.astype("category")
    model = xgboost.XGBClassifier(**settings).fit(X, y == "poisonous")
    root = json.loads(model.get_booster().get_dump(dump_format="json")[0])
    names = ", ".join(X[root["split"]].cat.categories[root["split_condition"]])
    assert markup(app)[1].count(f"{root['split']} ∈ {{{names}}}") == 2
    assert markup(app)[1].count(", ".join(map(str, root["split_condition"]))) == 2


def test_a_long_list_of_categories_keeps_whole_names_and_every_code():
    names = [f"Department of Applied Mathematics and Theoretical Physics, group {n:02}" for n in range(60)]
    settings = {"tree_method": "hist", "enable_categorical": True, "n_estimators": 1}
    trace = fit(pd.DataFrame({"kind": names}), np.arange(60) // 30 * 9.0, **settings)
    # xgboost sends the categories with the lowest weights right.
    wanted = f"kind ∈ {{{', '.join(names[:12])}, …}} (coded {', '.join(map(str, range(30)))}) goes right"
    assert exact_test_text(trace, trace.rounds[0].trees[0].root.split, Words()).startswith(wanted)


@BOTH
@pytest.mark.parametrize(
    ("link", "passes", "reasons"),
    [
        ({"tree_method": "approx"}, True, ("Under approx", "近似算法")),
        ({"booster": "gblinear"}, True, ("has no trees", "没有树")),
        ({"gamma": 1e9}, True, ("the same trees", "相同的树")),
        ({"subsample": 0.5}, False, ("other random rows", "随机抽到")),
        ({"algorithm": "adaboost"}, False, ("does not have this algorithm", "没有这种算法")),
    ],
)
def test_it_says_which_promise_applies(open_page, language, link, passes, reasons):
    text = page_text(open_page("check", language, data="moons", n_estimators=1, **link))
    assert (PASSED[language] in text, reasons[language == "zh"] in text) == (passes, True)


@pytest.mark.parametrize(("language", "notice"), [("en", "not installed"), ("zh", "尚未安装")])
def test_without_the_library_it_says_how_to_install_it(open_page, monkeypatch, language, notice):
    monkeypatch.setitem(sys.modules, "xgboost", None)
    app = open_page("check", language)
    command, script = (code.value for code in app.code)
    assert notice in page_text(app) and not app.success
    assert "pip install" in command and "xgboost.train" in script


def test_a_large_check_waits_for_its_button_and_runs_once(open_page, sound, monkeypatch):
    monkeypatch.setattr("xgb_app.views.check.run_check.MOST_AUTOMATIC_WORK", 1)
    app = open_page("check", data="bike_sharing", n_estimators=1)
    assert (len(app.success), len(app.code), "too long to show" in page_text(app)) == (0, 0, True)
    assert sound(app.button(key="start_check").click().run()).success
    monkeypatch.setitem(sys.modules, "xgboost", None)
    assert sound(app.run()).success
