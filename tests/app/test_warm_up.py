"""The server listens before the heavy libraries are imported, and Step through never needs the heaviest."""

import subprocess
import sys

import pytest

import xgb_core
import xgb_viz
from xgb_core.support.assets import app_folder

PROGRAM = """
import sys
import app, xgb_app.cli.serve_command
print(*sys.modules)
from streamlit.testing.v1 import AppTest
page = AppTest.from_file("pages/_router.py", default_timeout=120)
page.query_params["data"] = "breast_cancer"
assert not page.run().exception and page.session_state["visitor"].run.trace
print(*sys.modules)
"""


def test_what_is_imported_before_listening_and_for_the_first_page():
    printed = subprocess.check_output([sys.executable, "-c", PROGRAM], cwd=app_folder(), text=True)
    listening, drawn = (set(line.split()) for line in printed.splitlines())
    assert not listening & {"numpy", "pandas"}
    assert "pandas" in drawn and not drawn & {"scipy", "sklearn", "xgboost"}


@pytest.mark.parametrize("package", [xgb_core, xgb_viz])
def test_every_public_name_is_there_and_is_listed(package):
    assert [getattr(package, name).__name__ for name in package.__all__] == package.__all__
    assert set(package.__all__) <= set(dir(package))
    assert not hasattr(package, "fits")
