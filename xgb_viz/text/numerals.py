"""Numbers with few digits, yet enough that a shown inequality is true and a shown sum adds up."""

from collections.abc import Sequence
from decimal import Decimal
from math import floor, isfinite, isnan, log10
from typing import Any, SupportsFloat

import numpy as np

from xgb_core.support.arrays import Floats

DIGITS = 4
BLANK = "–"
UNKNOWN = "?"  # in place of a hidden answer
TRUSTED_DECIMALS = {"float32": 6, "float64": 12}  # of a number about 1, after a few steps of arithmetic
NOISE = 10.0 ** -TRUSTED_DECIMALS["float32"]  # what float32 leaves of a true 0, or adds to a true 1


def without_noise(value: Any, size: float | None = None, dtype: Any = np.float32) -> Any:
    """A number or an array, without what rounding in `dtype` has left in it.

    Give `size`, the summed sizes of the terms, for a sum whose terms may be very large or very small: it
    becomes 0 if it is within one rounding of that. Otherwise, the decimals that cannot be trusted go.
    """
    value = np.asarray(value, dtype=np.float64)
    if size is None:
        return value.round(TRUSTED_DECIMALS[np.dtype(dtype).name])[()]
    return np.where(abs(value) < size * float(np.finfo(dtype).eps), 0.0, value)[()]


def numeral(value: SupportsFloat, digits: int = DIGITS, signed: bool = False) -> str:
    """So many significant digits, but never fewer than the whole part has, and a true minus sign."""
    value = float(value)
    if not isfinite(value):
        return BLANK if isnan(value) else "∞" if value > 0 else "−∞"
    if value == 0:
        return "0"
    if 1e-4 <= abs(value) < 1e15:
        return fixed(value, decimals_for(value, digits), signed)
    mantissa, exponent = f"{value:{'+' if signed else ''}.{digits - 1}e}".split("e")
    return f"{trimmed(mantissa)}e{int(exponent)}".replace("-", "−")


def clean_numeral(value: float, digits: int = DIGITS, signed: bool = False) -> str:
    """For the figures of a small example, which are neither huge nor tiny."""
    return numeral(without_noise(value), digits, signed)


def decimals_for(value: float, digits: int = DIGITS) -> int:
    return max(0, digits - 1 - floor(log10(abs(value)))) if value else 0


def fixed(value: float | Decimal, decimals: int, signed: bool = False) -> str:
    text = trimmed(f"{value:{'+' if signed else ''}.{decimals}f}")
    return "0" if float(text) == 0 else text.replace("-", "−")


def trimmed(text: str) -> str:
    return text.rstrip("0").rstrip(".") if "." in text else text


def read(text: str) -> float:
    """The number that a reader sees in one of our numerals."""
    return float(text.replace("−", "-").replace("∞", "inf"))


def cell_numeral(value: float) -> str:
    """A feature's value as it was typed: the shortest digits that give the same float32."""
    if isnan(value):
        return BLANK
    return np.format_float_positional(np.float32(value), trim="-").replace("-", "−")


def cut_numeral(threshold: float, column: Floats) -> str:
    """A threshold, with digits enough that it parts the column's values as the real one does."""
    below, above = column[column < threshold], column[column >= threshold]
    low = read(cell_numeral(below.max())) if len(below) else -np.inf
    high = read(cell_numeral(above.min())) if len(above) else np.inf
    on_a_value = len(above) and above.min() == threshold
    for digits in range(DIGITS, 9):
        text = numeral(threshold, digits)
        if read(text) == high if on_a_value else low < read(text) < high:
            return text
    return cell_numeral(threshold)


def inequality(threshold: float, column: Floats) -> str:
    """A threshold that lies only a rounding above one of the values is "≤ 0.82", not "< 0.8200001"."""
    below = column[column < threshold]
    if len(below) and threshold - below.max() <= 2 * np.spacing(abs(below.max())) and threshold not in column:
        return f"≤ {cell_numeral(below.max())}"
    return f"< {cut_numeral(threshold, column)}"


def apart(first: float, second: float) -> tuple[str, str]:
    """Two numbers that are compared, with digits enough that they look equal only if they are."""
    for digits in range(DIGITS, 17):
        texts = numeral(first, digits), numeral(second, digits)
        if first == second or texts[0] != texts[1]:
            break
    return texts


def addends(terms: Sequence[float], total: float | None = None) -> tuple[list[str], str]:
    """Terms and their total, all to as many decimals as it takes for the shown sum to be exact.

    Where a few more decimals do not do it, the total is that of the rounded terms, with a decimal to spare.
    If that is too far out, the terms nearest to halfway are rounded the other way.
    """
    total = float(sum(terms)) if total is None else float(total)
    largest = max(abs(total), *(abs(float(term)) for term in terms))
    fewest = min(decimals_for(total or largest), decimals_for(largest, 6), 12)
    spare = (fewest + 1, 1 if total else 0)
    for decimals, slack in ((fewest, 0), (fewest + 1, 0), (fewest + 2, 0), spare, (fewest, 0)):
        units = [round(float(term) * 10**decimals) for term in terms]
        short = round(total * 10**decimals) - sum(units)
        if abs(short) <= slack:
            break
    else:
        for _ in range(min(abs(short), len(terms))):
            way = 1 if short > 0 else -1
            units[max(range(len(terms)), key=lambda i: way * (terms[i] * 10**decimals - units[i]))] += way
    shown = [fixed(Decimal(count).scaleb(-decimals), decimals) for count in (*units, sum(units))]
    return shown[:-1], shown[-1]
