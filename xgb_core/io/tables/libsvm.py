"""LIBSVM text: a label, then index:value pairs. An absent entry is missing, as it is to xgboost."""

import io
import re

import numpy as np
import pandas as pd

from xgb_core.support.errors import InputError
from xgb_core.support.limits import check_size

LINE = re.compile(r"[-+0-9.eE]+(\s+qid:\d+)?(\s+\d+:\S+)*")
CLOCK_TIMES = re.compile(r"\S+(\s+[012]?\d:[0-5]\d(:[0-5]\d)?)*")
LAST_INDEX = re.compile(r"\s(\d{1,18}):\S+$")


def _entries(lines: list[str]) -> list[str]:
    return [entry for line in lines if (entry := line.partition("#")[0].strip())]


def is_libsvm(lines: list[str]) -> bool:
    first = _entries(lines[:100])[:5]
    return all(map(LINE.fullmatch, first)) and not all(map(CLOCK_TIMES.fullmatch, first))


def read_libsvm(lines: list[str], name: str) -> pd.DataFrame:
    """The label, then one column per index, named as xgboost names it: f1, f2 and so on."""
    from sklearn.datasets import load_svmlight_file  # slow to import, and seldom needed

    entries = _entries(lines)
    last_indices = (LAST_INDEX.search(entry[-80:]) for entry in entries)
    check_size(len(entries), max((int(found[1]) for found in last_indices if found), default=0))
    try:
        sparse, labels = load_svmlight_file(io.BytesIO("\n".join(entries).encode()), zero_based=True)
    except (ValueError, OverflowError) as error:
        raise InputError("table_bad_libsvm", name=name, reason=str(error)[:200]) from None
    check_size(sparse.shape[0], sparse.shape[1] - 1)
    present = sparse.tocoo()
    values = np.full(sparse.shape, np.nan)
    values[present.row, present.col] = present.data
    frame = pd.DataFrame(values).add_prefix("f")
    frame.insert(0, "label", labels)
    for row, column in np.argwhere(np.isinf(frame.to_numpy()))[:1]:
        line = [number for number, text in enumerate(lines, 1) if _entries([text])][row]
        raise InputError("table_infinite", line=line, column=frame.columns[column], value="inf")
    return frame if 0 in present.col else frame.drop(columns="f0")
