"""Firefox and WebKit step, open a number and play a replay. The dosage figures are StatQuest's.

Playwright drives only its own builds of them, so Selenium drives the system's. .ci/run installs those.
"""

import os
import subprocess
from contextlib import ExitStack

import pytest
from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait
from selenium.webdriver.webkitgtk.service import Service as WebKitService

from tests.browser.conftest import installed
from xgb_core import fit, load_dataset
from xgb_core.io.tables.datasets import DATASETS
from xgb_core.support.assets import asset
from xgb_course.homework.answer_file import read_handed_in
from xgb_course.homework.assignment import Assignment
from xgb_course.homework.class_list import Student
from xgb_course.homework.hand_out import sheet_page
from xgb_viz import save_replay
from xgb_viz.text.words import Words


def firefox(stack):
    options = webdriver.FirefoxOptions()
    options.binary_location = installed("firefox-esr", "firefox")
    options.add_argument("--headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(installed("geckodriver")))


def webkit(stack):
    """It has no headless mode, so it gets a screen of its own."""
    driver, command = installed("WebKitWebDriver"), [installed("Xvfb"), "-displayfd", "1"]
    screen = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
    stack.callback(screen.terminate)
    environment = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), WebKitService(driver, env=environment))


@pytest.fixture(scope="module", params=[firefox, webkit])
def window(request):
    with ExitStack() as stack:
        driver = stack.enter_context(request.param(stack))
        driver.set_window_size(1280, 900)
        yield driver


def until(window, condition):
    return WebDriverWait(window, 60, 0.05, [StaleElementReferenceException]).until(lambda _: condition())


def find(window, selector):
    return until(window, lambda: window.find_element(By.CSS_SELECTOR, selector))


def shows(window, selector, words):
    until(window, lambda: words in find(window, selector).get_property("textContent"))


def press(window, key):
    ActionChains(window).send_keys(key).perform()


def test_it_steps_and_opens_a_number(window, server):
    window.get(f"{server}/?data=dosage&lang=en")
    shows(window, ".bl-sentence", "dosage < 15 gains 120.3")
    find(window, ".bl-upper .mark path")
    # Selenium clicks at a point, so nothing that is still arriving may move the tree.
    find(window, '[data-test-script-state="notRunning"] .st-key-header_tools')
    find(window, '[data-testid="stSidebar"] [data-testid="stSlider"]')
    press(window, Keys.ARROW_RIGHT)
    shows(window, ".bl-sentence", "dosage < 30 gains 140.2")
    is_still = "return document.fonts.status === 'loaded' && !document.getAnimations().length"
    until(window, lambda: window.execute_script(is_still))
    ActionChains(window).click(find(window, '.bl-main .node[data-node="2"] .sums')).perform()
    shows(window, ".bl-formula", "−6.5+(−7.5)+7.5=−6.5")
    until(window, lambda: "select=2" in window.current_url)


def write_a_burst_of_links(window):
    """WebKit throws at the hundredth write in a short time."""
    script = asset("browser", "address.js").read_text("utf-8")
    window.execute_script(script + "for (let n = 1; n <= 300; n++) writeAddress(`n=${n}`);")


def test_a_burst_of_links_leaves_the_last_one_in_the_address(window, server):
    window.get(f"{server}/_stcore/health")  # a page with no stage, which would write its own link
    write_a_burst_of_links(window)
    until(window, lambda: window.current_url.endswith("?n=300"))


def test_the_stage_steps_and_writes_its_link_after_a_burst_of_links(window, server):
    window.get(f"{server}/?data=dosage&lang=en")
    shows(window, ".bl-sentence", "gains 120.3")
    write_a_burst_of_links(window)
    press(window, Keys.ARROW_RIGHT)
    shows(window, ".bl-sentence", "gains 140.2")
    until(window, lambda: "node=2" in window.current_url)


def test_a_replay_plays_and_shows_how_to_pause(window, tmp_path):
    save_replay(fit(*load_dataset("dosage"), **DATASETS["dosage"].params), tmp_path / "replay.html")
    window.get((tmp_path / "replay.html").as_uri())
    shows(window, ".bl-sentence", "0.5")
    play = find(window, "[data-do=play]")

    def icon_is_parted():
        """The two bars of Pause leave the middle empty, and the triangle of Play does not."""
        script = "return !arguments[0].querySelector('path').isPointInFill(new DOMPoint(8, 8))"
        return window.execute_script(script, play)

    assert not icon_is_parted()
    play.click()
    assert icon_is_parted()
    shows(window, ".bl-sentence", "dosage < 15 gains 120.3")
    find(window, ".bl-fit .mark path")
    play.click()
    assert not icon_is_parted()


def test_a_homework_sheet_keeps_what_is_typed_and_makes_its_answer_file(window, tmp_path):
    (ticket,) = Assignment("regression", 7, (Student("张三", "007"),)).tickets
    (tmp_path / "sheet.html").write_text(sheet_page(ticket, Words()), "utf-8")
    window.get((tmp_path / "sheet.html").as_uri())
    window.find_element(By.NAME, "0.m.1").send_keys("10")
    window.refresh()
    save = """HTMLAnchorElement.prototype.click = () => {};  // so that nothing lands in Downloads
        URL.createObjectURL = (file) => file.text().then(arguments[0]);
        document.getElementById("save").click();"""
    assert read_handed_in(window.execute_async_script(save).encode()).answers == {"0.m.1": "10"}
