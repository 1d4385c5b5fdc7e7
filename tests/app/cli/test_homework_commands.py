from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

import pandas as pd
import pytest

from tests.course.homework.students import hand_in


@pytest.fixture(autouse=True)
def class_list(boostlab):
    Path("class.csv").write_text("ID,Name\n01,Ada King\n02,张三\n03,Max\n", "utf-8")


def test_from_a_class_list_to_a_gradebook(boostlab, refused):
    made = boostlab("worksheet --class-list class.csv --kind classification")
    assert (made.status, "Note" in made.err, len(ZipFile("homework.zip").namelist())) == (0, False, 3)
    hand_in("homework-key.html", "in")
    Path("in/notes.txt").write_text("Sorry that it is late.")
    for _ in range(2):  # the second time, its own files are in the folder
        status, out, err = boostlab("mark in --key homework-key.html -o in/marks.csv")
        assert (status, err.count("not an answer file"), "You left out λ" in out) == (0, 1, True)
    book = pd.read_csv("in/marks.csv", dtype={"Student ID": str}).set_index("Student ID")
    assert (book["Mark"]["01"], 19 <= book["Mark"]["02"] < 20, pd.isna(book["Mark"]["03"])) == (
        20,
        True,
        True,
    )
    assert len(ZipFile("in/marks-feedback.zip").namelist()) == 2
    assert "Max (03)" in Path("in/marks-report.html").read_text("utf-8")
    assert boostlab("mark in --lang zh -o 成绩.xlsx").status == 0
    assert pd.read_excel("成绩.xlsx")["姓名"].tolist() == ["Ada King", "张三"]


def test_a_new_secret_seed_never_replaces_a_key(boostlab, refused):
    assert [boostlab(f"worksheet -o {name}.zip").status for name in "ab"] == [0, 0]
    assert Path("a-key.html").read_bytes() != Path("b-key.html").read_bytes()
    assert "earlier homework" in refused("worksheet -o a.zip")


def test_named_paper_sheets_and_a_moodle_quiz(boostlab):
    assert boostlab("worksheet --class-list class.csv -o paper.html").status == 0
    assert all("张三 (02)" in Path(name).read_text("utf-8") for name in ("paper.html", "paper-key.html"))
    assert boostlab("worksheet --students 3 -o quiz.xml").status == 0
    assert len(ElementTree.parse("quiz.xml").findall("question[@type='cloze']")) == 6


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("worksheet --class-list nobody.csv", "nobody.csv"),
        ("worksheet --class-list class.csv --students 3", "--students"),
        ("worksheet --key -o quiz.xml", "--key"),
        ("worksheet --students 0 -o quiz.xml", "students"),
        ("mark nowhere", "nowhere"),
        ("mark . -o marks.pdf", ".xlsx"),
        ("mark . --key class.csv", "not the key"),
    ],
)
def test_bad_requests_are_refused(refused, line, cause):
    assert cause in refused(line)


def test_a_folder_with_nothing_to_mark_leaves_the_last_gradebook(boostlab):
    Path("marks.csv").write_text("last week's")
    status, _, err = boostlab("mark .")
    assert (status, "class.csv" in err, Path("marks.csv").read_text()) == (2, True, "last week's")
