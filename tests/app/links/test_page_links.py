"""A link opens what its sender sees, on every page."""

from urllib.parse import parse_qsl

import pytest

from tests.app.driving import page_text, pictures, run_of
from xgb_app.links.write_link import link_query

SHORT = {"n_estimators": 6}


def state_of(app):
    return app.session_state["visitor"]


@pytest.fixture
def received(open_page):
    """A second visitor opens the sender's link, and must see the same."""

    def opened(sender, errors=False):
        query = link_query(state_of(sender))
        fields = dict(parse_qsl(query, keep_blank_values=True))
        app = open_page(state_of(sender).page, errors=errors, **fields)
        assert pictures(app) and pictures(app) == pictures(sender)
        assert page_text(app) == page_text(sender)
        assert link_query(state_of(app)) == query
        return query

    return opened


def test_results_keeps_its_view_round_rows_and_threshold(open_page, received):
    app = (
        open_page("results", data="penguins", **SHORT)
        .button_group(key="results.tab")
        .set_value("errors")
        .run()
    )
    app.button_group(key="results.part").set_value(0).run().selectbox(key="results.positive").set_value(
        1
    ).run()
    state_of(app).results.confusion_cell = (0, 0)
    app.slider(key="rounds").set_value(2).run().slider(key="results.threshold").set_value(0.3).run()
    wanted = "view=errors&part=0&positive=2&threshold=0.3&cell=1,1&after=2"
    assert received(app) == f"data=penguins&n_estimators=6&{wanted}&lang=en"
    app.button_group(key="results.tab").set_value("fit").run().selectbox(key="charts.y_feature").set_value(-1)
    assert "&y=&" in received(app.run())


def test_follow_a_row_keeps_its_row_and_what_was_typed(open_page, received):
    app = open_page("row", data="penguins", **SHORT)
    state_of(app).row.number = 12
    app.button_group(key="row.tab").set_value("change").run()
    assert "follow=12" in received(app)
    received(app.number_input(key="changed_number").set_value(None).run())
    app.button_group(key="row.part").set_value(-1).run()
    app.number_input(key="typed_cell_flipper_length_mm").set_value(220.0)
    app.selectbox(key="typed_cell_island").set_value("Dream")
    app.selectbox(key="typed_label").set_value("Gentoo").run()
    assert "part=typed" in received(app.number_input(key="changed_number").set_value(31.5).run())


def test_compare_keeps_its_other_runs(open_page, received):
    app = open_page("compare", data="sine", eta=0.5, **SHORT).button(key="pin").click().run()
    app.number_input(key="set_gamma").set_value(2.0).run().button_group(key="compare.tab").set_value(
        "trees"
    ).run()
    assert "pinned=data%3Dsine%26" in received(app)
    app.button_group(key="compare.mode").set_value("sweep").run()
    app.text_input(key="values_eta").set_value("0.1，0.2 0.9").run()
    assert "pinned" not in received(app.selectbox(key="compare.first_run").set_value("η = 0.9").run())
    app.button_group(key="compare.mode").set_value("ready").run()
    received(app.selectbox(key="compare.ready").set_value("method").run())


def test_check_keeps_the_switch_that_makes_it_fail(open_page, received):
    app = open_page("check", data="dosage").toggle(key="check.other_lambda").set_value(True).run()
    assert "The check failed" in page_text(app)
    assert received(app, errors=True) == "data=dosage&other_lambda=1&lang=en"


def test_after_rounds_is_lowered_the_link_names_the_round_that_is_shown(open_page):
    app = open_page(data="sine", n_estimators=20, round=18, stage="leaves", select=2)
    app.select_slider(key="set_n_estimators").set_value(5).run()
    fields = dict(parse_qsl(link_query(state_of(app))))
    assert (fields["round"], fields["select"]) == ("5", "2")
    assert not open_page(**fields).main.info
    app.number_input(key="set_gamma").set_value(1e6).run()
    assert not open_page(**dict(parse_qsl(link_query(state_of(app))))).main.info


@pytest.mark.parametrize(
    ("page", "query", "notice"),
    [
        ("results", "view=errors&threshold=7&cell=0,1&after=-1", "threshold=7"),
        ("row", "follow=0&detour=0&part=typed&cells=[[[1],2]]", "follow=0"),
        ("row", 'view=change&part=typed&cells=[["Dosage","x"],[null,true]]&change=[["Dosage",1e300]]', ""),
        ("results", "view=nothing&metric=x&part=9&x=y&output=7", ""),
        ("compare", "pinned=data%3Duploaded", "pinned run could not be opened"),
        ("compare", "mode=sweep&sweep=n_estimators&values=1,9999", "values=1,9999"),
        ("compare", "mode=sweep&sweep=nothing&values=1,2", "values=1,2"),
        (
            "compare",
            "data=mushroom&n_estimators=1&pinned=n_estimators%3D160%26max_depth%3D12",
            "more training",
        ),
    ],
)
def test_a_damaged_choice_gives_a_working_page(open_page, page, query, notice):
    app = open_page(page, **dict(parse_qsl(query)))
    assert notice in page_text(app) and pictures(app)
    assert run_of(app)
