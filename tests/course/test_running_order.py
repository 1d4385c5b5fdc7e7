"""The file of a running order, and the two that are shipped."""

import re
from itertools import accumulate
from pathlib import Path

import pytest

from xgb_core import InputError
from xgb_course.lessons.files import lesson_files
from xgb_course.lessons.reference import REFERENCES
from xgb_course.running_order import (
    SHIPPED,
    LectureView,
    RunningOrder,
    order_bytes,
    read_order,
    shipped_order,
)
from xgb_viz.text.words import Words

VERSION_1 = """format = "boostlab running order"
version = 1
title = "Week 3"

[[view]]
link = "http://192.0.2.7:8501/boost/lessons?lesson=7&step=2"
notes = "Vote first."
minutes = 5
steps = 2

[[view]]
link = "/?data=iris"
"""


def test_version_1_is_read_and_a_link_loses_its_server():
    views = (LectureView("/lessons?lesson=7&step=2", "", "Vote first.", 5, 2), LectureView("/?data=iris"))
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        assert read_order(VERSION_1.replace("\n", "\r\n").encode(encoding), "zh") == RunningOrder(
            "Week 3", views
        )


def test_the_running_order_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text("utf-8")
    (view,) = read_order(manual.split("```toml\n")[1].split("```")[0].encode(), "en").views
    assert (view.page, view.fields, view.steps) == ("lessons", {"lesson": "7", "step": "2"}, 3)


def test_any_notes_come_back_as_they_were_typed():
    notes = 'Write \\frac{G}{H} and "增益".\n\n[[view]]\n\'\'\' """ <b>'
    order = RunningOrder('a "b"', (LectureView("/results?data=iris", "x\\y", notes, 3), LectureView("/")))
    assert read_order(order_bytes(order), "en") == order


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("running order", "run", "does not begin with format"),
        ("version = 1", "version = 2", "newer Boostlab"),
        ("boost/lessons", "elsewhere", "In view 1: “http://192.0.2.7:8501/elsewhere"),
        ("192.0.2.7", "[", "not a link"),
        ('link = "/?data=iris"', "", "In view 2: view.link is missing"),
        ("minutes = 5", "minutes = 2.5", "whole number"),
        ("steps = 2", "steps = -1", "whole number"),
        ("Vote first.", "x" * 2001, "longer than 2,000"),
        ("notes =", "note =", "view.note,"),
        ('"/?data=iris"', '"/"' + '\n[[view]]\nlink = "/"' * 60, "at most 60 views"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_is_named(old, new, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        read_order(VERSION_1.replace(old, new).encode(), "en")


def test_the_shipped_lectures_fill_their_time_and_the_short_one_reaches_the_gain():
    one, two = (shipped_order(name, "en") for name in SHIPPED)
    assert (one.minutes, two.minutes) == (90, 180)
    assert 90 in accumulate(view.minutes for view in two.views)
    assert "/lessons?lesson=7" in [view.link for view in one.views]


@pytest.mark.parametrize("name", SHIPPED)
def test_the_shipped_lectures_name_lessons_that_exist_and_are_in_both_languages(name):
    files = lesson_files("en")
    named = files | {file.path.stem: file for file in files.values()}
    for view, chinese in zip(shipped_order(name, "en").views, shipped_order(name, "zh").views, strict=True):
        assert view.notes != chinese.notes and view.title != chinese.title
        if view.page == "lessons" and view.fields["lesson"] not in REFERENCES:
            assert view.steps <= len(named[view.fields["lesson"]].read(Words()).steps)
