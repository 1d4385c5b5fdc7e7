"""Giving back the memory of visitors who have left."""

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from streamlit.runtime import Runtime

SECONDS_BETWEEN_SWEEPS = 10


async def sweep() -> None:
    """Streamlit drops an expired visit only when another one ends, and has no public way to ask for it."""
    sessions: Any = Runtime.instance()._session_mgr
    disconnected, before = sessions._session_storage._cache, set[str]()
    while True:
        await asyncio.sleep(SECONDS_BETWEEN_SWEEPS)
        with sessions._storage_lock:
            now = set(disconnected)
            has_expired = bool(disconnected.expire())
        if has_expired or before - now:
            gc.collect()  # a visit's objects refer to each other, and an idle server never collects
        before = now


@asynccontextmanager
async def releasing_visitors(app: object) -> AsyncIterator[None]:
    sweeping = asyncio.create_task(sweep())
    yield
    sweeping.cancel()
