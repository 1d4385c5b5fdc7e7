"""The table that `boostlab train` is given, and the options for reading it."""

from argparse import Namespace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import pandas as pd

from xgb_app.cli.console import Parser
from xgb_app.runs.source import table_task
from xgb_core import InputError, Notice, load_dataset
from xgb_core.io.tables.datasets import DATASETS
from xgb_core.io.tables.examples import Examples, find_column, split_table
from xgb_core.io.tables.read_options import Options
from xgb_core.io.tables.reader import read_file
from xgb_core.objectives import LOSSES

SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}


def add_arguments(parser: Parser) -> None:
    parser.add("data", metavar="DATA")
    parser.add("--target", metavar="COLUMN")
    parser.add("--features", nargs="+", metavar="COLUMN")
    parser.add("--positive", metavar="CLASS")
    parser.add("--weights", metavar="COLUMN")
    parser.add("--encoding", metavar="NAME")
    parser.add("--separator", metavar="MARK")
    parser.add("--header", type=int, metavar="LINE")
    parser.add("--missing", nargs="*", metavar="MARK")
    parser.add("--sheet", metavar="NAME")
    parser.add("--decimal", metavar="MARK")
    parser.add("--keep-rows", action="store_true")


def read(given: Namespace, objective: str | None) -> tuple[Examples, Any, tuple[Notice, ...]]:
    """The examples, their weights, and what was assumed on the way."""
    separator = SEPARATOR_NAMES.get(given.separator, given.separator)
    missing = None if given.missing is None else tuple(given.missing)
    options = Options(
        given.encoding,
        separator,
        given.header,
        missing,
        given.sheet,
        given.decimal,
        keep_rows=given.keep_rows,
    )
    target, features = given.target, given.features
    if given.data in DATASETS:
        if options != Options():
            raise InputError("cli_bundled_options", name=given.data)
        X, y = load_dataset(given.data)
        frame, notices = X.join(y), ()
        if target in (None, y.name):
            target, features = y.name, features or [name for name in X.columns if name != given.weights]
    else:
        frame, notices = file_table(given.data, options)
    weights = frame.pop(find_column(frame, given.weights)) if given.weights else None
    if features and len(features) == 1 and features[0] not in frame.columns:
        features = features[0].split(",")
    task = objective and table_task(LOSSES[objective].task)
    examples = split_table(frame, target, features, task=task, positive=given.positive)
    if weights is not None:
        weights = weights[frame[examples.y.name].notna().to_numpy()]  # rows with no label were left out
    return examples, weights, (*notices, *examples.notices)


def file_table(path: str, options: Options) -> tuple[pd.DataFrame, Any]:
    if path.isidentifier() and len(path) < 80 and not Path(path).exists():
        names = get_close_matches(path.lower(), DATASETS, 1) or DATASETS
        raise InputError("cli_unknown_data", name=path, names=", ".join(names))
    reading = read_file(path, options)
    return reading.frame, reading.notices
