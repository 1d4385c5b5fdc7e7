import tomllib

import pandas as pd
import pytest

import xgb_core
from xgb_app.widgets.parameter_controls import CONTROLS
from xgb_core.support.assets import app_folder
from xgb_core.support.limits import MAX_FILE_BYTES
from xgb_viz.steps import Convention, Stage, Step


def trace_of(app):
    return app.session_state["visitor"].run.trace


def shown(block):
    return [element.key.removeprefix("set_") for element in block if getattr(element, "key", None)]


def test_it_opens_on_dosage_with_five_controls_in_view(open_page):
    app = open_page()
    folded = shown(app.sidebar.expander[0])
    in_view = [name for name in shown(app.sidebar) if name not in folded]
    assert in_view == [
        "data",
        "algorithm",
        "n_estimators",
        "max_depth",
        "eta",
        "reg_lambda",
        "gamma",
        "forget",
    ]
    assert {"gain", "min_child_weight", "tree_method"} <= set(folded)
    assert "StatQuest" in app.sidebar.caption[0].value
    assert trace_of(app).rounds[0].trees[0].root.split.gain == pytest.approx(120.33, abs=0.01)


def test_a_control_refits_and_keeps_the_place(open_page, sound):
    app = open_page(round=2, stage="leaves")
    sound(app.number_input(key="set_reg_lambda").set_value(1.0).run())
    assert trace_of(app).rounds[0].trees[0].root.split.gain == pytest.approx(62.49, abs=0.01)  # StatQuest's
    assert app.session_state["visitor"].place.step == Step(1, 0, Stage.LEAVES)


@pytest.mark.parametrize(
    ("fields", "present", "absent"),
    [
        (
            {"data": "ten_points"},
            {"min_samples_leaf"},
            {"reg_lambda", "gamma", "subsample", "gain", "base_score"},
        ),
        ({"booster": "gblinear"}, {"reg_lambda", "reg_alpha"}, {"max_depth", "gamma", "tree_method"}),
        (
            {"data": "sine"},
            {"early_stopping_rounds"},
            {"max_bin", "scale_pos_weight", "seed", "quantile_alpha"},
        ),
        ({"tree_method": "hist", "subsample": 0.9}, {"max_bin", "seed"}, {"early_stopping_rounds"}),
    ],
)
def test_a_control_that_does_not_apply_is_not_shown(open_page, fields, present, absent):
    controls = set(shown(open_page(**fields).sidebar))
    assert present <= controls
    assert not absent & controls


def test_only_algorithms_that_suit_the_target_are_offered(open_page):
    assert open_page(data="iris").selectbox(key="set_algorithm").options == ["XGBoost"]


def test_an_algorithm_is_found_as_it_was_left(open_page, sound):
    app = open_page(data="moons", gamma=2, max_depth=4)
    before = trace_of(app)
    sound(app.selectbox(key="set_algorithm").set_value("adaboost").run())
    assert (trace_of(app).params.algorithm, trace_of(app).params.max_depth) == ("adaboost", 1)
    sound(app.selectbox(key="set_algorithm").set_value("xgboost").run())
    assert trace_of(app) is before


def test_changing_language_or_page_loses_nothing(open_page, sound):
    app = open_page(data="sine", max_depth=4, round=3)
    sound(app.radio(key="set_gain").set_value("paper").run())
    before = trace_of(app)
    sound(app.button_group(key="language").set_value("zh").run())
    assert app.selectbox(key="set_data").label == "数据集"
    assert not set(CONTROLS) & set(shown(sound(app.switch_page("lessons.py").run()).sidebar))
    sound(app.switch_page("step.py").run())
    place = app.session_state["visitor"].place
    assert (trace_of(app), place.step.round, place.convention) == (before, 2, Convention.PAPER)
    assert app.select_slider(key="set_max_depth").value == 4


def test_an_impossible_setting_names_its_cause_and_changes_nothing(open_page):
    app = open_page(data="dosage_classes")
    before = trace_of(app)
    app.number_input(key="set_base_score").set_value(3.0).run()
    assert "probability" in app.error[0].value
    assert trace_of(app) is before
    assert app.number_input(key="set_base_score").value == 0.5


def test_a_fit_that_fails_on_the_way_leaves_the_run_before_it(open_page):
    app = open_page(eta=1e30, n_estimators=1)
    before = trace_of(app)
    app.select_slider(key="set_n_estimators").set_value(5).run()
    assert "overflowed" in app.error[0].value
    assert trace_of(app) is before
    assert app.select_slider(key="set_n_estimators").value == 1


def test_a_saved_run_opens_as_it_is_and_refits_on_its_own_rows(open_page, sound, tmp_path, monkeypatch):
    X, y = xgb_core.load_dataset("diabetes")
    keywords = {
        "eval_set": [(X[300:], y[300:])],
        "sample_weight": X["bmi"][:300],
        "n_estimators": 3,
        "gamma": 9,
    }
    saved = xgb_core.fit(X[:300], y[:300], max_depth=2, **keywords)
    saved.save(tmp_path / "lecture.boostlab")
    monkeypatch.setenv("BOOSTLAB_RUN", str(tmp_path / "lecture.boostlab"))
    app = open_page()
    assert app.selectbox(key="set_data").options[0] == "lecture.boostlab"
    pd.testing.assert_frame_equal(type(saved).of(trace_of(app)).to_frame(), saved.to_frame())

    sound(app.select_slider(key="set_max_depth").set_value(3).run())
    deeper = xgb_core.fit(X[:300], y[:300], max_depth=3, **keywords)
    pd.testing.assert_frame_equal(trace_of(app).history, deeper.history)
    pd.testing.assert_frame_equal(trace_of(open_page(data="saved", max_depth=3)).history, deeper.history)

    sound(app.selectbox(key="set_data").set_value("iris").run())
    sound(app.selectbox(key="set_data").set_value("own").run())
    pd.testing.assert_frame_equal(trace_of(app).history, deeper.history)


def test_the_upload_limit_is_the_stated_one():
    config = tomllib.loads((app_folder() / ".streamlit" / "config.toml").read_text("utf-8"))
    assert config["server"]["maxUploadSize"] * 2**20 == MAX_FILE_BYTES
