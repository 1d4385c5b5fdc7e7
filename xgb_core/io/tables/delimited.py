"""Bytes to text, and text to a grid of cells."""

import csv
import re
import unicodedata
from collections.abc import Iterator
from itertools import chain
from statistics import multimode

import chardet
import pandas as pd

from xgb_core.io.tables.grid import Row, build_grid, check_grid_size
from xgb_core.io.tables.read_options import ENCODINGS, SPACES
from xgb_core.io.tables.written_numbers import split_unit
from xgb_core.support.errors import InputError, Notice
from xgb_core.support.limits import MAX_ROWS

MAX_LINES = 3 * MAX_ROWS  # empty ones included
MAX_LINE_LENGTH = 1_000_000
SAMPLE_LINES = 60
SAMPLE_CHARACTERS = 30_000
# A line with nothing but separators, a Markdown rule or fence, or Excel's "sep=;".
NO_CONTENT = re.compile(r'[\s,;|"]*|[\s|:+=-]*(?:---|===)[\s|:+=-]*|```\w*\s*|sep=.')
END = "\x1a"
# Books and web pages part their columns with these too. Before three digits, one may group thousands.
ODD_SPACE = re.compile(r"[\u2002\u2003\u3000]|(?<!\d)\xa0|\xa0(?!\d{3}\b)")
RAREST_IN_CELLS_FIRST = ("\t", ";", "|", ",", "，", SPACES)
MARK = re.compile(r"[\t;|,，]")
QUOTED_CELL = re.compile(r'(?<![^\s;|,，])"(?:[^"]|"")*"(?![^\s;|,，])')
GROUPED_NUMBER = re.compile(r"(?<![\d,.])\d{1,3}(?:,\d{3})+\.\d+(?= )")  # 1,234.5 before a space
SEVERAL_NUMBERS = re.compile(r"[-+.,0-9]+(?: [-+.,0-9]+)+")


def detect_encoding(data: bytes, name: str) -> str:
    known = ("ascii", *ENCODINGS)
    found = chardet.detect(data, include_encodings=known, max_bytes=len(data), compat_names=False)
    encoding = found["encoding"]
    if encoding is None:
        raise InputError("table_not_text", name=name)
    return "utf-8" if encoding == "ascii" else encoding


def decode_lines(data: bytes, encoding: str, name: str) -> list[str]:
    try:
        text = data.decode(encoding)
    except LookupError:
        raise InputError("table_unknown_encoding", encoding=encoding, names=", ".join(ENCODINGS)) from None
    except UnicodeError:
        raise InputError("table_wrong_encoding", name=name, encoding=encoding) from None
    text = text.lstrip("\ufeff").replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")
    if text.count("\n") > MAX_LINES:
        raise InputError("too_many_rows", limit=MAX_ROWS)
    lines = unicodedata.normalize("NFC", text).split("\n")
    if max(map(len, lines)) > MAX_LINE_LENGTH:
        raise InputError("table_long_line", name=name, limit=MAX_LINE_LENGTH)
    return lines


def detect_separator(lines: list[str]) -> str:
    """The one that cuts the most lines into the same number of cells."""
    content = [line for line in lines[: 20 * SAMPLE_LINES] if not NO_CONTENT.fullmatch(line)]
    sample = ODD_SPACE.sub(" ", "\n".join(content[:SAMPLE_LINES])[:SAMPLE_CHARACTERS])
    sample = re.sub(r" ?([,;\t|，\n]) ?", r"\1", re.sub(" +", " ", sample)).strip(" ")  # without padding
    sample_lines = QUOTED_CELL.sub("text", sample).split("\n")
    if all(" " in line for line in sample_lines if "," in line):
        sample_lines = [GROUPED_NUMBER.sub("0", line) for line in sample_lines]
    support = {separator: _support(sample_lines, separator) for separator in RAREST_IN_CELLS_FIRST}
    best = max(support, key=support.__getitem__)
    return best if support[best][0] else ","


def _support(lines: list[str], separator: str) -> tuple[float, int]:
    """The lines that agree on a width, and to settle a tie, how few of their cells hold several numbers."""
    rows = [line.split(None if separator == SPACES else separator) for line in lines]
    width = max(multimode(len(row) for row in rows if len(row) > 1), default=0)
    agreeing = [row for row in rows if len(row) == width]
    if separator == SPACES and 3 * len(agreeing) <= len(rows):  # any text has a few spaces
        return 0, 0
    # A line counts for half if another separator is left in one of its cells.
    doubtful = sum(any(MARK.search(cell) and not split_unit(cell) for cell in row) for row in agreeing)
    unsplit = sum(bool(SEVERAL_NUMBERS.fullmatch(cell)) for row in agreeing for cell in row)
    return len(agreeing) - doubtful / 2, -unsplit


def split_cells(lines: list[str], separator: str, name: str, notices: list[Notice]) -> pd.DataFrame:
    if separator == SPACES:
        lines = [line if line.isascii() else ODD_SPACE.sub(" ", line) for line in lines]
        lines = [line.replace("\t", " ").strip() for line in lines]
    # Counting first refuses a table that is too large before its cells take any memory.
    width = 0
    for count, (_, cells) in enumerate(_rows(lines, separator, notices), 1):
        width = max(width, len(cells))
        check_grid_size(count, width)
    return build_grid(_rows(lines, separator, []), name)


def _rows(lines: list[str], separator: str, notices: list[Notice]) -> Iterator[Row]:
    # A quote that is never closed swallows END, which is how it shows.
    reader = csv.reader(
        chain((line + "\n" for line in lines), [END]), delimiter=separator, skipinitialspace=True
    )
    line, has_long_cell = 1, False
    try:
        for cells in reader:
            if reader.line_num > len(lines):
                if cells != [END]:
                    raise InputError("table_open_quote", line=line)
                return
            if reader.line_num > line and not has_long_cell:
                has_long_cell = True
                notices.append(Notice("table_long_cell", first=line, last=reader.line_num))
            if reader.line_num > line or not NO_CONTENT.fullmatch(lines[line - 1]):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise InputError("table_open_quote", line=line) from None
