"""Run the check once for each run, with progress."""

from time import monotonic

import streamlit as st

from xgb_app.state.current_run import PROGRESS_SECONDS
from xgb_app.state.visitor import message, visitor
from xgb_app.widgets.binding import bound_field, widget_value
from xgb_app.widgets.buttons import button
from xgb_core import InputError
from xgb_core.io.xgboost import Promise, Report, check
from xgb_core.io.xgboost.promises import promise_reason
from xgb_core.trace import Trace
from xgb_viz.text.numerals import numeral

INSTALL = 'python -m pip install "xgboost==3.2.*"'
MOST_AUTOMATIC_WORK = 20_000_000  # cells × trees; a larger check waits for its button


def report_of(trace: Trace) -> Report | None:
    """None while the library is absent, or the visitor has yet to ask for a large check."""
    params = other_lambda(trace)
    reports = visitor().check.reports.setdefault(trace, {})
    if bool(params) not in reports:
        panel = st.empty()
        with panel.container(horizontal=True, vertical_alignment="center"):
            if is_large(trace) and not start_button():
                return None
            try:
                reports[bool(params)] = with_progress(trace, params)
            except InputError as error:
                if error.code != "library_absent":
                    raise
                with panel.container():
                    st.info(message("check.page.absent"), icon=":material/info:")
                    st.code(INSTALL, "bash")
                return None
        panel.empty()
    return reports[bool(params)]


def other_lambda(trace: Trace) -> dict[str, float]:
    """A check that could never fail would prove nothing, so the visitor may hand the library another λ."""
    if promise_reason(trace).promise in (Promise.NONE, Promise.NOT_APPLICABLE):
        return {}
    ours = trace.problem.settings.reg_lambda
    label = message("check.page.other_lambda", ours=numeral(ours), theirs=numeral(2 * ours + 1))
    return {"reg_lambda": 2 * ours + 1} if st.toggle(label, **bound_field("check.other_lambda")) else {}


def is_large(trace: Trace) -> bool:
    work = trace.problem.train.X.size * len(trace.rounds) * trace.problem.outputs
    return work > MOST_AUTOMATIC_WORK and promise_reason(trace).promise is not Promise.NOT_APPLICABLE


def start_button() -> bool:
    """Whether Start was pressed. Any later click runs the page again, which ends the check."""
    if widget_value("start_check"):
        button("check.page.stop", key="stop_check")
        return True
    button("check.page.start", key="start_check", type="primary")
    st.markdown(message("check.page.large"))
    return False


def with_progress(trace: Trace, params: dict[str, float]) -> Report:
    bar, text, due = st.empty(), message("check.page.progress"), monotonic() + PROGRESS_SECONDS

    def show(share: float) -> None:
        nonlocal due
        if monotonic() > due:
            bar.progress(min(share, 1.0), text)
            due = monotonic() + PROGRESS_SECONDS

    return check(trace, show, params)
