"""Paste a table, and correct how a pasted or uploaded one is read. A valid table becomes the run at once."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from xgb_app.state.current_run import is_current
from xgb_app.state.table_draft import Document, Draft
from xgb_app.state.visitor import message, visitor
from xgb_app.views.data import table_controls
from xgb_app.views.data.new_table import use_table_of
from xgb_app.views.data.run_summary import tree_panel
from xgb_app.views.data.table_preview import notes, preview
from xgb_app.widgets.binding import bound, widget_value
from xgb_app.widgets.buttons import button
from xgb_app.widgets.notices import escaped
from xgb_core import InputError
from xgb_core.io.tables.read_options import Options
from xgb_core.io.tables.reader import Reading

PASTE_EXAMPLE = "x\ty\n1\t5.6\n2\t5.7\n3\t6.4"


def uploader(label: str, key: str, receive: Callable[[str, bytes], object], **look: Any) -> None:
    """It takes any extension, since the content decides. Removing the file changes nothing."""

    def received() -> None:
        if file := widget_value(key):
            with st.spinner(message("data.reading")):
                receive(file.name, file.getvalue())

    st.file_uploader(label, key=key, on_change=received, **look)


def paste_table() -> None:
    draft = visitor().data.drafts.get("paste")
    left, right = st.columns([3, 2], gap="medium")
    with left:
        keywords = bound("paste", draft.document.content if draft else "", pasted)
        st.text_area(message("data.paste.label"), height=130, placeholder=PASTE_EXAMPLE, **keywords)
        button("data.paste.read", key="read_pasted")  # leaving the box is what sends its text
    draft_panel("paste", left, right)


def pasted(text: str) -> None:
    earlier = visitor().data.drafts.get("paste")
    document = Document(message("data.paste.name"), text, Options(sideways=None))
    if not text.strip():
        visitor().data.drafts.pop("paste", None)
    elif earlier and text.split("\n")[0] == str(earlier.document.content).split("\n")[0]:
        use_draft("paste", earlier.with_document(replace(earlier.document, content=text)), earlier)
    else:
        use_draft("paste", Draft(document))


def use_draft(tab: str, draft: Draft, earlier: Draft | None = None) -> None:
    """`earlier` is the draft that this one corrects."""
    visitor().data.drafts[tab] = draft
    if earlier is None:
        visitor().data.last_used.pop(tab, None)
    use_table_of(tab, draft.source, earlier.source if earlier else None)


def draft_panel(tab: str, left: Any, right: Any) -> None:
    draft = visitor().data.drafts.get(tab)
    if draft is None:
        return

    def change_options(**options: Any) -> None:
        with st.spinner(message("data.reading")):
            use_draft(tab, draft.with_options(**options), draft)

    def change_roles(**roles: Any) -> None:
        use_draft(tab, draft.with_roles(**roles), draft)

    with left:
        what_was_read(draft, tab, change_options)
    with right:
        if not draft.table.empty:
            role_controls(draft, tab, change_roles)
        if is_current(draft.source):
            tree_panel()
        elif draft.source:
            button("data.use", partial(use_draft, tab, draft), type="primary")


def what_was_read(draft: Draft, tab: str, change: table_controls.Change, with_advice: bool = True) -> None:
    reading, examples = draft.document.reading, draft.examples
    # Always these three blocks, so that the browser keeps the corrections open while they are made.
    heading, controls, body = st.container(), st.container(), st.container()
    with heading:
        if isinstance(reading, Reading) and draft.document.is_file:
            st.markdown(f"**{escaped(draft.document.name)}** · {message(f'data.format.{reading.format}')}")
        table_controls.sheet_control(draft, tab, change)
    with controls, st.expander(message("data.read.title"), icon=":material/tune:", key=f"{tab}_corrections"):
        table_controls.reading_controls(draft, tab, change)
    with body:
        if isinstance(examples, InputError):
            notes([examples])
            st.caption(message("data.run_kept"))
        if isinstance(reading, Reading):
            preview(draft.table, draft.target, set(draft.table) - set(draft.features), height=215)
            if draft.edited is not None:
                st.caption(message("data.edit.included"))
            advice = [each.notice for each in draft.advice] if with_advice else []
            left_out = () if isinstance(examples, InputError) else examples.notices
            notes([*reading.notices, *draft.guesses, *left_out, *advice])


def role_controls(draft: Draft, tab: str, change: table_controls.Change) -> None:
    with st.container(horizontal=True):  # in a narrow window the task moves to a line of its own
        table_controls.target_control(draft, tab, change)
        keywords = bound(f"{tab}_task", draft.task, lambda new: change(task=new))
        table_controls.task_control(label_visibility="visible", **keywords)
    first, second = st.columns(2)
    with first:
        table_controls.held_out_control(draft.held_out, f"{tab}_held_out", lambda new: change(held_out=new))
    with second:
        table_controls.positive_control(draft, tab, change)
    table_controls.features_control(draft, tab, change)
