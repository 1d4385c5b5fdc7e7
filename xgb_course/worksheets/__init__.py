"""Worksheets: a small table to be boosted for two rounds by hand, and its worked key."""

from markupsafe import Markup

from xgb_core.support.assets import asset
from xgb_core.support.errors import InputError
from xgb_course.worksheets.exercise import KINDS, exercise
from xgb_course.worksheets.key import worked_page
from xgb_course.worksheets.sheet import Sheet
from xgb_course.worksheets.working import solved
from xgb_viz.text.math_style import math_style
from xgb_viz.text.words import Words

__all__ = ["KINDS", "LARGEST_SEED", "MOST_STUDENTS", "worksheet_html"]

LARGEST_SEED = 2**32 - 1
MOST_STUDENTS = 200
DOCUMENT = Markup(
    '<!doctype html>\n<html lang="{language}"><head><meta charset="utf-8">'
    '<meta name="viewport" content="width=device-width, initial-scale=1">'
    "<title>{title}</title><style>{style}</style></head>\n"
    '<body class="bl bl-inert">\n{pages}\n</body></html>\n'
)


def worksheet_html(
    kind: str = "regression", seed: int = 0, *, language: str = "en", key: bool = False, students: int = 1
) -> str:
    """A self-contained page to print. A class gets numbered variants, from the seeds that follow `seed`."""
    words = Words(language)
    if kind not in KINDS:
        raise InputError("not_a_choice", name="kind", value=kind, choices=", ".join(KINDS))
    check_range("seed", seed, 0, LARGEST_SEED)
    check_range("students", students, 1, MOST_STUDENTS)
    pages = []
    for student in range(students):
        table = exercise(kind, (seed + student) % (LARGEST_SEED + 1))
        sheet = Sheet(table, solved(table), words, key, student + 1 if students > 1 else None)
        pages += [sheet.page(), worked_page(sheet)] if key else [sheet.page()]
    sheets = "pictures.css", "tree.css", "worksheet.css"
    style = "".join(asset("browser", name).read_text("utf-8") for name in sheets)
    title = words("worksheet.key_title" if key else "worksheet.title", kind=words(f"worksheet.kind.{kind}"))
    content = {"style": Markup(style + math_style()), "pages": Markup("\n").join(pages)}
    return str(DOCUMENT.format(language=language, title=title, **content))


def check_range(name: str, value: int, low: int, high: int) -> None:
    if not isinstance(value, int) or isinstance(value, bool):
        raise InputError("not_a_whole_number", name=name, value=value)
    if value < low:
        raise InputError("too_low", name=name, value=value, low=low)
    if value > high:
        raise InputError("too_high", name=name, value=value, high=high)
