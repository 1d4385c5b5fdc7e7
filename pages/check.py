"""Check against xgboost: train the real library on the current run, and compare node by node."""

import streamlit as st

from xgb_app.state.current_run import current_trace
from xgb_app.views.check.report_panels import node_by_node, script_panel, summary
from xgb_app.views.check.run_check import report_of
from xgb_app.widgets.notices import show_notices
from xgb_core import Notice

trace = current_trace()
if trace.model.origin:
    show_notices([Notice("model_not_checked")])
else:
    left, right = st.columns([5, 3], gap="medium")
    with right:
        script_panel(trace)
    with left:
        if report := report_of(trace):
            summary(trace, report)
            node_by_node(trace, report)
