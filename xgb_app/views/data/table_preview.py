"""The first rows of a table, and what was noticed in it."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from xgb_app.state.visitor import message
from xgb_app.widgets.notices import show_notices, worded
from xgb_core import InputError
from xgb_core.support.errors import Worded

SHOWN_ROWS, SHOWN_COLUMNS = 200, 60
MOST_NOTES = 12
DIGITS = "%.12g"  # the grid would round to four decimals, and its "plain" shows 101 as 100.999999


def by_position(whole: pd.DataFrame, tags: Mapping[str, str] | None = None) -> tuple[pd.DataFrame, Any]:
    """Some names mean something to Streamlit's grids, so columns are numbered and their names are labels."""
    labels = [f"{name} · {tags[name]}" if tags and name in tags else str(name) for name in whole]
    keys = [f"c{position}" for position in range(len(labels))]
    columns = {
        key: st.column_config.NumberColumn(label, format=DIGITS) if kind.kind == "f" else label
        for key, label, kind in zip(keys, labels, whole.dtypes, strict=True)
    }
    return whole.set_axis(keys, axis=1), columns


def preview(whole: pd.DataFrame, target: str | None, left_out: Iterable[str] = (), height: int = 250) -> None:
    rows, count = whole.shape
    names = list(dict.fromkeys([*whole.columns[:SHOWN_COLUMNS], *filter(None, [target])]))
    tags = dict.fromkeys(left_out, message("data.left_out")) | {target or "": message("data.target")}
    table, columns = by_position(whole.head(SHOWN_ROWS)[names], tags)
    table.index = range(1, len(table) + 1)
    st.dataframe(table, column_config=columns, placeholder="", height=min(35 * len(table) + 37, height))
    size = message("data.size", rows=rows, columns=count, missing=int(whole.isna().to_numpy().sum()))
    part = message("data.part_shown", rows=len(table), columns=len(names))
    st.caption(size if table.shape == whole.shape else f"{size} {part}")


def notes(messages: Iterable[Worded]) -> None:
    """Each error has its own box. Notices share one box, since a wide table may bring hundreds."""
    messages = list(messages)
    show_notices(each for each in messages if isinstance(each, InputError))
    texts = [worded(each) for each in messages if not isinstance(each, InputError)]
    lines = [f"- {text}" for text in texts] if len(texts) > 1 else texts
    if lines:
        st.info("\n".join(lines[:MOST_NOTES]), icon=":material/info:")
    if lines[MOST_NOTES:]:
        with st.expander(message("data.more_notes", count=len(lines) - MOST_NOTES)):
            st.markdown("\n".join(lines[MOST_NOTES:]))
