"""Lectures: a running order of views, to prepare, save and click through."""

import streamlit as st

from xgb_app.state.visitor import message, visitor
from xgb_app.views.lectures.order_editor import order_sources, order_tools, view_card

st.subheader(message("lecture.heading"), anchor=False)
st.markdown(message("lecture.about"))
order_sources()
order_tools()
for index, view in enumerate(visitor().lecture.order.views):
    view_card(index, view)
