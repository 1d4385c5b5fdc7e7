"""Numbers as people write them: 1,234.5 and 1.234,5, −3 and (3), $12 and 12 kg."""

import re
from dataclasses import dataclass

import pandas as pd


def _pattern(decimal: str, thousands: str) -> str:
    whole = rf"[0-9]+|[1-9][0-9]{{0,2}}(?:[{thousands} '][0-9]{{3}})+"
    fraction = rf"[{decimal}][0-9]"
    return rf"[+-]?(?:(?:{whole})(?:{fraction}*)?|{fraction}+)(?:[eE][+-]?[0-9]+)?"


THOUSANDS = {".": ",", ",": "."}
NUMBER = {decimal: _pattern(decimal, thousands) for decimal, thousands in THOUSANDS.items()}
READS_EITHER_WAY = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")
INFINITY = re.compile(r"[+-]?(?:inf|infinity|∞)", re.IGNORECASE)

CURRENCY = "[$€£¥₹₩]"
WITH_UNIT = re.compile(
    rf"(?P<sign>[+-]?)(?P<currency>{CURRENCY}?) ?(?P<number>{NUMBER['.']}|{NUMBER[',']})(?P<minus>-?)"
    rf" ?(?P<unit>{CURRENCY}|[%‰℃℉㎡]|°?[^\W\d_]{{1,8}}(?:/[^\W\d_]{{1,4}})?|°|)"
)
NUMBERED_LABEL = re.compile(r"[0-9](?:[.,-] ?[^\W\d_]|[A-Z][a-z]{2})")  # 1. Low, 2-door or 2Story
PLAIN_CHARACTERS = str.maketrans(
    "０１２３４５６７８９．，＋－−–％￥’\xa0\u202f\u2009", "0123456789.,+---%¥'   "
)

# Words that can only mean "missing" among numbers, though they may be values in a text column.
NO_NUMBER = {
    *("", "-", "--", "–", "—", ".", "..", "/", "?", "？", "\\n", "缺失", "无"),
    *("na", "n/a", "n.a.", "<na>", "nan", "null", "none", "missing"),
    *("#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"),
}


def split_unit(cell: str) -> tuple[str, str] | None:
    """A cell's number and unit, such as ("-3", "kg"), or None if it holds no number."""
    cell = cell.translate(PLAIN_CHARACTERS)
    if cell.startswith("(") and cell.endswith(")"):
        cell = "-" + cell[1:-1]
    if INFINITY.fullmatch(cell):
        return "1e999", ""
    found = WITH_UNIT.fullmatch(cell) if len(cell) < 400 else None
    if found is None or (found["unit"] and NUMBERED_LABEL.search(cell)):
        return None
    return found["sign"] + found["minus"] + found["number"], found["currency"] + found["unit"]


@dataclass(frozen=True)
class Numerals:
    """A column that is mostly numbers, before its decimal mark is settled."""

    digits: pd.Series  # its filled cells, without their unit
    unit: str
    decimals: tuple[str, ...]  # the marks under which all of them are numbers
    strays: pd.Series  # cells that are not numbers like the rest

    def values(self, decimal: str) -> pd.Series:
        digits = self.digits
        for mark, replacement in ((THOUSANDS[decimal], ""), (" ", ""), ("'", ""), (decimal, ".")):
            if mark != replacement:
                digits = digits.str.replace(mark, replacement, regex=False)
        return digits.astype("float64[pyarrow]").astype(float)  # Arrow parses several times faster


def find_numerals(cells: pd.Series) -> Numerals | None:
    """None if the column is text."""
    if cells.str.fullmatch("-?[0-9]+").all():  # a shortcut: the full patterns are slow to compile
        return Numerals(cells, "", (".", ","), cells[:0])
    if cells.str.fullmatch(NUMBER["."]).all():
        # The first few cells nearly always rule out a decimal comma.
        reads_both_ways = all(part.str.fullmatch(NUMBER[","]).all() for part in (cells.head(100), cells))
        return Numerals(cells, "", (".", ",") if reads_both_ways else (".",), cells[:0])
    cells = cells[~cells.str.lower().isin(NO_NUMBER)]
    sample = cells.iloc[:: len(cells) // 100 + 1].tolist()
    if sample and 2 * sum(split_unit(cell) is not None for cell in sample) <= len(sample):
        return None
    digits, unit = _without_unit(cells)
    fits = {decimal: digits.str.fullmatch(pattern) for decimal, pattern in NUMBER.items()}
    best = max(fits.values(), key=pd.Series.sum)
    if 2 * best.sum() <= len(cells) and len(cells):
        return None
    # In 1st, 2nd and 3rd, the commonest ending is no unit, and the others are no slips.
    if unit.isalpha() and digits[best].nunique() <= cells[~best].nunique():
        return None
    return Numerals(digits, unit, tuple(mark for mark, fit in fits.items() if fit.all()), cells[~best])


def _without_unit(cells: pd.Series) -> tuple[pd.Series, str]:
    """Cells with the commonest unit lose it; any other cell becomes "", which is no number."""
    is_odd = ~cells.str.fullmatch(f"{NUMBER['.']}|{NUMBER[',']}")
    if not is_odd.any():
        return cells, ""
    parts = {cell: split_unit(cell) or ("", "") for cell in cells[is_odd].unique().tolist()}
    units = cells.map({cell: unit for cell, (_, unit) in parts.items()}).fillna("")
    digits = cells.mask(is_odd, cells.map({cell: number for cell, (number, _) in parts.items()}))
    unit = units.mode().iloc[0]
    return digits.where(units == unit, ""), unit
