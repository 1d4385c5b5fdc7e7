"""From a step's `question` to its key, with a diagnosis for each wrong answer that can be foreseen."""

from dataclasses import replace
from math import isfinite
from numbers import Real
from typing import Any

from xgb_core.support.errors import InputError
from xgb_course.lessons.configured_picture import option_name
from xgb_course.lessons.lesson import ControlAnswer, LessonQuestion, NumberAnswer, Option, WrongNumber
from xgb_course.lessons.picture import ControlValue, Number, Pick, View
from xgb_course.lessons.placeholders import figure_named
from xgb_course.lessons.prose import Prose
from xgb_course.marking import Slip
from xgb_course.toml_tables import Holds, Table, checked
from xgb_viz.text.markup import tag
from xgb_viz.text.numerals import NOISE

QUESTION = dict.fromkeys(("ask", "explanation", "hint"), Holds.TEXT)
QUESTION |= {"answer": Holds.FIGURE, "slip": Holds.LIST, "option": Holds.LIST, "hide": Holds.SWITCH}
SLIP = {"value": Holds.FIGURE, "why": Holds.TEXT}
OPTION = {"text": Holds.TEXT, "right": Holds.SWITCH, "why": Holds.TEXT}


def read_question(entry: Table, view: View, prose: Prose) -> LessonQuestion:
    asked = checked(entry, "question.", QUESTION, "ask explanation", prose.words.language)
    name = asked.get("answer")
    if (name is None) == ("option" not in asked) or ("slip" in asked and name is None):
        raise InputError("lesson_question_kind")
    if prose.version == 1 and name not in view.answers:
        raise InputError("lesson_answer", name=name, names=", ".join(view.answers) or "–")
    hides = bool(view.answers) and asked.get("hide", name in view.answers)
    before = replace(prose, secret=frozenset(view.answers)) if hides else prose
    return LessonQuestion(
        before.block(asked["ask"]),
        options(asked["option"], before) if name is None else answer_key(asked, view, before),
        prose.block(asked["explanation"]),
        before.block(asked.get("hint", "")),
        hides,
    )


def options(entries: list[Any], prose: Prose) -> tuple[Option, ...]:
    listed = [checked(entry, "option.", OPTION, "text", prose.words.language) for entry in entries]
    if len(listed) < 2 or sum(entry.get("right", False) for entry in listed) != 1:
        raise InputError("lesson_options")
    if not all(entry.get("right") or entry.get("why") for entry in listed):
        raise InputError("lesson_key_missing", key="option.why")
    return tuple(
        Option(prose.inline(entry["text"]), entry.get("right", False), prose.block(entry.get("why", "")))
        for entry in listed
    )


def answer_key(asked: Table, view: View, prose: Prose) -> NumberAnswer | ControlAnswer | tuple[Option, ...]:
    words = prose.words
    answer = view.answers.get(asked["answer"]) or Number(number_of(asked["answer"], prose))
    if isinstance(answer, Pick):
        hint = prose.block(asked.get("hint", ""))
        return tuple(
            Option(prose.inline(option_name(c, words)), c == answer.value, hint) for c in answer.among
        )
    listed = [checked(entry, "slip.", SLIP, "value why", words.language) for entry in asked.get("slip", ())]
    own = [WrongNumber(number_of(entry["value"], prose), prose.block(entry["why"])) for entry in listed]
    if isinstance(answer, ControlValue):
        return ControlAnswer(answer, tuple(own))
    right = float(answer.value)
    usual = dict(answer.slips)
    usual.setdefault(Slip.SIGN, -right)
    named = (WrongNumber(float(value), tag("p", words(f"slip.{slip}"))) for slip, value in usual.items())
    # A slip that makes no difference here cannot be told from the right answer.
    slips = [s for s in (*own, *named) if isfinite(s.value) and abs(s.value - right) > NOISE * abs(right)]
    allowance = abs(float(usual[Slip.UNCHANGED]) - right) / 2 if Slip.UNCHANGED in usual else None
    return NumberAnswer(right, tuple(slips), allowance or None)


def number_of(value: str | float, prose: Prose) -> float:
    figure = figure_named(value, prose.figures) if isinstance(value, str) else value
    if not isinstance(figure, Real) or not isfinite(figure):
        raise InputError("lesson_not_numeric", name=value)
    return float(figure)
