"""Giving back the memory of visitors who have left."""

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from streamlit.runtime import Runtime
from streamlit.runtime.state import SessionState

SECONDS_BETWEEN_SWEEPS = 10


async def sweep() -> None:
    """Streamlit drops an expired visit only when another one ends, and has no public way to ask for it."""
    sessions: Any = Runtime.instance()._session_mgr
    disconnected, before = sessions._session_storage._cache, set[str]()
    while True:
        await asyncio.sleep(SECONDS_BETWEEN_SWEEPS)
        with sessions._storage_lock:
            now = set(disconnected)
            expired = [info.session for _, info in disconnected.expire()]
        for session in expired:
            empty(session)
        if expired or before - now:
            gc.collect()  # a visit's objects refer to each other, and an idle server never collects
        before = now


def empty(session: Any) -> None:
    """Streamlit's own loop keeps hold of the last session that it served, so dropping one is not enough."""
    session.shutdown()
    session._session_state = SessionState()
    session._fragment_storage.clear()


@asynccontextmanager
async def releasing_visitors(app: object) -> AsyncIterator[None]:
    sweeping = asyncio.create_task(sweep())
    yield
    sweeping.cancel()
