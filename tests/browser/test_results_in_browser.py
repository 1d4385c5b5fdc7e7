"""One real path through each of Results, Follow a row and Compare. The figures are StatQuest's."""

import re
from itertools import combinations

import pandas as pd
import pytest
from playwright.sync_api import expect


def show(page, view):
    page.locator(".st-key-page").get_by_text(view, exact=True).click()


def test_results_follow_the_round_and_a_single_tree_opens_its_step(open_app):
    page = open_app("/results")
    expect(page.locator(".st-key-learning_chart .scatterlayer .point")).to_have_count(6)
    page.locator(".st-key-rounds").get_by_role("slider").press("Home")
    expect(page.locator(".st-key-learning_summary")).to_contain_text("After round 0, rmse is 8.139")

    show(page, "Errors")
    expect(page.locator(".st-key-scores")).to_contain_text("MSE66.25")
    with page.expect_download() as download:
        page.get_by_role("button", name="Residuals as CSV").click()
    assert pd.read_csv(download.value.path())["residual"].tolist() == pytest.approx([-10.5, 6.5, 7.5, -7.5])

    show(page, "Fit")
    expect(page.locator(".bl-tree-tiles figure")).to_have_count(1)
    page.locator(".st-key-rounds").get_by_role("slider").press("End")
    page.get_by_role("button", name="+ round 3").press("Enter")
    expect(page).to_have_url(re.compile(r"/\?data=dosage&round=3&stage=leaves&"))
    expect(page.locator(".bl-round")).to_contain_text("3")


def test_a_hard_row_is_followed_and_a_term_of_its_sum_opens_its_leaf(open_app):
    page = open_app("/row?n_estimators=1")
    show(page, "Hardest rows")
    page.get_by_role("button", name="row 3").click()
    expect(page.locator(".bl-sum")).to_have_text("margin = 2.6 = 0.5 + 2.1")

    show(page, "Paths")
    expect(page.locator(".st-key-path_0 .node[data-lit]")).to_contain_text(["< 15", "< 30", "2.1"])
    show(page, "Change a value")
    page.locator(".st-key-changed_number input").fill("10")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Prediction: 2.6 → −2.65")).to_be_visible()

    show(page, "The sum")
    page.get_by_role("button", name="+ 2.1").click()
    expect(page).to_have_url(re.compile("stage=leaves&select=3&row=3&"))


def test_a_pinned_run_is_compared_and_its_split_opens_in_step_through(open_app):
    page = open_app("/compare")
    page.get_by_role("button", name="Pin the current run").click()
    expect(page.get_by_text("Pinned. Now change")).to_be_visible()
    page.locator(".st-key-set_gamma input").fill("150")
    page.keyboard.press("Enter")
    expect(page.locator(".st-key-runs tbody tr")).to_contain_text(["gamma = 0", "gamma = 150"])

    show(page, "Trees")
    expect(page.locator(".st-key-explanation")).to_contain_text("gained 120.3, less than γ = 150")
    page.locator(".st-key-tree_0 .node[data-lit]").get_by_text("120.3").click()
    expect(page.locator(".bl-sentence")).to_contain_text("120.3")
    expect(page.locator(".st-key-set_gamma input")).to_have_value("0")
    page.get_by_role("link", name="Compare").click()
    expect(page.get_by_text("Pinned: gamma = 0. Current: gamma = 150.")).to_be_visible()


def test_back_from_a_ready_made_comparison_s_node_restores_the_current_run(open_app):
    query = "?data=iris&eta=0.37&round=2&mode=ready&view=trees&ready=lambda&lang=en"
    page = open_app(f"/compare{query}")
    page.locator(".st-key-tree_0 .node[data-lit]").first.click()
    expect(page.locator(".bl-sentence")).to_be_visible()
    expect(page).to_have_url(re.compile("data=sine"))
    page.go_back()
    expect(page.get_by_test_id("stSidebar")).to_contain_text("0.37")
    expect(page).to_have_url(re.compile(re.escape(f"/compare{query}")))


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_headings_of_importance_do_not_overprint_on_a_phone(open_app, language):
    page = open_app(
        f"/results?data=penguins&view=importance&lang={language}", viewport={"width": 390, "height": 844}
    )
    headings = page.locator(".st-key-importance_chart text[class$='title']")
    expect(headings).to_have_count(5)
    boxes = [heading.bounding_box() for heading in headings.all()]
    for one, other in combinations(boxes, 2):
        beside = one["x"] + one["width"] <= other["x"] or other["x"] + other["width"] <= one["x"]
        assert beside or abs(one["y"] - other["y"]) >= 11  # the size of the type
