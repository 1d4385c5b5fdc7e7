"""An opened model may lack rows, or labels for them. A view that needs what it lacks is not offered."""

from collections.abc import Collection, Mapping
from typing import TypeVar

import streamlit as st

from xgb_app.state.visitor import message
from xgb_core.trace import Trace

View = TypeVar("View")


def possible_views(
    trace: Trace, views: Mapping[str, View], need_labels: Collection[str], need_rows: Collection[str] = ()
) -> dict[str, View]:
    if trace.has_labels:
        return dict(views)
    st.caption(message("opened.more_with_labels" if trace.has_rows else "opened.more_with_rows"))
    lacking = {*need_labels, *(() if trace.has_rows else need_rows)}
    return {name: view for name, view in views.items() if name not in lacking}
