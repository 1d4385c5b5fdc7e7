"""The opening: who sees it, that it moves, and the ways out of it and back."""

from playwright.sync_api import expect

from tests.browser.stage_driver import reached


def newest_term(page):
    return page.locator('.bl-opening .term[data-state="newest"]')


def test_a_first_visit_opens_in_motion_and_one_press_begins_at_start(open_app, server):
    page = open_app("/?fbclid=1")
    expect(page.locator(".bl-opening nav a")).to_have_count(3)
    line = page.locator(".bl-opening path.line")
    expect(line).not_to_have_attribute("d", line.get_attribute("d"))
    page.keyboard.press("PageDown")
    reached(page, 0)

    page.get_by_role("link", name="Boostlab").click()
    page.get_by_text("Open my own table or model").click()
    expect(page.get_by_test_id("stFileUploader")).to_be_visible()

    page.goto(server)  # now there is work to go back to
    reached(page, 0)


def test_a_newcomer_sent_the_opening_s_own_address_also_begins_at_start(open_app):
    page = open_app("/welcome?lang=en")
    page.locator("[data-way=step]").click()
    reached(page, 0)


def test_with_reduced_motion_it_stands_still_until_asked(open_app):
    page = open_app("/", reduced_motion="reduce", locale="zh-CN")
    expect(newest_term(page)).to_have_text("树 3")
    expect(page.locator(".bl-opening .pause")).to_have_attribute("aria-label", "播放")
    page.get_by_role("button", name="树 12").click()
    expect(page.locator(".bl-opening-says")).to_contain_text("12 棵加在一起")
