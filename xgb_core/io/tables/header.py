"""Which of a grid's first rows holds the column names, if any does."""

from collections import Counter
from functools import cached_property
from itertools import accumulate, pairwise

import pandas as pd

from xgb_core.io.tables.grid import SPARE_ROWS
from xgb_core.io.tables.read_options import NO_HEADER
from xgb_core.io.tables.written_numbers import NO_NUMBER, split_unit
from xgb_core.support.errors import Notice


class Top:
    """A grid's first rows. Names show as words above numbers, or as values that never recur."""

    def __init__(self, grid: pd.DataFrame, marks: tuple[str, ...]) -> None:
        top = grid.head(2 * SPARE_ROWS)
        self.marks = marks
        self.lengths: dict[int, int] = top.notna().sum(axis=1).to_dict()
        self.rows: dict[int, list[str]] = dict(
            zip(top.index, top.fillna("").to_numpy().tolist(), strict=True)
        )
        # The later half stands for the data.
        self.lower = list(self.rows)[len(top) // 2 :]
        self.length = Counter(self.lengths[line] for line in reversed(self.lower)).most_common(1)[0][0]
        columns = list(zip(*(self.rows[line] for line in self.lower), strict=True))
        self.used = [at for at, cells in enumerate(columns) if any(cells)]
        # The columns of numbers, each with its unit.
        self.units: dict[int, str] = {}
        for at in self.used:
            units = [self._unit(cell) for cell in columns[at] if self._is_filled(cell)]
            commonest = Counter(unit for unit in units if unit is not None).most_common(1)
            for unit, count in commonest:
                # Codes such as 2bbl and 4bbl beside mpfi are text, so a unit must be in every cell.
                if count >= len(units) * (1 if unit else 0.5):
                    self.units[at] = unit

    def _is_filled(self, cell: str) -> bool:
        return cell.lower() not in NO_NUMBER and cell not in self.marks

    @staticmethod
    def _unit(cell: str) -> str | None:
        parts = split_unit(cell)
        return parts[1] if parts else None

    @cached_property
    def _counts(self) -> list[Counter[str]]:
        return [Counter(cells) for cells in zip(*self.rows.values(), strict=True)]

    def numbers_and_words(self, line: int) -> tuple[int, int]:
        """How many of each this row has in the columns of numbers."""
        row = self.rows[line]
        fits = [self._unit(row[at]) == unit for at, unit in self.units.items() if self._is_filled(row[at])]
        return sum(fits), len(fits) - sum(fits)

    def breadth(self, line: int) -> int:
        """How many columns the row fills. The corner above a column of row labels counts as filled."""
        filled = [bool(self.rows[line][at]) for at in self.used]
        return sum(filled) + (len(filled) > 1 and not filled[0] and all(filled[1:]))

    def is_broad(self, line: int) -> bool:
        return 2 * self.breadth(line) > len(self.used)

    def is_data(self, line: int) -> bool:
        numbers, words = self.numbers_and_words(line)
        if words or not self.is_broad(line):
            return False
        row = self.rows[line]
        recurring = sum(bool(row[at]) and self._counts[at][row[at]] > 1 for at in self.used)
        return numbers > 0 or 2 * recurring > len(self.used)

    def is_units(self, line: int) -> bool:
        """Words such as "kg" above the numbers, and nothing that could be a value above the text."""
        numbers, words = self.numbers_and_words(line)
        above_text = [self.rows[line][at] for at in self.used if at not in self.units]
        are_labels = all(cell in NO_NUMBER or cell[0] in "([（" for cell in above_text)
        are_dashes = set(self.rows[line]) <= {"-", ""}
        # One word throughout, such as "unknown", is how a row says that its numbers are missing.
        words_differ = words > 1 and len({self.rows[line][at] for at in self.units}) > 1
        return are_dashes or (words > 0 and numbers == 0 and (are_labels or words_differ))

    def is_grouping(self, line: int) -> bool:
        """A heading on this line is merged across several of the names on the next."""
        if line not in self.rows or line + 1 not in self.rows:
            return False
        upper, lower = self.rows[line], self.rows[line + 1]
        numbers, words = self.numbers_and_words(line + 1)
        is_title = not any(upper[at] for at in self.used[1:])
        if numbers or not words or is_title or self.numbers_and_words(line)[0]:
            return False
        return any(
            upper[left] and upper[right] in ("", upper[left]) and lower[left] and lower[right]
            for left, right in pairwise(self.used)
        )

    def grouped_names(self, line: int) -> list[str]:
        """The names under the headings on this line. Only a name that recurs takes its heading along."""
        upper, lower = self.rows[line], self.rows[line + 1]
        headings = accumulate(upper[1:], lambda last, cell: cell or last, initial=upper[0])
        counts = Counter(lower)
        return [
            f"{heading} {name}".strip() if name and counts[name] > 1 else name or above
            for above, heading, name in zip(upper, headings, lower, strict=True)
        ]


def find_header(top: Top, notices: list[Notice]) -> int:
    """The line of the names, or NO_HEADER."""
    above: list[int] = []
    for line in list(top.rows)[:SPARE_ROWS]:
        # Two numbers far above the table may be a count of its rows and columns.
        if top.is_data(line) and (top.lengths[line] >= top.length or above):
            break
        above.append(line)
    candidates = [line for line in above if top.is_broad(line) and not top.is_data(line)]
    candidates = candidates or [line for line in above if top.is_grouping(line)]
    if not candidates:
        notices.append(Notice("table_no_header"))
        return NO_HEADER

    def likeness(line: int) -> tuple[int, ...]:
        numbers, words = top.numbers_and_words(line)
        if not top.units:
            return (top.breadth(line), top.lengths[line] <= top.length)
        is_on_table = all(later in top.rows for later in range(line, above[-1]))
        distinct = len(set(top.rows[line]) - {""})
        return (
            words > 0,
            top.breadth(line),
            top.lengths[line] <= top.length,
            is_on_table,
            not top.rows[line][0].startswith("# "),
            -numbers,
            distinct,
        )

    header = max(candidates, key=likeness)
    numbers, words = top.numbers_and_words(header)
    if numbers or not words:
        notices.append(Notice("table_header_assumed", line=header))
    return header
