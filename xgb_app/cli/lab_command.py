"""`boostlab lab`: the lab's notebooks, or their solutions."""

from argparse import Namespace
from pathlib import Path

from xgb_app.cli.console import Parser, print_status
from xgb_core import InputError
from xgb_core.support.user_files import write_whole
from xgb_course.lab.notebooks import lab_files
from xgb_viz.text.words import Words


def read_arguments(parser: Parser, arguments: list[str]) -> Namespace:
    parser.add("--key", action="store_true")
    parser.add("-o", "--output", metavar="FOLDER", default="lab")
    return parser.parse_args(arguments)


def run(given: Namespace, words: Words) -> int:
    folder = Path(given.output).expanduser()
    files = {folder / name: content for name, content in lab_files(words.language, given.key).items()}
    for path, content in files.items():
        if path.is_file() and path.read_bytes() != content:
            raise InputError("lab_has_work", path=str(path))
    folder.mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        write_whole(path, content)
        print_status(words("cli.wrote", path=path))
    print_status(words("cli.lab.next"))
    return 0
