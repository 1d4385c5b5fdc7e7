"""Export: a tree, many trees, slides, the whole run, and the course."""

import streamlit as st

from xgb_app.state.current_run import current_trace
from xgb_app.state.visitor import message
from xgb_app.views.export.course_section import course_section
from xgb_app.views.export.deck_section import deck_section
from xgb_app.views.export.tree_files import all_trees, has_trees, one_tree, preview, round_frames
from xgb_app.views.export.tree_options import choose_language, choose_look, choose_tree
from xgb_app.views.export.whole_run import library_model, numbers, replay, saved_run
from xgb_app.widgets.components import diagram_options

trace = current_trace()

st.subheader(message("export.page.trees"), anchor="trees")
if has_trees(trace):
    options, drawing = st.columns([1, 2], gap="medium")
    with options:
        tree = choose_tree(trace)
        look = choose_look(tree)
    with drawing:
        preview(tree, look)
        one_tree(tree, look)
    left, right = st.columns(2, border=True)
    with left:
        round_frames(tree, look)
    with right:
        all_trees(trace, look)
else:
    look = diagram_options(language=choose_language())

deck_section(trace, look)

st.subheader(message("export.page.run"), anchor="run")
left, right = st.columns(2, border=True)
with left:
    replay(trace, look.language)
with right:
    numbers(trace)
left, right = st.columns(2, border=True)
with left:
    saved_run(trace)
with right:
    library_model(trace)

course_section()
