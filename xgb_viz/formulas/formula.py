"""A formula, and the equation that it becomes with numbers. Both are in the TeX of text/math_parser.py."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class Equation(NamedTuple):
    """A rule, then each stage of working it out. `values` fill the places marked `#name`."""

    rule: str
    worked: tuple[str, ...]
    values: Mapping[str, Any]
    last_sign: str = "="

    @property
    def links(self) -> list[str]:
        """The rule, then each stage with the sign before it. A long chain can wrap between them."""
        last = len(self.worked) - 1
        return [
            self.rule,
            *(f"{self.last_sign if i == last else '='} {part}" for i, part in enumerate(self.worked)),
        ]

    def ending_in(self, sign: str) -> "Equation":
        """With "≈" before the result, where rounded terms do not add up to it."""
        return self._replace(last_sign=sign)


def equation(rule: str, /, *worked: str, **values: Any) -> Equation:
    return Equation(rule, worked, values)


class Formula(NamedTuple):
    """It reads "symbol = rule = worked", and any of the three may be empty. `@` stands for the margin."""

    symbol: str
    rule: str = ""
    worked: str = ""

    @property
    def statement(self) -> str:
        return " = ".join(filter(None, (self.symbol, self.rule)))

    def with_margin(self, margin_symbol: str) -> "Formula":
        return Formula(*(part.replace("@", margin_symbol) for part in self))

    def filled(self, result: Any, /, *further: str, **values: Any) -> Equation:
        """`further` are stages of working between the worked form and the result."""
        worked = filter(None, (self.worked, *further, "#result"))
        return equation(self.statement, *worked, result=result, **values)
