"""The list of lessons in the sidebar, and moving between them."""

from functools import partial
from typing import Any

import streamlit as st

from xgb_app.links.read_link import QUOTED
from xgb_app.state.visitor import message, notify, visitor
from xgb_app.widgets.buttons import button
from xgb_app.widgets.notices import escaped
from xgb_core import Notice
from xgb_course.lessons.files import LessonFile
from xgb_course.lessons.reference import REFERENCES

NEIGHBOURS = (("previous", -1, "arrow_back", "left"), ("next", 1, "arrow_forward", "right"))


def titles_of(files: dict[str, LessonFile]) -> dict[str, str]:
    """Everything that `?lesson=` can name, in the order of the course, as Markdown."""
    lessons = {name: f"{name}. " * name.isdecimal() + file.title for name, file in files.items()}
    references = {name: message(f"reference.{name}_title") for name in REFERENCES}
    return {name: escaped(title) for name, title in (lessons | references).items()}


def current_lesson(titles: dict[str, str]) -> str:
    """What the link names, or else where the visitor last was."""
    last = visitor().lessons.current
    name = last if last in titles else next(iter(titles))
    asked = st.query_params.get("lesson", name)
    if asked.lstrip("0") in titles or asked in titles:
        name = asked if asked in titles else asked.lstrip("0")
    else:
        notify(Notice("no_such_lesson", name=asked[:QUOTED]))
    if st.query_params.get("lesson") != name:
        go_to(name)
    visitor().lessons.current = name
    return name


def go_to(name: str) -> None:
    st.query_params["lesson"] = name


def contents(titles: dict[str, str], current: str) -> None:
    with st.sidebar, st.container(key="lesson_list", gap=None):
        for name, title in titles.items():
            tick = " ✓" if visitor().lessons.progress_in(name).answered else ""
            kind: Any = "primary" if name == current else "tertiary"
            st.button(
                title + tick, f"lesson_{name}", on_click=partial(go_to, name), type=kind, width="stretch"
            )


def title_bar(titles: dict[str, str], current: str, topic: str = "") -> None:
    names = list(titles)
    index = names.index(current)
    with st.container(key="lesson_title", horizontal=True, vertical_alignment="center"):
        st.subheader(titles[current], anchor=False, width="content")
        st.caption(topic, width="stretch")
        for key, offset, icon, side in NEIGHBOURS:
            exists = index + offset in range(len(names))
            go = partial(go_to, names[index + offset] if exists else current)
            button(f"lesson.{key}", go, icon, key=f"{key}_lesson", icon_position=side, disabled=not exists)
