"""Opened models on every page."""

import numpy as np
import pytest

from tests.app.driving import open_tab, page_text, run_of, upload
from tests.models.opened import opened
from tests.models.sources import NUMBERS, X, Y, lightgbm_model, table, xgboost, xgboost_model
from xgb_app.state.stored_parts import json_bytes
from xgb_app.state.stored_work import FORMAT, VERSION, restore, work_of
from xgb_app.state.visitor import Visitor
from xgb_core import load_model
from xgb_core.io.saved_runs import run_bytes
from xgb_core.support.catalogues import catalogue


@pytest.fixture
def with_model(open_page):
    return lambda content: upload(open_tab(open_page, "model"), "model_file", "m", bytes(content))


def after_reload(app):
    work, state = work_of(app.session_state["visitor"]), Visitor()
    record = json_bytes({"format": FORMAT, "version": VERSION, "fields": work.entries})
    assert restore(state, record, {name: part.text for name, part in work.parts.items()}) is None
    return state


def test_a_model_opens_at_once_and_then_takes_any_rows(with_model, sound):
    booster, (rows, labels) = lightgbm_model(), table(1, 100)
    app = sound(with_model(booster.model_to_string().encode()))
    assert (len(run_of(app).trace.trees), run_of(app).trace.has_rows) == (4, False)
    for given in (rows, rows.assign(y=labels)):
        upload(app, "model_table", "rows.csv", given.to_csv(index=False))
        trace = run_of(sound(app.button(key="replay").click().run())).trace
        assert trace.has_labels == ("y" in given)
        np.testing.assert_allclose(app.dataframe[-1].value.iloc[:, -1], booster.predict(rows), atol=1e-5)
        np.testing.assert_allclose(after_reload(app).run.trace.predict(X), booster.predict(X))
    own = run_of(sound(app.button(key="train_own").click().run())).trace
    assert (own.replayed, len(own.problem.train.X)) == (True, 100)


def test_an_early_stopped_model_opens_at_its_best_round(with_model):
    source = xgboost.XGBRegressor(early_stopping_rounds=3, learning_rate=1, enable_categorical=True, n_jobs=1)
    source.fit(X, Y, eval_set=[table(1, 100)], verbose=False)
    app = with_model(source.get_booster().save_raw())
    assert len(run_of(app).trace.rounds) == source.best_iteration + 1
    assert (
        len(run_of(app.checkbox(key="model_all_rounds").check().run()).trace.rounds)
        == source.best_iteration + 4
    )


def test_a_failed_replay_is_told_once(with_model):
    app = with_model(xgboost_model(NUMBERS, subsample=0.5).get_booster().save_raw())
    upload(app, "model_table", "rows.csv", NUMBERS.assign(y=Y).to_csv(index=False)).button(
        key="replay"
    ).click().run()
    assert sum("row sampling" in notice.value for notice in app.info) == 1
    assert "recomputed on these rows" in page_text(app)
    assert not app.sidebar.slider  # they would show settings that the model did not have


def test_a_constraint_that_is_typed_in_lets_the_model_replay(with_model, sound):
    app = with_model(xgboost_model(monotone_constraints={"body mass": -1}).get_booster().save_raw())
    upload(app, "model_table", "rows.csv", X.assign(y=Y).to_csv(index=False))
    assert not run_of(app.button(key="replay").click().run()).trace.replayed
    app.text_input(key="given_monotone_constraints").set_value("body mass:-1").run()
    assert run_of(sound(app.button(key="replay").click().run())).trace.replayed
    upload(app, "model_table", "rows.csv", X.to_csv(index=False))
    assert not run_of(sound(app.button(key="replay").click().run())).trace.has_labels


def test_a_feature_that_no_tree_tests_says_so(open_page, sound):
    trace = load_model(lightgbm_model(X.assign(flat=1.0))).with_rows(X.assign(flat=1.0))
    app = upload(open_tab(open_page, "saved"), "run_file", "m.boostlab", run_bytes(trace))
    app.switch_page("results.py").run().button_group(key="results.tab").set_value("dependence").run()
    assert not app.main.info
    assert (
        "No tree" in sound(app.selectbox(key="results.depends_on").set_value("flat").run()).main.info[0].value
    )


@pytest.mark.parametrize("kind", ["xgboost alone", "no labels", "forest", "DART on other rows"])
def test_every_page_and_tab(kind, open_page, sound):
    app = sound(upload(open_tab(open_page, "saved"), "run_file", "m.boostlab", run_bytes(opened(kind))))
    trace = run_of(app).trace
    for page in ("step", "results", "row", "compare", "check", "export", "data"):
        sound(app.switch_page(f"{page}.py").run())
        groups = [group for group in app.button_group if group.key == f"{page}.tab"]
        for key, title in catalogue("en").items():
            if groups and key.startswith(f"{page}.tab.") and title in groups[0].options:
                sound(app.button_group(key=f"{page}.tab").set_value(key.rpartition(".")[2]).run())
    assert run_of(app).trace is trace
    assert after_reload(app).run.trace.model.origin == trace.model.origin
