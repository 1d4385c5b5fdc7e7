"""Upload or paste a table, see what was read, and correct it. A sound table becomes the run at once."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from xgb_app.state.current_run import current_source
from xgb_app.state.data_page import desk, follow_on
from xgb_app.state.table_draft import Document, Draft
from xgb_app.state.visitor import words
from xgb_app.views.data import table_controls
from xgb_app.views.data.run_summary import tree_panel
from xgb_app.views.data.table_preview import notes, preview
from xgb_app.widgets.binding import bound
from xgb_app.widgets.notices import inert
from xgb_core import InputError
from xgb_core.io.tables.read_options import Options
from xgb_core.io.tables.reader import Reading
from xgb_core.support import limits

PASTE_EXAMPLE = "x\ty\n1\t5.6\n2\t5.7\n3\t6.4"


def uploader(label: str, key: str, receive: Callable[[str, bytes], object], **look: Any) -> None:
    """It takes any extension, since the content decides. Taking a file off the control forgets nothing."""

    def received() -> None:
        if file := st.session_state[key]:
            with st.spinner(words()("data.reading")):
                receive(file.name, file.getvalue())

    st.file_uploader(label, key=key, on_change=received, **look)


def upload_table() -> None:
    say = words()
    stated = say("data.limits", rows=limits.MAX_ROWS, columns=limits.MAX_COLUMNS, cells=limits.MAX_CELLS)
    left, right = st.columns([3, 2], gap="medium")
    with left:
        uploader(say("data.file.label"), "file", lambda name, data: keep("file", Draft(Document(name, data))))
        if "file" not in desk().drafts:
            st.caption(f"{say('data.file.private')} {stated}")
    draft_panel("file", left, right)


def paste_table() -> None:
    say, draft = words(), desk().drafts.get("paste")
    left, right = st.columns([3, 2], gap="medium")
    with left:
        text = draft.document.content if draft else ""
        st.text_area(
            say("data.paste.label"), height=130, placeholder=PASTE_EXAMPLE, **bound("paste", text, pasted)
        )
        st.button(say("data.paste.read"), key="read_pasted")  # leaving the box is what sends its text
    draft_panel("paste", left, right)


def pasted(text: str) -> None:
    earlier = desk().drafts.get("paste")
    document = Document(words()("data.paste.name"), text, Options(sideways=None))
    if not text.strip():
        desk().drafts.pop("paste", None)
    elif earlier and text.split("\n")[0] == str(earlier.document.content).split("\n")[0]:
        keep("paste", earlier.with_document(replace(earlier.document, content=text)), earlier)
    else:
        keep("paste", Draft(document))


def keep(way: str, draft: Draft, earlier: Draft | None = None) -> None:
    """`earlier` is the draft that this one corrects."""
    desk().drafts[way] = draft
    if draft.source:
        last_used = desk().used.get(way) if earlier else None
        if follow_on(draft.source, last_used):
            desk().used[way] = draft.source


def draft_panel(way: str, left: Any, right: Any) -> None:
    draft = desk().drafts.get(way)
    if draft is None:
        return

    def change_options(**options: Any) -> None:
        with st.spinner(words()("data.reading")):
            keep(way, draft.with_options(**options), draft)

    def change_roles(**roles: Any) -> None:
        keep(way, draft.with_roles(**roles), draft)

    with left:
        what_was_read(draft, way, change_options)
    with right:
        if not draft.frame.empty:
            role_controls(draft, way, change_roles)
        if draft.source is current_source():
            tree_panel()
        elif draft.source:
            st.button(words()("data.use"), key="use", type="primary", on_click=keep, args=[way, draft])


def what_was_read(draft: Draft, way: str, change: table_controls.Change, with_advice: bool = True) -> None:
    say, reading, examples = words(), draft.document.reading, draft.examples
    # Always these three blocks, so that the browser keeps the corrections open while they are made.
    heading, controls, body = st.container(), st.container(), st.container()
    with heading:
        if isinstance(reading, Reading) and draft.document.is_file:
            st.markdown(f"**{inert(draft.document.name)}** · {say(f'data.format.{reading.format}')}")
        table_controls.sheet_control(draft, way, change)
    with controls, st.expander(say("data.read.title"), icon=":material/tune:", key=f"{way}_corrections"):
        table_controls.reading_controls(draft, way, change)
    with body:
        if isinstance(examples, InputError):
            notes([examples])
            st.caption(say("data.run_kept"))
        if isinstance(reading, Reading):
            preview(draft.frame, draft.target, set(draft.frame) - set(draft.features), height=215)
            advice = [each.notice for each in draft.advice] if with_advice else []
            left_out = () if isinstance(examples, InputError) else examples.notices
            notes([*reading.notices, *left_out, *advice])


def role_controls(draft: Draft, way: str, change: table_controls.Change) -> None:
    first, second = st.columns(2)
    with first:
        table_controls.target_control(draft, way, change)
        table_controls.held_out_control(draft.held_out, f"{way}_held_out", lambda new: change(held_out=new))
    with second:
        table_controls.task_control(draft.task, f"{way}_task", lambda new: change(task=new))
        table_controls.positive_control(draft, way, change)
    table_controls.features_control(draft, way, change)
