"""Check against xgboost: train the real library on the current run, and compare node by node."""

import streamlit as st

from xgb_app.check.running import report_of
from xgb_app.check.views import node_by_node, script_panel, summary
from xgb_app.session import current_trace

trace = current_trace()
left, right = st.columns([5, 3], gap="medium")
with right:
    script_panel(trace)
with left:
    if report := report_of(trace):
        summary(trace, report)
        node_by_node(trace, report)
