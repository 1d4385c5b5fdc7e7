"""From a dot of the beeswarm down to one leaf's shares, by clicking."""

import re

from playwright.sync_api import expect

from tests.browser.conftest import wait_until_drawn


def centre_of(mark):
    """None while plotly is replacing the mark."""
    box = mark.bounding_box()
    return box and (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def click_on(page, mark):
    """Plotly listens on a sheet above its marks, and reports what the pointer last hovered over.

    Pictures that are still arriving move the chart, so aim until the mark stays under the pointer.
    """
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    is_hovered = "(mark) => !!mark.closest('.bl-opens')"
    for _ in range(100):
        mark.evaluate("(mark) => mark.scrollIntoView({ block: 'nearest' })")
        if centre := centre_of(mark):
            page.mouse.move(0, 0)
            page.mouse.move(*centre)  # in one leap, since plotly would lag behind on a mark that was passed
        page.wait_for_timeout(300)
        if centre and centre_of(mark) == centre and mark.evaluate(is_hovered):
            return page.mouse.click(*centre)
    raise AssertionError("The mark never offered to open")


def test_a_dot_opens_its_contribution_and_that_opens_down_to_a_leaf(open_app):
    page = open_app("/results?data=dosage&n_estimators=2&view=contributions")
    click_on(page, page.locator(".st-key-beeswarm .point").nth(3))
    expect(page).to_have_url(re.compile(r"/row\?.*follow=4&by=feature&why=\w+&"))

    # StatQuest's first tree has leaves of −3.15, 2.1 and −2.25, with 1, 2 and 1 of the 4 rows.
    page.locator(".st-key-feature_trees_sum [data-open]").first.click()
    expect(page).to_have_url(re.compile("why_tree=1&"))
    page.locator(".bl-leaves tr", has_text="−3.15").locator(".bl-part").click()
    expect(page.locator(".bl-worked")).to_contain_text("−3.15 × (0 − 0.25) ≈ 0.7875")
    expect(page).to_have_url(re.compile("why_leaf=1&"))
    page.reload()
    wait_until_drawn(page)
    expect(page.locator(".bl-opened")).to_contain_text("−3.15")

    click_on(page, page.locator(".st-key-feature_trees .bars .point").nth(1))
    expect(page.get_by_text("In the tree of round 2")).to_be_visible()
    click_on(page, page.locator(".st-key-features_chart .scatterlayer .point").first)
    expect(page.get_by_text("which leaves count for the model's average")).to_be_visible()


def test_every_tab_is_on_a_phones_screen(open_app):
    for name, count in (("row", 5), ("results", 7)):
        page = open_app(f"/{name}?data=dosage", viewport={"width": 390, "height": 844})
        tabs = page.locator(f".st-key-{name}-tab button")
        expect(tabs).to_have_count(count)
        assert max(box["x"] + box["width"] for box in (tab.bounding_box() for tab in tabs.all())) <= 390
