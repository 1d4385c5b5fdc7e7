"""A small reader of Moodle's cloze questions, by the rules in Moodle's source, marks answers."""

import html
import re
from functools import cache
from xml.etree import ElementTree

import pytest

from tests.course.homework.students import work
from xgb_course.homework.moodle import gap_text, moodle_xml
from xgb_course.worksheets import KINDS
from xgb_course.worksheets.exercise import exercise
from xgb_viz.text.words import Words

STUDENTS, SEED = 10, 500
GAP = re.compile(r"\{1:(NUMERICAL|MULTICHOICE):(.*?)(?<!\\)\}", re.DOTALL)
ANSWER = re.compile(r"(=|%0%)?(.+?)(?:(?<!\\)#(.*))?")
NUMBER = re.compile(r"(-?[0-9]+(?:\.[0-9]+)?):([0-9]+(?:\.[0-9]+)?)")


def marking(gap, typed):
    """Whether it is right, and the feedback. The first answer that matches wins."""
    kind, answers = gap
    for share, answer, feedback in (ANSWER.fullmatch(each).groups() for each in answers.split("~")):
        if kind == "MULTICHOICE":
            matches = html.unescape(answer) == typed
        else:
            matches = (
                answer == "*"
                or abs(float((n := NUMBER.fullmatch(answer))[1]) - float(typed)) <= float(n[2]) + 1e-14
            )
        if matches:
            return share == "=", html.unescape(feedback or "")
    raise AssertionError(f"{typed} matches nothing")


def asked(table, t):
    """The boxes that docs/exercises.md says a question asks, in the order of its gaps."""
    last, cuts, adaboost = len(table.y), range(1, 6), table.kind == "adaboost"
    names = (
        [f"weight.{last}", *(f"e.{c}" for c in cuts)]
        if adaboost
        else [f"g.{last}", f"h.{last}", *(f"gain.{c}" for c in cuts)]
    )
    names += [
        "cut.1",
        *(f"{name}.{side}" for side in (1, 2) for name in ("vote" if adaboost else "w", "leaf")),
    ]
    names += [f"m.{last}", *[f"p.{last}"] * (table.kind == "classification")]
    return ["0.m.1"] * (t == 1 and table.kind == "regression") + [f"{t}.{name}" for name in names]


@cache
def questions(kind, language="en"):
    """Each question's table, and its gaps by box."""
    quiz = ElementTree.fromstring(moodle_xml(kind, SEED, STUDENTS, language))
    assert [each.get("type") for each in quiz] == ["category", *["cloze"] * STUDENTS] * 2
    found = []
    for n, question in enumerate(quiz.findall("question[@type='cloze']")):
        table, text = exercise(kind, SEED + n), question.findtext("questiontext/text")
        assert not re.search("[{}]", GAP.sub("", text) + question.findtext("generalfeedback/text"))
        found.append((table, dict(zip(asked(table, 1 + n // STUDENTS), GAP.findall(text), strict=True))))
    return found


def in_decimals(text):
    above, _, below = text.partition("/")
    return f"{int(above) / int(below):.3f}" if below else text


@pytest.mark.parametrize(("kind", "language"), [*zip(KINDS, ("zh", "en", "en"), strict=True)])
def test_right_working_passes_and_a_near_miss_does_not(kind, language):
    for table, gaps in questions(kind, language):
        for answers in (work(table), work(table, carries=False), work(table, decimals=2, carries=False)):
            assert [
                name for name, gap in gaps.items() if not marking(gap, in_decimals(answers[name]))[0]
            ] == []
        for name, gap in gaps.items():
            if gap[0] == "NUMERICAL":
                assert not marking(gap, 1.02 * abs(float(in_decimals(work(table)[name]))) + 0.03)[0]
            else:
                assert gap[1].count("=") == 1


@pytest.mark.parametrize(
    ("kind", "slip", "box"),
    [
        ("classification", "sign", "1.g"),
        ("classification", "no_lambda", "1.gain"),
        ("classification", "half", "1.gain"),
        ("classification", "no_eta", "1.leaf"),
        ("adaboost", "alpha_doubled", "1.leaf"),
    ],
)
def test_a_usual_slip_earns_nothing_and_is_named(kind, slip, box):
    told = [
        marking(gap, work(table, slip)[name])
        for table, gaps in questions(kind)
        for name, gap in gaps.items()
        if name.startswith(f"{box}.") and abs(float(work(table)[name])) > 0.1
    ]
    assert len(told) >= STUDENTS
    assert set(told) == {(False, Words()(f"slip.{slip}"))}


def test_each_round_has_one_category_and_feedback_cannot_end_its_gap():
    quiz = ElementTree.fromstring(moodle_xml("adaboost", 1, 1, "zh"))
    paths = [each.text.split("/") for each in quiz.findall("question/category/text")]
    assert [(path[:2], path[3:]) for path in paths] == [(["$course$", "top"], [f"第 {t} 轮"]) for t in (1, 2)]
    assert all(each.get("format") for each in quiz.iter("info"))  # the importer reads it unchecked
    (gap,) = GAP.findall(f"{{1:NUMERICAL:=1:0#{gap_text('a} <b> ~ #')}~%0%*#no}}")
    assert marking(gap, "2") == (False, "no")
