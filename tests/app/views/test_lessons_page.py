"""What the Lessons page tells its player, and what it does with the player's reports."""

import json
from types import SimpleNamespace
from unittest import mock

import numpy as np
import pytest

from tests.app.driving import page_text
from xgb_app.links.write_link import link_query
from xgb_app.views.lessons import live_player
from xgb_course.lessons.files import lesson_files
from xgb_viz.text.words import Words

NOTHING_PRESSED = SimpleNamespace(present=None, open=None)


def player_of(app):
    return next(
        part.proto for part in app.main.get("bidi_component") if part.proto.component_name == "lessons"
    )


@pytest.mark.parametrize(
    "link",
    [
        {"lesson": "7"},
        {"lesson": "6", "step": "4", "moves": "reg_lambda:7", "answer": "1"},
        {"lesson": "7", "picture": "2", "answer": "1"},
        {"lesson": "glossary"},
    ],
)
def test_a_link_reaches_the_player_and_is_what_share_gives(open_page, link):
    app, query = open_page("lessons", "zh", **link), "&".join(map("=".join, link.items()))
    told = json.loads(player_of(app).json)
    assert (told["query"], told["language"], bool(told["opened"])) == (query, "zh", True)
    assert link_query(app.session_state["visitor"]) == f"{query}&lang=zh"


def test_a_bare_link_leaves_the_place_to_the_browser(open_page):
    assert json.loads(player_of(open_page("lessons")).json)["opened"] is None


def test_a_damaged_field_is_named_and_the_rest_counts(open_page):
    app = open_page("lessons", lesson=6, moves="x", step=0)
    assert "moves=x" in page_text(app) and "step=0" in page_text(app)
    assert json.loads(player_of(app).json)["query"] == "lesson=6"


@pytest.mark.parametrize("name", lesson_files("en"))
def test_a_lesson_s_last_run_opens_in_step_through(open_page, sound, name):
    steps = lesson_files("en")[name].read(Words()).steps
    view = steps[-1].picture.view(steps[-1].picture.start, Words(), False)
    app = open_page("lessons", lesson=name)
    pressed = iter([SimpleNamespace(present=None, open=f"lesson={name}&step={len(steps)}")])
    with mock.patch.object(live_player, "component", lambda *_: lambda **_: next(pressed, NOTHING_PRESSED)):
        visitor = sound(app.run()).session_state["visitor"]
    assert (visitor.page, visitor.place.step) == ("step", view.step)
    rounds = len(view.run.trace.rounds)
    np.testing.assert_array_equal(visitor.run.trace.margins(rounds), view.run.trace.margins(rounds))
