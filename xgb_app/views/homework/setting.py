"""Setting homework. Sheets have their own tables, so this needs no run."""

from functools import partial

import streamlit as st

from xgb_app.state.visitor import message, notify, visitor
from xgb_app.widgets.binding import bound_field, widget_value
from xgb_app.widgets.buttons import button, download
from xgb_app.widgets.choosers import segments, select, titles_from, toolbar
from xgb_app.widgets.notices import escaped
from xgb_core import InputError
from xgb_course.homework.assignment import Assignment, unnamed
from xgb_course.homework.class_list import read_class_list
from xgb_course.homework.hand_out import sheets_zip, zipped
from xgb_course.homework.moodle import moodle_xml
from xgb_course.worksheets import KINDS, LARGEST_SEED, MOST_STUDENTS

WAYS = ("screen", "paper", "moodle")
# The names say that the key is inside, so that nobody hands the whole download to the class.
FILE_NAMES = {
    "screen": "homework-{}-with-key.zip",
    "paper": "worksheet-{}-with-key.zip",
    "moodle": "quiz-{}.xml",
}


def set_homework() -> None:
    homework = visitor().homework
    st.subheader(message("homework.set.title"), anchor=False)
    st.caption(message("homework.set.about"))
    ways = titles_from("homework.ways", WAYS)
    way = homework.way if homework.way in WAYS else WAYS[0]
    segments(
        message("homework.set.way"), ways, label_visibility="visible", **bound_field("homework.way", way)
    )
    named = homework.class_list if way != "moodle" else ()
    if way != "moodle":
        class_list()
    task, students, seed = st.columns(3)
    with task:
        kinds = titles_from("worksheet.kind", KINDS)
        kind = select("homework.kind", message("homework.set.kind"), kinds, width="stretch")
    count = len(named) or min(max(homework.students, 1), MOST_STUDENTS)
    with students:
        number("students", 1, MOST_STUDENTS, count, disabled=bool(named))
    with seed:
        number("seed", 0, LARGEST_SEED, homework.seed)
    assignment = Assignment(kind, homework.seed, named or unnamed(count))
    name = FILE_NAMES[way].format(kind)
    make = partial(file_for, way, assignment, visitor().language)
    download(message(f"homework.download.{way}"), make, name, "worksheet", type="primary")
    st.caption(message(f"homework.way_about.{way}"))


def number(name: str, low: int, high: int, value: int, disabled: bool = False) -> None:
    label, about = message(f"homework.set.{name}"), message(f"homework.set.{name}_help")
    st.number_input(label, low, high, help=about, disabled=disabled, **bound_field(f"homework.{name}", value))


def class_list() -> None:
    homework = visitor().homework
    if students := homework.class_list:
        ends = {"first": students[0].label, "last": students[-1].label}
        read = message("homework.set.class_read", file=homework.class_file, count=len(students), **ends)
        with toolbar("center"):
            st.markdown(escaped(read))
            button("homework.set.forget_class", partial(setattr, homework, "class_list", ()), type="tertiary")
    else:
        key, about = f"class_list_{homework.uploads}", message("homework.set.class_list_help")
        st.file_uploader(
            message("homework.set.class_list"), key=key, help=about, on_change=partial(read_upload, key)
        )


def read_upload(key: str) -> None:
    homework = visitor().homework
    if file := widget_value(key):
        homework.uploads += 1
        try:
            homework.class_list, homework.class_file = read_class_list(file.getvalue(), file.name), file.name
        except InputError as error:
            notify(error)


def file_for(way: str, assignment: Assignment, language: str) -> bytes:
    """Sheets and key come in one download, so that they cannot be of different seeds."""
    kind, seed = assignment.kind, assignment.seed
    if way == "moodle":
        return moodle_xml(kind, seed, len(assignment.students), language)
    # Students see the sheets' name, and the seed would give them the answers.
    if way == "screen":
        key = f"homework-{kind}-{seed}-key.html", assignment.key(language)
        return zipped([("for-students.zip", sheets_zip(assignment, language)), key])
    names = {False: f"worksheet-{kind}.html", True: f"worksheet-{kind}-{seed}-key.html"}
    return zipped((name, assignment.printable(language, is_key)) for is_key, name in names.items())
