"""From the text of a lesson file to a `Lesson`. Every fault is named; docs/course.md describes the format."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from xgb_core.support.errors import InputError
from xgb_course.lessons.configured_picture import ConfiguredPicture, figures_of
from xgb_course.lessons.first_format import as_steps
from xgb_course.lessons.lesson import PARTS, Heading, Lesson, LessonStep, Mistake
from xgb_course.lessons.picture_settings import configured, picture_named, set_by_step
from xgb_course.lessons.placeholders import formula
from xgb_course.lessons.prose import Prose
from xgb_course.lessons.question_reader import read_question
from xgb_course.toml_tables import Holds, Table, checked, holds, in_language, toml_table
from xgb_viz.text.words import Words

VERSION = 2
MOST_STEPS = 40
LESSON = dict.fromkeys(("version", "place", "minutes", "explore_step"), Holds.NUMBER) | {"part": Holds.NAME}
LESSON |= dict.fromkeys(("title", "topic", "goal", "recap", "explore"), Holds.TEXT)
LESSON |= {"sources": Holds.LIST, "example": Holds.TABLE, "step": Holds.LIST}
STEP = {"picture": Holds.NAME, "at": Holds.TABLE, "controls": Holds.LIST, "show": Holds.LIST}
STEP |= dict.fromkeys(("heading", "text", "formula", "numbers", "after", "caption"), Holds.TEXT)
STEP |= {"question": Holds.TABLE, "mistake": Holds.TABLE}
MISTAKE = dict.fromkeys(Mistake._fields, Holds.TEXT)


def lesson_table(source: str, words: Words) -> Table:
    table = toml_table(source)
    if not {"version", "step"} & table.keys():
        return as_steps(table, words)
    if table.get("version") != VERSION:
        raise InputError("lesson_version", version=VERSION)
    table = checked(table, "", LESSON, "title step", words.language)
    if table.get("part", "own") not in PARTS:
        raise InputError("not_a_choice", name="part", value=table["part"], choices=", ".join(PARTS))
    if len(table["step"]) > MOST_STEPS:
        raise InputError("lesson_too_many_steps", most=MOST_STEPS)
    return table


@lru_cache(maxsize=256)
def read_heading(source: str, words: Words) -> Heading:
    table = lesson_table(source, words)
    return Heading(**{key: table[key] for key in Heading._fields if key in table})


@lru_cache(maxsize=64)
def read_lesson(source: str, words: Words) -> Lesson:
    table = lesson_table(source, words)
    version, examples = table["version"], table.get("example", {})
    for name, changes in examples.items():
        picture_named(name)
        if not isinstance(changes, dict):
            raise InputError("lesson_not_table", key=f"example.{name}")
    pictures: dict[str, ConfiguredPicture] = {}  # each as the latest step left it
    steps: list[LessonStep] = []
    for number, entry in enumerate(table["step"], 1):
        try:
            step = checked(entry, "step.", STEP, "picture" * (not steps), words.language)
            name = step["picture"] if "picture" in step else steps[-1].picture.name
            before = pictures.get(name) or configured(name, examples.get(name, {}), version)
            pictures[name] = set_by_step(before, step, "at" if version > 1 else "start")
            steps.append(read_step(step, pictures[name], words, version))
        except InputError as error:
            if version == 1:
                raise
            raise InputError("lesson_step", number=number, cause=error.worded(words.language)) from error
    explored, numbers = table.get("explore_step", len(steps)), range(1, len(steps) + 1)
    if explored not in numbers:
        raise InputError("not_a_choice", name="explore_step", value=explored, choices=f"1–{len(steps)}")
    opening, ending = (prose_at(steps[i].picture, words, version) for i in (0, -1))
    return Lesson(
        words.language,
        opening.inline(table.get("topic", "")),
        opening.inline(table.get("goal", "")),
        tuple(steps),
        ending.block(table.get("recap", "")),
        ending.block(table.get("explore", "")),
        int(explored),
        tuple(ending.inline(source_text(entry, words)) for entry in table.get("sources", ())),
        waits_for_answer=version == 1,
    )


def prose_at(picture: ConfiguredPicture, words: Words, version: int) -> Prose:
    return Prose(figures_of(picture.view(picture.start, words, False), words, False), words, version)


def source_text(entry: Any, words: Words) -> str:
    if not holds(entry, Holds.TEXT):
        raise InputError("lesson_not_text", key="sources")
    return in_language(entry, words.language)


def read_step(step: Table, picture: ConfiguredPicture, words: Words, version: int) -> LessonStep:
    if version > 1 and not any(step.get(key) for key in ("text", "question", "mistake")):
        raise InputError("lesson_key_missing", key="step.text")
    view, prose = picture.view(picture.start, words, False), prose_at(picture, words, version)
    question = read_question(step["question"], view, prose) if "question" in step else None
    if question and question.hides:
        prose = replace(prose, secret=frozenset(view.answers))
    mistake = None
    if "mistake" in step:
        entry = checked(step["mistake"], "mistake.", MISTAKE, "belief fact", words.language)
        mistake = Mistake(prose.inline(entry["belief"]), prose.block(entry["fact"]))
    # These are written anew at each position, but their faults are named now.
    for key in ("formula", "numbers"):
        formula(step.get(key, ""), prose.figures)
    Prose(prose.figures, words).inline(step.get("caption", ""))
    return LessonStep(
        picture,
        prose.plain(step.get("heading", "")),
        prose.block(step.get("text", "")),
        prose.block(step.get("after", "")),
        step.get("formula", ""),
        step.get("numbers", ""),
        step.get("caption"),
        question,
        mistake,
    )
