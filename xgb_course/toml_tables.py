"""Reading the TOML that teachers write, in lessons and running orders. Every fault is named."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from enum import StrEnum, auto
from math import isfinite
from typing import Any

from xgb_core.support.catalogues import LANGUAGES
from xgb_core.support.errors import InputError

Table = dict[str, Any]
# Between double quotes, TOML reads the \f of \frac as a form feed, and the \t of \text as a tab.
SWALLOWED_BACKSLASH = re.compile("[\f\b\r][a-z]+|\t(?:ext|imes|heta)")
ESCAPES = str.maketrans({"\f": r"\f", "\b": r"\b", "\r": r"\r", "\t": r"\t"})


class Holds(StrEnum):
    NAME = auto()
    TEXT = auto()  # one string, or one for each language
    NUMBER = auto()
    SWITCH = auto()
    LIST = auto()
    TABLE = auto()
    FIGURE = auto()  # a figure's name, or a number


def decoded(content: bytes) -> str:
    """Notepad's "Unicode" is UTF-16, which always announces itself."""
    try:
        return content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError("lesson_unreadable") from error


def toml_table(source: str) -> Table:
    try:
        table = tomllib.loads(source)
        swallowed = [found[0] for text in strings_in(table) if (found := SWALLOWED_BACKSLASH.search(text))]
    except (ValueError, RecursionError) as error:
        code = "lesson_backslash" if re.search("Unescaped|hex value", str(error)) else "lesson_syntax"
        raise InputError(code, cause=str(error)) from error
    if swallowed:
        raise InputError("lesson_backslash", cause=swallowed[0].translate(ESCAPES))
    return table


def strings_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from strings_in(inner)


def is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 1e300 and isfinite(value)


def holds(value: Any, kind: Holds) -> bool:
    match kind:
        case Holds.TEXT if isinstance(value, dict):
            return bool(value) and all(key in LANGUAGES and type(text) is str for key, text in value.items())
        case Holds.NUMBER:
            return is_number(value)
        case Holds.FIGURE:
            return is_number(value) or isinstance(value, str)
    return isinstance(value, {Holds.SWITCH: bool, Holds.LIST: list, Holds.TABLE: dict}.get(kind, str))


def in_language(text: str | Mapping[str, str], language: str) -> str:
    """A text that this language lacks is taken from the other."""
    return (text if isinstance(text, str) else text.get(language, next(iter(text.values())))).strip()


def checked(table: Any, where: str, kinds: Mapping[str, Holds], needed: str, language: str) -> Table:
    """The table with its texts in one language, if it has the `needed` keys and the right kinds of value."""
    if not isinstance(table, dict):
        raise InputError("lesson_not_table", key=where.rstrip("."))
    for key, value in table.items():
        if key not in kinds:
            raise InputError("lesson_key_unknown", key=where + key, keys=", ".join(kinds))
        if not holds(value, kinds[key]):
            raise InputError(f"lesson_not_{kinds[key]}", key=where + key)
    table = {k: in_language(v, language) if kinds[k] is Holds.TEXT else v for k, v in table.items()}
    for key in needed.split():
        if table.get(key, "") in ("", [], {}):
            raise InputError("lesson_key_missing", key=where + key)
    return table
