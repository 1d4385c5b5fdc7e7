"""Preparing a running order, and opening its views."""

import json

import pytest

from tests.app.driving import page_text, upload
from xgb_course.running_order import SHIPPED, LectureView, RunningOrder, order_bytes, shipped_order

OWN = RunningOrder(
    "Week 3", (LectureView("/results?data=iris&n_estimators=2&view=fit", "Fit", "Ask *why*."),)
)


def lecture_of(app):
    return app.session_state["visitor"].lecture


def bar_of(app):
    return next(
        json.loads(p.proto.json) for p in app.get("bidi_component") if p.proto.component_name == "lecture"
    )


def test_views_are_edited_moved_and_removed_and_nothing_is_lost_by_a_slip(open_page, sound):
    app = open_page("lectures").button(key="use_one-lecture").click().run()
    first, second, *rest = lecture_of(app).order.views
    app.text_area(key="view_0_notes").set_value("Mine").run()
    sound(app.button(key="down_view_0").click().run())
    assert [view.link for view in lecture_of(app).order.views[:2]] == [second.link, first.link]
    assert app.text_area(key="view_1_notes").value == "Mine"
    edited = lecture_of(app).order
    for slip in ("remove_view_1", "clear_order", "use_two-lectures"):
        assert lecture_of(app.button(key=slip).click().run()).order != edited
        assert lecture_of(app.button(key="undo_order").click().run()).order == edited
    assert edited.views[2:] == tuple(rest)


def test_a_saved_order_opens_and_starts_and_a_bad_file_changes_nothing(open_page, sound):
    app = sound(upload(open_page("lectures"), "order_file", "week.toml", order_bytes(OWN)))
    upload(app, "order_file", "lesson.toml", "version = 2")
    assert "lesson.toml cannot be used" in page_text(app)
    visitor = sound(app.button(key="start").click().run()).session_state["visitor"]
    shown = visitor.page, visitor.run.source.name, visitor.results.tab, visitor.place.presenting
    assert shown == ("results", "iris", "fit", True)
    assert bar_of(app)["notes"] == "Ask *why*."


@pytest.mark.parametrize(
    "view",
    {v.link: v for n in SHIPPED for v in shipped_order(n, "en").views if v.page != "lessons"}.values(),
    ids=lambda view: view.link,
)
def test_the_shipped_views_of_runs_open_with_no_complaint(open_page, view):
    app = open_page(view.page, **view.fields)
    assert "link" not in " ".join(notice.value for notice in app.main.info)
    assert app.session_state["visitor"].run.source.name == view.fields["data"]
