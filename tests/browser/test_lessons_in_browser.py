"""A lesson from start to end, and a class's worksheets from the Export page to paper."""

import re
from io import BytesIO
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from xgb_course.worksheets import KINDS, worksheet_html


def test_a_lesson_from_start_to_end(open_app):
    page = open_app("/lessons")
    charts, derivation = page.locator(".st-key-lesson_charts"), page.locator(".bl-derivation")
    expect(charts).to_contain_text("α = 0.805")
    page.get_by_role("button", name="Why this split?").click()
    expect(page).to_have_url(re.compile("lesson=7"))
    labels = charts.locator(".annotation-text")
    expect(labels.get_by_text("19.2", exact=True)).to_have_count(1)
    expect(labels.get_by_text("54", exact=True)).to_have_count(0)

    for lines in (2, 3):
        page.get_by_role("button", name="Next line").click()
        expect(derivation.locator("tbody tr")).to_have_count(lines)
    page.get_by_role("button", name="All lines").click()
    expect(derivation.locator("tbody tr")).to_have_count(6)
    expect(derivation).not_to_contain_text("54")

    page.get_by_label("Your answer").fill("27")
    page.get_by_label("Your answer").press("Enter")
    expect(page.locator(".st-key-prediction")).to_contain_text("That is half of it")
    expect(labels.get_by_text("54", exact=True)).to_have_count(1)
    expect(derivation).to_contain_text("27+27−0=54")
    expect(page.get_by_text("There is one feature importance.")).to_be_visible()

    page.get_by_role("slider", name="The cut").press("End")
    expect(page.locator(".st-key-lesson_caption")).to_contain_text("Gain: 19.2")
    expect(labels.get_by_text("19.2", exact=True)).to_have_count(2)

    page.get_by_text("中文").click()
    expect(page.locator(".st-key-prediction")).to_contain_text("你的答案：27")
    page.get_by_role("button", name="在逐步演示中打开").click()
    expect(page.locator(".bl-stage")).to_contain_text("x < 5.5")
    expect(page.locator(".bl-stage .bl-tree")).to_contain_text("增益 54")


def test_a_class_downloads_its_sheets_and_their_key(open_app):
    page = open_app("/export?lang=zh")
    for seed in (41, 42):
        for name, value in (("students", 3), ("seed", seed)):  # with no Enter
            page.locator(f".st-key-export-worksheet_{name} input").fill(str(value))
        with page.expect_download() as started:
            page.locator(".st-key-download_worksheet button:visible").click()
        assert started.value.suggested_filename == "worksheet-regression.zip"
        archive = ZipFile(started.value.path())
        wanted = [
            worksheet_html("regression", seed, language="zh", key=key, students=3) for key in (False, True)
        ]
        assert [archive.read(name).decode() for name in archive.namelist()] == wanted


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("kind", KINDS)
def test_a_sheet_prints_on_one_a4_page_and_its_key_on_two(new_page, kind, language):
    page = new_page()
    for key in (False, True):
        page.set_content(worksheet_html(kind, 7, language=language, key=key, students=2))
        printed = PdfReader(BytesIO(page.pdf(prefer_css_page_size=True))).pages
        assert len(printed) == 2 * (1 + key)
        assert list(printed[0].mediabox[2:]) == pytest.approx([595, 842], abs=1)
