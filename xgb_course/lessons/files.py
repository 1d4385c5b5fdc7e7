"""The lesson files: `assets/lessons/<language>/<number>-<name>.toml`. They are read anew on every visit."""

import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from xgb_core.support.assets import asset
from xgb_core.support.catalogues import LANGUAGES
from xgb_core.support.errors import InputError
from xgb_course.lessons.lesson import Lesson
from xgb_course.lessons.lesson_reader import lesson_table, read_lesson
from xgb_viz.text.words import Words

FOLDER = asset("lessons")
MOST_BYTES = 100_000


@dataclass(frozen=True)
class LessonFile:
    path: Path
    fault: str | None = None  # the code of an error in its name

    @property
    def language(self) -> str:
        return self.path.parent.name

    @property
    def title(self) -> str:
        """Its question, or its name while it cannot be read."""
        try:
            return question_in(self.source())
        except InputError:
            return self.path.name

    def source(self) -> str:
        try:
            if self.path.stat().st_size > MOST_BYTES:
                raise InputError("lesson_too_large", most=MOST_BYTES)
            return self.path.read_text("utf-8-sig")
        except (UnicodeDecodeError, OSError) as error:
            raise InputError("lesson_unreadable") from error

    def read(self, words: Words) -> Lesson:
        try:
            if self.fault:
                raise InputError(self.fault)
            return read_lesson(self.source(), Words(self.language))
        except InputError as error:
            file = f"{self.language}/{self.path.name}"
            raise InputError("lesson_file", file=file, cause=error.worded(words.language)) from error


@lru_cache(maxsize=64)
def question_in(source: str) -> str:
    return str(lesson_table(source)["question"])


def lesson_files(language: str) -> dict[str, LessonFile]:
    """By the lesson's number, in order. A lesson that this language lacks is taken from the other."""
    files: dict[str, LessonFile] = {}
    for folder in sorted(LANGUAGES, key=lambda each: each == language):
        files |= files_in(FOLDER / folder)
    return dict(sorted(files.items(), key=lambda item: (not item[0].isdecimal(), len(item[0]), item[0])))


def files_in(folder: Path) -> dict[str, LessonFile]:
    """A file with no number of its own is listed under its name, so that its fault can be shown."""
    files: dict[str, LessonFile] = {}
    for path in sorted(folder.glob("[!.]*.toml")):
        digits = re.match(r"[0-9]+", path.name)
        number = digits and str(int(digits[0]))
        if not number or number in files:
            files[path.name] = LessonFile(path, "lesson_number_taken" if number else "lesson_no_number")
        else:
            files[number] = LessonFile(path)
    return files
