"""Tables that other people saved. They are not ours to pass on, so tests skip where they are absent."""

from pathlib import Path

import pytest

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def shared_table(name):
    path = SHARED_DATA / name
    if not path.exists():
        pytest.skip(f"{name} is not distributed with the project")
    return path
