"""Open a real xgboost model with its table, and say whether the replay agrees with it."""

from typing import Any

import streamlit as st

from xgb_app.runs.source import Source
from xgb_app.state.current_run import current_source, current_trace, use_trace
from xgb_app.state.data_page import desk
from xgb_app.state.model_upload import Opening, as_trained
from xgb_app.state.table_draft import Document, Draft
from xgb_app.state.visitor import words
from xgb_app.views.data import table_controls
from xgb_app.views.data.run_summary import tree_panel
from xgb_app.views.data.table_preview import notes
from xgb_app.views.data.table_tabs import uploader, what_was_read
from xgb_app.widgets.binding import bound, one_of
from xgb_app.widgets.notices import inert
from xgb_app.widgets.parameter_controls import label_of
from xgb_core import InputError, Trace
from xgb_core.inputs.params import PARAMETERS
from xgb_core.io.xgboost.model_reader import Model

WAY = "model"
ASKED = ("eta", "reg_lambda")
ALSO_ASKED = ("reg_alpha", "gamma", "min_child_weight", "max_depth", "max_delta_step", "max_bin")


def open_xgboost() -> None:
    say, opening = words(), desk().opening
    left, right = st.columns([3, 2], gap="medium")
    with left:
        uploader(say("data.model.label"), "model_file", opening.receive)
        if not isinstance(opening.model, Model):
            notes([opening.model] if opening.model else [])
            st.caption(say("data.run_kept" if opening.model else "data.model.how"))
            return
        describe(opening.name, opening.model)
        source = training_rows(opening, opening.model)
    with right:
        ask_settings(opening)
        if st.button(say("data.model.replay"), key="replay", type="primary", disabled=not source) and source:
            replay(opening, source)
        verdict(opening.outcome)


def describe(name: str, model: Model) -> None:
    objective = f"`{model.settings['objective']}`"
    facts = words()("data.model.holds", objective=objective, rounds=model.rounds, features=model.width)
    st.markdown(f"**{inert(name)}** · {facts}")


def training_rows(opening: Opening, model: Model) -> Source | None:
    say = words()
    titles = {rows: say(f"data.model.rows_{rows}") for rows in ("file", "current")}
    keywords = one_of("model_rows", titles, opening.rows, lambda new: setattr(opening, "rows", new))
    st.radio(say("data.model.rows"), horizontal=True, **keywords)
    if opening.rows == "current":
        return current_source()

    def received(name: str, content: bytes) -> None:
        keep(Draft(Document(name, content)))

    uploader(say("data.file.label"), "model_table", received, label_visibility="collapsed")
    chosen = desk().drafts.get(WAY)
    if chosen is None:
        return None

    def change_roles(**roles: Any) -> None:
        keep(chosen.with_roles(**roles))

    with st.spinner(say("data.reading")):
        draft = as_trained(chosen, model)
    if not draft.frame.empty:
        with st.container(horizontal=True):
            table_controls.target_control(draft, WAY, change_roles)
            table_controls.positive_control(draft, WAY, change_roles)
        if not model.names:
            table_controls.features_control(draft, WAY, change_roles)
    what_was_read(draft, WAY, lambda **options: keep(chosen.with_options(**options)), with_advice=False)
    return draft.source


def keep(draft: Draft) -> None:
    desk().drafts[WAY] = draft


def ask_settings(opening: Opening) -> None:
    st.caption(words()("data.model.ask"))
    ask(opening, ASKED)
    with st.expander(words()("sidebar.more")):
        ask(opening, ALSO_ASKED)


def ask(opening: Opening, names: tuple[str, ...]) -> None:
    def one(name: str) -> None:
        kind = PARAMETERS[name].kind
        st.number_input(
            label_of(name),
            kind(0),
            value=None,
            format="%g" if kind is float else None,
            placeholder=words()("data.model.unknown"),
            **bound(f"model_{name}", opening.given.get(name), lambda new: opening.given.update({name: new})),
        )

    for start in range(0, len(names), 2):
        for column, name in zip(st.columns(2), names[start : start + 2], strict=True):
            with column:
                one(name)


def replay(opening: Opening, source: Source) -> None:
    text = words()("data.model.replaying")
    bar = st.progress(0.0, text)
    opening.replay(source, lambda share: bar.progress(min(share, 1.0), text))
    if isinstance(opening.outcome, Trace):
        use_trace(opening.outcome, opening.name)
    st.rerun()


def verdict(outcome: Trace | InputError | None) -> None:
    say = words()
    if isinstance(outcome, InputError):
        notes([outcome])
        st.caption(say("data.run_kept"))
    elif outcome is current_trace():
        if outcome.replayed:
            st.success(say("data.model.agrees"), icon=":material/check_circle:")
        else:
            st.warning(say("data.model.disagrees"), icon=":material/warning:")
        notes(outcome.notices)
        st.caption(say("data.model.refits"))
        tree_panel(250)
