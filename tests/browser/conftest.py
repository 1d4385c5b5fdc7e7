"""Real Chromium against a real server. A script error or a request that leaves this computer fails a test."""

import os
import shutil
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.server import serving

expect.set_options(timeout=30_000)


def installed(*names):
    """The path of the first of these programs that is here. Without one a test is skipped, except in CI."""
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not on PATH")


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        path = installed("chromium", "chromium-browser", "google-chrome", playwright.chromium.executable_path)
        chromium = playwright.chromium.launch(executable_path=path)
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def server():
    """The address of the server that all tests share."""
    with serving() as shared:
        yield shared.url


@pytest.fixture
def cold_server(browser):
    """`cold_server(BOOSTLAB_RUN=...)` starts another server, with that environment, and gives its address."""
    with ExitStack() as stack:
        yield lambda **environment: stack.enter_context(serving(**environment)).url


@pytest.fixture
def new_page(browser):
    """`new_page(locale="zh-CN")`: a blank page of a new visitor. Keywords are those of `new_context`."""
    contexts, faults = [], []

    def note_if_outside(url):
        if urlsplit(url).scheme in ("http", "https", "ws", "wss") and urlsplit(url).hostname != "127.0.0.1":
            faults.append(f"request to {url}")

    def opened(**options):
        contexts.append(
            browser.new_context(**{"viewport": {"width": 1366, "height": 768}, "locale": "en-GB"} | options)
        )
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(f"{error}\n{error.stack}"))
        page.on("request", lambda request: note_if_outside(request.url))
        page.on("websocket", lambda socket: note_if_outside(socket.url))
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not faults


def wait_until_drawn(page):
    page.locator(".st-key-header_tools").wait_for(state="attached", timeout=60_000)
    page.locator('[data-testid="stApp"][data-test-script-state="notRunning"]').wait_for(timeout=60_000)


@pytest.fixture
def open_app(new_page, server):
    """`open_app("/results?data=iris")`, or a whole address: a new visitor's page, once it is drawn."""

    def opened(address="/?data=dosage", **options):
        page = new_page(**options)
        page.goto(address if "://" in address else server + address)
        wait_until_drawn(page)
        return page

    return opened
