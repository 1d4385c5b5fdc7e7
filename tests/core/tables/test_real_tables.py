"""Files as other people saved them, read with no options."""

import pytest

from tests.shared import shared_table
from xgb_core import read_table
from xgb_core.io.tables.column_advice import advise


@pytest.mark.parametrize(
    ("file", "shape", "missing", "text_columns", "target", "expected"),
    [
        ("agaricus.txt.train", (6513, 127), 6513 * 104, 0, "label", {1: 3140, 0: 3373}),
        ("agaricus.txt.test", (1611, 127), 1611 * 104, 0, "label", {1: 776, 0: 835}),
        ("featmap.txt", (126, 3), 0, 2, "x3", {"i": 126}),
        ("boston_house_prices.csv", (506, 14), 0, 0, "MEDV", 22.5328),
        ("ex0.txt", (200, 3), 0, 0, "x3", 2.0037),
        ("student-mat.csv", (395, 33), 0, 17, "G3", 10.4152),
        ("watermelon3_gbk.csv", (17, 9), 0, 7, "好瓜", {"是": 8, "否": 9}),
        ("watermelon2a_utf8bom.csv", (17, 7), 13, 6, "好瓜", {1: 8, 0: 9}),
        ("Auto.data", (397, 9), 5, 1, "mpg", 23.5159),
        ("auto_imports.csv", (201, 26), 51, 10, "x26", 13207.13),
        ("titanic.csv", (891, 12), 866, 5, "Survived", {1: 342, 0: 549}),
        ("Heart.csv", (303, 14), 6, 3, "AHD", {"Yes": 139, "No": 164}),
        (
            "readxl_datasets.xlsx",
            (150, 5),
            0,
            1,
            "Species",
            {"setosa": 50, "versicolor": 50, "virginica": 50},
        ),
    ],
)
def test_published_figures(file, shape, missing, text_columns, target, expected):
    table = read_table(shared_table(file))
    assert (table.shape, table.isna().sum().sum(), (table.dtypes == "str").sum()) == (
        shape,
        missing,
        text_columns,
    )
    if isinstance(expected, dict):
        assert table[target].value_counts().to_dict() == expected
    else:
        assert table[target].mean() == pytest.approx(expected, rel=3e-5)


def test_air_quality_with_its_mark_for_missing():
    path = shared_table("AirQualityUCI.csv")
    table = read_table(path)
    assert (table.shape, table.isna().sum().sum(), table["C6H6(GT)"][0]) == ((9357, 15), 0, 11.9)
    assert read_table(path, missing=-200).isna().sum().sum() == 16_701


def test_advice_on_the_titanic():
    advice = advise(read_table(shared_table("titanic.csv")), "Survived")
    assert [each.column for each in advice if each.left_out] == ["PassengerId", "Name", "Ticket", "Cabin"]
