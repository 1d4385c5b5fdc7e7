"""Where the project's own files are."""

from collections.abc import Iterable
from pathlib import Path


def app_folder() -> Path:
    """The folder of `app.py`, `pages/` and `assets/`: inside the package in a wheel, else the checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "_app" if (package / "_app").is_dir() else package.parent


def asset(*parts: str) -> Path:
    return app_folder().joinpath("assets", *parts)


def browser_code(names: Iterable[str], ending: str) -> str:
    """Join the named files of `assets/browser/` that have this ending into one text."""
    return "\n".join(asset("browser", name).read_text("utf-8") for name in names if name.endswith(ending))
