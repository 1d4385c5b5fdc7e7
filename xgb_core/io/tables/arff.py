"""Weka's ARFF: typed attributes, then dense or sparse rows."""

import re
from collections.abc import Iterator
from itertools import islice

import pandas as pd

from xgb_core.io.tables.grid import CELLS_PER_BLOCK
from xgb_core.support.errors import InputError
from xgb_core.support.limits import check_size

DECLARATION = re.compile(r"@(?:relation|attribute|data)\b", re.IGNORECASE)


def _entries(lines: list[str]) -> Iterator[str]:
    return (entry for line in lines if (entry := line.strip()) and not entry.startswith("%"))


def is_arff(lines: list[str]) -> bool:
    return re.match(r"(?i)@relation\s", next(_entries(lines), "")) is not None


def read_arff(lines: list[str], name: str) -> pd.DataFrame:
    """Nominal attributes become categories, so that codes such as {1, 2, 3} are not taken for amounts."""
    # This is liac-arff. SciPy's reader refuses strings, sparse rows and any text beyond ASCII.
    from sklearn.externals import _arff

    declarations = sum(bool(DECLARATION.match(entry)) for entry in _entries(lines))
    features = declarations - 3  # all but @relation, @data and the target
    check_size(sum(1 for _ in _entries(lines)) - declarations, features)
    line = 0

    def counted_lines() -> Iterator[str]:
        nonlocal line
        for text in lines:
            line += 1
            yield _as_weka_reads(text.strip())

    try:
        content = _arff.load(counted_lines(), return_type=_arff.DENSE_GEN)
        kinds = dict(content["attributes"])
        types = {column: float if kind in ("NUMERIC", "REAL") else "str" for column, kind in kinds.items()}
        blocks = []
        while rows := list(islice(content["data"], CELLS_PER_BLOCK // len(kinds))):
            blocks.append(pd.DataFrame(rows, columns=list(kinds), dtype=object).astype(types))
    except Exception as error:  # besides its own errors, the library lets those of csv, int and lists through
        raise InputError("table_bad_arff", name=name, line=line) from error
    if not blocks:
        raise InputError("table_empty", name=name)
    nominal = {column: "category" for column, kind in kinds.items() if isinstance(kind, list)}
    return pd.concat(blocks, ignore_index=True).astype(nominal)


def _as_weka_reads(line: str) -> str:
    """The library would cut 1.5 to 1 in an integer attribute, and refuses dates and some padding."""
    if not DECLARATION.match(line):
        return line
    line = re.sub(r"(?i) integer$", " numeric", line.replace("\t", " "))
    line = re.sub(r"""(?i)^(@attribute +(?:'[^']*'|"[^"]*"|\S+)) +date\b.*""", r"\1 string", line)
    return line[:-1].rstrip() + "}" if line.endswith("}") else line
