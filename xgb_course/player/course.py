"""The whole course as the files of data that the player asks for, each under its path.

    en/contents.js      the list of lessons, and the player's own words
    en/7.js             a lesson, or a table for reference
    en/7/3-open-0.js    the first frames of its third step

They are scripts, since a page that was opened from a folder may load scripts but fetch nothing.
"""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from xgb_core.io.tables.written_numbers import NUMBER, THOUSANDS
from xgb_core.support.catalogues import LANGUAGES, catalogue
from xgb_core.support.errors import InputError
from xgb_course import typed
from xgb_course.lessons.files import LessonFile, lesson_files
from xgb_course.lessons.lesson import Lesson
from xgb_course.lessons.reference import REFERENCES
from xgb_course.marking import CARRIED
from xgb_course.opening import opening_html
from xgb_course.player.frames import FRAMES_IN_FILE, Reel, reels_of
from xgb_course.player.lesson_data import lesson_json
from xgb_viz.charts.figure import Json
from xgb_viz.exports.save_buttons import SAVE_WORDS
from xgb_viz.stage.packing import as_json, gzipped_base64
from xgb_viz.text.numerals import NOISE
from xgb_viz.text.words import Words

PLAYER_WORDS = (
    SAVE_WORDS,
    "lesson.",
    "marking.",
    "slip.rough",
    "notice.no_such_lesson",
    "notice.lesson_untranslated",
)
# What `picture=2` and `picture=3` meant in the links of version 0.1.
LINKED_PICTURES = {
    "7": ("scan", "importance"),
    "9": ("sigmoid", "softmax"),
    "12": ("bins", "weighted_bins", "growth"),
    "13": ("stopping", "folds"),
}
MARKING_RULES = {
    "noise": NOISE,
    "carried": CARRIED,
    "longest": typed.LONGEST,
    "numbers": NUMBER,
    "thousands": THOUSANDS,
    "lookalikes": {chr(code): chr(plain) for code, plain in typed.LOOKALIKES.items()},
}


@dataclass(frozen=True)
class Course:
    """The lessons in one language, as their files are now."""

    words: Words
    own_folder: Path | None = None

    @cached_property
    def files(self) -> dict[str, LessonFile]:
        return lesson_files(self.words.language, self.own_folder)

    @cached_property
    def by_stem(self) -> dict[str, LessonFile]:
        return {path_stem(name): file for name, file in self.files.items()}

    def contents(self) -> Json:
        lessons = [
            file.heading(self.words)._asdict()
            | {"name": name, "alias": file.path.stem, "number": file.number, "file": path_stem(name)}
            | {"bundled": file.bundled, "pictures": LINKED_PICTURES.get(name, ())}
            for name, file in self.files.items()
        ]
        references = [
            {"name": name, "file": name, "title": self.words(f"reference.{name}_title"), "part": "reference"}
            for name in REFERENCES
        ]
        text = {
            key: text for key, text in catalogue(self.words.language).items() if key.startswith(PLAYER_WORDS)
        }
        return {
            "language": self.words.language,
            "languages": {each: Words(each)("header.language_name") for each in LANGUAGES},
            "pages": lessons + references,
            "text": text,
            "rules": MARKING_RULES,
            "framesInFile": FRAMES_IN_FILE,
        }

    def data_paths(self) -> Iterator[str]:
        """Below the language's folder."""
        yield from (f"{name}.js" for name in ("contents", "opening", *REFERENCES, *self.by_stem))
        for stem, lesson in self.readable_lessons():
            for number, step in enumerate(lesson.steps, 1):
                for kind, reel in reels_of(step, Words(lesson.language)).items():
                    if reel.picture.position_count > 1:
                        yield from (f"{stem}/{number}-{kind}-{i}.js" for i in range(reel.file_count))

    def readable_lessons(self) -> Iterator[tuple[str, Lesson]]:
        for stem, file in self.by_stem.items():
            try:
                yield stem, file.read(self.words)
            except InputError:
                continue

    def data_script(self, path: str) -> bytes:
        """Raises `LookupError` for a path that the course does not have."""
        return f'receiveCourseData("{self.words.language}/{path}", "{self.payload(path)}");\n'.encode()

    def payload(self, path: str) -> str:
        found = re.fullmatch(r"(\w+)(?:/([1-9][0-9]?)-(open|asking)-([0-9]{1,3}))?\.js", path, re.ASCII)
        if not found:
            raise LookupError(path)
        stem, step, kind, number = found.groups()
        if path == "contents.js":
            return packed(self.contents())
        if path == "opening.js":
            picture = opening_html(self.words, {"learn": "?"})
            return packed({"opening": picture, "resume": self.words("lesson.resume")})
        if stem in REFERENCES and not step:
            return packed(
                {"about": self.words(f"reference.{stem}_about"), "tables": REFERENCES[stem](self.words)}
            )
        try:
            lesson = self.by_stem[stem].read(self.words)
        except InputError as error:
            return packed({"fault": error.worded(self.words.language)})
        if not step:
            return packed_lesson(lesson)
        reel = reels_of(lesson.steps[int(step) - 1], Words(lesson.language))[kind]
        return packed_frames(reel, range(reel.file_count)[int(number)])


def path_stem(name: str) -> str:
    """A teacher's file may have any name, and a path must suit every host and every disk."""
    return (
        name
        if name.isdecimal()
        else "file_" + hashlib.blake2b(name.encode(errors="replace"), digest_size=4).hexdigest()
    )


def packed(data: Json) -> str:
    return gzipped_base64(as_json(data))


@lru_cache(maxsize=64)
def packed_lesson(lesson: Lesson) -> str:
    return packed(lesson_json(lesson))


@lru_cache(maxsize=2048)
def packed_frames(reel: Reel, number: int) -> str:
    return packed(reel.frames_in_file(number))
