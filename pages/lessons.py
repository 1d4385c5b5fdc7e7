"""The course: one lesson at a time, then the tables for reference."""

import streamlit as st

from xgb_app.state.visitor import message, visitor, words
from xgb_app.views.lessons.contents import contents, current_lesson, title_bar, titles_of
from xgb_app.views.lessons.further_reading import derivation, more_and_mistakes
from xgb_app.views.lessons.moving_picture import moving_picture
from xgb_app.views.lessons.prediction_box import prediction
from xgb_app.widgets.components import picture
from xgb_app.widgets.notices import show_notices
from xgb_core import Notice
from xgb_core.support.assets import asset
from xgb_course.lessons.files import lesson_files
from xgb_course.lessons.reference import REFERENCES

files = lesson_files(visitor().language)
titles = titles_of(files)
name = current_lesson(titles)

st.html(asset("browser", "lessons.css"))
contents(titles, name)

if name in REFERENCES:
    title_bar(titles, name)
    st.markdown(message(f"reference.{name}_about"))
    picture(REFERENCES[name](words()), "reference")
else:
    lesson, progress = files[name].read(words()), visitor().lessons.progress_in(name)
    title_bar(titles, name, lesson.topic)
    if files[name].language != visitor().language:
        show_notices([Notice("lesson_untranslated")])
    text, figure = st.columns([2, 3.2], gap="medium")
    with text:
        st.markdown(lesson.text)
        prediction(lesson, progress)
    with figure, st.container(gap="xsmall"):
        moving_picture(lesson, progress)
    derivation(lesson, progress)
    if progress.revealed:
        more_and_mistakes(lesson)
