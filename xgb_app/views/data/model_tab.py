"""Open a real xgboost model with its table, and say whether the replay agrees with it."""

from typing import Any

import streamlit as st

from xgb_app.runs.source import Source
from xgb_app.state.current_run import current_source, current_trace, use_trace
from xgb_app.state.model_upload import ModelUpload, as_trained
from xgb_app.state.table_draft import Draft
from xgb_app.state.visitor import message, visitor
from xgb_app.views.data import table_controls
from xgb_app.views.data.run_summary import tree_panel
from xgb_app.views.data.table_preview import notes
from xgb_app.views.data.table_tabs import table_uploader, uploader, what_was_read
from xgb_app.widgets.binding import bound_entry, one_of, state_field
from xgb_app.widgets.buttons import button
from xgb_app.widgets.choosers import grid
from xgb_app.widgets.notices import escaped
from xgb_app.widgets.parameter_controls import label_of
from xgb_core import InputError
from xgb_core.inputs.parameters import PARAMETERS
from xgb_core.io.xgboost.model_reader import XgboostModel
from xgb_core.trace import Trace

TAB = "model"
ASKED = ("eta", "reg_lambda")
ALSO_ASKED = ("reg_alpha", "gamma", "min_child_weight", "max_depth", "max_delta_step", "max_bin")


def open_xgboost() -> None:
    upload = visitor().data.model
    left, right = st.columns([3, 2], gap="medium")
    with left:
        uploader(message("data.model.label"), "model_file", upload.receive)
        if not isinstance(upload.model, XgboostModel):
            notes([upload.model] if upload.model else [])
            st.caption(message("data.run_kept" if upload.model else "data.model.how"))
            return
        describe(upload.name, upload.model)
        source = training_rows(upload, upload.model)
    with right:
        ask_settings(upload)
        if button("data.model.replay", type="primary", disabled=not source) and source:
            replay(upload, source)
        verdict(upload.outcome)


def describe(name: str, model: XgboostModel) -> None:
    objective = f"`{model.settings['objective']}`"
    facts = message("data.model.holds", objective=objective, rounds=model.round_count, features=model.width)
    st.markdown(f"**{escaped(name)}** · {facts}")


def training_rows(upload: ModelUpload, model: XgboostModel) -> Source | None:
    titles = {rows: message(f"data.model.rows_{rows}") for rows in ("file", "current")}
    keywords = one_of("model_rows", titles, *state_field("data.model.rows"))
    st.radio(message("data.model.rows"), horizontal=True, **keywords)
    if upload.rows == "current":
        return current_source()

    table_uploader("model_table", keep_draft, label_visibility="collapsed")
    chosen = visitor().data.drafts.get(TAB)
    if chosen is None:
        return None

    def change_roles(**roles: Any) -> None:
        keep_draft(chosen.with_roles(**roles))

    with st.spinner(message("data.reading")):
        draft = as_trained(chosen, model)
    if not draft.table.empty:
        with st.container(horizontal=True):
            table_controls.target_control(draft, TAB, change_roles)
            table_controls.positive_control(draft, TAB, change_roles)
        if not model.names:
            table_controls.features_control(draft, TAB, change_roles)
    what_was_read(draft, TAB, lambda **options: keep_draft(chosen.with_options(**options)), with_advice=False)
    return draft.source


def keep_draft(draft: Draft) -> None:
    visitor().data.drafts[TAB] = draft


def ask_settings(upload: ModelUpload) -> None:
    st.caption(message("data.model.ask"))
    setting_fields(upload, ASKED)
    with st.expander(message("sidebar.more")):
        setting_fields(upload, ALSO_ASKED)


def setting_fields(upload: ModelUpload, names: tuple[str, ...]) -> None:
    for column, name in grid(names, 2):
        kind, keywords = PARAMETERS[name].kind, bound_entry(f"model_{name}", upload.given, name)
        keywords |= {"format": "%g" if kind is float else None, "placeholder": message("data.model.unknown")}
        column.number_input(label_of(name), kind(0), value=None, **keywords)


def replay(upload: ModelUpload, source: Source) -> None:
    text = message("data.model.replaying")
    bar = st.progress(0.0, text)
    upload.replay(source, lambda share: bar.progress(min(share, 1.0), text))
    if isinstance(upload.outcome, Trace):
        use_trace(upload.outcome, upload.name)
    st.rerun()


def verdict(outcome: Trace | InputError | None) -> None:
    if isinstance(outcome, InputError):
        notes([outcome])
        st.caption(message("data.run_kept"))
    elif outcome is current_trace():
        if outcome.replayed:
            st.success(message("data.model.agrees"), icon=":material/check_circle:")
        else:
            st.warning(message("data.model.disagrees"), icon=":material/warning:")
        notes(outcome.notices)
        st.caption(message("data.model.refits"))
        tree_panel(250)
