"""The choices behind a reading: a user may make them, and the reader reports those it made."""

from dataclasses import dataclass

from xgb_core.support.errors import InputError

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "gb18030", "big5", "cp1252")
SEPARATORS = (",", ";", "\t", "|", "，", " ")
SPACES = " "  # as a separator, any run of spaces and tabs
NO_HEADER = 0

# Missing in any column, unless the user lists other marks.
USUAL_MARKS = ("NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "?", "#N/A")


@dataclass(frozen=True)
class Options:
    """None asks the reader to detect a choice; in its answer, None marks one that does not apply."""

    encoding: str | None = None
    separator: str | None = None
    header_line: int | None = None  # counted from 1, as an editor or a spreadsheet shows it; or NO_HEADER
    missing: tuple[str, ...] | None = None
    sheet: str | int | None = None  # a name, or a position from 0
    decimal: str | None = None  # settles numbers such as 1,234 that read either way
    sideways: bool | None = False  # each line is a column, as books print small tables
    keep_rows: bool = False  # no row below the header is taken for names, units, a summary or a note

    def __post_init__(self) -> None:
        separator, line = self.separator, self.header_line
        valid = {
            "encoding": isinstance(self.encoding, str | None),
            "separator": separator is None
            or (isinstance(separator, str) and len(separator) == 1 and separator not in '"\r\n'),
            "header": line is None or (isinstance(line, int) and line >= 0),
            "decimal": self.decimal in (None, ".", ","),
        }
        for option, is_valid in valid.items():
            if not is_valid:
                raise InputError(f"table_option.{option}")
