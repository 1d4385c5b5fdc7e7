"""`boostlab mark`: a class's answer files to a gradebook, feedback and a report."""

from argparse import Namespace
from pathlib import Path

from xgb_app.cli.console import Parser, check_output, print_status
from xgb_core import InputError
from xgb_core.io.tables.csv_writer import csv_bytes
from xgb_core.support.user_files import read_capped, write_whole
from xgb_course.homework.answer_file import read_handed_in
from xgb_course.homework.assignment import Assignment
from xgb_course.homework.collecting import mark_class, read_files
from xgb_course.homework.feedback import class_report, feedback_zip
from xgb_course.homework.gradebook import gradebook, set_aside_table, slips_table, summary, xlsx_bytes
from xgb_course.homework.handed_in import HEAD_BYTES, files_at
from xgb_viz.text.words import Words

WRITERS = {"csv": csv_bytes, "xlsx": xlsx_bytes}
SLIPS_PRINTED = 3


def read_arguments(parser: Parser, arguments: list[str]) -> Namespace:
    parser.add("folder", metavar="FOLDER")
    parser.add("--key", metavar="FILE")
    parser.add("-o", "--output", metavar="FILE", default="marks.csv")
    return parser.parse_args(arguments)


def run(given: Namespace, words: Words) -> int:
    stem, _, ending = given.output.rpartition(".")
    if ending.lower() not in WRITERS:
        raise InputError("cli_mark_ending", path=given.output)
    check_output(given.output, given.folder)
    paths = given.output, f"{stem}-feedback.zip", f"{stem}-report.html"
    key = key_in(given.key) if given.key else None
    own = [Path(path).expanduser().resolve() for path in paths]
    marks = mark_class(read_files(files_at(Path(given.folder).expanduser(), but=own)), key)

    for file, _, reason in set_aside_table(marks, words).to_numpy():
        print_status(words("cli.mark.set_aside", file=file, reason=reason))
    if not marks.marked:
        raise InputError("homework_nothing_marked", path=given.folder)
    gradebook_file = WRITERS[ending.lower()](gradebook(marks, words))
    for path, content in zip(
        paths, (gradebook_file, feedback_zip(marks), class_report(marks, words).encode()), strict=True
    ):
        write_whole(path, content)
        print_status(words("cli.wrote", path=path))
    print(*summary(marks, words), sep="\n")
    if slips := slips_table(marks, words).to_numpy().tolist()[:SLIPS_PRINTED]:
        print(f"\n{words('homework.marks.slips')}")
        for count, step, told in slips:
            print(" ", words("cli.mark.slip", count=count, step=step, told=told))
    return 0


def key_in(path: str) -> Assignment:
    key = read_handed_in(read_capped(path, HEAD_BYTES, "table_cannot_open"))
    if not isinstance(key, Assignment):
        raise InputError("homework_not_a_key", path=path)
    return key
