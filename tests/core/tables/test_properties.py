"""Seeded random tables, written in random ways."""

import contextlib
import csv
import io
import random

import numpy as np
import pandas as pd
import pytest

from xgb_core import InputError
from xgb_core.io.tables.csv_writer import csv_bytes
from xgb_core.io.tables.examples import split_table
from xgb_core.io.tables.reader import read_bytes

NAMES = ["floor area", 'size 15"', "age [yr]", "x<5", "R&D <b>", "a\\N", "面积（㎡）", "=1+1", "a,b", "price"]
WORDS = ["red", "New York", "a, b", 'say "hi"', "是", "Zürich", "x;y", "@home", "None"]


def random_table(rng):
    rows = rng.randint(4, 40)
    makers = [
        lambda: rng.randint(-50, 900),
        lambda: rng.randint(-(10**6), 10**6) + 0.25,
        lambda: rng.choice(WORDS),
    ]
    names = rng.sample(NAMES, rng.randint(2, 6))
    table = {names[0]: [makers[1]() for _ in range(rows)]}
    for name in names[1:]:
        make = rng.choice(makers)
        table[name] = [np.nan if row > 1 and rng.random() < 0.1 else make() for row in range(rows)]
    return pd.DataFrame(table)


def written(table, rng):
    separator = rng.choice(",;\t| ")
    marks = rng.choice([{",": ""}, {}, {",": "", ".": ","}, {",": ".", ".": ","}])
    blank = rng.choice(["NA", "?"] if separator == " " else ["", "NA", "?"])

    def cell(value):
        if isinstance(value, str):
            return value
        return blank if np.isnan(value) else f"{value:,}".translate(str.maketrans(marks))

    file = io.StringIO()
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    writer = csv.writer(file, delimiter=separator, lineterminator=rng.choice(["\n", "\r\n"]), quoting=quoting)
    if rng.random() < 0.3:
        writer.writerows([["Survey results"], []])
    writer.writerow(table.columns)
    for row in table.itertuples(index=False):
        writer.writerows([map(cell, row)] + [[]] * (rng.random() < 0.05))
    return file.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"]))


def assert_same(actual, expected):
    pd.testing.assert_frame_equal(actual, expected, check_dtype=False, check_exact=True)


@pytest.mark.parametrize("seed", range(60))
def test_a_table_reads_back_however_it_was_written(seed):
    rng = random.Random(seed)
    table = random_table(rng)
    data = written(table, rng)
    reading = read_bytes(data, "t")
    assert_same(reading.frame, table)
    assert_same(read_bytes(data, "t", reading.options).frame, table)
    assert_same(read_bytes(csv_bytes(table), "t").frame, table)


@pytest.mark.parametrize("seed", range(100))
def test_a_damaged_file_gives_a_table_or_an_input_error(seed):
    rng = random.Random(seed)
    data = bytearray(written(random_table(rng), rng))
    for _ in range(rng.randint(1, 8)):
        at = rng.randrange(len(data) + 1)
        data[at : at + rng.choice([0, 1, 5, 2000])] = rng.choice(
            [b"", b'"', b"\n", b",", b" ", b"\0", b"\xff", b"inf"]
        )
    with contextlib.suppress(InputError):
        frame = read_bytes(bytes(data), "t").frame
        assert frame.columns.is_unique and not frame.empty
        assert not np.isinf(frame.select_dtypes("float")).any(axis=None)
        problem = split_table(frame)
        assert len(problem.X) == len(problem.y) and not problem.y.hasnans
