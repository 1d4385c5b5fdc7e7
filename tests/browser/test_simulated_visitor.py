"""The benchmarks' visitor must load the server as a browser does."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg

from benchmarks.simulated_visitor import visiting

LINK = "data=sine&lang=en"


def as_sent(states):
    """The widgets' values, and the stage's request less what differs from one visit to the next."""
    (stage,) = (state for state in states if state.id.endswith("-stage"))
    request = json.loads(stage.json_value)["request"]
    widgets = {state.id: state for state in states if state is not stage}
    return widgets, request | {"epoch": None, "serial": None, "has": sorted(request["has"])}


def test_it_sends_what_chromium_sends(new_page, server):
    async def one_step():
        async with visiting(server, LINK) as visitor:
            await visitor.step()
            return list(visitor.widgets.values())

    page = new_page()
    with page.expect_websocket() as opened:
        page.goto(f"{server}/?{LINK}")
    expect(page.locator(".bl-stage[data-index]")).to_be_visible()
    page.wait_for_function("document.querySelector('.bl-stage').parentNode.server.scenes.size > 1")
    with opened.value.expect_event("framesent") as sent:
        page.keyboard.press("ArrowRight")
    with ThreadPoolExecutor() as pool:  # Playwright has this thread's event loop
        ours = pool.submit(asyncio.run, one_step()).result()
    assert as_sent(ours) == as_sent(list(BackMsg.FromString(sent.value).rerun_script.widget_states.widgets))
