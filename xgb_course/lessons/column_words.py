"""The course's columns and categories in the reader's language. A plain x or y stays as it is."""

from dataclasses import replace
from typing import Any

from xgb_core.support.catalogues import catalogue
from xgb_course.lessons.example import Example
from xgb_viz.text.words import Words


def column_name(name: str, words: Words) -> str:
    return catalogue(words.language).get(f"column.{name}.name", name)


def column_title(name: str, words: Words) -> str:
    """With its unit, for an axis or a table."""
    return catalogue(words.language).get(f"column.{name}.title", column_name(name, words))


def category_name(value: Any, words: Words) -> Any:
    return catalogue(words.language).get(f"category.{value}", value) if isinstance(value, str) else value


def translated(example: Example, words: Words) -> Example:
    """Categories keep their names, whose order gives them their codes."""
    return replace(
        example, columns=tuple((column_name(name, words), cells) for name, cells in example.columns)
    )
