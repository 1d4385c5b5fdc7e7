"""Scenes, charts and downloads arrive on a poor network, in a busy room and under a base path."""

import re

from playwright.sync_api import expect

from benchmarks.simulated_visitor import visiting
from tests.browser.conftest import wait_until_drawn
from tests.browser.stage_driver import reached
from tests.server import finish


def test_charts_and_downloads_work_under_a_base_path(open_app, cold_server):
    page = open_app(cold_server(STREAMLIT_SERVER_BASE_URL_PATH="course/boost") + "/course/boost/?data=dosage")
    expect(page.locator(".bl-upper .bl-plot")).to_be_visible()
    with page.expect_response(re.compile("/course/boost/boostlab/stage/")) as step:
        page.keyboard.press("ArrowLeft")
    assert step.value.ok
    page.get_by_role("link", name="Results").click()
    expect(page.locator(".bl-chart .main-svg").first).to_be_visible()
    with page.expect_download() as download:
        page.locator(".st-key-download_curves button").click()
    assert "train-rmse" in download.value.path().read_text("utf-8")


def test_steps_go_on_after_the_network_fails_and_when_another_copy_answers(open_app):
    page = open_app("/?data=dosage")
    reached(page, 2)
    page.route("**/boostlab/stage/*", lambda route: route.abort(), times=1)
    page.keyboard.press("Shift+ArrowRight")
    expect(page).to_have_url(re.compile("round=2"))
    page.route("**/boostlab/stage/*", lambda route: route.fulfill(status=404))
    page.keyboard.press("Shift+ArrowRight")
    expect(page).to_have_url(re.compile("round=3"))
    expect(page.locator(".bl-round")).to_contain_text("3")


def test_folded_settings_stay_open_through_a_change_and_another_language(open_app):
    page = open_app("/?data=dosage")
    alpha = page.locator(".st-key-set_reg_alpha input")
    expect(alpha).to_have_count(0)
    page.get_by_text("More settings").click()
    alpha.fill("2")
    alpha.press("Enter")
    expect(page).to_have_url(re.compile("reg_alpha=2"))
    page.get_by_text("中文").click()
    expect(page).to_have_url(re.compile("reg_alpha=2.*lang=zh"))
    expect(alpha).to_be_visible()


def test_charts_are_drawn_after_a_fetch_of_plotly_fails(new_page, server):
    page, failed = new_page(), []
    page.route("**/plotly.min.js", lambda route: (failed.append(route), route.abort()), times=2)
    page.goto(f"{server}/results")
    wait_until_drawn(page)
    expect(page.locator(".bl-chart .main-svg").first).to_be_visible()
    assert len(failed) == 2


def test_a_chart_that_waits_for_plotly_shows_a_spinner(new_page, server):
    page = new_page()
    page.route("**/plotly.min.js", lambda route: route.abort())
    page.goto(f"{server}/results")
    spins = "(box) => box && getComputedStyle(box, '::after').opacity === '1'"
    page.wait_for_function(f"({spins})(document.querySelector('.st-key-learning_chart .bl-loading'))")
    page.unroute("**/plotly.min.js")
    expect(page.locator(".bl-chart .main-svg").first).to_be_visible()
    expect(page.locator(".bl-loading")).to_have_count(0)


def test_a_file_waits_for_its_visitor_while_others_step(open_app, server):
    async def step():
        async with visiting(server, "data=dosage") as other:
            for _ in range(3):
                await other.step()

    page = open_app("/results")
    page.evaluate("() => { HTMLAnchorElement.prototype.click = function () { window.held = this.href } }")
    page.locator(".st-key-download_curves button").click()
    address = page.wait_for_function("window.held").json_value()
    finish(step())
    assert "train-rmse" in page.request.get(address).text()
    assert page.request.get(address[:-4]).status == 404
