"""Homework: set worksheets for a class, and mark what comes back."""

import streamlit as st

from xgb_app.views.homework.marking import collect_files, show_marks
from xgb_app.views.homework.setting import set_homework

left, right = st.columns(2, border=True)
with left:
    set_homework()
with right:
    collect_files()
show_marks()
