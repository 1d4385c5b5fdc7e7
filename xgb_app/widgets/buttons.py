"""Buttons that act, and buttons that download."""

from collections.abc import Callable
from functools import partial
from pathlib import PurePath
from typing import Any

import pandas as pd
import streamlit as st

from xgb_app.state.current_run import current_source
from xgb_app.state.downloads import OfferedFile
from xgb_app.state.visitor import message, visitor
from xgb_app.widgets.components import component
from xgb_core.io.tables.csv_writer import csv_bytes

Content = Callable[[], bytes | str] | bytes


def button(label: str, click: Callable[[], Any] | None = None, icon: str = "", **look: Any) -> bool:
    """`label` is an entry of the message catalogue. The last part of its name is the default key."""
    look.setdefault("key", label.rpartition(".")[2])
    return st.button(message(label), on_click=click, icon=f":material/{icon}:" if icon else None, **look)


def download(label: str, make: Content, name: str, key: str, mime: str | None = None, **look: Any) -> None:
    """`make` runs when the page is drawn after the click, so it has every value that is on screen."""
    downloads, look = visitor().downloads, {"icon": ":material/download:"} | look
    st.button(label, key=f"download_{key}", on_click=partial(downloads.wanted.add, key), **look)
    if key in downloads.wanted and not look.get("disabled"):
        try:
            with st.spinner(message("header.making_file")):
                content = make() if callable(make) else make
        except Exception:
            downloads.wanted.discard(key)  # or every later run of the page would fail too
            raise
        downloads.offer(
            key, OfferedFile(name, content.encode() if isinstance(content, str) else content, mime)
        )


def send_downloads() -> None:
    """Once the page is drawn, have the browser fetch the files that were made."""
    downloads = visitor().downloads
    downloads.wanted.clear()  # their buttons have left the page
    if tokens := downloads.waiting():
        component("downloads", "downloads_component.js")(key="downloads", data=tokens)


def run_download(label: str, make: Content, ending: str, key: str, **look: Any) -> None:
    """A file that is named after the current run's data."""
    source = current_source()
    download(label, make, (source.name or PurePath(source.title).stem or "run") + ending, key, **look)


def csv_download(name: str, table: Callable[[], pd.DataFrame]) -> None:
    label = message(f"results.download.{name}")
    download(label, lambda: csv_bytes(table()), f"{name}.csv", name, "text/csv", type="tertiary")
