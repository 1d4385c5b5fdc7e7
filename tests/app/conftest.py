"""Pages under Streamlit's AppTest, always through the router."""

import pytest
from streamlit.testing.v1 import AppTest

from xgb_app.runs.launch import saved_run
from xgb_core.support.assets import app_folder


def assert_sound(app):
    """No exception, and no error that the router worded in its place."""
    assert not app.exception, [(error.message, error.stack_trace) for error in app.exception]
    assert not app.error, [error.value for error in app.error]
    return app


@pytest.fixture
def sound():
    """`sound(app.button(key="go").click().run())`"""
    return assert_sound


@pytest.fixture
def open_page():
    """`open_page("results", language="zh", data="iris", max_depth=2)`: keywords become the link's fields.

    `app.session_state["visitor"]` holds `.run.trace` and `.place`. Pass `errors=True` to expect an error.
    """

    def opened(page="step", language="en", errors=False, **fields):
        app = AppTest.from_file(app_folder() / "pages" / "_router.py", default_timeout=120)
        app.session_state["more_settings"] = True  # unfolded, or its controls are not drawn
        if page == "step" and not fields and not saved_run():
            fields = {"data": "dosage"}  # a first visit to the bare address would see the opening
        for name, value in {"lang": language, **fields}.items():
            app.query_params[name] = str(value)
        if page != "step":
            app.switch_page(f"{page}.py")
        app.run()
        assert not app.exception, [(error.message, error.stack_trace) for error in app.exception]
        return app if errors else assert_sound(app)

    return opened
