"""The launcher: `streamlit run app.py`, or `boostlab`. It imports nothing heavy, so as to listen at once."""

import sys
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

from xgb_app.departures import releasing_visitors
from xgb_app.routes import routes
from xgb_app.warm_up import WarmingUp

# numpy gives up Python's lock many times in one scene, and could wait 5 ms each time to get it back.
sys.setswitchinterval(0.001)


def show_failure(error: Exception) -> bool:
    from xgb_app.widgets import notices

    return notices.show_failure(error)


# The router is not this file: beside a `pages/` folder, Streamlit would run a deep link without it.
app = st.App(
    Path(__file__).parent / "pages" / "_router.py",
    routes=routes(),
    middleware=[Middleware(WarmingUp)],
    lifespan=releasing_visitors,
    on_script_error=show_failure,
)
