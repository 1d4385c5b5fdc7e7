import io
import pickle

import numpy as np
import pandas as pd
import pytest

from xgb_core import InputError, Notice, read_table
from xgb_core.io.tables.read_options import Options
from xgb_core.io.tables.reader import read_bytes, read_pasted
from xgb_core.support import limits

XY = {"x": [1.5, 2.5, 4], "y": [2, 3, 5]}


def read(text, **options):
    reading = read_pasted(text, "t.csv", Options(**options))
    cells = reading.frame.astype(object).where(reading.frame.notna(), None)
    return cells.to_dict("list"), [notice.code.removeprefix("table_") for notice in reading.notices]


@pytest.mark.parametrize("encoding", ["gbk", "utf-8", "utf-8-sig", "utf-16"])
def test_encodings_give_the_same_table(encoding):
    table = read_table(io.BytesIO("面积,价格\n50,100\n80,150\n".encode(encoding)))
    assert table.to_dict("list") == {"面积": [50, 80], "价格": [100, 150]}


@pytest.mark.parametrize(
    ("text", "notices"),
    [
        ("x;y\n1,5;2,0\n2,5;3,0\n4;5", []),
        ("x\ty\r1.5\t2\r2.5\t3\r4\t5\r", []),
        ("  x    y\n1.5    2\n2.5 \t 3\n  4    5\n", []),
        ("x\xa0y\n1.5\xa0\xa02\n2.5\u30003\n4\u20035\n", []),
        ("# Prices\n# north, south\nx,y\n1.5,2\n2.5,3\n4,5\n", ["titles"]),
        ("x，y\n1.5，2\n2.5，3\n4，5\n", []),
        ('"x" , "y"\n"1.5" , 2\n\n 2.5 , 3 \n,\n4,5\n,\n', []),
        ("```\n| x | y |\n|---|--:|\n| 1.5 | 2 |\n| 2.5 | 3 |\n| 4 | 5 |\n```", []),
        ("sep=;\nx;y;\n1.5;2;\n2.5;3;\n4;5;\n", []),
        ("Prices in the north\n\nx,y\n1.5,2\n2.5,3\n4,5\n", ["titles"]),
        ("Two words\n\nx y\n1.5 2\n2.5 3\n4 5\n", ["titles"]),
        ("Source,survey\n\nx,y\n1.5,2\n2.5,3\n4,5\n", ["titles"]),
        ("x,y\nkg,m\n1.5,2\n2.5,3\n4,5\n", ["units_row"]),
        ("x,y\n-,-\n1.5,2\n2.5,3\n4,5\n", ["units_row"]),
        ("x,y\n1.5,2\n2.5,3\n4,5\nTotal,10\nSource: a survey\n", ["footer", "footer"]),
        (",x,y\n0,1.5,2\n1,2.5,3\n2,4,5\n", ["row_labels"]),
        ('"x" "y"\n"a" 1.5 2\n"b" 2.5 3\n"c" 4 5\n', ["row_labels"]),
    ],
)
def test_layouts(text, notices):
    assert read(text) == (XY, notices)


@pytest.mark.parametrize(
    ("cells", "values", "notices"),
    [
        (["1", "?", "3"], [1, None, 3], []),
        (["1", "#DIV/0!", "-", "3"], [1, None, None, 3], ["marks_in_numbers"]),
        (["1,234.5", "12"], [1234.5, 12], []),
        (["1.234,5", "1\xa0000,25"], [1234.5, 1000.25], []),
        (["1,234", "12"], [1234, 12], ["decimal"]),
        (["1.234", "12"], [1.234, 12], []),
        (["−3", "(4.5)", "6-", "１２", "1e-3", "+.5"], [-3, -4.5, -6, 12, 0.001, 0.5], []),
        (["$1,200.50", "-$3"], [1200.5, -3], ["unit"]),
        (["12%", "7.5 %"], [12, 7.5], ["unit"]),
        (["1 kg", "2 kg", "900 g"], ["1 kg", "2 kg", "900 g"], ["stray_text"]),
        (["'-1'", "'1'", "'-1'"], ["'-1'", "'1'", "'-1'"], []),
        (["1. Low", "1. Low", "1. Low"], ["1. Low", "1. Low", "1. Low"], []),
        (["2-door", "4-door", "4-door"], ["2-door", "4-door", "4-door"], []),
        (["1Fam", "2Story", "1Story"], ["1Fam", "2Story", "1Story"], []),
        (["3rd", "1st", "3rd"], ["3rd", "1st", "3rd"], []),
        (["1", "2", "about 3", "4"], ["1", "2", "about 3", "4"], ["stray_text"]),
        (["1.5", "2.5", "3,5"], ["1.5", "2.5", "3,5"], ["stray_text"]),
        (["TRUE", "false", ""], [True, False, None], []),
        (["None", "-", "Some"], ["None", "-", "Some"], []),
        (["NA", "EU", "AS"], [None, "EU", "AS"], ["marks_in_text"]),
        (["yes", "Yes", "no"], ["yes", "Yes", "no"], ["alike"]),
        (["e\u0301", "é"], ["é", "é"], []),
        (["31.01.2024", "01.02.2024"], ["31.01.2024", "01.02.2024"], []),
    ],
)
def test_cells(cells, values, notices):
    table, said = read("a\tb\n" + "".join(f"{cell}\t{row}\n" for row, cell in enumerate(cells)))
    assert (table["a"], said) == (values, notices)


def test_other_columns_then_the_user_settle_a_doubtful_number():
    assert read("a;b\n1.234;0.5\n2;1\n") == ({"a": [1.234, 2], "b": [0.5, 1]}, [])
    assert read("a;b\n1.234;0,5\n2;1\n") == ({"a": [1234, 2], "b": [0.5, 1]}, ["decimal"])
    assert read("a\tb\n1,234\t1\n2\t1\n", decimal=",") == ({"a": [1.234, 2], "b": [1, 1]}, [])


def test_the_user_can_keep_a_category_called_na():
    assert read("region,y\nNA,1\nEU,?\nAS,3\n", missing=()) == (
        {"region": ["NA", "EU", "AS"], "y": [1, None, 3]},
        ["marks_in_numbers"],
    )


def test_a_table_that_a_book_prints_sideways():
    text = "x 1.5 2.5 4\ny 2 3 5"
    assert read(text, sideways=None) == (XY, ["sideways"])
    assert read(text, sideways=True) == (XY, [])
    assert read(text)[0]["x1"] == ["x", "y"]
    assert read("a b c d\n1 2 3 4", sideways=None)[0] == {"a": [1], "b": [2], "c": [3], "d": [4]}


def test_repeated_names_are_told_apart():
    table, notices = read("x,x,x (2)\n1,2,3\n4,5,6\n")
    assert (table, notices) == ({"x": [1, 4], "x (3)": [2, 5], "x (2)": [3, 6]}, ["repeated_name"])


@pytest.mark.parametrize(
    ("text", "names", "rows", "notices"),
    [
        ("1,2\n3,4\n", ["x1", "x2"], 2, ["no_header"]),
        ("1,,\n3,4,5\n6,7,8\n", ["x1", "x2", "x3"], 3, ["no_header"]),
        ("A title\n1,2,3\n4,5,6\n", ["x1", "x2", "x3"], 2, ["no_header", "titles"]),
        ("p,x\ne,x\np,b\n", ["x1", "x2"], 3, ["no_header"]),
        ("sky,play\nsun,no\nrain,yes\nsun,yes\n", ["sky", "play"], 3, ["header_assumed"]),
        ("0,1,target\n3,4,5\n6,7,8\n", ["0", "1", "target"], 2, ["header_assumed"]),
        ("a,b,c\n1,2,3\n4,5\n6,7,8\n", ["a", "b", "c"], 3, ["short_rows"]),
        ("firm,sales\nShell,5\nBP,4\nTotal,3\n", ["firm", "sales"], 3, []),
        ("x,grade\n1,Good\n2,Average\n3,Poor\n2,Average\n", ["x", "grade"], 4, []),
        ("who,x\nAnn,1\nBo,2\nMax,2\n", ["who", "x"], 3, []),
        ("who,x\nA,1\nB,2\nC,4\nAverage,2.3\n", ["who", "x"], 3, ["footer"]),
        ("姓名,分\n甲,80\n乙,90\n丙,97\n合计,267\n平均,89\n最高分,97\n", ["姓名", "分"], 3, ["footer"] * 3),
        ("a,b,buy\nunknown,unknown,no\n30,5000,yes\n40,7000,yes\n", ["a", "b", "buy"], 3, ["stray_text"] * 2),
        ("姓名,成绩,\n,语文,数学\n甲,80,70\n乙,90,60\n", ["姓名", "语文", "数学"], 2, ["two_headers"]),
        ("a,b,c,c\n,,p,q\n1,2,3,4\n5,6,7,8\n", ["a", "b", "p", "q"], 2, ["two_headers"]),
        (
            "a,May,,June,\n,p,q,p,r\n1,2,3,4,5\n6,7,8,9,0\n",
            ["a", "May p", "q", "June p", "r"],
            2,
            ["two_headers"],
        ),
        ("x,city\n1,Bern\n2,Rome\n3,Oslo\n,New York\n", ["x", "city"], 4, []),
        ("1 12:30\n0 13:00\n", ["x1", "x2"], 2, ["no_header"]),
        ("x\n1\n2\n", ["x"], 2, ["one_column"]),
    ],
)
def test_no_row_is_lost_or_invented_in_silence(text, names, rows, notices):
    table, said = read(text)
    assert (list(table), len(table[names[0]]), said) == (names, rows, notices)


@pytest.mark.parametrize(
    ("header", "names"), [(0, ["1", "2"]), (True, ["1", "2"]), (1, ["3", "4"]), (False, ["x1", "x2"])]
)
def test_the_header_counts_from_zero(header, names):
    assert list(read_table(io.StringIO("1,2\n3,4\n5,6\n"), header=header)) == names


@pytest.mark.parametrize(
    ("text", "options", "first_column"),
    [
        ("x,y\nnone given,unknown\n1,2\n3,4\n", {"keep_rows": True}, ["none given", "1", "3"]),
        ("who,y\nA,1\nB,3\nAverage,2\n", {"keep_rows": True}, ["A", "B", "Average"]),
        ("about 8.3,1\n7.5,2\n6.5,3\n", {"header": False}, ["about 8.3", "7.5", "6.5"]),
    ],
)
def test_one_option_keeps_a_row_that_was_left_out(text, options, first_column):
    with pytest.warns(Notice, match="If it is data"):
        assert len(read_table(io.StringIO(text))) == 2
    assert read_table(io.StringIO(text), **options).iloc[:, 0].tolist() == first_column


@pytest.mark.parametrize(
    ("text", "separator"),
    [
        ("1,5;2\n2,5;3\n", ";"),
        ("1,5 2,5\n2,5 3,5\n", " "),
        ("x,w\n1,100.5 kg\n2,200.5 kg\n3,99.5 kg\n", ","),
        ("New York,5\nSan Jose,6\n", ","),
        ("Smith, Ann\t5\nJones, Bo\t6\n", "\t"),
        ("tags,y\na;b,1\nc;d,2\ne;f,3\n", ","),
        ("phone,y\n138 0013 8000,1\n139 0013 8000,2\n", ","),
        ('18 8 307\t"a b"\n15 8 350\t"c"\n', " "),
        ("city\nNew York\nRome\nOslo\n", ","),
    ],
)
def test_the_separator_among_other_marks(text, separator):
    assert read_pasted(text, "t").options.separator == separator


def test_assumptions_are_warnings(tmp_path):
    (tmp_path / "t.txt").write_text("1 2\n3 4\n")
    with pytest.warns(Notice, match="No column names"):
        read_table(tmp_path / "t.txt")


def test_libsvm_keeps_zeros_and_leaves_absent_entries_missing():
    assert read("1 1:0 3:2.5 # note\n-1 2:7\n")[0] == {
        "label": [1, -1],
        "f1": [0, None],
        "f2": [None, 7],
        "f3": [2.5, None],
    }


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (b"", {}, "is empty"),
        (b" \n,,\n", {}, "is empty"),
        (b"x,y\n", {}, "no rows of data"),
        (b"x,y\n1,2\n\n3,-inf\n", {}, "Line 4, column “y” holds “-inf”"),
        (b"x,y\n1,2\n3,1e999\n", {}, "Line 3, column “y”"),
        (b"x,y\n1,2\n3,4,5\n6,7\n", {}, "Line 3 has 3 cells, where 2"),
        (b"x y z\n1 2 3\n4   6\n7 8 9\n", {}, "Line 3 has 2 cells, where 3"),
        (b'x,y\n1,a\n2,"b\n3,c\n', {}, "line 3 is never closed"),
        (b"%PDF-1.7", {}, "PDF"),
        (b'{"learner": {}}', {}, "JSON"),
        (b"\xd0\xcf\x11\xe0", {}, "xls"),
        (b"PK\x03\x04 cut short", {}, "damaged"),
        (pickle.dumps(np.arange(99)), {}, "neither text nor"),
        (b"1 1:2\n" * 9 + b"0 1:two\n", {}, "LIBSVM"),
        (b"1 1:2\n\n0 1:inf\n", {}, "Line 3, column “f1”"),
        (b"1 999999999:1\n", {}, "999,999,999 columns"),
        (b"x,y\n\xff,2\n", {"encoding": "utf-8"}, "not utf-8 text"),
        (b"x,y\n1,2\n", {"encoding": "utf-9"}, "not a known encoding"),
        (b"x,y\n1,2\n", {"separator": "::"}, "one character"),
        (b"x,y\n1,2\n", {"decimal": ";"}, "decimal mark"),
        (b"x,y\n1,2\n", {"header": 7}, "Line 8 is empty or past the end"),
        (b"x,y\n1,2\n", {"header": "yes"}, "header must be"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_faults_are_named(data, options, message):
    with pytest.raises(InputError, match=message) as raised:
        read_table(io.BytesIO(data), **options)
    assert raised.value.worded("zh") != str(raised.value)


def test_sources_that_are_not_files(tmp_path):
    for source, message in [
        (tmp_path / "no.csv", "no file"),
        (tmp_path, "not a folder"),
        (pd.DataFrame(), "DataFrame"),
    ]:
        with pytest.raises(InputError, match=message):
            read_table(source)


def test_tables_past_the_limits_are_refused():
    for data, message in [
        (b"0" * (limits.MAX_FILE_BYTES + 1), "100 MB"),
        (b"1,2\n" * (limits.MAX_ROWS + 100), "500,000 rows"),
        (b"1," * limits.MAX_COLUMNS + b"1\n", "2,001 columns"),
        ((b"1," * 999 + b"1\n") * 20_100, "20,000,000 cells"),
    ]:
        with pytest.raises(InputError, match=message):
            read_bytes(data, "t.csv", Options("utf-8", ","))
