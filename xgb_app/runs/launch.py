"""What the `boostlab` command tells the app, through the environment."""

import os
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from xgb_app.runs.chosen_run import Run
from xgb_core.io.any_model import read_run_or_model


def lan_address() -> str | None:
    """Where the room reaches this server, under `boostlab --lan`."""
    return os.environ.get("BOOSTLAB_LAN_URL", "").rstrip("/") or None


def own_lessons() -> Path | None:
    """The teacher's folder of lessons, under `boostlab --lessons FOLDER`."""
    folder = os.environ.get("BOOSTLAB_LESSONS")
    return Path(folder).expanduser() if folder else None


def saved_run() -> Run | None:
    """The run that every visitor starts with, under `boostlab RUN`."""
    path = os.environ.get("BOOSTLAB_RUN")
    return loaded(path) if path else None


@lru_cache(maxsize=1)
def loaded(path: str) -> Run:
    run = Run.of_trace(read_run_or_model(path), Path(path).name)
    return replace(run, source=replace(run.source, served=True))
