"""A visitor who has left is let go, even by a server that nobody else uses."""

import time
from http.client import HTTPConnection

from benchmarks.simulated_visitor import PATIENCE, visiting
from tests.server import finish, serving

COUNTING_APP = """
import gc
import streamlit as st
from starlette.responses import Response
from starlette.routing import Route
from xgb_app import departures
from xgb_app.routes import routes
from xgb_app.state.visitor import Visitor
from xgb_core.support.assets import app_folder

async def count(request):
    return Response(str(sum(type(each) is Visitor for each in gc.get_objects())))

departures.SECONDS_BETWEEN_SWEEPS = 0.2
router = app_folder() / "pages" / "_router.py"
app = st.App(router, routes=[Route("/visitors", count), *routes()], lifespan=departures.releasing_visitors)
"""


def visitors(url):
    connection = HTTPConnection(url.removeprefix("http://"))
    connection.request("GET", "/visitors")
    count = int(connection.getresponse().read())
    connection.close()
    return count


def test_the_last_visitor_is_let_go(tmp_path):
    async def visit(url):
        async with visiting(url, "data=dosage") as visitor:
            await visitor.step()
            assert visitors(url) == 1

    (tmp_path / "counting.py").write_text(COUNTING_APP)
    with serving(tmp_path / "counting.py", STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL="1") as server:
        finish(visit(server.url))
        deadline = time.monotonic() + PATIENCE
        while visitors(server.url) and time.monotonic() < deadline:
            time.sleep(0.5)
        assert visitors(server.url) == 0
