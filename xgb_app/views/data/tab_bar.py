"""The choice among the ways to bring data, and the line that names the current run."""

from collections.abc import Sequence

import streamlit as st

from xgb_app.state.current_run import current_source, current_trace
from xgb_app.state.data_page import desk
from xgb_app.state.visitor import words
from xgb_app.widgets.binding import bound
from xgb_app.widgets.notices import inert


def choose_way(ways: Sequence[str]) -> str:
    titles = {way: words()(f"data.way.{way}") for way in ways}
    st.segmented_control(
        words()("data.which_way"),
        ways,
        format_func=titles.__getitem__,
        required=True,
        label_visibility="collapsed",
        **bound("way", desk().way, lambda new: setattr(desk(), "way", new)),
    )
    return desk().way


def current_run_line() -> None:
    say, source, trace = words(), current_source(), current_trace()
    title = say(f"dataset.{source.name}.title") if source.name else source.title or say("sidebar.own_table")
    train, *held = (len(rows.X) for rows in trace.problem.parts)
    target, classes = inert(trace.problem.target.name), trace.classes or []
    if len(classes) == 2:
        goal = say("data.now.binary", target=target, positive=inert(classes[-1]))
    else:
        goal = say(
            "data.now.multiclass" if classes else "data.now.regression", target=target, count=len(classes)
        )
    rows = say("data.now.rows_and_held" if held else "data.now.rows", train=train, held=sum(held))
    st.markdown(say("data.now.line", title=f"**{inert(title)}**", goal=goal, rows=rows))
