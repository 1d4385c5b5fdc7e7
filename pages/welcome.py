"""The opening: boosting in motion, and three ways in."""

import streamlit as st

from xgb_app.state.visitor import visitor, words
from xgb_app.widgets.components import component
from xgb_course.opening import SCRIPTS, opening_html

PAGE_OF_WAY = {"learn": "lessons.py", "step": "step.py", "own": "data.py"}

draw = component("opening", *SCRIPTS, "opening_component.js")
shown = draw(key="opening", data=str(opening_html(words())), on_way_change=lambda: None)
if shown.way == "own":
    visitor().data.tab = "file"
if shown.way in PAGE_OF_WAY:
    st.switch_page(PAGE_OF_WAY[shown.way])
