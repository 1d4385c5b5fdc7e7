"""The Homework page. tests/browser/test_homework_in_browser.py takes a class from its list to its marks."""

import re
from io import BytesIO
from zipfile import ZipFile

from tests.app.driving import page_text, upload
from tests.course.homework.students import answer_file
from xgb_course.homework.assignment import Assignment
from xgb_course.homework.class_list import Student
from xgb_course.homework.moodle import moodle_xml
from xgb_course.worksheets import worksheet_html


def download(app, key="worksheet"):
    return (
        app.button(key=f"download_{key}").click().run().session_state["visitor"].downloads.files[-1].content
    )


def test_paper_sheets_and_moodle_questions_follow_the_choices(open_page, sound):
    app = open_page("homework", "zh").button_group(key="homework.way").set_value("paper").run()
    app.selectbox(key="homework.kind").set_value("adaboost")
    app.number_input(key="homework.seed").set_value(271828)
    app.number_input(key="homework.students").set_value(2)
    archive = ZipFile(BytesIO(download(app)))
    assert archive.namelist() == ["worksheet-adaboost.html", "worksheet-adaboost-271828-key.html"]
    sheets, key = pages = [archive.read(name).decode() for name in archive.namelist()]
    assert pages == [
        worksheet_html("adaboost", 271828, language="zh", key=each, students=2) for each in (False, True)
    ]
    first, second = re.findall(r"核对码 (\w{6})<", sheets)
    assert re.findall(r"核对码 (\w{6})<", key) == [first, first, second, second]
    assert first != second
    sound(app.button_group(key="homework.way").set_value("moodle").run())
    assert download(app) == moodle_xml("adaboost", 271828, 2, "zh")


def test_a_faulty_class_list_is_named_and_a_sound_one_is_counted(open_page, sound):
    app = upload(open_page("homework"), "class_list_0", "class.csv", "Name\nAda\nAda\n")
    assert "Lines 2 and 3" in page_text(app)
    sound(upload(app, "class_list_1", "class.csv", "Name\n**Ada**\nMax\n"))
    assert "2, from **Ada** to Max" in page_text(app)
    assert app.number_input(key="homework.students").value == 2
    assert (
        not sound(app.button(key="forget_class").click().run()).number_input(key="homework.students").disabled
    )


def test_marks_outlive_a_change_of_page_and_language_until_they_are_forgotten(open_page, sound):
    (ticket,) = Assignment("classification", 3, (Student("Ada"),)).tickets
    app = sound(upload(open_page("homework"), "handed_in_0", "notes.txt", "hello"))
    assert "No file could be marked" in page_text(app)
    sound(upload(app, "handed_in_1", "ada.json", answer_file(ticket)))
    app.switch_page("lectures.py").run().button_group(key="language").set_value("zh").run()
    assert "平均 20 分" in page_text(sound(app.switch_page("homework.py").run()))
    assert download(app, "csv").decode("utf-8-sig").splitlines()[1].startswith(",Ada,20.0,20,100.0,")
    assert ZipFile(BytesIO(download(app, "feedback"))).namelist() == ["001-Ada-feedback.html"]
    assert "notes.txt" in download(app, "report").decode()
    assert not sound(app.button(key="forget_marks").click().run()).dataframe
