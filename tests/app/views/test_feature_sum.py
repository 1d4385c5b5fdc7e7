"""Follow a row: the sum by feature, and choosing the row by its number."""

from urllib.parse import parse_qsl

import pytest

from tests.app.driving import page_text, pictures, run_of
from tests.app.test_row_numbers import fitted, uploaded
from tests.viz.reading import text
from xgb_app.links.write_link import link_query
from xgb_app.runs.chosen_run import Run

LEVELS = {"features_chart", "feature_trees", "feature_leaves", "leaf_working"}


@pytest.mark.parametrize(
    "link",
    [
        {"data": "penguins", "language": "zh"},
        {"data": "mushroom", "part": "typed"},
        {"data": "ten_points", "algorithm": "adaboost"},
        {"data": "dosage", "gamma": 1e9, "why": ""},
        {"data": "diabetes", "why": "no such feature", "why_tree": 99, "why_leaf": 99},
    ],
    ids=str,
)
def test_every_level_is_drawn(open_page, link):
    assert pictures(open_page("row", by="feature", n_estimators=2, **link)).keys() >= LEVELS


def test_a_feature_that_no_tree_tests_says_so(open_page):
    app = open_page("row", data="diabetes", n_estimators=1, max_depth=1, by="feature", why="sex")
    assert "contribution is 0" in text(pictures(app)["feature_trees_sum"]["markup"])
    assert "never tests this feature" in page_text(app)


@pytest.mark.parametrize(
    ("page", "link"),
    [
        ("row", "by=feature&why=bp&why_tree=3&why_leaf=6"),
        ("row", "by=feature&why=&why_tree=2"),
        ("results", "view=dependence&depends=bp&colour=bmi"),
        ("results", "view=dependence&colour="),
    ],
)
def test_a_link_keeps_what_is_opened(open_page, page, link):
    fields = dict(parse_qsl(f"data=diabetes&{link}", keep_blank_values=True))
    app, plain = open_page(page, **fields), open_page(page, **dict(list(fields.items())[:2]))
    assert link_query(app.session_state["visitor"]) == f"data=diabetes&{link}&lang=en"
    assert pictures(app) != pictures(plain)


def test_a_typed_number_is_found_in_any_set_or_said_to_be_absent(open_page):
    app = open_page("row", data="dosage")
    app.session_state["visitor"].run = Run.of_trace(fitted(uploaded()), "run.boostlab")
    held_out = int(run_of(app.run()).trace.problem.row_sets[1].numbers.max())

    def typed(number):
        app.number_input(key="row.number").set_value(number).run()
        label = text(pictures(app)["row_summary"]["markup"]).split("label")[1].split()[0]
        return int(label) // 10, [notice.value.replace("\\", "") for notice in app.main.info]

    assert typed(held_out - 1) == (held_out - 1, [])
    assert typed(held_out) == (held_out, []) and app.button_group(key="row.part").value == 1
    assert typed(7) == (6, ["Row 7 is not in this run, so row 6 is shown."])
    assert typed(7) == (8, ["Row 7 is not in this run, so row 8 is shown."])
    assert typed(99) == (40, ["Row 99 is not in this run, so row 40 is shown."])
