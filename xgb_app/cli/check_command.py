"""`boostlab check`: train the real library on a saved run, and compare."""

from argparse import Namespace

import xgb_core
from xgb_app.cli.console import Parser
from xgb_core.io.any_model import is_model_file
from xgb_core.io.xgboost import check
from xgb_core.support.limits import MAX_UNPACKED_BYTES
from xgb_core.support.user_files import read_capped
from xgb_viz.results import check_text
from xgb_viz.text.printable import printable
from xgb_viz.text.words import Words

STATUS = {True: 0, False: 1, None: 3}  # the promise is kept, is broken, or none was made; 2 is bad input


def read_arguments(parser: Parser, arguments: list[str]) -> Namespace:
    parser.add("run", metavar="RUN")
    return parser.parse_args(arguments)


def run(given: Namespace, words: Words) -> int:
    content = read_capped(given.run, MAX_UNPACKED_BYTES, "run_cannot_open")
    if is_model_file(content):
        raise xgb_core.InputError("check_model_file")
    trace = xgb_core.load(content)
    report = check(trace)
    lines = [
        *check_text.promise(report, words),
        *(f"{name}: {count}" for name, count in check_text.counts(report, words)),
        *check_text.findings(trace, report, words),
        check_text.verdict(report, words),
    ]
    print(*(printable(line) for line in lines if line), sep="\n")
    return STATUS[report.passed]
