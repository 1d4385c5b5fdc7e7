"""`boostlab worksheet`: sheets to print or to fill in on screen, with their key, or questions for Moodle."""

from argparse import Namespace
from pathlib import Path

from xgb_app.cli.console import Parser, check_output, print_status
from xgb_core import InputError
from xgb_core.support.limits import MAX_FILE_BYTES
from xgb_core.support.user_files import read_capped, write_whole
from xgb_course.homework.assignment import Assignment, secret_seed, unnamed
from xgb_course.homework.class_list import Student, read_class_list
from xgb_course.homework.hand_out import sheets_zip
from xgb_course.homework.moodle import moodle_xml
from xgb_course.worksheets import KINDS
from xgb_viz.text.words import Words


def read_arguments(parser: Parser, arguments: list[str]) -> Namespace:
    parser.add("--seed", type=int, metavar="N")
    parser.add("--kind", choices=KINDS, default=KINDS[0])
    parser.add("--key", action="store_true")
    parser.add("--students", type=int, metavar="N")
    parser.add("--class-list", metavar="FILE")
    parser.add("-o", "--output", metavar="FILE")
    return parser.parse_args(arguments)


def run(given: Namespace, words: Words) -> int:
    usual = "worksheet-key.html" if given.key else "homework.zip" if given.class_list else "worksheet.html"
    output = given.output or usual
    stem, _, ending = output.rpartition(".")
    form = ending.lower()
    if form not in ("html", "htm", "zip", "xml"):
        raise InputError("cli_worksheet_ending", path=output)
    check_output(output)
    on_paper = form.startswith("htm")
    if given.key and not on_paper:
        raise InputError("cli_worksheet_idle", option="--key", other=output)
    key_path = f"{stem}-key.{ending if on_paper else 'html'}"
    if form == "zip" and given.seed is None and Path(key_path).expanduser().exists():
        raise InputError("homework_key_exists", path=key_path)

    students, language = students_of(given, words), words.language
    seed = given.seed if given.seed is not None else 0 if on_paper else secret_seed()
    assignment = Assignment(given.kind, seed, students)
    if form == "xml":
        files = {output: moodle_xml(given.kind, seed, len(students), language)}
    elif form == "zip":
        files = {key_path: assignment.key(language).encode(), output: sheets_zip(assignment, language)}
    else:
        keys = {output: True} if given.key else {output: False, key_path: True}
        files = {path: assignment.printable(language, key).encode() for path, key in keys.items()}
    for path, content in files.items():
        write_whole(path, content)
        print_status(words("cli.wrote", path=path))
    if not on_paper:
        print_status(words(f"cli.worksheet.next_{form}", seed=seed, path=output))
    return 0


def students_of(given: Namespace, words: Words) -> tuple[Student, ...]:
    if not given.class_list:
        return unnamed(1 if given.students is None else given.students)
    if given.students is not None:
        raise InputError("cli_worksheet_idle", option="--students", other="--class-list")
    file = Path(given.class_list).name
    students = read_class_list(read_capped(given.class_list, MAX_FILE_BYTES, "table_cannot_open"), file)
    ends = {"first": students[0].label, "last": students[-1].label}
    print_status(words("homework.set.class_read", file=file, count=len(students), **ends))
    return students
