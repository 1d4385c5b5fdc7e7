"""The launcher: `streamlit run app.py`, or `boostlab`."""

import gc
from importlib.resources import files
from pathlib import Path

import streamlit as st
from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import Route

from xgb_app.widgets.notices import show_failure


def plotly_script(request: Request) -> FileResponse:
    """The copy of plotly.js that plotly itself ships, so that no page needs the internet."""
    script = files("plotly") / "package_data" / "plotly.min.js"
    return FileResponse(
        str(script), media_type="text/javascript", headers={"Cache-Control": "public, max-age=86400"}
    )


# A full collection stops every visitor, so spare it the libraries, which stay for good.
gc.freeze()

# The router is not this file: beside a `pages/` folder, Streamlit would run a deep link without it.
app = st.App(
    Path(__file__).parent / "pages" / "_router.py",
    routes=[Route("/boostlab/plotly.min.js", plotly_script)],
    on_script_error=show_failure,
)
