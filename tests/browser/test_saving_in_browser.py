"""Pictures saved, formulas copied and a deck made, from the pages that show them."""

import pytest
from lxml import etree
from PIL import Image
from playwright.sync_api import expect
from pptx import Presentation

from tests.browser.stage_driver import formula, reached


def saved(picture, kind):
    picture.hover()
    with picture.page.expect_download() as download:
        picture.page.get_by_role("button", name=f"Save this picture as {kind}").click()
    return download.value


def drawing_in(download):
    svg = etree.parse(download.path()).getroot()
    return svg, " ".join(svg.itertext()).replace("\N{NO-BREAK SPACE}", " ")


def test_the_stage_s_pictures_and_formula(open_app):
    page = open_app("/?data=dosage", color_scheme="dark", permissions=["clipboard-read", "clipboard-write"])
    reached(page, 2)
    tree = page.locator(".bl-main .bl-canvas")
    svg, words = drawing_in(saved(tree, "SVG"))
    assert all(each in words for each in ("Tree of round 1", "dosage < 15", "asks to go up"))
    assert "dosage < 30" not in words  # the next split
    picture = Image.open(saved(tree, "PNG").path()).convert("L")
    assert picture.size == (3 * int(svg.get("width")), 3 * int(svg.get("height")))
    _, _, right, bottom = picture.point(lambda shade: shade < 250).getbbox()
    assert picture.height - bottom < 100 and picture.width - right < 100  # no room for nodes still to grow

    chart = saved(page.locator(".bl-lower .bl-chart"), "SVG")
    assert chart.suggested_filename == "each-cut-along-the-feature.svg"
    assert "gain" in drawing_in(chart)[1]

    formula(page).locator("math").first.hover()
    page.get_by_role("button", name="Copy LaTeX").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    latex = page.evaluate("navigator.clipboard.readText()")
    assert r"\frac{10.5^{2}}{1 + 0}" in latex and latex.endswith("= 120.3")

    page.get_by_text("Save tree").click()  # its menu takes no style from those buttons
    assert page.locator("[data-save=svg]").evaluate("b => getComputedStyle(b, '::before').content") == "none"


def test_one_of_several_runs_charts_is_saved_with_its_name(open_app):
    page = open_app("/compare?data=sine&n_estimators=2&mode=sweep&sweep=reg_lambda&values=0,7&view=fits")
    assert "= 7" in drawing_in(saved(page.locator(".bl-chart").nth(1), "SVG"))[1]


def test_on_a_phone_a_tap_on_an_axis_offers_the_buttons(open_app):
    page = open_app(
        "/results?data=sine", viewport={"width": 390, "height": 760}, has_touch=True, is_mobile=True
    )
    chart = page.locator(".bl-chart:has(.main-svg)").nth(1)  # a tap on one of its bars opens that round
    chart.tap(position={"x": 10, "y": 200})
    with page.expect_download() as download:
        page.get_by_role("button", name="Save this picture as SVG").tap()
    assert "penalty" in drawing_in(download.value)[1]


@pytest.mark.parametrize(("language", "word"), [("en", "gains"), ("zh", "增益")])
def test_the_export_page_makes_a_deck_of_the_round_in_view(open_app, language, word):
    page = open_app(f"/export?data=dosage&round=2&lang={language}")
    with page.expect_download() as download:
        page.locator(".st-key-download_slides button").click()
    assert download.value.suggested_filename.endswith("round-2.pptx")
    assert word in Presentation(download.value.path()).slides[2].shapes.title.text
