"""What helps a newcomer to see boosting happen: the tour, the symbols, the sum, motion and readable trees."""

import re

from playwright.sync_api import expect

import xgb_core
from tests.browser.conftest import wait_until_drawn
from tests.browser.stage_driver import node, reached, sentence
from xgb_viz import save_replay

STILL = {"reduced_motion": "reduce"}
# After each key, counts the rows in flight and all the motions that are under way.
PRESSES = """(keys) => keys.map((key) => {
  const stage = document.querySelector(".bl-stage");
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  const running = stage.getAnimations({ subtree: true }).filter((each) => each.playState === "running");
  return [running.filter((each) => each.effect.target.matches(".traveller")).length, running.length];
})"""
LETTER_HEIGHT = "text => text.getScreenCTM().a * text.getAttribute('font-size')"


def test_the_tour_lights_each_panel_and_is_offered_once(open_app):
    page = open_app("/?data=dosage&stage=base", **STILL)
    expect(page.locator(".bl-task")).to_have_text("Predicting effect from dosage")
    page.get_by_role("button", name="Take the tour").click()
    for part in ("task", "main", "fit", "upper", "formula", "sum", "stages", "moves"):
        light, lit = (page.locator(f".bl-{name}").bounding_box() for name in ("light", part))
        assert all(abs(light[side] - lit[side]) <= 7 for side in lit), part
        expect(page.locator(".bl-card")).to_be_in_viewport(ratio=1)
        page.keyboard.press("ArrowRight")
    expect(page.locator(".bl-card")).to_have_count(0)
    page.reload()
    wait_until_drawn(page)
    reached(page, 0)
    expect(page.locator(".bl-card")).to_have_count(0)


def test_symbols_explain_themselves_and_the_sum_leads_to_its_trees(open_app):
    page = open_app("/?data=dosage", **STILL)
    tip = page.get_by_role("tooltip")
    page.locator('.bl-formula [data-symbol="λ"]').first.hover()
    expect(tip).to_contain_text("L2 penalty")
    page.locator('.bl-formula [data-symbol="G"]').first.focus()
    expect(tip).to_contain_text("sum of the gradients")
    page.get_by_role("button", name="Go to round 3").click()
    expect(page).to_have_url(re.compile("round=3&stage=leaves"))
    page.keyboard.press("ArrowRight")
    expect(page.locator('.bl-tile[data-state="added"]')).to_have_count(3)
    titles = page.locator(":is(.bl-before, .bl-correction, .bl-fit) .bl-title")
    expect(titles).to_have_text(["The old fit", "Tree 3's correction", "The new fit"])


def test_rows_travel_in_a_replay_until_a_press_and_never_with_reduced_motion(new_page, tmp_path):
    trace = xgb_core.fit(*xgb_core.load_dataset("dosage"), n_estimators=1, max_depth=2, reg_lambda=0)
    save_replay(trace, tmp_path / "replay.html")
    for motion, travellers in (("no-preference", (4, 3)), ("reduce", (0, 0))):  # the rows of the two splits
        page = new_page(reduced_motion=motion)
        page.goto((tmp_path / "replay.html").as_uri())
        page.get_by_role("button", name="Gradients").click()
        expect(sentence(page)).to_contain_text("Row 1 has g")
        for expected in travellers:
            page.wait_for_timeout(400)  # quicker presses do not move
            (rows, motions), after_another_key = page.evaluate(PRESSES, ["ArrowRight", "x"])
            assert (rows, motions > 0, after_another_key) == (expected, expected > 0, [0, 0])
        expect(node(page, 4)).to_be_visible()


def test_a_whole_tree_of_depth_3_can_be_read_and_a_presenter_gets_a_close_up(open_app):
    page = open_app("/?data=breast_cancer&node=4", **STILL)

    def reads(nodes, least):
        test = "document.querySelector('.bl-main .node .test')"  # the drawing may be replaced meanwhile
        page.wait_for_function(f"{test} && ({LETTER_HEIGHT})({test}) >= {least}")
        for each in nodes:
            expect(node(page, each)).to_be_in_viewport(ratio=0.99)

    reads((0, 6, 7, 10), 10)
    page.get_by_role("button", name="Present", exact=True).click()
    reads((4, 1, 9, 10), 15)
