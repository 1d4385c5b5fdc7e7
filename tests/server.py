"""A real server on a free port of this computer, for browser tests and benchmarks."""

import asyncio
import os
import socket
import subprocess
import sys
import time
from collections.abc import Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from xgb_core.support.assets import app_folder


class Server(NamedTuple):
    url: str
    pid: int


def serving(
    script: Path = Path("app.py"), /, port: int = 0, **environment: str
) -> AbstractContextManager[Server]:
    """It is cold: nothing has been asked of it yet. Any other `script` gets the app's settings too.

    Give the `port` of a server that has just ended, to restart it.
    """
    port = free_port(port)
    options = [f"--server.port={port}", "--server.headless=true", "--logger.hideWelcomeMessage=true"]
    return running([sys.executable, "-m", "streamlit", "run", str(script), *options], port, environment)


def serving_by_command(**environment: str) -> AbstractContextManager[Server]:
    """As `boostlab` starts it."""
    port = free_port()
    return running([sys.executable, "-m", "xgb_app.cli", "--no-browser", f"--port={port}"], port, environment)


def free_port(wanted: int = 0) -> int:
    with socket.create_server(("127.0.0.1", wanted)) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def running(command: list[str], port: int, environment: dict[str, str]) -> Iterator[Server]:
    process = subprocess.Popen(
        command, cwd=app_folder(), env=os.environ | environment, stdout=subprocess.DEVNULL
    )
    try:
        while not listens(port):
            if process.poll() is not None:
                raise RuntimeError(f"The server ended with status {process.returncode}")
            time.sleep(0.02)
        yield Server(f"http://127.0.0.1:{port}", process.pid)
    finally:
        process.kill()
        process.wait()


def finish(visit: Coroutine[Any, Any, None]) -> None:
    """Run a simulated visit in a thread of its own, since Playwright may hold this thread's event loop."""
    with ThreadPoolExecutor() as pool:
        pool.submit(asyncio.run, visit).result()


def listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
