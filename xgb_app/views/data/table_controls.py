"""Controls that correct how a table was read, and what is learnt from it."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from xgb_app.state.table_draft import Draft
from xgb_app.state.visitor import words
from xgb_app.widgets.binding import bound, one_of
from xgb_core.io.tables.examples import TASKS, Examples
from xgb_core.io.tables.grid import SPARE_ROWS
from xgb_core.io.tables.read_options import ENCODINGS, NO_HEADER, SEPARATORS, USUAL_MARKS, Options
from xgb_core.io.tables.reader import Reading

Change = Callable[..., object]  # called with the new value as a keyword

# Those that are detected come first.
OFFERED_ENCODINGS = (*ENCODINGS, "cp932", "cp949", "cp1250", "cp1251", "mac_roman")
SEPARATOR_NAMES = ("comma", "semicolon", "tab", "bar", "wide_comma", "spaces")
HELD_OUT_SHARES = (0.0, 0.1, 0.2, 0.25, 0.3, 0.4, 0.5)
DETECT = "detect"


def reading_controls(draft: Draft, way: str, change: Change) -> None:
    say, document = words(), draft.document
    chosen, reading = document.options, document.reading
    used = reading.options if isinstance(reading, Reading) else Options()

    def choice(name: str, titles: Mapping[Any, str]) -> None:
        value, found = getattr(chosen, name), getattr(used, name)
        is_found = value is None and found is not None
        detect = say("data.detected", value=titles.get(found, found)) if is_found else say("data.detect")
        st.selectbox(
            say(f"data.read.{name}"),
            filter_mode=None,
            width=200,
            **one_of(
                f"{way}_{name}",
                {DETECT: detect, **titles},
                DETECT if value is None else value,
                lambda new: change(**{name: None if new == DETECT else new}),
            ),
        )

    with st.container(horizontal=True, vertical_alignment="bottom"):
        if document.is_file and not document.is_workbook:
            choice("encoding", {name: name for name in OFFERED_ENCODINGS})
        if not document.is_workbook:
            names = (say(f"data.separator.{name}") for name in SEPARATOR_NAMES)
            choice("separator", dict(zip(SEPARATORS, names, strict=True)))
        if not document.is_libsvm:
            lines = {line: say("data.line", line=line) for line in range(1, SPARE_ROWS + 1)}
            choice("header_line", {NO_HEADER: say("data.no_header"), **lines})
            choice("decimal", {".": "1234.5", ",": "1234,5"})
            sideways = bound(
                f"{way}_sideways", bool(chosen.sideways or used.sideways), lambda new: change(sideways=new)
            )
            st.checkbox(say("data.read.sideways"), **sideways)
    if not document.is_libsvm:
        marks_control(USUAL_MARKS if chosen.missing is None else chosen.missing, way, change)


def marks_control(marks: tuple[str, ...], way: str, change: Change) -> None:
    st.multiselect(
        words()("data.read.missing"),
        list(dict.fromkeys([*USUAL_MARKS, *marks])),
        accept_new_options=True,
        placeholder=words()("data.read.add_mark"),
        help=words()("data.read.missing_help"),
        **bound(
            f"{way}_missing", list(marks), lambda new: change(missing=tuple(mark.strip() for mark in new))
        ),
    )


def sheet_control(draft: Draft, way: str, change: Change) -> None:
    """It stays when a sheet cannot be read, so that another can be chosen."""
    document, reading = draft.document, draft.document.reading
    if len(document.sheets) > 1:
        sheet = reading.options.sheet if isinstance(reading, Reading) else document.options.sheet
        keywords = bound(f"{way}_sheet", sheet, lambda new: change(sheet=new))
        st.selectbox(words()("data.read.sheet"), document.sheets, placeholder="", **keywords)


def target_control(draft: Draft, way: str, change: Change) -> None:
    keywords = bound(f"{way}_target", draft.target, lambda new: change(target=new))
    st.selectbox(words()("data.role.target"), list(draft.frame), **keywords)


def task_control(task: str, key: str, change: Callable[[str], object], **look: Any) -> None:
    titles = {each: words()(f"data.task.{each}") for each in TASKS}
    st.segmented_control(
        words()("data.role.task"),
        TASKS,
        format_func=titles.__getitem__,
        required=True,
        **bound(key, task, change),
        **look,
    )


def positive_control(draft: Draft, way: str, change: Change) -> None:
    if isinstance(draft.examples, Examples) and len(draft.examples.classes) == 2:
        names = [str(each) for each in draft.examples.classes]
        st.selectbox(
            words()("data.role.positive"),
            sorted(names),
            help=words()("data.role.positive_help"),
            filter_mode=None,
            **bound(f"{way}_positive", names[-1], lambda new: change(positive=new)),
        )


def features_control(draft: Draft, way: str, change: Change) -> None:
    st.multiselect(
        words()("data.role.features"),
        [name for name in draft.frame if name != draft.target],
        placeholder=words()("data.role.choose_features"),
        wrap=True,
        **bound(f"{way}_features", draft.features, lambda new: change(features=tuple(new))),
    )


def held_out_control(share: float, key: str, change: Callable[[float], object]) -> None:
    st.select_slider(
        words()("data.role.held_out"),
        sorted({*HELD_OUT_SHARES, share}),
        format_func=lambda each: f"{100 * each:g}%",
        help=words()("data.role.held_out_help"),
        **bound(key, share, change),
    )
