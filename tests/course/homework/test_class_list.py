from io import BytesIO

import pandas as pd
import pytest

from xgb_core import InputError
from xgb_course.homework.class_list import read_class_list

NAMES = [("Ada King", ""), ("Nan Li", ""), ("Max", "")]
WITH_IDS = [("Ada King", "007"), ("Nan Li", "0120"), ("Max", "31")]
CHINESE = [("张三", "2024001"), ("李四", "2024002"), ("欧阳小明", "2024003")]


def workbook(*rows):
    pd.DataFrame(rows).to_excel(content := BytesIO(), header=False, index=False)
    return content.getvalue()


@pytest.mark.parametrize(
    ("content", "students"),
    [
        ("Ada King\nNan Li\nMax\n", NAMES),
        ("Name\r\nAda King\r\n\r\nNan Li\r\nMax", NAMES),
        ("Student name\nAda King\nNan Li\nMax", NAMES),
        ("1. Ada King\n2. Nan Li\n3. Max", NAMES),
        ("name\nKing, Ada\nLi, Nan", [("King, Ada", ""), ("Li, Nan", "")]),
        ("007 Ada King\n0120 Nan Li\n31 Max", WITH_IDS),
        ("Ada King\t007\nNan Li\t0120\nMax\t31", WITH_IDS),
        ("Nom;Matricule\nAda King;007\nNan Li;0120\nMax;31", WITH_IDS),
        (
            "Class 3B\n\nNo.,Student ID,Name,Group\n1,007,Ada King,A\n2,0120,Nan Li,B\n3,31,Max,A\nTotal,,,3",
            WITH_IDS,
        ),
        (
            "First name,Last name,ID number,Email address\nAda,King,007,a@x\nNan,Li,0120,n@x\nMax,,31,m@x",
            WITH_IDS,
        ),
        (
            "First name,Surname,ID number,Email address\nAda,King,,a@x\nAda,King,,b@x",
            [("Ada King", "a@x"), ("Ada King", "b@x")],
        ),
        (
            'Student,ID,SIS User ID,Section\n    Points Possible,,,\n"King, Ada",5,007,A',
            [("King, Ada", "007")],
        ),
        (
            "序号,学号,姓名,班级\n1,2024001,张三,一班\n2,2024002,李四,一班\n3,2024003,欧阳小明,二班".encode(
                "gb18030"
            ),
            CHINESE,
        ),
        ("学号 姓名 性别\n2024001 张三 男\n2024002 李四 女\n2024003 欧阳小明 男", CHINESE),
        ("名,姓,学号\n三,张,2024001\n四,李,2024002\n小明,欧阳,2024003", CHINESE),
        (
            workbook(["机器学习选课名单", None], ["学号", "姓 名"], *([int(b), a] for a, b in CHINESE)),
            CHINESE,
        ),
        ("Name,ID\nNA,1\nTrue,2\n'=1+1,3", [("NA", "1"), ("True", "2"), ("=1+1", "3")]),
    ],
    ids=lambda value: str(value)[:24] if isinstance(value, str) else "",
)
def test_lists_as_they_are_exported_or_typed(content, students):
    assert (
        list(read_class_list(content.encode() if isinstance(content, str) else content, "class")) == students
    )


@pytest.mark.parametrize(
    ("content", "code"),
    [
        ("", "table_empty"),
        ("Name\n", "class_no_names"),
        ("Student ID,Group\n1,A\n2,B\n", "class_no_names"),
        ("1,2\n3,4\n", "class_no_names"),
        ("Ada,King,Physics\nNan,Li,Maths\n", "class_no_names"),
        ("Ada King\nNan Li\nada king\n", "class_repeated"),
        ("Name,ID\nAda,1\nNan,1\n", "class_repeated"),
        ("Name,ID\nKing, Ada,1\nNan,2\n", "class_ragged"),
        ("Name\n" + "x" * 101, "class_long_name"),
        ("Name,ID\n" + "".join(f"Ada,{i}\n" for i in range(501)), "class_too_large"),
    ],
    ids=lambda value: value[:20],
)
def test_a_doubtful_list_is_refused(content, code):
    with pytest.raises(InputError) as refusal:
        read_class_list(content.encode(), "class.csv")
    assert refusal.value.code == code
