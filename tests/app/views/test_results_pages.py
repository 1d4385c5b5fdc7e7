"""Results, Follow a row and Compare under AppTest."""

from io import BytesIO
from unittest import mock

import pandas as pd
import pytest
from sklearn import metrics

from tests.app.driving import page_text, pictures
from tests.viz.reading import cells, text
from tests.viz.runs import run
from xgb_app.links.table_field import packed
from xgb_app.runs.chosen_run import Run
from xgb_app.runs.source import Source
from xgb_app.views.compare.run_choice import READY, SWEEPS
from xgb_app.widgets import buttons
from xgb_core.inputs.constraint_settings import AS_TEXT
from xgb_core.inputs.parameters import PARAMETERS
from xgb_core.support.catalogues import LANGUAGES
from xgb_viz.text.words import Words

SHORT = {"n_estimators": 2}
LINKS = {
    "regression": {"data": "diabetes", **SHORT},
    "two classes": {"data": "moons", **SHORT},
    "three classes": {"data": "penguins", **SHORT},
    "one leaf": {"gamma": 1e9, **SHORT},
    "adaboost": {"data": "ten_points"},
    "gbdt": {"data": "moons", "algorithm": "gbdt", **SHORT},
    "linear": {"data": "iris", "booster": "gblinear", **SHORT},
    "one round": {"data": "sine", "n_estimators": 1},
    "not replayed": {},
}
# The pictures of each view, by key.
VIEWS = {
    "results": {
        "curves": {"learning_chart", "learning_summary", "objective_chart", "objective_summary"},
        "fit": {"fit_chart", "single_trees"},
        "errors": {"scores"},
        "importance": {"importance_chart", "gain_by_round_chart", "splits"},
        "contributions": {"beeswarm"},
        "dependence": {"partial_dependence", "dependence"},
        "folds": {"folds_chart"},
    },
    "row": {
        "sum": {"waterfall", "sum"},
        "paths": {"path_0"},
        "history": {"history"},
        "change": {"row_summary"},
        "hardest": {"hardest"},
    },
    "compare": {
        "curves": {"curves_together", "runs"},
        "fits": {"fit_0", "fit_1"},
        "trees": {"tree_0", "tree_1"},
    },
}
# The views that do not apply in full: the reason that each must give, and the pictures that it lacks.
REASONS = {
    ("one leaf", "importance"): ("error.view_needs_splits", VIEWS["results"]["importance"]),
    ("one leaf", "contributions"): ("error.view_needs_splits", {"beeswarm"}),
    ("one leaf", "dependence"): ("why.never_tested", VIEWS["results"]["dependence"]),
    ("linear", "fit"): ("error.view_needs_trees", {"single_trees"}),
    ("linear", "importance"): ("results.linear_importance", {"gain_by_round_chart", "splits"}),
    ("linear", "paths"): ("error.view_needs_trees", {"path_0"}),
    ("linear", "change"): ("error.view_needs_trees", set()),
    ("linear", "trees"): ("error.view_needs_trees", {"tree_0", "tree_1"}),
    ("not replayed", "results.curves"): (
        "error.view_needs_settings",
        {"objective_chart", "objective_summary"},
    ),
    ("not replayed", "folds"): ("error.view_needs_settings", {"folds_chart"}),
    ("not replayed", "history"): ("error.not_replayed", set()),
}


def read(app, key):
    return text(pictures(app)[key]["markup"])


def trace_of(app):
    return app.session_state["visitor"].run.trace


@pytest.fixture
def choose(sound):
    return lambda app, key, value: sound(app.button_group(key=key).set_value(value).run())


@pytest.fixture
def downloads():
    """The latest table that was offered under a name, read back from its CSV."""
    with mock.patch.object(buttons, "download", wraps=buttons.download) as offered:

        def tables():
            files = {call.args[2]: call.args[1] for call in offered.call_args_list}
            offered.reset_mock()
            return {name: pd.read_csv(BytesIO(content())) for name, content in files.items()}

        yield tables


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("kind", LINKS)
@pytest.mark.parametrize("page", VIEWS)
def test_every_view_is_drawn_or_says_why_not(open_page, sound, choose, downloads, page, kind, language):
    app, words = open_page(page, language, **LINKS[kind]), Words(language)
    if kind == "not replayed":
        app.session_state["visitor"].run = Run.of_trace(run(kind), "model.json")
    if page == "compare":
        sound(app.button(key="pin").click().run())
        if kind == "not replayed":  # an opened model has no settings to change
            sound(app.button(key="train_own").click().run())
        sound(app.select_slider(key="set_eta").set_value(0.5).run())
    for view, expected in VIEWS[page].items():
        choose(app, f"{page}.tab", view)
        reason, lacking = REASONS.get((kind, view)) or REASONS.get((kind, f"{page}.{view}"), (None, set()))
        if view == "folds" and not reason:
            sound(app.selectbox(key="results.folds").set_value(2).run().button(key="validate").click().run())
        assert expected & pictures(app).keys() == expected - lacking, view
        assert words(reason, name="dosage") in page_text(app) if reason else not app.main.info, view
        assert all(len(table) for table in downloads().values())


@pytest.mark.parametrize("page", VIEWS)
@pytest.mark.parametrize("link", [{"data": "dosage_classes"}, {"booster": "gblinear"}], ids=str)
def test_before_the_first_round_each_view_shows_the_base_score_or_a_reason(
    open_page, sound, choose, page, link
):
    app = open_page(page, **link)
    if page == "compare":
        app.button(key="pin").click().run()
    app.slider(key="rounds").set_value(0).run()
    for view in VIEWS[page].keys() - {"folds"}:
        choose(app, f"{page}.tab", view)
        assert pictures(app).keys() - {"row_summary"} or app.main.info, view


def test_the_scores_follow_the_round_the_rows_and_the_threshold(open_page, sound, choose, downloads):
    app = choose(open_page("results", data="breast_cancer"), "results.tab", "errors")
    app.slider(key="rounds").set_value(2).run().slider(key="results.threshold").set_value(0.3).run()
    for part, rows in enumerate(trace_of(app).problem.row_sets):
        choose(app, "results.part", part)
        pair = rows.labels == "malignant", trace_of(app).predict(rows.table, rounds=2) > 0.3
        for name in ("accuracy", "precision", "recall"):
            assert f"{name}{getattr(metrics, f'{name}_score')(*pair):.4g} =" in read(app, "scores")
        counts = downloads()["confusion.csv"].filter(like="predicted")
        assert counts.to_numpy().tolist() == metrics.confusion_matrix(*pair).tolist()


def test_choices_outlive_a_change_of_language_page_and_run(open_page, sound, choose):
    app = choose(open_page("results", data="sine"), "results.tab", "fit")
    choose(app.slider(key="rounds").set_value(7).run(), "language", "zh")
    assert sound(app.switch_page("row.py").run()).slider(key="rounds").value == 7
    sound(app.switch_page("results.py").run().select_slider(key="set_n_estimators").set_value(5).run())
    assert (app.button_group(key="results.tab").value, app.slider(key="rounds").value) == ("fit", 5)


def test_choices_do_not_carry_over_to_another_data_set(open_page, sound, choose):
    app = choose(open_page("results", data="moons"), "results.tab", "errors")
    app.slider(key="rounds").set_value(2).run().slider(key="results.threshold").set_value(0.1).run()
    app.switch_page("row.py").run().number_input(key="row.number").set_value(3).run()
    sound(app.selectbox(key="set_data").set_value("dosage_classes").run())
    assert app.number_input(key="row.number").value == 1
    sound(app.switch_page("results.py").run())
    assert app.slider(key="rounds").value == len(trace_of(app).rounds) > 2
    assert app.slider(key="results.threshold").value == 0.5


def test_the_rows_behind_a_count_are_predicted_at_the_chosen_threshold(open_page, sound, choose):
    app = choose(open_page("results", data="moons", **SHORT), "results.tab", "errors")
    app.session_state["visitor"].results.confusion_cell = (0, 1)
    sound(app.slider(key="results.threshold").set_value(0.1).run())
    lines, classes = cells(pictures(app)["cell_rows"]), trace_of(app).classes
    assert {(line["label"], line["prediction"]) for line in lines} == {tuple(map(str, classes))}


def test_cross_validation_names_no_best_round_where_auc_is_undefined(open_page, sound, choose):
    app = choose(open_page("results", data="dosage_classes", **SHORT), "results.tab", "folds")
    app.selectbox(key="charts.metric").set_value("auc").run().selectbox(key="results.folds").set_value(
        4
    ).run()
    sound(app.button(key="validate").click().run())
    assert "auc is undefined" in page_text(app) and "best round is" not in page_text(app)


def test_a_typed_row_may_have_blanks_and_an_unseen_value(open_page, sound, choose):
    app = choose(open_page("row", data="penguins"), "row.part", -1)
    sound(app.number_input(key="typed_cell_flipper_length_mm").set_value(220.0).run())
    app.session_state["visitor"].row.typed_cells["island"] = "Atlantis"
    table = trace_of(app).problem.train.table
    row = pd.DataFrame([{"flipper_length_mm": 220, "island": "Atlantis"}], columns=table.columns)
    p = trace_of(app).predict(row)[0]
    assert f"{trace_of(app).classes[p.argmax()]} (p = {p.max():.4g})" in read(sound(app.run()), "row_summary")
    app.selectbox(key="typed_cell_island").set_value("Dream")  # AppTest cannot send a new option
    sound(app.selectbox(key="set_data").set_value("iris").run())
    assert {field.value for field in app.main.number_input} == {None}


def test_changing_a_value_lists_the_trees_that_send_the_row_elsewhere(open_page, sound, choose, downloads):
    app = choose(open_page("row", n_estimators=1), "row.tab", "change")
    assert "same leaf as before" in page_text(app)
    sound(app.number_input(key="changed_number").set_value(20.0).run())
    assert "Prediction: −2.65 → **2.6**" in page_text(app)  # StatQuest's
    assert downloads()["detours.csv"]["change"].tolist() == pytest.approx([0.3 * (7 + 10.5)])


def test_a_path_and_its_tree_both_read_true_of_a_typed_value(open_page, sound, choose):
    """The cut is at 42.3005. For the table's own rows 42.3 will do, but not for a typed 42.3."""
    source = Source(pd.DataFrame({"x": [40, 42.2, 42.401, 45]}), pd.Series([0.5, 1.5, 8, 9], name="y"), None)
    app = open_page("row", table=packed(source), n_estimators=1, max_depth=1, view="paths")
    assert "x < 42.3" in read(app, "path_0") and "42.3005" not in read(app, "path_0")
    sound(choose(app, "row.part", -1).number_input(key="typed_cell_x").set_value(42.3).run())
    assert "x < 42.3005? yes" in page_text(app).replace("\\", "")
    assert "x < 42.3005" in read(app, "path_0")


def test_of_a_deep_tree_only_the_path_and_its_forks_are_sent(open_page):
    app = open_page("row", data="bike_sharing", n_estimators=1, max_depth=12, view="paths")
    markup = pictures(app)["path_0"]["markup"]
    assert len(trace_of(app).rounds[0].trees[0].leaves) > 200
    assert markup.count('class="node"') <= 1 + 2 * 12 and len(markup) < 250_000


def test_a_pin_stays_while_the_current_run_changes(open_page, sound, choose):
    app = choose(open_page("compare"), "compare.tab", "trees")
    assert "Pin the current run, then" in page_text(app)
    app.button(key="pin").click().run().number_input(key="set_gamma").set_value(150.0).run()
    assert "Pinned: gamma = 0. Current: gamma = 150." in page_text(sound(app))
    assert "gained 120.3, less than γ = 150" in read(app, "explanation")  # StatQuest's gain
    sound(app.selectbox(key="set_data").set_value("iris").run())
    assert "trained again on the current rows" in page_text(app)
    assert "petal" in read(app, "tree_0")


def test_a_pin_that_cannot_be_trained_on_new_rows_is_not_said_to_have_been(open_page, sound):
    app = open_page("compare", data="ten_points").button(key="pin").click().run()
    sound(app.selectbox(key="set_data").set_value("rent").run())
    assert "cannot be used on them" in page_text(app) and "trained again" not in page_text(app)
    assert "Pinned" not in read(app, "runs")


def test_a_pin_that_needs_another_loss_on_new_rows_names_it(open_page, sound):
    app = open_page("compare", data="rent", objective="reg:absoluteerror").button(key="pin").click().run()
    assert "now binary:logistic" in page_text(sound(app.selectbox(key="set_data").set_value("xor").run()))


def test_a_sweep_draws_each_value_s_own_fit(open_page, sound, choose, downloads):
    app = choose(open_page("compare", n_estimators=3), "compare.mode", "sweep")
    sound(app.text_input(key="values_eta").set_value("0.1，0.5; 1 0.5").run())
    assert pictures(app).keys() == {"curves_0", "curves_1", "curves_2", "runs"}
    ends = downloads()["comparison.csv"].query("round == 1").set_index("run")["train-rmse"]
    # StatQuest's first tree: leaves of −10.5, 7 and −7.5, and two rows that miss theirs by 0.5.
    for eta in (0.1, 0.5, 1):
        squares = (1 - eta) ** 2 * (10.5**2 + 2 * 7**2 + 7.5**2) + 2 * 0.5**2
        assert ends[f"η = {eta}"] == pytest.approx((squares / 4) ** 0.5)


@pytest.mark.parametrize(("typed", "cause"), [("0.1", "from 2 to 6"), ("0.1, much", "much"), ("-1, 1", "-1")])
def test_a_sweep_of_bad_values_says_why_and_can_be_corrected(open_page, sound, choose, typed, cause):
    app = choose(open_page("compare"), "compare.mode", "sweep")
    sound(app.text_input(key="values_eta").set_value(typed).run())
    assert cause in page_text(app) and not pictures(app)
    assert pictures(sound(app.text_input(key="values_eta").set_value("0.1, 1").run()))


@pytest.mark.parametrize(
    "link", [{"data": "moons", "tree_method": "hist", "subsample": 0.9}, {"data": "rent"}], ids=str
)
def test_every_parameter_on_offer_sweeps_with_its_suggested_values(open_page, sound, choose, link):
    app = choose(open_page("compare", **link, n_estimators=1), "compare.mode", "sweep")
    for title in app.selectbox(key="compare.swept").options:
        sound(app.selectbox(key="compare.swept").set_value(title.rpartition("(")[2].rstrip(")")).run())
        assert "curves_1" in pictures(app) and not app.main.info, title
    assert SWEEPS.keys() == {name for name, each in PARAMETERS.items() if not each.choices} - set(AS_TEXT)


@pytest.mark.parametrize(
    ("data", "setting", "told"),
    [
        ("mushroom", {"enable_categorical": "true"}, "One run splits on sets of categories"),
        ("penguins", {"enable_categorical": "true"}, "split"),
        ("penguins", {"interaction_constraints": "[]"}, "no cut that the constraints allow"),
        ("sine", {"monotone_constraints": "x:-1"}, "monotone constraint"),
    ],
)
def test_a_run_with_categories_or_constraints_is_compared_with_a_plain_one(
    open_page, sound, choose, data, setting, told
):
    app = open_page("compare", data=data, n_estimators=1, pinned=f"data={data}&n_estimators=1", **setting)
    assert next(iter(setting)) in page_text(app).replace("\\", "")
    assert "fit_1" in pictures(sound(choose(app, "compare.tab", "fits")))
    assert told in read(sound(choose(app, "compare.tab", "trees")), "explanation")


@pytest.mark.parametrize("name", READY)
def test_each_ready_made_comparison_has_trees_that_differ(open_page, sound, choose, name):
    app = choose(choose(open_page("compare"), "compare.mode", "ready"), "compare.tab", "trees")
    sound(app.selectbox(key="compare.ready").set_value(name).run())
    assert read(app, "explanation").startswith("The trees first differ")
    sound(app.toggle(key="compare.on_own_rows").set_value(True).run())
    assert "dosage" in read(app, "tree_0").lower()


@pytest.mark.parametrize("native", ["true", "false"])
def test_the_beeswarm_speaks_of_grey_categories_only_if_it_has_them(open_page, native):
    link = {"data": "mushroom", "n_estimators": "1", "enable_categorical": native}
    app = open_page("results", "en", view="contributions", **link)
    (caption,) = (each.value for each in app.caption if "Each line is a feature" in each.value)
    assert ("So are categories" in caption) == (native == "true")


def test_a_whole_number_that_can_be_changed_has_no_decimals(open_page):
    app = open_page("row", "en", data="dosage", view="change")
    assert "New value (was 10)" in [each.label for each in app.number_input]
