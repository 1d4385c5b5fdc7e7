"""Step through in Chromium. The dosage figures are StatQuest's; the others come from xgboost."""

import json
import random
import re
from xml.etree import ElementTree

import pytest
import xgboost
from playwright.sync_api import expect

import xgb_core
from tests.browser.stage_driver import click_chart, figure, formula, node, reached, sentence

CANCER = "/?data=breast_cancer&max_depth=4&held_out=0"


def test_it_opens_on_a_split_and_steps_through_a_round(open_app):
    page = open_app("/?data=dosage")
    expect(sentence(page)).to_have_text("dosage < 15 gains 120.3; the runner-up, dosage < 30, has 56.33.")
    expect(node(page, 3)).to_be_hidden()
    history = page.evaluate("history.length")
    for key, words in [
        ("ArrowRight", "dosage < 30 gains 140.2"),
        ("PageDown", "from −3.15 to 2.1"),
        ("ArrowRight", "goes from 8.139 to 5.703"),  # the roots of 265/4 and 130.105/4
        ("PageUp", "from −3.15 to 2.1"),
    ]:
        page.keyboard.press(key)
        expect(sentence(page)).to_contain_text(words)
        if "goes from" not in words:  # the view follows the growth
            for each in (0, 3, 4):
                expect(node(page, each)).to_be_in_viewport(ratio=0.99)
    expect(node(page, 3)).to_contain_text("+2.1")
    page.get_by_role("button", name="Forward one round").click()
    expect(page).to_have_url(re.compile("round=2&stage=leaves"))
    assert page.evaluate("history.length") == history
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollHeight <= main.clientHeight")


def test_no_fast_press_is_lost_whatever_has_focus(open_app):
    page = open_app(CANCER)
    reached(page, 2)
    depth = page.locator(".st-key-set_max_depth").get_by_role("slider")
    focusable = [
        depth,
        page.locator(".st-key-set_gamma input"),
        page.locator(".bl-rounds input"),
        node(page, 0),
    ]
    for done, control in enumerate(focusable, 1):
        control.focus()
        for key in ["ArrowRight", "PageDown"] * 4 + ["ArrowLeft", "PageUp", "ArrowRight"]:
            page.keyboard.press(key)
        reached(page, 2 + 7 * done)
    expect(page).to_have_url(re.compile("max_depth=4&.*round=3"))


def test_the_stage_stays_on_the_page_through_a_flurry_of_presses(open_app):
    page = open_app(f"{CANCER}&n_estimators=200&eta=0.05")
    reached(page, 2)
    stage, pauses = page.locator(".bl-stage").element_handle(), random.Random(0)
    for _ in range(250):
        page.keyboard.press("ArrowRight")
        page.wait_for_timeout(pauses.uniform(0, 90))
    reached(page, 252)
    assert stage.evaluate("stage => stage.isConnected")


def test_play_runs_on_and_pauses(open_app):
    page = open_app("/?data=dosage")
    reached(page, 2)
    page.clock.install()
    page.get_by_role("button", name="Play or pause").click()
    reached(page, 4)
    page.get_by_role("button", name="Play or pause").click()
    paused = page.evaluate("document.querySelector('.bl-stage').parentElement.server.stage.position.index")
    page.clock.run_for(10_000)
    reached(page, paused)


def test_every_number_opens(open_app):
    page = open_app("/?round=1&stage=leaves")
    node(page, 2).locator(".sums").click()
    expect(formula(page)).to_contain_text("−6.5+(−7.5)+7.5=−6.5")
    expect(page.locator(".bl-upper tbody tr")).to_have_count(3)
    node(page, 2).locator(".gain").click()
    expect(formula(page)).to_contain_text("98+56.25−14.08=140.17")
    node(page, 3).focus()
    page.keyboard.press("Enter")
    expect(formula(page)).to_contain_text("0.3×7=2.1")
    node(page, 3).locator(".sums").click()
    page.locator(".bl-upper tbody tr", has_text="25").click()
    expect(formula(page)).to_contain_text("0.5−8=−7.5")
    page.keyboard.press("Shift+ArrowRight")
    page.keyboard.press("Shift+ArrowRight")
    expect(page.locator(".bl-round")).to_have_text("Round 3 of 5")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".bl-loss")).to_be_visible()
    click_chart(page, "loss", 1, 5.7)
    expect(sentence(page)).to_contain_text("goes from 8.139 to 5.703")


def test_a_cell_opens_to_a_real_candidate_and_every_feature_can_be_reached(open_app):
    X, y = xgb_core.load_dataset("breast_cancer")
    settings = {"objective": "binary:logistic", "tree_method": "exact", "max_depth": 1}
    label = y == "malignant"

    def library_gain(columns):
        booster = xgboost.train(settings, xgboost.DMatrix(X[columns], label), 1)
        return json.loads(booster.get_dump(with_stats=True, dump_format="json")[0])["gain"]

    page = open_app(CANCER)
    expect(sentence(page)).to_contain_text(f"gains {library_gain(X.columns):.1f};")
    second = sorted((library_gain([name]), name) for name in X.columns)[-2]
    line = figure(page, "upper")["data"][0]["z"][1]
    click_chart(page, "upper", max(range(24), key=lambda i: line[i] or 0), 1)
    expect(formula(page)).to_contain_text(re.compile(f"{second[1]} < .* lost: its gain of {second[0]:.1f}"))

    seen, ticks = set(), page.locator(".bl-upper .ytick")
    for _ in range(5):
        seen |= set(ticks.all_text_contents())
        page.get_by_role("button", name="More features ▼").click()
    assert len(seen) == 30


def test_a_refit_keeps_the_step_and_so_does_another_language(open_app):
    page = open_app("/?round=1&node=2")
    expect(sentence(page)).to_contain_text("dosage < 30 gains 140.2")
    page.locator(".st-key-set_reg_lambda").get_by_test_id("stNumberInputStepUp").click()
    expect(sentence(page)).to_contain_text("dosage < 30 gains 82.9")
    page.get_by_text("中文").click()
    expect(sentence(page)).to_contain_text("dosage < 30 的分裂增益为 82.9")
    page.keyboard.press("ArrowRight")
    expect(page).to_have_url(re.compile("stage=leaves"))
    page.get_by_role("link", name="导出").click()
    expect(page.locator(".bl-stage")).to_have_count(0)
    page.get_by_role("link", name="逐步演示").click()
    reached(page, 4)
    page.keyboard.press("ArrowRight")
    reached(page, 5)


def test_a_deep_link_on_a_cold_server_and_its_tree_as_a_file(open_app, cold_server):
    page = open_app(cold_server() + "/?data=dosage&reg_lambda=1&stage=leaves&select=3&lang=zh")
    expect(formula(page)).to_contain_text("0.3×4.667=1.4")
    page.get_by_text("保存树").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="SVG").click()
    assert download.value.suggested_filename == "tree-1.svg"
    assert {"增益 62.49", "+1.4"} < set(ElementTree.parse(download.value.path()).getroot().itertext())


def test_a_large_tree_can_be_zoomed_and_panned(open_app):
    page = open_app("/?data=diabetes&max_depth=6&stage=leaves")
    tree, panel = page.locator(".bl-main .bl-tree"), page.locator(".bl-main .bl-canvas")
    expect(page.locator(".bl-main .node[data-lit]")).to_be_in_viewport()
    assert page.locator(".bl-main .node[data-lit] text.value").bounding_box()["height"] >= 12
    before, room = tree.bounding_box(), panel.bounding_box()
    page.mouse.move(room["x"] + 300, room["y"] + 20)
    page.mouse.down()
    page.mouse.move(room["x"] + 200, room["y"] + 20, steps=4)
    page.mouse.up()
    assert tree.bounding_box()["x"] == pytest.approx(before["x"] - 100, abs=1)
    page.get_by_role("button", name="Show the whole tree").click()
    assert tree.bounding_box()["width"] <= room["width"] + 1 < before["width"]


def test_an_exercise_from_start_to_end(open_app):
    page = open_app("/?data=dosage")
    page.get_by_role("button", name="Ask me").click()

    def answer(typed, verdict):
        page.get_by_label("Your answer").fill(typed)
        page.keyboard.press("Enter")
        expect(page.locator(".bl-quiz [role=status]")).to_contain_text(verdict)

    def on_show():
        return page.locator(".bl-stage").evaluate(
            "stage => [...stage.querySelectorAll('.bl-sentence, .bl-panel:not([hidden]) > :not([hidden])')]"
            ".map(part => part.textContent).join(' ')"
        )

    expect(page.locator(".bl-quiz")).to_contain_text("Question 1")
    expect(page.get_by_role("button", name="Show the answer")).to_have_count(0)
    assert "< 15" not in on_show()
    answer("１５", "Right")
    page.get_by_role("button", name="Next question").click()
    expect(page.locator(".bl-quiz")).to_contain_text("Question 2")
    answer("60,17", "½")
    assert "< 15" in on_show() and "120.3" not in on_show()
    answer("361/3", "Right")
    expect(sentence(page)).to_contain_text("gains 120.3")
    page.get_by_role("button", name="Next step").click()
    reached(page, 3)
    expect(page.locator(".bl-quiz")).to_contain_text("Question 1")


def test_arrow_keys_and_clicks_keep_the_question_and_what_was_typed(open_app):
    page = open_app("/?stage=gradients")
    quiz, box, rows = (
        page.locator(".bl-quiz"),
        page.get_by_label("Your answer"),
        page.locator(".bl-main tbody tr"),
    )
    page.get_by_role("button", name="Ask me").click()
    expect(quiz).to_contain_text("Row 1:")
    rows.nth(2).click()  # nothing is typed yet, so this chooses the row
    expect(quiz).to_contain_text("Row 3:")
    box.fill("7.5")
    page.keyboard.press("Enter")
    expect(quiz.get_by_role("status")).to_contain_text("sign")
    for key in ("ArrowRight", "Home", "ArrowLeft", "-"):
        box.press(key)
    rows.nth(0).click()
    expect(page).to_have_url(re.compile("row=1"))
    expect(box).to_have_value("-7.5")
    box.press("Enter")
    page.get_by_role("button", name="Next question").click()
    expect(sentence(page)).to_have_text("What is the row's h?")
    box.press("ArrowRight")
    rows.nth(1).click()
    expect(page).to_have_url(re.compile("row=2"))
    expect(quiz).to_contain_text(re.compile("Question 2.*Row 3:", re.DOTALL))


def test_presenting_with_a_clicker(open_app):
    page = open_app("/?data=dosage")
    reached(page, 2)
    size = sentence(page).bounding_box()["height"]
    page.get_by_role("button", name="Present").click()
    expect(page.get_by_test_id("stSidebar")).to_be_hidden()
    expect(page).to_have_url(re.compile("present=1"))
    assert sentence(page).bounding_box()["height"] > 1.15 * size
    page.get_by_role("button", name="Hide answers").click()
    for words in ("the best cut", "gains 120.3", "the best cut", "gains 140.2"):
        expect(sentence(page)).to_contain_text(words)
        page.keyboard.press("PageDown")
    page.keyboard.press("PageUp")
    page.locator(".bl-upper").get_by_role("button", name="Enlarge").click()
    page.wait_for_function("document.querySelector('.bl-upper .bl-plot').clientWidth > 1200")
    page.keyboard.press("Escape")
    page.keyboard.press("Escape")
    expect(page.get_by_test_id("stSidebar")).to_be_visible()


@pytest.mark.parametrize(("toggle", "field"), [("Hide answers", "answers=hide"), ("Ask me", "answers=ask")])
def test_a_link_to_a_question_does_not_give_its_answer_away(open_app, toggle, field):
    sender = open_app("/?data=dosage")
    expect(sentence(sender)).to_contain_text("gains 120.3")
    sender.get_by_role("button", name=toggle).click()
    expect(sender).to_have_url(re.compile(field))

    page = open_app(sender.url)
    expect(page.get_by_role("button", name=toggle)).to_have_attribute("aria-pressed", "true")
    expect(page.locator(".bl-stage")).to_have_attribute("aria-busy", "false")
    assert "120.3" not in page.locator(".bl-stage").inner_text()
    page.get_by_role("button", name=toggle).click()
    expect(sentence(page)).to_contain_text("gains 120.3")
    expect(page).not_to_have_url(re.compile("answers="))


def test_a_phone_can_read_and_step(open_app):
    page = open_app("/?data=dosage", viewport={"width": 390, "height": 800}, is_mobile=True, has_touch=True)
    page.get_by_role("button", name="Forward (").tap()
    expect(sentence(page)).to_contain_text("gains 140.2")
    expect(node(page, 4)).to_be_in_viewport(ratio=0.99)
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


def test_a_question_comes_into_sight_on_a_phone_that_was_scrolled_down(open_app):
    page = open_app("/?data=dosage", viewport={"width": 390, "height": 800}, is_mobile=True, has_touch=True)
    page.locator(".bl-fit").wait_for()
    page.locator(".bl-fit").evaluate("panel => panel.scrollIntoView({ block: 'center' })")
    expect(sentence(page)).not_to_be_in_viewport()
    page.get_by_role("button", name="Ask me").tap()
    expect(sentence(page)).to_contain_text("What is t?")
    bar = page.locator(".bl-bar").bounding_box()
    assert sentence(page).bounding_box()["y"] >= bar["y"] + bar["height"]
    expect(page.locator(".bl-quiz input")).to_be_in_viewport(ratio=0.99)
