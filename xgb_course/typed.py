"""A number as a student types it: 0.75, 0,75, 3/4, ¾, 75%, ０．７５ or w = −1 1/2."""

import re
import unicodedata
from decimal import Decimal
from math import isfinite
from typing import NamedTuple

from xgb_core.io.tables.written_numbers import NUMBER, THOUSANDS

LONGEST = 60
LOOKALIKES = str.maketrans("−–—‐‑⁄∕÷。’", "-----///.'")


class Typed(NamedTuple):
    value: float
    unit: float  # of the last digit; 0 for a fraction, which is meant exactly
    digits: int  # the significant ones


def readings(text: str) -> list[Typed]:
    """What the text may mean: nothing if it is no number, and two things if it is like 1,234."""
    if len(text) > LONGEST:
        return []
    text = re.sub(r"^.*[=≈]", "", plain(text)).strip()
    text = re.sub(r"^\((.*)\)$", r"\1", text)
    text = re.sub(r"^([+-]) +", r"\1", text)
    # Our own screens write a decimal point, so 1.234 is never a thousand.
    marks = (".",) if "," not in text else (".", ",")
    found = (reading(text, mark) for mark in marks)
    return list(dict.fromkeys(typed for typed in found if typed and isfinite(typed.value)))


def plain(text: str) -> str:
    """Full-width characters become plain ones. ½ is set apart from a whole part, and ² stays unreadable."""
    by_kind = {"<super>": "^", "<sub>": "_", "<fraction>": " "}
    spaced = "".join(by_kind.get(unicodedata.decomposition(c).split(" ")[0], "") + c for c in text)
    return " ".join(unicodedata.normalize("NFKC", spaced).translate(LOOKALIKES).split())


def reading(text: str, mark: str) -> Typed | None:
    number = NUMBER[mark]

    def decimal(digits: str) -> Decimal:
        return Decimal(re.sub(rf"[{THOUSANDS[mark]} ']", "", digits).replace(mark, "."))

    if re.search(r"[eE][+-]?[0-9]{4}", text):
        return None
    if mixed := re.fullmatch(r"([+-]?)([0-9]+) ([0-9]+) ?/ ?([1-9][0-9]*)", text):
        size = int(mixed[2]) + int(mixed[3]) / int(mixed[4])
        return Typed(-size if mixed[1] == "-" else size, 0.0, 0)
    if ratio := re.fullmatch(rf"(-?)\(?({number})\)? ?/ ?\(?({number})\)?", text):
        above, below = float(decimal(ratio[2])), float(decimal(ratio[3]))
        return Typed((-above if ratio[1] else above) / below, 0.0, 0) if below else None
    if single := re.fullmatch(rf"({number}) ?(%?)", text):
        value = decimal(single[1]).scaleb(-2 if single[2] else 0)
        _, digits, exponent = value.as_tuple()
        return Typed(float(value), float(f"1e{exponent}"), len(digits) if value else 0)
    return None
