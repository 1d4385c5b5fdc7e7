"""The Check page in a real browser: a node's link, and the script as it is downloaded."""

import runpy

import pytest
from playwright.sync_api import expect

pytest.importorskip("xgboost")


def test_the_script_downloads_and_a_node_opens_its_step(open_app):
    page = open_app("/check?data=dosage&n_estimators=2&reg_lambda=0")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the script").click()
    nodes = len(runpy.run_path(download.value.path())["booster"].trees_to_dataframe())
    expect(page.locator(".st-key-check_counts")).to_contain_text(f"{nodes} of {nodes}")

    page.locator(".st-key-check_nodes").get_by_role("button", name="2").press("Enter")
    expect(page.locator(".bl-stage")).to_contain_text("dosage < 30 gains 140.2")  # StatQuest's second split
