import pandas as pd

from xgb_core.io.tables.csv_writer import csv_bytes


def test_excel_sees_utf8_and_no_formula():
    frame = pd.DataFrame(
        {"面积": [-1.5, None, 2], "=1+1": ["@SUM(A1)", "-1", " +A1"], "c": pd.Categorical(["-", "-x", None])}
    )
    expected = "\ufeff面积,'=1+1,c\r\n-1.5,'@SUM(A1),-\r\n,-1,'-x\r\n2.0,' +A1,\r\n"
    assert csv_bytes(frame) == expected.encode("utf-8")
    assert frame["=1+1"][0] == "@SUM(A1)"
