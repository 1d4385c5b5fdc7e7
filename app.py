"""The launcher: `streamlit run app.py`, or `boostlab`."""

import gc
from pathlib import Path

import streamlit as st

from xgb_app.departures import releasing_visitors
from xgb_app.routes import routes
from xgb_app.widgets.notices import show_failure

# A full collection stops every visitor, so spare it the libraries, which stay for good.
gc.freeze()

# The router is not this file: beside a `pages/` folder, Streamlit would run a deep link without it.
app = st.App(
    Path(__file__).parent / "pages" / "_router.py",
    routes=routes(),
    lifespan=releasing_visitors,
    on_script_error=show_failure,
)
