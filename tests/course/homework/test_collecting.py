"""A class's files, sound and not, from the sheets that went out to the gradebook and the feedback."""

import json
import random
import re
from io import BytesIO
from unicodedata import normalize
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pytest

from tests.course.homework.students import answer_file, work
from xgb_core import InputError
from xgb_core.io.tables.csv_writer import csv_bytes
from xgb_course.homework import handed_in
from xgb_course.homework.assignment import Assignment, unnamed
from xgb_course.homework.class_list import Student
from xgb_course.homework.collecting import mark_class, read_files
from xgb_course.homework.feedback import class_report, feedback_zip
from xgb_course.homework.gradebook import gradebook, xlsx_bytes
from xgb_course.homework.hand_out import sheet_page, sheets_zip
from xgb_course.worksheets import KINDS
from xgb_course.worksheets.exercise import exercise
from xgb_viz.text.words import Words

ODD = '=1+1</script><b>"/..'
CLASS = (Student("Ada King", "007"), Student("张三", "2024001"), Student(ODD, "x"), Student("Max", "9"))
SET = Assignment("regression", 31415, CLASS)
ADA, ZHANG, THIRD, MAX = SET.tickets


@pytest.fixture(scope="module")
def key():
    return "key.html", SET.key("en").encode()


def marked(*files):
    return mark_class(read_files(files))


def faults(marks):
    return {each.file: each.fault for each in marks.set_aside}


def zipped(**files):
    with ZipFile(content := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def test_a_class_list_gives_named_sheets_of_the_released_tables():
    archive = ZipFile(BytesIO(sheets_zip(SET, "zh")))
    assert archive.namelist()[:3] == [
        "001-Ada-King-007.html",
        "002-张三-2024001.html",
        "003-=1+1-script-b-x.html",
    ]
    assert [ticket.table for ticket in SET.tickets] == [exercise("regression", 31415 + n) for n in range(4)]
    page = archive.read(archive.namelist()[2]).decode()
    assert "</script><b>" not in page and "31415" not in page
    assert not re.search(r"https?:|<link|<img|src=", page)


@pytest.mark.parametrize("kind", KINDS)
def test_a_sheet_holds_nothing_of_its_table_but_what_is_given(kind):
    """Two sheets of as many rows differ only in their given cells, their codes and their ticket."""

    def without_givens(ticket):
        given = r'<td class="given">[−+\d]+</td>|<header>.*?</header>|"sheet": .*?"seal": "\w+"'
        given += r"|[ηλab] = [\d.]+|<mn>[\d.]+</mn>"
        return re.sub(given, "", sheet_page(ticket, Words()))

    first, second, *_ = (each for each in Assignment(kind, 0, unnamed(12)).tickets if len(each.table.y) == 7)
    assert first.table.y != second.table.y
    assert without_givens(first) == without_givens(second)
    assert list(first.fields()) == [
        "homework",
        "variant",
        "name",
        "id",
        "kind",
        "rows",
        "eta",
        "lambda",
        "new",
    ]


def test_each_unfit_file_is_listed_and_spoils_no_other(key):
    good, later = answer_file(ADA), "2026-03-03T10:00:00.000Z"
    other = Assignment("regression", 5, CLASS).tickets[3]
    files = {
        "ada.json": good,
        "ada (1).json": good,
        "zhang-new.json": answer_file(ZHANG, saved=later),
        "zhang.json": answer_file(ZHANG, {}),
        "cut.json": answer_file(MAX)[:900],
        "empty.json": b"",
        "edited.json": answer_file(MAX).replace(b'"1.h.1": "1.000"', b'"1.h.1": "2"'),
        "renamed.json": good.replace(b"Ada King", b"Max"),
        "forged.json": answer_file(ADA._replace(student=MAX.student)),
        "last-year.json": answer_file(other),
        "newer.json": good.replace(b'"version": 1', b'"version": 2'),
        "sheet.html": sheet_page(MAX, Words()).encode(),
        "photo.jpg": b"\xff\xd8\xff" * 99,
        "broken.zip": zipped(a=good)[:-30],
    }
    marks = marked(key, *files.items())
    assert [(each.file, each.sheet.total) for each in marks.marked] == [
        ("ada.json", 18),
        ("zhang-new.json", 18),
    ]
    assert faults(marks) == {
        "ada (1).json": "repeated",
        "zhang.json": "replaced",
        **dict.fromkeys(("cut.json", "empty.json", "broken.zip"), "damaged"),
        **dict.fromkeys(("edited.json", "renamed.json"), "altered"),
        "forged.json": "not_as_set",
        "last-year.json": "other_homework",
        "newer.json": "newer",
        "sheet.html": "sheet",
        "photo.jpg": "other_file",
    }
    book = gradebook(marks, Words())
    assert book["Name"].tolist() == [student.name for student in CLASS]
    assert book["Mark"].isna().tolist() == [False, False, True, True]
    assert "altered" in book["Note"][3]

    # As the docs say, only the key shows a forgery. It takes no other student's place.
    without_key = marked(*files.items())
    assert [each.file for each in without_key.marked] == ["ada.json", "forged.json", "zhang-new.json"]
    assert faults(without_key)["last-year.json"] == "other_homework"


def test_no_value_of_the_wrong_kind_in_a_file_stops_the_marking():
    draw, record = random.Random(0), json.loads(answer_file(ADA))
    for within in (lambda r: r, lambda r: r["sheet"], lambda r: r["answers"]):
        for name in list(within(record))[:12]:
            for value in draw.sample(
                [None, -1, 1e999, "", "\ud800", [], [[1, 1, 1]], {"a": {}}, "x" * 2000], 4
            ):
                changed = json.loads(json.dumps(record))
                within(changed)[name] = value
                marks = marked(("a", json.dumps(changed).encode()), ("b", answer_file(ZHANG, {})))
                assert [each.file for each in marks.marked] == ["b"] or (name, value) == ("version", -1), name


def test_a_file_that_was_only_saved_another_way_is_not_altered():
    record = json.loads(answer_file(ZHANG._replace(student=Student("Chloé 张"))))
    text = json.dumps(record, indent=2, sort_keys=True, ensure_ascii=False).replace("\n", "\r\n")
    for content in (
        text.encode("utf-8-sig"),
        text.encode("utf-16"),
        normalize("NFD", text).encode(),
        json.dumps(record).encode(),
    ):
        assert [each.sheet.total for each in marked(("renamed.txt", content)).marked] == [18]


def test_a_site_s_zip_is_searched_and_the_hand_out_in_it_is_passed_over(key):
    inner = {"Ada_1_assignsubmission_file/a.json": answer_file(ADA), "__MACOSX/._a.json": b"x"}
    inner |= {"Zhang/own.zip": zipped(b=answer_file(ZHANG)), "for-students.zip": sheets_zip(SET, "en")}
    marks = marked(("site.zip", zipped(**inner)), key)
    assert (len(marks.marked), marks.set_aside, [variant for variant, _ in marks.missing]) == (2, [], [3, 4])


def test_limits_on_what_is_unpacked(monkeypatch):
    monkeypatch.setattr(handed_in, "MAX_UNPACKED_BYTES", 10_000)
    monkeypatch.setattr(handed_in, "MAX_HANDED_IN_FILES", 3)
    marks = marked(("big.zip", zipped(a=bytes(20_000))), ("ada", answer_file(ADA)))
    assert (faults(marks), len(marks.marked)) == ({"big.zip": "too_large"}, 1)
    with pytest.raises(InputError, match="more than 3 files"):
        marked(*[("a", b"")] * 4)


def test_a_late_student_is_added_at_the_end_and_the_newer_key_is_used(key):
    longer = Assignment(SET.kind, SET.seed, (*CLASS, Student("Late")))
    files = ("a", answer_file(ADA)), ("b", answer_file(longer.tickets[4]))
    marks = marked(key, ("new-key.html", longer.key("zh").encode()), *files)
    assert (len(marks.marked), faults(marks)) == (2, {"key.html": "unused_key"})


def test_one_unnamed_sheet_serves_a_whole_class():
    (ticket,) = Assignment("adaboost", 3, unnamed(1)).tickets
    marks = marked(*((name, answer_file(ticket, student=(name, ""))) for name in ("Ada", "Max", "max ")))
    assert (len(marks.marked), list(faults(marks).values())) == (2, ["repeated"])
    assert ZipFile(BytesIO(feedback_zip(marks))).namelist() == [
        "001-Ada-feedback.html",
        "002-Max-feedback.html",
    ]


def test_names_stay_text_and_feedback_names_the_slip_in_the_student_s_language():
    slips = {ADA: "no_lambda", ZHANG: "no_lambda", THIRD: "no_eta"}
    marks = marked(
        *(
            (
                ODD,
                answer_file(t, work(t.table, slip) | {"3.m.1": "<i>"}, language="zh" if t is ZHANG else "en"),
            )
            for t, slip in slips.items()
        ),
        ("<u>", b"x"),
    )
    assert marks.commonest_slips() == [(("no_lambda", "gain"), 2), (("no_eta", "shrunk"), 1)]
    book = gradebook(marks, Words())
    assert "\r\nx,\"'=1+1" in csv_bytes(book).decode()
    cells = openpyxl.load_workbook(BytesIO(xlsx_bytes(book))).active
    assert [(cells[at].value, cells[at].data_type) for at in ("A2", "B4", "C4")] == [
        ("007", "s"),
        (ODD, "s"),
        (16, "n"),
    ]
    archive = ZipFile(BytesIO(feedback_zip(marks)))
    ada, zhang, third = pages = [archive.read(name).decode() for name in archive.namelist()]
    assert (ada.count("You left out λ"), "漏掉了 λ" in zhang, "16 out of 18" in third) == (1, True, True)
    report = class_report(marks, Words())
    assert report.index("You left out λ") < report.index("You left out η")
    assert not any(re.search("<i>|<u>|</script>", page) for page in (*pages, report))
