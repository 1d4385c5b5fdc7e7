"""Charts and downloads arrive on a poor network, in a busy room and under a base path."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect

from benchmarks.simulated_visitor import visiting
from tests.browser.conftest import wait_until_drawn


def test_charts_and_downloads_work_under_a_base_path(open_app, cold_server):
    page = open_app(cold_server(STREAMLIT_SERVER_BASE_URL_PATH="course/boost") + "/course/boost/?data=dosage")
    expect(page.locator(".bl-upper .bl-plot")).to_be_visible()
    page.get_by_role("link", name="Results").click()
    expect(page.locator(".bl-chart .main-svg").first).to_be_visible()
    with page.expect_download() as download:
        page.locator(".st-key-download_curves button").click()
    assert "train-rmse" in download.value.path().read_text("utf-8")


def test_charts_are_drawn_after_a_fetch_of_plotly_fails(new_page, server):
    page, failed = new_page(), []
    page.route("**/plotly.min.js", lambda route: (failed.append(route), route.abort()), times=2)
    page.goto(f"{server}/results")
    wait_until_drawn(page)
    expect(page.locator(".bl-chart .main-svg").first).to_be_visible()
    assert len(failed) == 2


def test_a_file_waits_for_its_visitor_while_others_step(open_app, server):
    async def step():
        async with visiting(server, "data=dosage") as other:
            for _ in range(3):
                await other.step()

    page = open_app("/results")
    page.evaluate("() => { HTMLAnchorElement.prototype.click = function () { window.held = this.href } }")
    page.locator(".st-key-download_curves button").click()
    address = page.wait_for_function("window.held").json_value()
    with ThreadPoolExecutor() as pool:  # Playwright has this thread's event loop
        pool.submit(asyncio.run, step()).result()
    assert "train-rmse" in page.request.get(address).text()
    assert page.request.get(address[:-4]).status == 404
