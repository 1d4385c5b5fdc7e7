"""The file that a student hands in. assets/browser/homework.js writes it; docs/exercises.md states it."""

import json
import zlib
from collections.abc import Mapping
from datetime import UTC, datetime
from enum import StrEnum, auto
from typing import Any, NamedTuple

from xgb_core.support.catalogues import LANGUAGES
from xgb_course.homework.assignment import (
    VERSION,
    Assignment,
    Ticket,
    data_in,
    read_assignment,
    read_ticket,
    text_of,
)
from xgb_course.homework.class_list import Student

FORMAT = "boostlab answers"
DAMAGE = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError)


class Fault(StrEnum):
    """Why a file is not marked."""

    DAMAGED = auto()
    ALTERED = auto()
    NOT_AS_SET = auto()  # it is sound in itself, but differs from the key
    REPEATED = auto()
    REPLACED = auto()  # by a later one with other answers
    OTHER_HOMEWORK = auto()
    OTHER_FILE = auto()
    SHEET = auto()  # the page itself, in place of its answers
    NEWER = auto()
    TOO_LARGE = auto()
    UNUSED_KEY = auto()


class AnswerFile(NamedTuple):
    ticket: Ticket
    student: Student
    language: str
    saved: datetime  # by the student's clock
    answers: Mapping[str, str]


class Refused(NamedTuple):
    fault: Fault
    student: Student = Student()  # whom the file names, if that can be read


def checksum(seal: str, student: Student, saved: str, answers: Mapping[str, str]) -> str:
    """Of the values and not the bytes, so that new line endings or another encoding are no edit."""
    lines = [seal, *student, saved, *(f"{name}={answers[name]}" for name in sorted(answers))]
    return format(zlib.crc32("\n".join(lines).encode()), "08x")


def read_handed_in(content: bytes) -> AnswerFile | Assignment | Refused:
    """The content decides what a file is, since sites and phones rename files."""
    if data_in(content, "boostlab-sheet"):
        return Refused(Fault.SHEET)
    key = data_in(content, "boostlab-class")
    if not key and content and FORMAT.encode() not in content.replace(b"\0", b""):
        return Refused(Fault.OTHER_FILE)
    try:
        record = json.loads(key or content)
        if record["version"] > VERSION:
            return Refused(Fault.NEWER)
        return read_assignment(record) if key else read_answers(record)
    except DAMAGE:
        return Refused(Fault.DAMAGED)


def read_answers(record: dict[str, Any]) -> AnswerFile | Refused:
    student = Student(text_of(record["name"]), text_of(record["id"]))
    answers = {text_of(name): text_of(text) for name, text in record["answers"].items()}
    fields, seal, saved = record["sheet"], text_of(record["seal"]), text_of(record["saved"])
    try:
        ticket = read_ticket(fields)
    except DAMAGE:
        return Refused(Fault.ALTERED, student)
    is_renamed = ticket.student.label and ticket.student != student
    if is_renamed or ticket.seal != seal or checksum(seal, student, saved, answers) != record["checksum"]:
        return Refused(Fault.ALTERED, student)
    language = LANGUAGES[LANGUAGES.index(record["language"])]
    return AnswerFile(ticket, student, language, datetime.fromisoformat(saved).astimezone(UTC), answers)
