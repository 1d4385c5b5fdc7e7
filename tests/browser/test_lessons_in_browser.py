"""A lesson and a running order in the app, and worksheets on paper."""

import re
from io import BytesIO

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.browser.conftest import wait_until_drawn
from tests.browser.stage_driver import reached
from xgb_course.running_order import LectureView, RunningOrder, order_bytes
from xgb_course.worksheets import KINDS, worksheet_html


def test_a_lesson_from_start_to_end(open_app):
    page = open_app("/lessons")
    step, picture = page.locator(".bl-step.bl-current"), page.locator(".bl-figure")
    expect(page.locator(".bl-lesson h1")).to_have_text("What can one tree do?")
    page.get_by_role("button", name="Contents").click()
    page.get_by_role("link", name="Why this split?").click()
    expect(page).to_have_url(re.compile("lesson=7"))
    expect(page.get_by_role("heading", name="Why this split?", level=1)).to_be_in_viewport()

    for heading in ("Do the rows pull together?", "The gain"):
        page.get_by_role("button", name="Next step").click()
        expect(step.locator("h2")).to_have_text(heading)
    picture.get_by_role("slider").press("End")
    expect(step.locator(".bl-numbers")).to_contain_text("50.62")  # 9²/8 + 9²/2
    page.get_by_role("button", name="Next step").click()
    expect(picture).to_contain_text("68.6")
    expect(picture).not_to_contain_text("135")
    for given, verdict in (("67.5", "That is half of it"), ("135", "You answered 135")):
        step.get_by_label("Your answer").fill(given)
        page.keyboard.press("Enter")
        expect(step.get_by_role("status")).to_contain_text(verdict)
    expect(picture).to_contain_text("The gain is 135")

    page.get_by_text("中文").click()
    expect(step.locator("h2")).to_contain_text("扫描")
    expect(step.get_by_role("status")).to_contain_text("135")
    picture.get_by_role("button", name="在逐步演示中打开").click()
    expect(page.locator(".bl-stage")).to_contain_text("气温 < 21")


@pytest.mark.parametrize("route_answers", [True, False])
def test_share_follows_a_lesson_s_step_which_runs_no_script(new_page, server, route_answers):
    """A run that a step began could arrive during a change of page. It serves only if the route refuses."""
    page, runs = new_page(), []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: runs.append(frame)))
    if not route_answers:
        page.route("**/boostlab/stage/*", lambda route: route.fulfill(status=404))
    with page.expect_response(re.compile("/boostlab/stage/")):
        page.goto(f"{server}/lessons?lesson=7")
    wait_until_drawn(page)
    with page.expect_response(lambda response: "step=2" in (response.request.post_data or "")):
        page.get_by_role("button", name="Next step").click()
    page.get_by_role("button", name="Share").click()
    expect(page.locator(".st-key-share_panel code").first).to_contain_text("lesson=7&step=2")
    assert any(b"step=2" in each and b"opened" in each for each in runs) != route_answers


def test_a_clicker_goes_through_a_running_order(open_app):
    page = open_app("/lectures")
    page.locator(".st-key-use_one-lecture button").click()
    page.get_by_role("button", name="Start the lecture").click()
    bar, step = page.locator(".bl-lecture"), page.locator(".bl-step.bl-current")
    expect(step.locator("h2")).to_have_text("How much ice cream?")
    expect(page.get_by_test_id("stSidebar")).to_be_hidden()
    expect(bar).to_contain_text("1 / 10")
    for heading in ("One guess for every day", "Ask one question"):
        page.keyboard.press("PageDown")
        expect(step.locator("h2")).to_have_text(heading)
    expect(step.locator(".bl-solution")).to_be_empty()
    page.keyboard.press("PageDown")
    expect(step.locator(".bl-solution")).to_contain_text("At 23 the error falls")
    for _ in range(9):  # five steps, two more answers, the ending, and the turn
        page.keyboard.press("PageDown")
    expect(step).to_contain_text("A start and a correction")
    bar.get_by_role("button", name="Notes").click()
    expect(bar).to_contain_text("This is the central idea")
    bar.get_by_role("button", name="Next view").click()
    expect(page).to_have_url(re.compile("/results"))
    expect(bar).to_contain_text("3 / 10")  # until then the bar is turning, and takes no press
    wait_until_drawn(page)
    page.keyboard.press("PageUp")
    expect(step).to_contain_text("Recap")
    bar.get_by_role("button", name="End").click()
    expect(bar).to_have_count(0)


def test_going_back_into_a_run_s_view_arrives_at_its_last_step(open_app):
    views = LectureView("/?data=dosage&stage=gradients", steps=3), LectureView("/results?data=dosage")
    order = {"name": "week.toml", "mimeType": "text/plain", "buffer": order_bytes(RunningOrder("", views))}
    page = open_app("/lectures")
    page.locator("input[type=file]").set_input_files(order)
    page.get_by_role("button", name="Start the lecture").click()
    bar = page.locator(".bl-lecture")
    reached(page, 1)
    bar.get_by_role("button", name="Next view").click()
    expect(bar).to_contain_text("2 / 2")
    wait_until_drawn(page)
    page.keyboard.press("PageUp")
    expect(bar).to_contain_text("1 / 2")
    wait_until_drawn(page)
    reached(page, 3)
    page.keyboard.press("PageDown")
    expect(bar).to_contain_text("2 / 2")


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("kind", KINDS)
def test_a_sheet_prints_on_one_a4_page_and_its_key_on_two(new_page, kind, language):
    page = new_page()
    for key in (False, True):
        page.set_content(worksheet_html(kind, 7, language=language, key=key, students=2))
        printed = PdfReader(BytesIO(page.pdf(prefer_css_page_size=True))).pages
        assert len(printed) == 2 * (1 + key)
        assert list(printed[0].mediabox[2:]) == pytest.approx([595, 842], abs=1)
