"""The `boostlab` command. Each subcommand is a module with `read_arguments` and `run`."""

import io
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

from xgb_app.cli.console import COMMANDS, Parser, language_of, print_status
from xgb_core import InputError, Notice
from xgb_core.support.user_files import reason_of
from xgb_viz.text.words import Words

BAD_INPUT, INTERRUPTED = 2, 130


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # on Windows a pipe would lack Greek and Chinese
            stream.reconfigure(encoding="utf-8", errors="replace")
    words = Words()
    try:
        words, rest = language_of(sys.argv[1:] if arguments is None else arguments)
        name = rest.pop(0) if rest and rest[0] in COMMANDS else "serve"
        command = import_module(f"xgb_app.cli.{name}_command")
        try:
            given = command.read_arguments(Parser(name, words), rest)
            with warnings.catch_warnings():
                show_notices(words)
                status: int = command.run(given, words)
        finally:
            sys.stdout.flush()
        return status
    except InputError as error:
        print_status(words("cli.error", text=error.worded(words.language)))
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # such as `boostlab train iris | head`
        discard_output()
        return 0
    except OSError as error:  # such as a full disk under standard output, or under a temporary file
        discard_output()
        print_status(words("cli.error", text=words("cli.system_failure", reason=reason_of(error))))
        return BAD_INPUT


def discard_output() -> None:
    """Or Python would try again, as it exits, to write what is left."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def show_notices(words: Words) -> None:
    """A `Notice` warning is one line in the user's language, not a place in our source."""
    show_other, shown = warnings.showwarning, set()

    def show(message: Warning | str, *details: object) -> None:
        if not isinstance(message, Notice):
            show_other(message, *details)  # type: ignore[arg-type]
        elif (text := message.worded(words.language)) not in shown:
            shown.add(text)
            print_status(words("cli.notice", text=text))

    warnings.simplefilter("always", Notice)
    warnings.showwarning = show  # type: ignore[assignment]
