"""Numbers with few digits, yet enough that a shown inequality or sum is true."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from math import floor, isfinite, isnan, log10
from typing import Any, NamedTuple, SupportsFloat

import numpy as np

from xgb_core.support.arrays import Floats

DIGITS = 4
DIGITS_WITHOUT_ROWS = 6  # of a threshold, when no values show how many are enough
BLANK = "–"
UNKNOWN = "?"  # in place of a hidden answer
TRUSTED_DECIMALS = {"float32": 6, "float64": 12}  # of a number about 1, after a few steps of arithmetic
ROUNDING = {"float32": 2.0**-23, "float64": 1e-14}  # float64 has the digits to allow for a few roundings
NOISE = 10.0 ** -TRUSTED_DECIMALS["float32"]  # what float32 leaves of a true 0, or adds to a true 1


def without_noise(value: Any, size: Any = None, dtype: Any = np.float32) -> Any:
    """A number or an array, without what rounding in `dtype` has left in it.

    Give `size`, the summed sizes of the terms, for a sum whose terms may be very large or very small: it
    becomes 0 if it is within one rounding of that. Otherwise, the decimals that cannot be trusted go.
    """
    value = np.asarray(value, dtype=np.float64)
    if size is None:
        return value.round(TRUSTED_DECIMALS[np.dtype(dtype).name])[()]
    return np.where(abs(value) < size * ROUNDING[np.dtype(dtype).name], 0.0, value)[()]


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
    on_a_value = len(above) and above.min() - threshold <= 2 * np.spacing(abs(above.min()))
    for digits in range(DIGITS if len(column) else DIGITS_WITHOUT_ROWS, 9):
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


def at_most(threshold: float, column: Floats) -> str:
    """x < t, as the x ≤ t′ that LightGBM and scikit-learn test: t′ is the number just before t."""
    if abs(threshold) < 1e-30:  # LightGBM's cuts on either side of 0
        return "≤ 0" if threshold > 0 else "< 0"
    bound = float(np.nextafter(column.dtype.type(threshold), -np.inf))
    below, above = column[column < threshold], column[column >= threshold]
    low, high = float(str(below.max())) if len(below) else -np.inf, above.min(initial=np.inf)
    texts = (numeral(bound, digits) for digits in range(DIGITS if len(column) else DIGITS_WITHOUT_ROWS, 17))
    return f"≤ {next((text for text in texts if low <= read(text) < high), numeral(max(low, bound), 17))}"


def distinct_numerals(first: float, second: float) -> tuple[str, str]:
    """Two numbers that are compared, with digits enough that they look equal only if they are."""
    for digits in range(DIGITS, 17):
        texts = numeral(first, digits), numeral(second, digits)
        if first == second or texts[0] != texts[1]:
            break
    return texts


class Sum(NamedTuple):
    terms: list[str]
    total: str
    sign: str  # "=" if the terms as they are shown add up to the total, and otherwise "≈"

    @property
    def marked_total(self) -> str:
        """For a table, which has no equals sign."""
        return self.total if self.sign == "=" else f"≈ {self.total}"


def addends(terms: Sequence[float], total: float | None = None) -> Sum:
    """Terms and their total, each simply rounded, to more decimals if that makes the shown sum exact."""
    figures = [*map(float, terms), float(sum(terms) if total is None else total)]
    largest = max(map(abs, figures))
    most = decimals_for(largest, TRUSTED_DECIMALS["float32"])
    fewest = min(decimals_for(figures[-1] or largest), most)
    for decimals in (*range(fewest, min(fewest + 2, most) + 1), min(fewest + 1, most)):
        rounded = [Decimal(f"{figure:.{decimals}f}") for figure in figures]
        if exact := sum(map(Fraction, rounded[:-1])) == rounded[-1]:
            break
    *shown, result = (
        fixed(each, decimals) if 1e-4 <= largest < 1e15 else numeral(each, 6) for each in rounded
    )
    return Sum(shown, result, "=" if exact and largest < 1e15 else "≈")


def subtraction(first: float, second: float, by_sign: bool = False) -> Sum:
    """Two numbers and the first less the second. Say `by_sign` if even the slightest difference matters."""
    (a, minus_b), result, sign = addends([first, -second])
    b = minus_b[1:] if minus_b.startswith("−") else minus_b if minus_b == "0" else f"−{minus_b}"
    if by_sign and result == "0" and first != second:
        a, b = distinct_numerals(first, second)
        result = numeral(read(a) - read(b))
    return Sum([a, b], result, sign)
