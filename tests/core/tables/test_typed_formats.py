"""ARFF and Parquet, which state their columns' types."""

import contextlib
import datetime
import decimal
import io
import random

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from xgb_core import InputError, Notice, read_table
from xgb_core.io.tables.examples import split_table
from xgb_core.support import limits

ARFF = """% A comment
@RELATION 'the weather'

@attribute 'sky today' { '晴', 'light rain' }
@ATTRIBUTE\twind\tINTEGER
@attribute note string
@attribute day date "yyyy-MM-dd"
@attribute class {1,2,3}
@data
晴, 1.5, 'it\\'s, calm', 2024-01-31, 1
% Another
'light rain',?,?,2024-02-01,3
{2 sparse, 3 ?, 4 2}
""".encode()
NUMBERS = b"@relation r\n@attribute x real\n@attribute y real\n@data\n"


def cells(data, **options):
    frame = read_table(io.BytesIO(data), **options)
    return frame.astype(object).where(frame.notna(), None).to_dict("list")


def parquet(columns, **options):
    file = io.BytesIO()
    pq.write_table(pa.table(columns), file, **options)
    return file.getvalue()


def test_arff():
    assert cells(ARFF) == {
        "sky today": ["晴", "light rain", "晴"],
        "wind": [1.5, None, 0],
        "note": ["it's, calm", None, "sparse"],
        "day": ["2024-01-31", "2024-02-01", None],
        "class": ["1", "3", "2"],
    }
    assert split_table(read_table(io.BytesIO(ARFF))).objective == "multi:softprob"


def test_parquet():
    columns = {
        "n": [1, None],
        "ok": [True, None],
        "城市": pa.array(["NA", "北京"]).dictionary_encode(),
        "price": [decimal.Decimal("1.50"), None],
        "day": [datetime.date(2024, 1, 31), None],
    }
    expected = columns | {"城市": ["NA", "北京"], "price": [1.5, None], "day": ["2024-01-31", None]}
    with pytest.warns(Notice, match="left out: tags"):
        assert cells(parquet(columns | {"tags": [[1], [2, 3]]})) == expected


def test_parquet_columns_of_one_name_keep_their_own_values():
    table = pa.table([["01", "b"], np.array([15.3, 2], "float32")], names=["x", "x"])
    assert cells(parquet(table)) == {"x": ["01", "b"], "x (2)": [15.3, 2]}


def test_parquet_from_pandas_and_polars():
    columns = {"x": [0.5, 2.5, 4], "c": ["a", "b", "a"]}
    assert cells(pd.DataFrame(columns, index=[7, 3, 5]).to_parquet()) == columns
    pl.DataFrame(columns, schema_overrides={"c": pl.Categorical}).write_parquet(file := io.BytesIO())
    assert cells(file.getvalue()) == columns


@pytest.mark.parametrize(
    "data",
    [NUMBERS + b"-999,1\n2,inf\n", parquet({"x": [-999, 2], "y": [1, np.inf]})],
    ids=["arff", "parquet"],
)
def test_marks_for_missing(data):
    with pytest.raises(InputError, match="Row 2, column “y”"):
        cells(data)
    assert cells(data, missing=[-999, "inf"]) == {"x": [None, 2], "y": [1, None]}


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: NUMBERS, "is empty"),
        (lambda: NUMBERS + b"1,2\n3\n", "line 6"),
        (lambda: NUMBERS + b"1,2,3\n", "line 5"),
        (lambda: NUMBERS + b"1,two\n", "line 5"),
        (lambda: NUMBERS.replace(b" y ", b" x "), "line 3"),
        (lambda: ARFF.replace(b"31, 1", b"31, 4"), "line 10"),
        (lambda: NUMBERS + b"{}\n" * (limits.MAX_ROWS + 1), "500,000 rows"),
        (lambda: parquet({"x": [1]})[:-20], "damaged"),
        (lambda: parquet({"x": pa.array([], pa.int8())}), "is empty"),
        (lambda: parquet({"x": np.zeros(limits.MAX_ROWS + 1)}), "500,000 rows"),
        (lambda: parquet({f"x{at}": [1] for at in range(2002)}), "2,001 columns"),
    ],
)
def test_faults_are_named(make, message):
    with pytest.raises(InputError, match=message) as raised:
        cells(make())
    assert raised.value.worded("zh") != str(raised.value)


def test_a_text_that_parquet_stores_once_counts_each_time(monkeypatch):
    monkeypatch.setattr("xgb_core.io.tables.parquet.MAX_UNPACKED_BYTES", 2**20)
    with pytest.raises(InputError, match="unpacks to more"):
        cells(parquet({"text": ["a" * 1000] * 2000}))


@pytest.mark.parametrize("whole", [ARFF, parquet({"x": [1.5, 2], "c": ["a", "b"]})], ids=["arff", "parquet"])
def test_a_damaged_file_gives_a_table_or_an_input_error(whole):
    rng = random.Random(0)
    for _ in range(60):
        data = bytearray(whole)
        data[rng.randrange(20, len(data))] = rng.choice(b"\0\xff\n,'{@9")
        with contextlib.suppress(InputError):
            assert not read_table(io.BytesIO(data)).empty
