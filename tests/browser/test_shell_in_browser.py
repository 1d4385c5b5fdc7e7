"""What surrounds every page: the header, the sidebar, messages and long fits."""

import re
from base64 import b64decode
from io import BytesIO
from urllib.parse import urlencode

import numpy as np
import pytest
import segno
from PIL import Image
from playwright.sync_api import expect

from tests.browser.conftest import wait_until_drawn

ROOM = "http://192.0.2.7:8501"  # an address reserved for examples; it is shown, never opened


def sidebar(page):
    return page.get_by_test_id("stSidebar")


def shared_link(page):
    return page.locator(".st-key-share_panel").get_by_test_id("stCode")


def test_the_language_follows_the_browser_then_the_link_then_the_switch(open_app):
    expect(sidebar(open_app("/?data=dosage", locale="zh-CN"))).to_contain_text("数据集")
    page = open_app("/?data=sine&eta=0.37&lang=en", locale="zh-CN")
    expect(sidebar(page)).to_contain_text("Data set")
    page.get_by_text("中文").click()
    expect(sidebar(page)).to_contain_text("数据集")
    page.get_by_role("link", name="结果").click()
    expect(page).to_have_url(re.compile(r"/results\?data=sine&eta=0.37&lang=zh$"))
    page.reload()
    wait_until_drawn(page)
    expect(sidebar(page)).to_contain_text("0.37")


def test_a_click_before_a_new_language_arrives_changes_no_setting(new_page, server):
    """The browser then reports each list's choice by its label in the old language."""
    page, held, slow = new_page(), [], False

    def relay(browser_side):
        def to_browser(message):
            held.append((browser_side, message))
            if not slow:
                release()

        browser_side.connect_to_server().on_message(to_browser)

    def release():
        while held:
            browser_side, message = held.pop(0)
            browser_side.send(message)

    page.route_web_socket(re.compile("stream"), relay)
    page.goto(f"{server}/?data=sine&eta=0.37&lang=en")
    wait_until_drawn(page)
    slow = True
    page.get_by_text("中文").click()
    for _ in range(300):
        page.wait_for_timeout(100)
        if redrawn := any("数据集".encode() in message for _, message in held):
            break
    assert redrawn
    page.wait_for_timeout(1000)
    page.get_by_role("link", name="Results").click()
    page.wait_for_timeout(500)
    slow = False
    release()
    expect(page).to_have_url(re.compile(r"/results\?data=sine&eta=0.37&lang=zh$"))
    wait_until_drawn(page)
    expect(page.get_by_test_id("stAlert")).to_have_count(0)
    page.get_by_role("link", name="对比").click()
    expect(page).to_have_url(re.compile(r"/compare\?data=sine&eta=0.37&lang=zh$"))


def test_quick_presses_of_a_control_all_count(open_app):
    page = open_app("/?data=breast_cancer")
    more = page.locator(".st-key-set_gamma").get_by_test_id("stNumberInputStepUp")
    for pause in (0, 20, 40, 60, 80, 120, 160, 200):
        more.click()
        page.wait_for_timeout(pause)
    expect(page).to_have_url(re.compile("gamma=8&"))


def test_users_text_is_shown_as_it_is(open_app):
    texts = {
        "eta": "![](http://127.0.0.1/a) $x$ **b** `c`",
        "gamma": ":red[a] :smile: :material/home: <b>x</b>",
        "seed": "www.example.org a@example.org &amp; \\",
        "alpha": "a -> b <- c -- d >= e <= f ~= g _h_",
    }
    boxes = open_app(f"/?{urlencode(texts)}").locator(".st-key-status").get_by_test_id("stMarkdownContainer")
    expect(boxes).to_have_count(len(texts))
    for shown, text in zip(boxes.all_inner_texts(), texts.values(), strict=True):
        assert text in shown.replace("\u2060", "")
    expect(boxes.locator("p *")).to_have_count(0)


def test_a_long_fit_shows_progress_and_keeps_its_rounds_when_stopped(open_app, new_page, server):
    page = new_page()
    page.goto(f"{server}/?data=mushroom&n_estimators=500&eta=0.01")
    expect(page.get_by_text(re.compile(r"Training: [1-9]\d* of 500"))).to_be_visible()
    expect(sidebar(open_app("/?data=sine&eta=0.11"))).to_contain_text("0.11")  # others are served meanwhile
    page.get_by_role("button", name="Stop here").click()
    stopped = page.get_by_text(re.compile(r"stopped after round \d+ of 500"))
    expect(stopped).to_be_visible()
    kept = int(re.findall(r"\d+", stopped.inner_text())[0])
    assert 0 < kept < 500
    page.get_by_role("button", name="Train the rest").click()
    progress = page.get_by_text(re.compile(r"Training: \d+ of 500"))
    assert int(re.findall(r"\d+", progress.inner_text())[0]) >= kept


def test_presenter_mode_hides_the_sidebar_and_the_navigation(open_app):
    page = open_app("/results?present=1")
    expect(sidebar(page)).to_have_count(0)
    expect(page.get_by_role("link", name="Compare")).to_have_count(0)
    page.get_by_role("button", name="Leave presenter mode").click()
    expect(sidebar(page)).to_be_visible()
    expect(page.get_by_role("link", name="Compare")).to_be_visible()


@pytest.mark.parametrize("width", [1366, 1024, 390])
def test_the_header_s_tools_cover_no_link_and_stay_on_the_screen(open_app, width):
    page = open_app("/?data=dosage", viewport={"width": width, "height": 768})
    tools = page.locator(".st-key-header_tools").bounding_box()
    assert tools["x"] > 0 and tools["x"] + tools["width"] < width and tools["height"] < 44
    for link in page.get_by_test_id("stHeader").get_by_role("link").locator("visible=true").all():
        link.click(trial=True)


def test_a_link_made_on_one_server_restores_on_a_cold_one_that_serves_the_room(open_app, server, cold_server):
    teacher = open_app("/?data=penguins&round=2&class=3&stage=leaves&select=1&lang=zh")
    teacher.locator(".st-key-set_reg_lambda").get_by_test_id("stNumberInputStepUp").click()
    expect(teacher).to_have_url(re.compile("reg_lambda=2"))
    teacher.get_by_role("button", name="分享").click()
    query = "?data=penguins&reg_lambda=2&round=2&class=3&stage=leaves&select=1&lang=zh"
    expect(shared_link(teacher)).to_have_text(f"{server}/{query}")

    other = cold_server(BOOSTLAB_LAN_URL=ROOM)
    student = open_app(f"{other}/{query}")
    student.get_by_role("button", name="分享").click()
    expect(shared_link(student)).to_have_text(f"{ROOM}/{query}")
    seen = teacher.locator(".st-key-page").inner_text()
    expect(student.locator(".st-key-page")).to_have_text(seen, use_inner_text=True)

    student.keyboard.press("Escape")
    student.get_by_role("button", name="扫码加入").click()
    invitation = student.get_by_role("dialog").filter(has_text="无需登录")
    expect(invitation).to_contain_text(ROOM)
    picture = Image.open(BytesIO(b64decode(invitation.locator("img").get_attribute("src").split(",")[1])))
    assert (np.array(picture.convert("L"))[54:-48:12, 54:-48:12] == 0).tolist() == [
        list(map(bool, row)) for row in segno.make_qr(ROOM).matrix
    ]


def test_copy_works_without_the_clipboard_api_and_a_second_visitor_sees_the_same(new_page, open_app, server):
    """A browser gives no `navigator.clipboard` to the plain-http address of `boostlab --lan`."""
    page = new_page()
    page.add_init_script("delete Navigator.prototype.clipboard")
    page.goto(f"{server}/results?data=moons&n_estimators=5")
    page.get_by_text("Errors", exact=True).click()
    page.get_by_role("slider", name="After round").press("ArrowLeft")
    expect(page).to_have_url(re.compile("view=errors&after=4"))
    page.get_by_role("button", name="Share").click()
    shared_link(page).hover()
    shared_link(page).get_by_role("button").click()
    page.keyboard.press("Escape")
    box = page.locator(".st-key-set_gamma input")
    box.evaluate(
        "(box) => box.addEventListener('paste', (e) => (window.pasted = e.clipboardData.getData('text')))"
    )
    box.press("ControlOrMeta+V")
    link = page.evaluate("window.pasted")
    assert link == page.url
    scores = ".st-key-scores .bl-tiles"
    expect(open_app(link).locator(scores)).to_have_text(page.locator(scores).text_content())


def test_plotly_is_served_from_this_computer_and_may_be_cached(new_page, server):
    response = new_page().request.get(f"{server}/boostlab/plotly.min.js")
    assert "plotly.js v" in response.text()[:200]
    assert "max-age" in response.headers["cache-control"]
