"""What the subcommands share: reading arguments, and speaking on standard error."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from xgb_core import InputError
from xgb_core.support.catalogues import LANGUAGES
from xgb_viz.text.printable import printable
from xgb_viz.text.words import Words

COMMANDS = ("train", "export", "check", "worksheet", "mark", "lab", "course")


def print_status(line: str) -> None:
    """Standard output is for results. A user's text can neither break the line nor steer the terminal."""
    print(printable(line), file=sys.stderr, flush=True)


class Parser(argparse.ArgumentParser):
    """Its help comes from the catalogues, and its errors are `InputError`."""

    def __init__(self, command: str, words: Words) -> None:
        self.command, self.words = command, words
        self.options = ["--help", "--lang"]
        super().__init__(
            prog="boostlab" if command == "serve" else f"boostlab {command}",
            description=words(f"cli.{command}.about"),
            epilog=words(f"cli.{command}.examples"),
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,  # a later option must not change what an old command means
        )
        self.add_argument("--lang", choices=LANGUAGES, help=words("cli.lang"))

    def add(self, *names: str, **details: Any) -> None:
        self.options += names
        key = names[-1].lstrip("-").replace("-", "_")
        self.add_argument(*names, help=self.words(f"cli.{self.command}.{key}").replace("%", "%%"), **details)

    def error(self, message: str) -> NoReturn:
        raise InputError("cli_usage", message=message, command=self.prog)


def language_of(arguments: Sequence[str]) -> tuple[Words, list[str]]:
    """It is read first, since the help and every error depend on it."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    parser.add_argument("--lang", default="en")
    try:
        known, rest = parser.parse_known_args(arguments)
    except argparse.ArgumentError as error:
        raise InputError("cli_usage", message=str(error), command="boostlab") from error
    return Words(known.lang), rest


def check_output(output: str, source: str | None = None) -> None:
    """Said before the work is done, not after it."""
    path = Path(output).expanduser()
    try:
        if path.is_dir() or not path.parent.is_dir():
            raise InputError("cli_output_place", path=output)
        if source and path.exists() and Path(source).expanduser().resolve() == path.resolve():
            raise InputError("cli_output_is_input", path=output)
    except OSError as error:
        raise InputError("cannot_write", path=output, reason=str(error.strerror)) from error


def lessons_folder(name: str | None) -> Path | None:
    """The teacher's own lessons. Without `--lessons`, the environment may name their folder."""
    if not (name := name or os.environ.get("BOOSTLAB_LESSONS")):
        return None
    folder = Path(name).expanduser()
    if not folder.is_dir():
        raise InputError("lessons_not_folder", path=name)
    return folder.resolve()
