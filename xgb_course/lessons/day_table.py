"""A small table laid on its side, so that each row of data stands above its place in the chart."""

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from xgb_course.lessons.column_words import category_name, column_title
from xgb_course.lessons.example import Example
from xgb_course.lessons.kiosk import YES_OR_NO
from xgb_viz.charts.panels import TablePanel
from xgb_viz.text.markup import Cell, TableRow
from xgb_viz.text.numerals import BLANK, clean_numeral, without_noise
from xgb_viz.text.words import Words


class Line(NamedTuple):
    """One quantity, for every row."""

    name: str
    values: Iterable[Any]
    push: int = 0  # 1 if a positive value pushes the prediction up, −1 if down; the cells are then tinted


def day_table(
    example: Example, words: Words, *more: Line, lit: Collection[int] = (), columns: Collection[str] = ()
) -> TablePanel:
    """The example's `columns`, or all of them, and then `more`. The `lit` rows count from 0."""
    own = [
        Line(column_title(name, words), [words(f"choice.{('no', 'yes')[cell]}") for cell in cells])
        if name in YES_OR_NO
        else Line(column_title(name, words), cells)
        for name, cells in example.columns
        if name in (columns or example.names)
    ]

    def cell(row: int, value: Any, push: int) -> Cell:
        if value is None or isinstance(value, str):
            return Cell(BLANK if value is None else category_name(value, words), "lit" * (row in lit))
        way = push * without_noise(value)
        tint = "up" if way > 0 else "down" if way < 0 else "lit" * (row in lit)
        return Cell(clean_numeral(round(float(value), 2), 3), tint)

    rows = [
        TableRow([Cell(name, heads="row"), *(cell(row, value, push) for row, value in enumerate(values))])
        for name, values, push in (*own, *more)
    ]
    numbers = (Cell(row + 1, "lit" * (row in lit)) for row in range(len(example.y)))
    return TablePanel([words("picture.row" if example.is_plain else "picture.day"), *numbers], rows)
