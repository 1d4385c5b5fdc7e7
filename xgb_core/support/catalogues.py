"""The message catalogues: `assets/messages/<language>/*.toml`, merged under dotted keys."""

import tomllib
from collections.abc import Iterator
from functools import cache
from typing import Any

from xgb_core.support.assets import asset

LANGUAGES = ("en", "zh")


@cache
def catalogue(language: str) -> dict[str, str]:
    files = sorted(asset("messages", language).glob("*.toml"))
    return dict(entry for file in files for entry in entries(tomllib.loads(file.read_text("utf-8"))))


@cache
def catalogue_part(language: str, *prefixes: str) -> dict[str, str]:
    """The entries whose keys begin with any of these. Every caller gets the same dictionary."""
    return {key: text for key, text in catalogue(language).items() if key.startswith(prefixes)}


def entries(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from entries(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value
