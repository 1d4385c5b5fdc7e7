"""The benchmarks' visitor must load the server as a browser does."""

import json
import re
from urllib.parse import urlsplit

from streamlit.proto.BackMsg_pb2 import BackMsg
from websockets.asyncio.client import ClientConnection

from benchmarks.http_connection import HttpConnection
from benchmarks.simulated_visitor import visiting
from tests.browser.conftest import wait_until_drawn
from tests.server import finish

LINK = "data=sine&lang=en"
KEPT_BY_BROWSERS = re.compile(r"/static/|/fonts/|favicon|plotly|^blob:")


def as_fetched(path, body):
    """A request, less what differs from one visit to the next."""
    request = body and json.loads(body)
    request = request and request | {"epoch": None, "serial": None, "has": sorted(request["has"])}
    return re.sub(r"/[\w-]{40,}$", "/TOKEN", urlsplit(path).path), request


def as_sent(frame):
    run = BackMsg.FromString(frame).rerun_script
    return run.page_script_hash, run.fragment_id, {state.id: state for state in run.widget_states.widgets}


def chromium_requests(page, server):
    made = []

    def fetched(request):
        if not KEPT_BY_BROWSERS.search(request.url):
            made.append(as_fetched(request.url, request.post_data))

    def stage_asks():
        return page.expect_request_finished(lambda request: "/stage/" in request.url)

    page.on("request", fetched)
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: made.append(as_sent(frame))))
    with stage_asks():
        page.goto(f"{server}/?{LINK}")
    wait_until_drawn(page)
    page.wait_for_timeout(400)  # quicker presses fetch further ahead
    with stage_asks():
        page.keyboard.press("ArrowRight")
    with stage_asks():
        page.locator(".st-key-set_reg_lambda input").fill("0.37")
        page.keyboard.press("Enter")
    wait_until_drawn(page)
    page.get_by_role("link", name="Results").click()
    page.locator(".st-key-download_curves button").wait_for()
    wait_until_drawn(page)
    with page.expect_download() as download:
        page.locator(".st-key-download_curves button").click()
    made.append(as_fetched(download.value.url, None))
    with stage_asks():
        page.get_by_role("link", name="Step through").click()
    return made


def test_it_makes_the_requests_that_chromium_makes(new_page, server, monkeypatch):
    made, fetch, send = [], HttpConnection.fetch, ClientConnection.send

    def fetching(self, path, body=None):
        made.append(as_fetched(path, body))
        return fetch(self, path, body)

    def sending(self, frame):
        made.append(as_sent(frame))
        return send(self, frame)

    async def visit():
        async with visiting(server, LINK) as visitor:
            await visitor.step()
            await visitor.change(reg_lambda=0.37)
            await visitor.download_curves()

    monkeypatch.setattr(HttpConnection, "fetch", fetching)
    monkeypatch.setattr(ClientConnection, "send", sending)
    finish(visit())
    assert made == chromium_requests(new_page(), server)
    paths = [request[0] for request in made]
    assert paths[4:6] == ["/boostlab/stage/TOKEN"] * 2  # the step ran no script
