"""A lesson as the player reads it: its texts, its answer keys, and the first frame of each step."""

from collections.abc import Mapping
from typing import Any

from xgb_course.lessons.configured_picture import ConfiguredPicture, option_name, start_index
from xgb_course.lessons.lesson import ControlAnswer, Lesson, LessonQuestion, LessonStep, NumberAnswer
from xgb_course.lessons.picture import Control, Kind, Position
from xgb_course.player.frames import Parts, Reel, reels_of
from xgb_viz.charts.figure import Json
from xgb_viz.text.words import Words


def lesson_json(lesson: Lesson) -> Json:
    parts, words = Parts(), Words(lesson.language)
    texts = {
        key: getattr(lesson, key)
        for key in ("language", "topic", "goal", "recap", "explore", "explore_step", "sources")
    }
    steps = [step_json(step, words, parts) for step in lesson.steps]
    return texts | {"steps": steps, "waits": lesson.waits_for_answer, "parts": parts.values}


def step_json(step: LessonStep, words: Words, parts: Parts) -> Json:
    return {
        "picture": step.picture.name,
        "heading": step.heading,
        "text": step.text,
        "after": step.after,
        "mistake": step.mistake and step.mistake._asdict(),
        "question": step.question and question_json(step.question),
        "reels": {name: reel_json(reel, parts) for name, reel in reels_of(step, words).items()},
    }


def reel_json(reel: Reel, parts: Parts) -> Json:
    picture = reel.picture
    controls = [control_json(control, reel.words) for control in picture.moving]
    return {"controls": controls, "first": reel.frame(picture.start, parts), "files": reel.file_count}


def control_json(control: Control, words: Words) -> Json:
    return {
        "name": control.name,
        "label": words(f"picture.control.{control.name}"),
        "kind": control.kind.name.lower(),
        "keys": list(map(option_key, control.options)),
        "titles": [option_name(option, words) for option in control.options],
        "start": start_index(control),
    }


def option_key(option: Any) -> str:
    """As a link's `moves` writes it."""
    return str(option).removesuffix(".0")


def position_of(picture: ConfiguredPicture, moves: Mapping[str, str]) -> Position:
    """A move that a control does not offer leaves it at its start."""
    at = picture.start
    for control in (control for control in picture.controls if control.name in moves):
        chosen = tuple(each for each in control.options if option_key(each) in moves[control.name].split(" "))
        at[control.name] = chosen if control.kind is Kind.ANY_OF else next(iter(chosen), control.start)
    return at


def question_json(question: LessonQuestion) -> Json:
    texts = {"ask": question.ask, "explanation": question.explanation, "hint": question.hint}
    match question.answer:
        case NumberAnswer(right, slips, allowance):
            wrong = [slip._asdict() for slip in slips]
            return texts | {"kind": "number", "right": right, "slips": wrong, "allowance": allowance}
        case ControlAnswer(key, slips):
            wrong = [{"key": option_key(slip.value), "why": slip.why} for slip in slips]
            accepted = [option_key(value) for value in sorted(key.accepted)]
            return texts | {"kind": "control", "control": key.control, "accepted": accepted, "slips": wrong}
    return texts | {"kind": "choice", "options": [option._asdict() for option in question.answer]}
