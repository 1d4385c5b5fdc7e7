"""Finding the lesson files: the course's own, and a teacher's. They are read anew on every visit.

A file `<number>-<name>.toml` serves both languages. One in a folder `en/` or `zh/` is in that language.
"""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from xgb_core.support.assets import asset
from xgb_core.support.catalogues import LANGUAGES
from xgb_core.support.errors import InputError
from xgb_core.support.user_files import read_capped
from xgb_course.lessons.lesson import PARTS, Heading, Lesson
from xgb_course.lessons.lesson_reader import read_heading, read_lesson
from xgb_course.toml_tables import decoded
from xgb_viz.text.words import Words

FOLDER = asset("lessons")
MOST_BYTES = 100_000
FIRST_FREE = 15  # teachers were once told to number their lessons from here, so theirs keep such a number
RENAMED = {"11-blanks": "11-missing-values"}  # a copy of the released file still replaces its lesson


@dataclass(frozen=True)
class LessonFile:
    path: Path
    bundled: bool = False
    fault: InputError | None = None  # one in its name
    replaces: "LessonFile | None" = None  # the lesson of which this is an edited copy

    @property
    def language(self) -> str | None:
        """None if it serves both."""
        return self.path.parent.name if self.path.parent.name in LANGUAGES else None

    @property
    def label(self) -> str:
        return f"{self.language}/{self.path.name}" if self.language else self.path.name

    @property
    def number(self) -> str:
        digits = re.match(r"[0-9]+", self.path.name)
        return str(int(digits[0])) if digits else ""

    def source(self) -> str:
        if self.fault:
            raise self.fault
        content = read_capped(self.path, MOST_BYTES, "lesson_unopened")
        if len(content) > MOST_BYTES:
            raise InputError("lesson_too_large", most=MOST_BYTES)
        return decoded(content)

    def heading(self, words: Words) -> Heading:
        """While it cannot be read, its name stands for its title."""
        try:
            heading = read_heading(self.source(), words)
        except InputError:
            heading = Heading(self.path.name)
        if self.replaces and heading.place is None:
            return self.replaces.heading(words)._replace(title=heading.title)
        return heading

    def read(self, words: Words) -> Lesson:
        try:
            return read_lesson(self.source(), Words(self.language or words.language))
        except InputError as error:
            raise InputError("lesson_file", file=self.label, cause=error.worded(words.language)) from error


def lesson_files(language: str, own_folder: Path | None = None) -> dict[str, LessonFile]:
    """In the order of the course, by what `?lesson=` calls each: its number, or else its name."""
    files: dict[str, LessonFile] = {}
    for file in files_in(FOLDER, bundled=True):
        add(files, file)
    for file in files_of_languages(FOLDER, language):
        add(files, file)
    if own_folder:
        for file in [*files_in(own_folder), *files_of_languages(own_folder, language)]:
            add(files, file)

    def order(name: str) -> tuple[bool, int, bool, float, int]:
        file, heading = files[name], files[name].heading(Words(language))
        part = PARTS.index(heading.part)
        return bool(file.fault), part, heading.place is None, heading.place or 0, int(file.number or 0)

    return {name: files[name] for name in sorted(files, key=order)}


def add(files: dict[str, LessonFile], file: LessonFile) -> None:
    """A file with a fault in its name is listed under that name, so that the fault can be shown."""
    number, taken = file.number, files.get(file.number)
    if file.path.suffix.lower() != ".toml":
        files[file.label] = replace(file, fault=InputError("lesson_ending"))
    elif not number:
        files[file.label] = replace(file, fault=InputError("lesson_no_number"))
    elif not taken:
        files[number] = file
    elif taken.path.stem in (file.path.stem, RENAMED.get(file.path.stem)):
        files[number] = replace(file, replaces=taken)
    elif taken.bundled and not file.bundled and int(number) >= FIRST_FREE:
        files[taken.path.stem], files[number] = taken, file
    else:
        files[file.label] = replace(file, fault=InputError("lesson_number_taken", other=taken.label))


def files_of_languages(folder: Path, language: str) -> list[LessonFile]:
    """A lesson that this language lacks is taken from the other."""
    own = files_in(folder / language)
    numbers = {file.number for file in own}
    others = (file for other in LANGUAGES if other != language for file in files_in(folder / other))
    return own + [file for file in others if file.number not in numbers]


def files_in(folder: Path, bundled: bool = False) -> list[LessonFile]:
    """Whatever looks meant as a lesson, but no editor's backup."""
    meant = re.compile(r"[0-9]+[-_ ].*|[^.].*\.toml(\.txt)?", re.IGNORECASE)
    paths = sorted(path for path in folder.glob("*") if meant.fullmatch(path.name) and not path.is_dir())
    return [LessonFile(path, bundled) for path in paths if not path.name.endswith(("~", ".bak"))]
