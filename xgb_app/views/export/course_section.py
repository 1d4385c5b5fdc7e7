"""The Export page's section on the course as a static site."""

from threading import Lock

import streamlit as st

from xgb_app.runs.launch import own_lessons
from xgb_app.state.visitor import message, words
from xgb_app.widgets.buttons import download
from xgb_app.widgets.choosers import toolbar
from xgb_course.player.publishing import check_lessons, zipped_site

MAKING = Lock()  # whoever asks second finds the lessons already worked out


def course_section() -> None:
    st.subheader(message("course.title"), anchor="course")
    st.caption(message("course.about"))
    with toolbar("center"):  # the page ends here, so a spinner below the button would be out of sight
        download(message("course.download"), whole_course, "boostlab-course.zip", "course")


def whole_course() -> bytes:
    check_lessons(words(), own_lessons())
    with MAKING:
        return zipped_site(own_lessons())
