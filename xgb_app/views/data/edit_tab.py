"""Edit the current table in place, beside its trees. Edits go back to the tab that the table came from."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from secrets import randbits

import pandas as pd
import streamlit as st

from xgb_app.runs.settings import applicable_settings
from xgb_app.runs.source import table_task
from xgb_app.state.cell_edits import (
    MOST_FEATURES,
    MOST_ROWS,
    Edits,
    as_typed,
    edited_source,
    typed_table,
    whole_table,
)
from xgb_app.state.current_run import current_settings, current_source, current_trace, is_current, use_run
from xgb_app.state.visitor import message, visitor
from xgb_app.views.data.new_table import use_table
from xgb_app.views.data.points_tab import use_plane
from xgb_app.views.data.run_summary import tree_and_fit
from xgb_app.views.data.table_preview import notes
from xgb_app.views.data.table_tabs import use_draft
from xgb_app.widgets.binding import widget_value
from xgb_app.widgets.buttons import button
from xgb_app.widgets.components import component
from xgb_core import InputError, Notice
from xgb_core.support.errors import Worded

DRAFT_TABS = ("file", "paste")


def edit_table() -> None:
    if not current_trace().has_labels:
        notes([Notice("model_no_table")])
        return
    edits = current_edits()
    if edits is None:
        st.info(message("data.edit.too_large", rows=MOST_ROWS, columns=MOST_FEATURES), icon=":material/info:")
        return
    unedited = unedited_table(edits)
    is_changed = edits.rows != as_typed(unedited)
    left, right = st.columns(2, gap="medium")
    with left:
        st.caption(message("data.edit.how"))
        editor(edits, unedited)
        button("data.edit.undo", partial(undo, edits), key="undo_edits", disabled=not is_changed)
        try:
            notes(proposal(edits)[1] if is_changed else ())
        except InputError as error:
            notes([error])
    with right:
        tree_and_fit()


def current_edits() -> Edits | None:
    """None if the current table cannot be edited."""
    data, source = visitor().data, current_source()
    tab = next((tab for tab in DRAFT_TABS if tab in data.drafts and is_current(data.drafts[tab].source)), "")
    if not tab and any(is_current(plane.source) for plane in data.planes.values()):
        tab = "points"
    if data.edits and data.edits.tab == tab and is_current(data.edits.source):
        return data.edits
    table = data.drafts[tab].table if tab in DRAFT_TABS else whole_table(source)
    if len(table) > MOST_ROWS or table.shape[1] > MOST_FEATURES + 1 or source.weights is not None:
        return None
    data.edits = Edits(tab, visitor().run, source, as_typed(table), randbits(32))
    return data.edits


def unedited_table(edits: Edits) -> pd.DataFrame:
    drafts = visitor().data.drafts
    return drafts[edits.tab].as_read if edits.tab in DRAFT_TABS else whole_table(edits.original.source)


def editor(edits: Edits, unedited: pd.DataFrame) -> None:
    def typed() -> None:
        cells = widget_value("editor").get("cells")
        if cells and cells["serial"] == edits.serial and visitor().data.edits is edits:
            edits.rows = cells["rows"]
            with suppress(InputError):  # the page says what is wrong, and the run stays as it was
                proposal(edits)[0]()
                edits.source = current_source()

    target = visitor().data.drafts[edits.tab].target if edits.tab in DRAFT_TABS else unedited.columns[-1]
    names = [f"{name} · {message('data.target')}" if name == target else name for name in unedited]
    data = {"names": names, "rows": edits.rows, "serial": edits.serial, "most": MOST_ROWS}
    draw = component("editor", "editor.css", "editor_component.js")
    draw(key="editor", data=data | {"remove": message("data.edit.remove")}, on_cells_change=typed)


def proposal(edits: Edits) -> tuple[Callable[[], object], tuple[Worded, ...]]:
    """How to make the typed rows the current table, and what was noticed in them. Bad rows raise."""
    data, cells = visitor().data, typed_table(edits.rows, unedited_table(edits))
    if edits.tab in DRAFT_TABS:
        earlier = data.drafts[edits.tab]
        draft = earlier.with_cells(cells)
        if isinstance(draft.examples, InputError):
            raise draft.examples
        return partial(use_draft, edits.tab, draft, earlier), draft.examples.notices
    source, notices = edited_source(replace(edits.original.source, held_out=current_source().held_out), cells)
    if edits.tab == "points":
        return partial(use_plane, data.planes[table_task(source.task)].with_cells(cells)), notices
    return partial(use_table, source, edits.source), notices


def undo(edits: Edits) -> None:
    """The cells go back. Settings that were changed meanwhile stay."""
    state, original, held_out = visitor(), edits.original, current_source().held_out
    if edits.tab in DRAFT_TABS:
        draft = state.data.drafts[edits.tab]
        use_draft(edits.tab, draft.with_cells(None), draft)
    elif edits.tab == "points":
        use_plane(state.data.planes[table_task(original.source.task)].with_cells(unedited_table(edits)))
    elif (current_settings(), held_out) == (
        applicable_settings(original.source, original.settings),
        original.source.held_out,
    ):
        use_run(original)  # an opened model returns as it was, and is not trained anew
    else:
        use_table(replace(original.source, held_out=held_out), edits.source)
    if edits.source.copy_of:
        state.shelved_runs.pop("edited", None)
    state.data.edits = None
