"""From a class list to a gradebook: a teacher on the Homework page, and a student on a phone."""

from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pandas as pd
from playwright.sync_api import expect

from tests.browser.conftest import wait_until_drawn
from tests.course.homework.students import work
from xgb_course.homework.answer_file import read_handed_in
from xgb_course.homework.assignment import Assignment, unnamed
from xgb_course.homework.hand_out import sheet_page
from xgb_course.worksheets.exercise import exercise
from xgb_viz.text.words import Words

PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}
FILL = """(answers) => Object.entries(answers).forEach(([name, text]) => {
  const box = document.getElementsByName(name)[0];
  box.value = text;
  box.dispatchEvent(new Event("input"));
})"""


def downloaded(page, button):
    with page.expect_download() as started:
        page.locator(button).click()
    return started.value.suggested_filename, Path(started.value.path()).read_bytes()


def as_upload(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def test_homework_is_set_answered_on_a_phone_and_marked(open_app, new_page, tmp_path):
    teacher = open_app("/homework?lang=zh")
    class_list = "学号,姓名\n007,张三\n008,李四\n".encode("gb18030")
    teacher.locator("input[type=file]").first.set_input_files(as_upload("名单.csv", class_list))
    expect(teacher.get_by_text("共有 2 名学生")).to_be_visible()
    teacher.locator(".st-key-homework-seed input").fill("7")  # with no Enter
    name, content = downloaded(teacher, ".st-key-download_worksheet button:visible")
    assert name == "homework-regression-with-key.zip"
    archive = ZipFile(BytesIO(content))
    ZipFile(BytesIO(archive.read("for-students.zip"))).extractall(tmp_path)

    phone = new_page(**PHONE)
    phone.goto((tmp_path / "001-张三-007.html").as_uri())
    assert phone.evaluate("document.documentElement.scrollWidth") == 390
    expect(phone.locator("#warning")).to_be_hidden()
    phone.evaluate(FILL, work(exercise("regression", 7), "no_eta"))
    # Row 2 has g = −9, which a number pad cannot type alone.
    phone.locator("[name='1.g.2']").fill("")
    phone.locator("[name='1.h.1']").tap()
    for key, digits in (("next", "18"), ("over", "2"), ("minus", "")):
        phone.locator(f"#{key}").tap()
        phone.keyboard.type(digits)
    phone.reload()
    expect(phone.locator("[name='1.g.2']")).to_have_value("-18/2")
    expect(phone.locator("#progress")).to_contain_text("已填 98 格，共 98 格")
    name, answers = downloaded(phone, "#save")
    assert (name, len(answers) < 4000) == ("张三-007-answers.json", True)

    key = "homework-regression-7-key.html"
    for file in (as_upload(name, answers), [as_upload(key, archive.read(key)), as_upload("a.jpg", b"?")]):
        teacher.locator("input[type=file][multiple]").set_input_files(file)
        expect(teacher.get_by_text("已批改 1 人，平均 17 分")).to_be_visible()
        wait_until_drawn(teacher)  # the used file picker stays beside the new one until the run ends
    expect(teacher.get_by_text("这不是答案文件")).to_be_visible()
    expect(teacher.get_by_text("漏掉了学习率 η")).to_be_visible()
    book = pd.read_excel(BytesIO(downloaded(teacher, ".st-key-download_xlsx button:visible")[1]), dtype=str)
    assert book[["学号", "姓名", "得分"]].fillna("").to_numpy().tolist() == [
        ["007", "张三", "17"],
        ["008", "李四", ""],
    ]


def test_an_unnamed_sheet_asks_for_a_name_and_its_answers_move_to_another_device(new_page, tmp_path):
    pages = [tmp_path / "1.html", tmp_path / "2.html"]
    for path, ticket in zip(pages, Assignment("adaboost", 1, unnamed(2)).tickets, strict=True):
        path.write_text(sheet_page(ticket, Words()), "utf-8")
    first, asked = new_page(), []
    first.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.accept()))
    first.goto(pages[0].as_uri())
    first.locator("#save").click()
    assert "name" in asked[0]
    first.locator("#name").fill('Zoe\u0308 "🌳"')
    first.locator("[name='0.m.1']").fill("０")
    first.keyboard.press("Enter")
    first.keyboard.type("1/7")
    first.locator("[name='1.cut.1']").select_option("b < 1.5")
    saved = downloaded(first, "#save")
    expect(first.locator("#status")).to_contain_text("still empty")
    assert read_handed_in(saved[1]).answers == {"0.m.1": "０", "1.weight.1": "1/7", "1.cut.1": "b < 1.5"}
    first.locator("#clear").click()
    first.reload()
    expect(first.locator("#progress")).to_contain_text("0 of")

    second = new_page()
    for path, status, cut in ((pages[1], "Nothing was changed", ""), (pages[0], "are back", "b < 1.5")):
        second.goto(path.as_uri())
        second.locator("#file").set_input_files(as_upload(*saved))
        expect(second.locator("#status")).to_contain_text(status)
        expect(second.locator("[name='1.cut.1']")).to_have_value(cut)

    preview = new_page(java_script_enabled=False)
    preview.goto(pages[0].as_uri())
    expect(preview.locator("#warning")).to_be_visible()
