"""The heading of each card on the Export page."""

from typing import Any

import streamlit as st

from xgb_app.state.visitor import message


def card_heading(name: str, **values: Any) -> None:
    st.markdown(f"**{message(f'export.{name}.title')}**")
    st.caption(message(f"export.{name}.about", **values))
