import random

import pytest

from xgb_course.marking import RIGHT, UNREADABLE, WRONG, Marking, Slip, Verdict, mark_number, slipped
from xgb_viz.text.words import Words


@pytest.mark.parametrize(
    ("right", "texts"),
    [
        (-0.75, ["-0.75", "−0.75", "-0,75", "-3/4", "3/-4", "－０．７５", "－３／４", "-¾", "- .75", "-75%"]),
        (-0.75, ["w = -0.75", "(−0.75)", " -0。75 ", "-7.5e-1", "-1,5/2", "-(3/4)", "(-3)/4", "－０，７５"]),
        (1.5, ["1½", "1 1/2", "+1.5", "3 ÷ 2", "1.50"]),
        (1234.0, ["1234", "1,234", "1 234", "1.234,0"]),
        (1.234, ["1,234", "1.234", "1.23", "1.2"]),
        (2 / 3, ["0.67", "0.667", "0.66", "0.6666666", "2/3", "≈0.67"]),
        (0.8047, ["0.805", "0.80", "0.8"]),
        (400 / 3, ["133.33", "133", "133.3"]),
        (0.30000001192, ["0.3", "3/10"]),
        (3e-8, ["0", "-0", "0.0"]),
    ],
)
def test_ways_to_write_the_right_number(right, texts):
    assert {text: mark_number(text, right) for text in texts} == dict.fromkeys(texts, RIGHT)


@pytest.mark.parametrize(
    ("right", "text"),
    [(0.3, "0"), (0.004, "0.00"), (0.55, "0.7"), (19.2, "20"), (54, "53"), (2 / 3, "0.68"), (1234, "1.234")],
)
def test_what_is_no_rounding(right, text):
    assert mark_number(text, right) == WRONG


@pytest.mark.parametrize(("right", "text"), [(1 / 3, "0.3"), (0.5498, "0.5"), (1.5, "2"), (0.75, "1")])
def test_one_digit_is_too_rough(right, text):
    assert mark_number(text, right) == slipped(Slip.ROUGH)


@pytest.mark.parametrize(
    "text", ["", " ", "abc", "1/0", "nan", "inf", "1e999", "1e99999999999999999999", "2²", "1..2", "9" * 5000]
)
def test_unreadable_text_is_no_attempt(text):
    assert mark_number(text, 22) == UNREADABLE
    assert not UNREADABLE.tried


def test_slips_are_named():
    # G = 9, H = 3 and λ = 3 give w = −1.5.
    slips = {Slip.NO_LAMBDA: -3, Slip.ETA_IN_WEIGHT: -0.45}
    marked = [mark_number(text, -1.5, slips) for text in ("-3/2", "-3", "-0,45", "1.5", "7")]
    assert marked == [RIGHT, *map(slipped, (Slip.NO_LAMBDA, Slip.ETA_IN_WEIGHT, Slip.SIGN)), WRONG]


def test_a_slip_that_changes_nothing_is_not_held_against_the_student():
    assert mark_number("-3", -3, {Slip.NO_LAMBDA: -3, Slip.NO_ETA: float("nan")}) == RIGHT


def test_a_slip_close_to_the_answer_is_still_told_apart():
    slips = {Slip.UNCHANGED: 152.1}
    assert mark_number("152.1", 152.4, slips) == slipped(Slip.UNCHANGED)
    assert mark_number("152.0", 152.4, slips) != RIGHT
    assert mark_number("152.4", 152.4, slips) == RIGHT


def test_any_text_is_marked_without_an_error():
    draw = random.Random(0)
    texts = ["".join(draw.choices("0123456789.,-+/ e%()½²=−０'", k=draw.randint(1, 9))) for _ in range(3000)]
    assert {mark_number(text, 1.0).verdict for text in texts} == set(Verdict)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_marking_has_its_own_words(language):
    markings: list[Marking] = [RIGHT, WRONG, UNREADABLE, *map(slipped, Slip)]
    assert len({marking.worded(Words(language)) for marking in markings}) == len(markings)
