"""Download buttons, and the cards that hold them."""

from collections.abc import Callable
from pathlib import PurePath
from typing import Any

import streamlit as st

from xgb_app.state.current_run import current_source
from xgb_app.state.visitor import words


def download(label: str, make: Callable[[], bytes | str], name: str, key: str, enabled: bool = True) -> None:
    """`name` follows that of the data. A download that fails cannot say why, so check it beforehand."""
    source = current_source()
    stem = source.name or PurePath(source.title).stem or "run"
    st.download_button(
        label,
        make,
        stem + name,
        key=f"download_{key}",
        on_click="ignore",
        icon=":material/download:",
        disabled=not enabled,
    )


def card_heading(name: str, **values: Any) -> None:
    say = words()
    st.markdown(f"**{say(f'export.{name}.title')}**")
    st.caption(say(f"export.{name}.about", **values))
