"""Worksheets: a small table to be boosted for two rounds by hand, and its worked key."""

from collections.abc import Sequence

from markupsafe import Markup

from xgb_core.support.errors import InputError
from xgb_course.worksheets.document import document
from xgb_course.worksheets.exercise import KINDS, LARGEST_SEED, class_tables
from xgb_course.worksheets.key import worked_page
from xgb_course.worksheets.sheet import Sheet
from xgb_viz.text.words import Words

__all__ = ["KINDS", "LARGEST_SEED", "MOST_STUDENTS", "worksheet_html"]

MOST_STUDENTS = 500


def worksheet_html(
    kind: str = "regression",
    seed: int = 0,
    *,
    language: str = "en",
    key: bool = False,
    students: int = 1,
    names: Sequence[str] = (),
) -> str:
    """A self-contained page to print. A class gets numbered variants, the first of them with these names."""
    words = Words(language)
    check_request(kind, seed, students)
    pages = []
    for index, table in enumerate(class_tables(kind, seed, students)):
        name = names[index] if index < len(names) else ""
        sheet = Sheet(table, words, key, index + 1 if students > 1 else None, name)
        pages += [sheet.page(), worked_page(sheet)] if key else [sheet.page()]
    title = words("worksheet.key_title" if key else "worksheet.title", kind=words(f"worksheet.kind.{kind}"))
    return document(title, Markup("\n").join(pages), words, "tree.css", "worksheet.css")


def check_request(kind: str, seed: int, students: int) -> None:
    if kind not in KINDS:
        raise InputError("not_a_choice", name="kind", value=kind, choices=", ".join(KINDS))
    check_range("seed", seed, 0, LARGEST_SEED)
    check_range("students", students, 1, MOST_STUDENTS)


def check_range(name: str, value: int, low: int, high: int) -> None:
    if not isinstance(value, int) or isinstance(value, bool):
        raise InputError("not_a_whole_number", name=name, value=value)
    if value < low:
        raise InputError("too_low", name=name, value=value, low=low)
    if value > high:
        raise InputError("too_high", name=name, value=value, high=high)
