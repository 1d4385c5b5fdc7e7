"""`boostlab worksheet`: a sheet to boost by hand, and its key."""

from argparse import Namespace
from functools import partial

from xgb_app.cli.console import Parser, check_output, print_status
from xgb_core import InputError
from xgb_core.support.user_files import write_whole
from xgb_course.worksheets import KINDS, worksheet_html
from xgb_viz.text.words import Words


def read_arguments(parser: Parser, arguments: list[str]) -> Namespace:
    parser.add("--seed", type=int, default=0, metavar="N")
    parser.add("--kind", choices=KINDS, default=KINDS[0])
    parser.add("--key", action="store_true")
    parser.add("--students", type=int, default=1, metavar="N")
    parser.add("-o", "--output", metavar="FILE")
    return parser.parse_args(arguments)


def run(given: Namespace, words: Words) -> int:
    output = given.output or ("worksheet-key.html" if given.key else "worksheet.html")
    if not output.lower().endswith((".html", ".htm")):
        raise InputError("cli_worksheet_ending", path=output)
    check_output(output)
    files = {output: given.key}  # whether each is a key
    if not given.key:
        stem, _, ending = output.rpartition(".")
        files[f"{stem}-key.{ending}"] = True
    make = partial(worksheet_html, given.kind, given.seed, language=words.language, students=given.students)
    for path, page in {path: make(key=key) for path, key in files.items()}.items():
        write_whole(path, page.encode())
        print_status(words("cli.wrote", path=path))
    return 0
