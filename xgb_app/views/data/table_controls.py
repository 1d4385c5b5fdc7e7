"""Controls that correct how a table was read, and what is learnt from it."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from xgb_app.state.table_draft import Draft
from xgb_app.state.visitor import message
from xgb_app.widgets.binding import bound, one_of, titled
from xgb_app.widgets.choosers import segments, titles_from, toolbar
from xgb_core.io.tables.examples import TASKS, Examples
from xgb_core.io.tables.grid import SPARE_ROWS
from xgb_core.io.tables.read_options import ENCODINGS, NO_HEADER, SEPARATORS, USUAL_MARKS, Options
from xgb_core.io.tables.reader import BINARY_FORMATS, Reading

Change = Callable[..., object]  # called with the new value as a keyword

# Those that are detected come first.
OFFERED_ENCODINGS = (*ENCODINGS, "cp932", "cp949", "cp1250", "cp1251", "mac_roman")
SEPARATOR_NAMES = ("comma", "semicolon", "tab", "bar", "wide_comma", "spaces")
HELD_OUT_SHARES = (0.0, 0.1, 0.2, 0.25, 0.3, 0.4, 0.5)
DETECT = "detect"


def reading_controls(draft: Draft, tab: str, change: Change) -> None:
    document = draft.document
    chosen, reading = document.options, document.reading
    used = reading.options if isinstance(reading, Reading) else Options()

    def choice(name: str, titles: Mapping[Any, str]) -> None:
        value, found = getattr(chosen, name), getattr(used, name)
        detect = message("data.detect")
        if value is None and found is not None:
            detect = message("data.detected", value=titles.get(found, found))

        def changed(new: Any) -> None:
            change(**{name: None if new == DETECT else new})

        keywords = one_of(
            f"{tab}_{name}", {DETECT: detect, **titles}, DETECT if value is None else value, changed
        )
        st.selectbox(message(f"data.read.{name}"), filter_mode=None, width=200, **keywords)

    with toolbar():
        if document.is_file and document.format not in BINARY_FORMATS:
            choice("encoding", {name: name for name in OFFERED_ENCODINGS})
        if document.format in ("text", "libsvm"):
            names = (message(f"data.separator.{name}") for name in SEPARATOR_NAMES)
            choice("separator", dict(zip(SEPARATORS, names, strict=True)))
        if document.format in ("text", "xlsx"):
            lines = {line: message("data.line", line=line) for line in range(1, SPARE_ROWS + 1)}
            choice("header_line", {NO_HEADER: message("data.no_header"), **lines})
            choice("decimal", {".": "1234.5", ",": "1234,5"})
            sideways = bool(chosen.sideways or used.sideways)
            keywords = bound(f"{tab}_sideways", sideways, lambda new: change(sideways=new))
            st.checkbox(message("data.read.sideways"), **keywords)
            keywords = bound(f"{tab}_keep_rows", chosen.keep_rows, lambda new: change(keep_rows=new))
            st.checkbox(message("data.read.keep_rows"), **keywords)
    if document.format != "libsvm":
        usual = USUAL_MARKS if document.format in ("text", "xlsx") else ()
        marks_control(usual if chosen.missing is None else chosen.missing, tab, change)


def marks_control(marks: tuple[str, ...], tab: str, change: Change) -> None:
    st.multiselect(
        message("data.read.missing"),
        list(dict.fromkeys([*USUAL_MARKS, *marks])),
        accept_new_options=True,
        placeholder=message("data.read.add_mark"),
        help=message("data.read.missing_help"),
        **bound(f"{tab}_missing", list(marks), lambda new: change(missing=tuple(map(str.strip, new)))),
    )


def sheet_control(draft: Draft, tab: str, change: Change) -> None:
    """It stays when a sheet cannot be read, so that another can be chosen."""
    document, reading = draft.document, draft.document.reading
    if len(document.sheets) > 1:
        sheet = reading.options.sheet if isinstance(reading, Reading) else document.options.sheet
        keywords = bound(f"{tab}_sheet", sheet, lambda new: change(sheet=new))
        st.selectbox(message("data.read.sheet"), document.sheets, placeholder="", **keywords)


def target_control(draft: Draft, tab: str, change: Change) -> None:
    keywords = bound(f"{tab}_target", draft.target, lambda new: change(target=new))
    st.selectbox(message("data.role.target"), list(draft.table), **keywords)


def task_control(**keywords: Any) -> None:
    segments(message("data.role.task"), titles_from("data.task", TASKS), **keywords)


def positive_control(draft: Draft, tab: str, change: Change) -> None:
    if isinstance(draft.examples, Examples) and len(draft.examples.classes) == 2:
        names = [str(each) for each in draft.examples.classes]
        label, about = message("data.role.positive"), message("data.role.positive_help")
        keywords = bound(f"{tab}_positive", names[-1], lambda new: change(positive=new))
        st.selectbox(label, sorted(names), help=about, filter_mode=None, **keywords)


def features_control(draft: Draft, tab: str, change: Change) -> None:
    label, blank = message("data.role.features"), message("data.role.choose_features")
    keywords = bound(f"{tab}_features", draft.features, lambda new: change(features=tuple(new)))
    st.multiselect(
        label, list(draft.table.columns.drop(draft.target)), placeholder=blank, wrap=True, **keywords
    )


def held_out_control(share: float, key: str, change: Callable[[float], object]) -> None:
    titles = {each: f"{100 * each:g}%" for each in sorted({*HELD_OUT_SHARES, share})}
    keywords = titled(titles) | bound(key, share, change)
    st.select_slider(message("data.role.held_out"), help=message("data.role.held_out_help"), **keywords)
