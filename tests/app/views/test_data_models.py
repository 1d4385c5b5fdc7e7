"""The Data page: trained models and saved runs."""

import numpy as np
import pytest

from tests.app.driving import open_tab, page_text, run_of, upload
from xgb_core import fit, load_dataset
from xgb_core.io.saved_runs import run_bytes

xgboost = pytest.importorskip("xgboost")

X, Y = load_dataset("diabetes")
TABLE = X.assign(progress=Y).to_csv(index=False)


def trained(X=X, y=Y, **params):
    return xgboost.train({"max_depth": 3, "eta": 0.4, "lambda": 5, **params}, xgboost.DMatrix(X, y), 3)


@pytest.fixture
def opened(open_page):
    def with_table(booster, table=TABLE, form="json"):
        app = upload(open_tab(open_page, "model"), "model_file", f"m.{form}", bytes(booster.save_raw(form)))
        return upload(app, "model_table", "rows.csv", table)

    return with_table


def replayed(app):
    return run_of(app.button(key="replay").click().run()).trace


@pytest.mark.parametrize(("form", "features"), [("json", X), ("ubj", X.to_numpy())])
def test_a_model_is_replayed_on_its_table(opened, sound, form, features):
    booster = trained(features)
    trace = replayed(app := opened(booster, form=form))
    assert "The replay agrees" in sound(app).success[0].value
    assert (trace.params.eta, trace.params.reg_lambda) == pytest.approx((0.4, 5))
    np.testing.assert_allclose(trace.predict(X), booster.predict(xgboost.DMatrix(features)), rtol=1e-5)


def test_a_replay_that_disagrees_says_so_and_keeps_the_models_own_trees(opened, sound):
    booster = trained(subsample=0.5)
    trace = replayed(app := opened(booster))
    assert (trace.replayed, len(sound(app).success), "is not replayed" in page_text(app)) == (
        False,
        0,
        True,
    )
    np.testing.assert_allclose(trace.predict(X), booster.predict(xgboost.DMatrix(X)), rtol=1e-5)
    for tab in ("bundled", "edit", "saved"):
        assert run_of(sound(app.button_group(key="data.tab").set_value(tab).run())).trace is trace


def test_the_features_of_a_model_tell_which_column_is_its_target(opened):
    table = X.assign(progress=Y, patient_id=range(len(X)))[["progress", "patient_id", *X]]
    app = opened(trained(), table.to_csv(index=False))
    assert (app.selectbox(key="model_target").value, replayed(app).replayed) == ("progress", True)


def test_given_settings_are_checked_against_the_model(opened):
    app = opened(trained())
    assert not replayed(app.number_input(key="given_reg_lambda").set_value(1).run()).replayed
    assert replayed(app.number_input(key="given_reg_lambda").set_value(5).run()).replayed


def test_the_positive_class_can_be_corrected(opened):
    is_low = Y < 100
    app = opened(
        trained(y=is_low, objective="binary:logistic"),
        X.assign(y=np.where(is_low, "low", "ok")).to_csv(index=False),
    )
    assert not replayed(app).replayed
    assert replayed(app.selectbox(key="model_positive").set_value("low").run()).replayed


def test_a_model_can_be_replayed_on_the_current_rows(open_page):
    app = open_tab(open_page, "model", data="diabetes")
    rows = run_of(app).trace.problem.train
    upload(app, "model_file", "m.json", bytes(trained(rows.table, rows.labels).save_raw("json")))
    trace = replayed(app.radio(key="model_rows").set_value("current").run())
    assert (trace.replayed, trace.params.reg_lambda, len(trace.problem.row_sets)) == (True, 5, 2)


def test_what_cannot_be_opened_is_named_and_leaves_the_run(opened):
    app = opened(trained(), X.drop(columns="bmi").assign(y=Y).to_csv(index=False))
    trace = run_of(app).trace
    assert (replayed(app), "bmi" in app.error[0].value) == (trace, True)
    for content, fault in [
        (trained(objective="survival:cox").save_raw("json"), "Survival"),
        (b"x,y\n1,2", "not an xgboost"),
    ]:
        upload(app, "model_file", "m.json", bytes(content))
        assert (fault in app.error[0].value, run_of(app).trace) == (True, trace)


def test_a_saved_run_opens_as_it_was_and_a_damaged_one_leaves_it(open_page, sound):
    saved = fit(X, Y, n_estimators=2, max_depth=2, subsample=0.7)
    app = sound(upload(open_tab(open_page, "saved"), "run_file", "mine.boostlab", run_bytes(saved)))
    trace = run_of(app).trace
    assert trace.to_frame().equals(saved.to_frame())
    for content in (run_bytes(saved)[:-200], b"", TABLE):
        upload(app, "run_file", "bad.boostlab", content)
        assert (len(app.error), run_of(app).trace) == (1, trace)


@pytest.mark.parametrize("form", ["json", "ubj", "txt"])
def test_a_model_that_is_uploaded_as_a_table_opens_on_its_own_tab(open_page, sound, form):
    if form == "txt":
        model = pytest.importorskip("lightgbm").LGBMRegressor(n_estimators=3, verbose=-1).fit(X, Y)
        content, expected = model.booster_.model_to_string(), model.predict(X)
    else:
        content, expected = bytes(trained().save_raw(form)), trained().predict(xgboost.DMatrix(X))
    app = sound(upload(open_tab(open_page, "file"), "file", f"m.{form}", content))
    assert (app.button_group(key="data.tab").value, len(app.error)) == ("model", 0)
    np.testing.assert_allclose(run_of(app).trace.predict(X), expected, rtol=1e-5)


def test_a_saved_run_that_is_uploaded_as_a_table_opens_on_its_own_tab(open_page, sound):
    content = run_bytes(fit(X, Y, n_estimators=7, max_depth=1))
    app = sound(upload(open_tab(open_page, "file"), "file", "Mine.BOOSTLAB", content))
    assert (app.button_group(key="data.tab").value, len(run_of(app).trace.rounds)) == ("saved", 7)


def test_a_table_whose_first_name_is_in_braces_is_no_model(open_page, sound):
    app = sound(upload(open_tab(open_page, "file"), "file", "t.txt", "{length},y\n1,2\n2,3\n3,5\n4,9\n"))
    assert list(run_of(app).trace.problem.features) == ["{length}"]
