"""The first lecture of docs/teaching.md, press by press. The dosage figures are StatQuest's."""

import re

from playwright.sync_api import expect

from tests.browser.conftest import wait_until_drawn
from tests.browser.stage_driver import click_chart, figure, formula, node, sentence


def test_the_first_lecture(open_app):
    def press(name):
        page.locator(".bl-bar").get_by_role("button", name=name).click()

    def step_to(words):
        page.keyboard.press("ArrowRight")
        expect(sentence(page)).to_contain_text(words)

    def set_to(name, value):
        page.locator(f".st-key-set_{name} input").fill(value)
        page.keyboard.press("Enter")
        expect(page).to_have_url(re.compile(f"{name}={value}"))

    # 1
    page = open_app("/?data=dosage")
    expect(sentence(page)).to_contain_text("dosage < 15 gains 120.3")
    press("Present")
    expect(page.get_by_test_id("stSidebar")).to_be_hidden()
    press("Start")
    expect(sentence(page)).to_contain_text("every row starts from")
    # 2
    step_to("Each row gets the slope g")
    page.locator(".bl-main tbody tr").nth(2).click()
    expect(sentence(page)).to_contain_text("Row 3 has g = −7.5 and h = 1")
    expect(page.locator(".bl-lower .bl-key")).to_contain_text("parabola")
    # 3
    press("Hide answers")
    press("Split")
    expect(sentence(page)).to_contain_text("What is the best cut of the marked node")
    expect(page.locator(".bl-upper tbody tr")).to_have_count(4)
    expect(page.locator(".bl-main .node")).to_have_count(1)
    step_to("dosage < 15 gains 120.3")
    # 4
    cells = figure(page, "upper")["data"][0]["z"][0]
    click_chart(page, "upper", cells.index(min(filter(None, cells))), 0)
    expect(formula(page)).to_contain_text("dosage < 22.5 lost: its gain of 4 is below the 120.3")
    # 5
    page.keyboard.press("Escape")
    expect(formula(page)).not_to_contain_text("lost")
    page.keyboard.press("Escape")
    expect(page.get_by_test_id("stSidebar")).to_be_visible()
    set_to("gamma", "130")
    press("Prune")
    expect(sentence(page)).to_contain_text("which splits are removed?")
    step_to("None of the 2 is removed")
    expect(node(page, 0)).to_contain_text("gain 120.3")
    set_to("reg_lambda", "1")
    expect(sentence(page)).to_contain_text("which splits are removed?")
    step_to("are removed: 2 of 2")
    # 6
    page.get_by_test_id("stSidebar").get_by_role("combobox").first.click()
    page.get_by_role("option", name="Breast cancer").click()
    expect(page).to_have_url(re.compile("data=breast_cancer"))
    page.get_by_role("link", name="Check against xgboost").click()
    expect(page.get_by_test_id("stAlertContentSuccess")).to_be_visible()
    # 7
    page.get_by_role("link", name="Step through").click()
    expect(page.get_by_role("button", name="Hide answers")).to_have_attribute("aria-pressed", "true")
    wait_until_drawn(page)
    press("Split")
    expect(page.locator(".bl-upper tbody tr")).to_have_count(3)
    expect(page).to_have_url(re.compile("answers=hide"))
    step_to("gains")
    expect(page).not_to_have_url(re.compile("stage=(leaves|prune)|answers="))
    page.get_by_role("button", name="Share").click()
    student = open_app(page.locator(".st-key-share_panel code").first.inner_text())
    expect(sentence(student)).to_have_text(sentence(page).inner_text())
