"""The server listens first, and imports the app while the first browser is loading Streamlit's scripts."""

import asyncio
import gc
from importlib import import_module

from starlette.types import ASGIApp, Receive, Scope, Send

from xgb_core.support.catalogues import catalogue

FIRST_NEEDED = ("xgb_app.shell.top_bar", "xgb_app.shell.sidebar", "xgb_app.views.step.live_stage")


def warm_up() -> None:
    gc.disable()  # importing makes many objects and little garbage
    try:
        for name in FIRST_NEEDED:
            import_module(name)
        catalogue("en")
        gc.freeze()  # a full collection stops every visitor, so spare it the libraries, which stay for good
    finally:
        gc.enable()


class WarmingUp:
    """Holds back what needs the app until it is imported, since two importing threads can deadlock."""

    warm: asyncio.Future[None]

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            self.warm = asyncio.get_running_loop().run_in_executor(None, warm_up)
        elif scope["type"] == "websocket" or "/boostlab/course/" in scope["path"]:
            await asyncio.shield(self.warm)
        await self.app(scope, receive, send)
