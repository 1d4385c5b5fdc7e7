"""`boostlab course`: the whole course as a static site."""

from argparse import Namespace
from pathlib import Path

from xgb_app.cli.console import Parser, lessons_folder, print_status
from xgb_core import InputError
from xgb_course.player.publishing import check_lessons, write_site
from xgb_viz.text.words import Words


def read_arguments(parser: Parser, arguments: list[str]) -> Namespace:
    parser.add("-o", "--output", metavar="FOLDER", default="course")
    parser.add("--lessons", metavar="FOLDER")
    return parser.parse_args(arguments)


def run(given: Namespace, words: Words) -> int:
    folder, own_folder = Path(given.output).expanduser(), lessons_folder(given.lessons)
    if folder.is_file():
        raise InputError("course_not_folder", path=given.output)
    check_lessons(words, own_folder)

    def begun(language: str) -> None:
        print_status(words("cli.course.working", language=Words(language)("header.language_name")))

    size = write_site(folder, own_folder, begun)
    print_status(words("cli.course.wrote", megabytes=size / 1e6, path=folder / "index.html"))
    return 0
