"""Buttons that act, and buttons that download."""

from collections.abc import Callable
from pathlib import PurePath
from typing import Any

import pandas as pd
import streamlit as st

from xgb_app.state.current_run import current_source
from xgb_app.state.visitor import message
from xgb_core.io.tables.csv_writer import csv_bytes

Content = Callable[[], bytes | str] | bytes


def button(label: str, click: Callable[[], Any] | None = None, icon: str = "", **look: Any) -> bool:
    """`label` is an entry of the message catalogue. The last part of its name is the default key."""
    look.setdefault("key", label.rpartition(".")[2])
    return st.button(message(label), on_click=click, icon=f":material/{icon}:" if icon else None, **look)


def download(label: str, make: Content, name: str, key: str, mime: str | None = None, **look: Any) -> None:
    """`make` runs after the click, so it has no `visitor()` and cannot report an error. Check first."""
    look = {"icon": ":material/download:"} | look
    st.download_button(label, make, name, mime, f"download_{key}", on_click="ignore", **look)


def run_download(label: str, make: Content, ending: str, key: str, **look: Any) -> None:
    """A file that is named after the current run's data."""
    source = current_source()
    download(label, make, (source.name or PurePath(source.title).stem or "run") + ending, key, **look)


def csv_download(name: str, table: Callable[[], pd.DataFrame]) -> None:
    label = message(f"results.download.{name}")
    download(label, lambda: csv_bytes(table()), f"{name}.csv", name, "text/csv", type="tertiary")
