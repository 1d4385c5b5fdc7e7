"""Tables for spreadsheets: Chinese is not garbled, and text is never run as a formula."""

import re

import pandas as pd

FORMULA_START = r"\s*[=+\-@＝＋－＠]"
# A lone sign and a signed number are harmless, and are common as class labels.
FORMULA = re.compile(rf"(?![+-][0-9.]*\Z){FORMULA_START}")


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """The frame as CSV, without its index. The byte order mark tells Excel that it is UTF-8."""
    safe = frame.set_axis(range(frame.shape[1]), axis=1)
    for position, column in safe.items():
        if not pd.api.types.is_numeric_dtype(column):
            safe[position] = column.astype(object).map(_guarded)
    names = [_guarded(str(name)) for name in frame.columns]
    return safe.to_csv(index=False, header=names, lineterminator="\r\n").encode("utf-8-sig", "replace")


def _guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell


def unguarded(cells: pd.Series) -> pd.Series:
    """Take off the apostrophe that `csv_bytes` puts on, so that a download reads back as it was."""
    is_quoted = cells.str.endswith("'")  # Weka and Python write '-1' with both
    return cells.where(is_quoted, cells.str.replace(rf"^'({FORMULA_START})", r"\1", regex=True))
