"""Open a model that xgboost or LightGBM trained: at once by itself, and then with any rows."""

from functools import partial
from typing import Any

import streamlit as st

from xgb_app.state.current_run import current_source, current_trace, use_trace
from xgb_app.state.model_upload import ModelRows, ModelUpload, as_trained, has_spare_column
from xgb_app.state.table_draft import Document, Draft
from xgb_app.state.visitor import message, visitor, words
from xgb_app.views.data import table_controls
from xgb_app.views.data.run_summary import tree_panel
from xgb_app.views.data.table_preview import SHOWN_ROWS, by_position, notes, preview
from xgb_app.views.data.table_tabs import uploader, what_was_read
from xgb_app.widgets.binding import bound, bound_entry, one_of, state_field
from xgb_app.widgets.buttons import button, csv_download
from xgb_app.widgets.choosers import grid
from xgb_app.widgets.notices import escaped
from xgb_app.widgets.parameter_controls import label_of
from xgb_core import InputError
from xgb_core.inputs.constraint_settings import INTERACTION, MONOTONE
from xgb_core.inputs.parameters import PARAMETERS
from xgb_core.io.models.opened_model import OpenedModel
from xgb_core.io.tables.reader import Reading
from xgb_core.trace import Trace
from xgb_viz.results.predicted_rows import predictions_table
from xgb_viz.text.model_words import origin_text

TAB = "model"
ASKED = (
    "eta",
    "reg_lambda",
    "reg_alpha",
    "gamma",
    "min_child_weight",
    "max_depth",
    "max_delta_step",
    "max_bin",
)
CONSTRAINT_EXAMPLES = {MONOTONE: "age:1,bmi:-1", INTERACTION: "age:bmi,bp:s1"}


def open_model() -> None:
    upload = visitor().data.model
    left, right = st.columns([3, 2], gap="medium")
    with left:
        uploader(message("data.model.label"), "model_file", receive_model)
        if not isinstance(upload.model, OpenedModel):
            notes([upload.model] if upload.model else [])
            st.caption(message("data.run_kept" if upload.model else "data.model.how"))
            return
        describe(upload, upload.model)
        rows = chosen_rows(upload, upload.model)
        if upload.model.origin.is_xgboost:
            ask_settings(upload, upload.model)
    with right:
        is_shown = upload.outcome is current_trace()
        key = "data.model.reopen" if rows is None else "data.model.with_rows"
        if (rows is not None or not is_shown) and button(key, key="replay", type="primary"):
            open_with_progress(upload, rows)
        outcome_panel(upload.outcome)


def receive_model(name: str, content: bytes) -> None:
    """The trees need no rows, so they are shown at once."""
    upload = visitor().data.model
    upload.receive(name, content)
    if isinstance(upload.model, OpenedModel):
        if current_trace().has_labels:
            upload.earlier_table = current_source()
        upload.open(None)
        use_outcome(upload)


def use_outcome(upload: ModelUpload) -> None:
    if isinstance(upload.outcome, Trace):
        use_trace(upload.outcome, upload.name)


def describe(upload: ModelUpload, model: OpenedModel) -> None:
    facts = message("data.model.holds", rounds=model.library_rounds, features=model.width)
    st.markdown(f"**{escaped(upload.name)}** · {escaped(origin_text(model.origin, words()))} · {facts}")
    if model.rounds_used(None) < model.round_count:
        label = message("data.model.all_rounds", rounds=model.library_rounds)
        st.checkbox(label, **bound("model_all_rounds", upload.all_rounds, partial(choose_rounds, upload)))


def choose_rounds(upload: ModelUpload, all_rounds: bool) -> None:
    """A model that has rows waits for the button, since a replay can take long."""
    upload.all_rounds = all_rounds
    if isinstance(upload.outcome, Trace) and not upload.outcome.has_rows:
        upload.open(None)
        use_outcome(upload)
    else:
        upload.outcome = None


def chosen_rows(upload: ModelUpload, model: OpenedModel) -> ModelRows:
    titles = {rows: message(f"data.model.rows_{rows}") for rows in ("file", "current")}
    keywords = one_of("model_rows", titles, *state_field("data.model.rows"))
    st.radio(message("data.model.rows"), horizontal=True, **keywords)
    if upload.rows == "current":
        return current_source() if current_trace().has_labels else upload.earlier_table

    uploader(message("data.file.label"), "model_table", receive_table, label_visibility="collapsed")
    chosen = visitor().data.drafts.get(TAB)
    if chosen is None:
        return None

    def change_options(**options: Any) -> None:
        keep_draft(chosen.with_options(**options))

    with st.spinner(message("data.reading")):
        draft = as_trained(chosen, model)
    if not draft.table.empty and not has_target(upload, draft, model):
        return rows_without_target(draft, change_options)
    if not draft.table.empty:
        role_controls(draft, model, lambda **roles: keep_draft(chosen.with_roles(**roles)))
    what_was_read(draft, TAB, change_options, with_advice=False)
    return draft.source


def has_target(upload: ModelUpload, draft: Draft, model: OpenedModel) -> bool:
    chosen = has_spare_column(draft.table, model) if upload.has_target is None else upload.has_target
    keywords = bound("model_has_target", chosen, partial(setattr, upload, "has_target"))
    st.checkbox(message("data.model.has_target"), **keywords)
    return chosen


def rows_without_target(draft: Draft, change_options: table_controls.Change) -> ModelRows:
    assert isinstance(draft.document.reading, Reading)
    with st.expander(message("data.read.title"), icon=":material/tune:", key=f"{TAB}_corrections"):
        table_controls.sheet_control(draft, TAB, change_options)
        table_controls.reading_controls(draft, TAB, change_options)
    preview(draft.table, None, height=215)
    notes(draft.document.reading.notices)
    return draft.table


def role_controls(draft: Draft, model: OpenedModel, change: table_controls.Change) -> None:
    with st.container(horizontal=True):
        table_controls.target_control(draft, TAB, change)
        table_controls.positive_control(draft, TAB, change)
    if not model.names:
        table_controls.features_control(draft, TAB, change)


def receive_table(name: str, content: bytes) -> None:
    visitor().data.model.has_target = None
    keep_draft(Draft(Document(name, content)))


def keep_draft(draft: Draft) -> None:
    visitor().data.drafts[TAB] = draft


def ask_settings(upload: ModelUpload, model: OpenedModel) -> None:
    with st.expander(message("data.model.settings"), icon=":material/tune:", key="model_settings"):
        st.caption(message("data.model.ask"))
        of_categories = ("max_cat_to_onehot", "max_cat_threshold") if model.encoding.categorical else ()
        for column, name in grid((*ASKED, *of_categories, "missing"), 3):
            keywords = bound_entry(f"given_{name}", upload.given, name)
            keywords |= {"value": None, "placeholder": message("data.model.unknown")}
            if name == "missing":
                column.number_input(message("data.model.missing"), format="%g", **keywords)
            else:
                kind = PARAMETERS[name].kind
                column.number_input(
                    label_of(name), kind(0), format="%g" if kind is float else None, **keywords
                )
        for name, example in CONSTRAINT_EXAMPLES.items():
            keywords = bound_entry(f"given_{name}", upload.given, name, "")
            st.text_input(label_of(name), placeholder=example, **keywords)


def open_with_progress(upload: ModelUpload, rows: ModelRows) -> None:
    text = message("data.model.opening")
    bar = st.progress(0.0, text)
    upload.open(rows, lambda share: bar.progress(min(share, 1.0), text))
    use_outcome(upload)
    st.rerun()


def outcome_panel(outcome: Trace | InputError | None) -> None:
    """The model's notices are in the sidebar, as any run's are."""
    if isinstance(outcome, InputError):
        notes([outcome])
        st.caption(message("data.run_kept"))
    elif outcome is current_trace():
        if outcome.replayed:
            st.success(message("data.model.agrees"), icon=":material/check_circle:")
        else:
            state = "labelled" if outcome.has_labels else "unlabelled" if outcome.has_rows else "no_rows"
            st.markdown(message(f"data.model.{'recomputed' if outcome.recomputes else state}"))
        if not outcome.model.origin:
            st.caption(message("data.model.refits"))
        tree_panel(250)
        if outcome.has_rows:
            predictions(outcome)


def predictions(trace: Trace) -> None:
    table = predictions_table(trace, len(trace.rounds))
    first = table.head(SHOWN_ROWS).drop(columns="set", errors="ignore").round(5)
    titles = {"row": "table.row", "label": "row.label", "prediction": "table.prediction"}
    shown, columns = by_position(first.rename(columns={name: message(key) for name, key in titles.items()}))
    st.dataframe(shown, column_config=columns, hide_index=True, height=180)
    csv_download("predictions", lambda: table)
