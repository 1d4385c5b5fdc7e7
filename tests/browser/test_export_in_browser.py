"""Files from the Export page, and the replay with no server."""

import re
import zipfile

from playwright.sync_api import expect
from pypdf import PdfReader

import xgb_core
from tests.browser.stage_driver import figure, formula, node, reached, sentence
from xgb_viz import save_replay


def downloaded(page, key, folder):
    with page.expect_download() as download:
        page.locator(f".st-key-download_{key} button").click()
    download.value.save_as(folder / download.value.suggested_filename)
    return folder / download.value.suggested_filename


def test_the_page_s_files_follow_its_options(open_app, tmp_path):
    page = open_app("/export?data=dosage")
    page.locator(".st-key-page").get_by_text("中文").click()
    expect(page.locator(".bl-tree")).to_contain_text("增益 120.3")
    page.locator('.bl-tree .node[data-node="2"]').click()
    expect(page.locator(".bl-tree .node")).to_have_count(3)
    dot = downloaded(page, "dot", tmp_path).read_text("utf-8")
    assert "增益 140.2" in dot and "120.3" not in dot
    assert len(PdfReader(downloaded(page, "trees_pdf", tmp_path)).pages) == 5
    assert len(zipfile.ZipFile(downloaded(page, "frames_png", tmp_path)).namelist()) == 3
    assert len(xgb_core.load(downloaded(page, "run", tmp_path)).rounds) == 5


def test_a_replay_steps_with_no_server_and_no_network(open_app, new_page, tmp_path):
    path = downloaded(open_app("/export?data=dosage"), "replay", tmp_path)
    page = new_page(offline=True)
    page.goto(path.as_uri())
    expect(sentence(page)).to_contain_text("base score that was set, 0.5")
    page.keyboard.press("ArrowRight")
    page.get_by_role("button", name="Forward (").click()
    expect(formula(page)).to_contain_text("110.2+14.1−4=120.3")
    expect(page.locator(".bl-upper .cell")).to_have_text(["120.3", "4", "56.33"])
    page.get_by_role("button", name="Leaves").click()
    node(page, 3).click()
    expect(formula(page)).to_contain_text("0.3×7=2.1")
    page.get_by_role("slider").fill("5")
    page.keyboard.press("Shift+ArrowRight")
    expect(page.locator(".bl-loss .bl-plot")).to_be_visible()
    assert figure(page, "loss")["data"][0]["x"] == [0, 1, 2, 3, 4, 5]


def test_a_user_s_text_stays_text_in_a_replay(new_page, tmp_path):
    name = "</script><img src=x onerror=fail()> $a$ %{y}"
    frame = xgb_core.load_dataset("dosage")[0].set_axis([name], axis=1).assign(y=[-10, 7, 8, -7])
    trace = xgb_core.fit(frame[[name]], frame["y"].rename(name + "!"), n_estimators=1, max_depth=1)
    save_replay(trace, tmp_path / "replay.html")
    page = new_page(offline=True)
    page.goto((tmp_path / "replay.html").as_uri())
    for index in range(5):
        reached(page, index)
        expect(page.locator(".bl-fit .bl-plot")).to_contain_text(name)
        expect(page.locator("img")).to_have_count(0)
        page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowLeft")
    expect(node(page, 0)).to_contain_text(re.compile(" ?".join(map(re.escape, name.split()))))  # it wraps
    assert name in page.title()


def test_the_long_wait_for_the_course_is_shown_on_screen(open_app, cold_server):
    page = open_app(cold_server() + "/export?data=dosage")  # its own server, which is stopped half-way
    page.get_by_role("button", name="Download the course").click()
    expect(page.get_by_text("Making the file")).to_be_in_viewport(ratio=0.99)
