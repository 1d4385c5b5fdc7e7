"""What every lesson of the course promises its reader."""

import re

import pytest
from markupsafe import Markup

from tests.course.lessons import CHOSEN, SLID, TYPED, lesson
from xgb_course.lessons.files import lesson_files
from xgb_course.player.frames import Parts, reels_of
from xgb_course.player.lesson_data import lesson_json
from xgb_viz.text.words import Words

NUMBERS = [int(name) for name in lesson_files("en")]
# Each term or symbol, with the lesson and the step that teach it.
TAUGHT = {
    "leaf|leaves": (15, 4),
    "overfit": (15, 7),
    "base score": (2, 1),
    "ensemble": (2, 6),
    "RMSE": (3, 1),
    "η": (3, 3),
    "variance": (16, 3),
    "validation": (13, 2),
    "gradient": (4, 2),
    "margin": (9, 2),
    "Hessian": (5, 2),
    "λ|objective": (6, 4),
    r"\bgain\b(?!\. Look)": (7, 3),
    r"\bcover\b": (10, 2),
    "quantiles": (12, 2),
    "interaction": (19, 3),
}


def prose_of(step):
    texts = [step.heading, step.text, step.after, *(step.mistake or ())]
    if step.question:
        texts += [step.question.ask, step.question.explanation]
        texts += (
            [option.text for option in step.question.answer] if type(step.question.answer) is tuple else []
        )
    return Markup(" ".join(texts)).striptags()


def explored(number):
    shown = lesson(number)
    picture = shown.steps[shown.explore_step - 1].picture
    return picture.view(picture.start, Words(), False).run.trace


@pytest.mark.parametrize("number", NUMBERS)
def test_a_lesson_is_a_short_chain_of_steps_that_each_change_the_picture(number):
    shown = lesson(number)
    words = " ".join([shown.goal, shown.recap, shown.explore, *map(prose_of, shown.steps)]).split()
    assert 500 <= len(words) <= 900
    assert shown.recap and shown.explore and shown.sources
    reels = [step["reels"]["open"] for step in lesson_json(shown)["steps"]]
    pictures = [(reel["first"]["rows"], reel["controls"]) for reel in reels]
    assert all(map(tuple.__ne__, pictures, pictures[1:]))


@pytest.mark.parametrize("number", NUMBERS)
def test_a_lesson_asks_two_or_three_questions_and_one_is_about_the_idea(number):
    """The browser tests answer those that are listed."""
    asked = {(number, i) for i, step in enumerate(lesson(number).steps, 1) if step.question}
    assert asked == {place for place in TYPED | CHOSEN | SLID if place[0] == number}
    assert len(asked) in (2, 3) and asked & CHOSEN.keys()


def test_no_step_or_caption_uses_a_term_before_it_is_taught():
    first_met = {}
    for number in NUMBERS[: NUMBERS.index(19) + 1]:
        for i, step in enumerate(lesson(number).steps, 1):
            caption = reels_of(step, Words())["open"].frame(step.picture.start, Parts())["caption"]
            text = f"{prose_of(step)} {caption}".replace("That leaves", "")
            first_met = {term: (number, i) for term in TAUGHT if re.search(term, text)} | first_met
    assert first_met == TAUGHT


def test_an_ending_opens_a_run_in_which_its_task_can_be_done():
    assert not explored(10).trees[1].root.split
    assert explored(11).problem.train.X.size > (explored(11).problem.train.X > 0).sum()  # some are missing
    assert explored(12).params.tree_method == "hist" and len(explored(12).trees[0].leaves) > 2


def test_a_long_sum_may_end_a_line_and_a_short_formula_may_not():
    question = lesson(7).steps[3].question
    assert "=\N{NO-BREAK SPACE}81 +\N{NO-BREAK SPACE}54" in question.explanation
    assert "λ\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}1" in question.ask
