"""Between a visit and the views of a running order, each of which is a link."""

from xgb_app.links.read_link import open_link
from xgb_app.links.write_link import link_query
from xgb_app.runs.launch import own_lessons
from xgb_app.state.visitor import message, visitor, words
from xgb_core.trace import Trace
from xgb_course.lessons.files import lesson_files
from xgb_course.lessons.lesson_reader import MOST_STEPS
from xgb_course.lessons.reference import REFERENCES
from xgb_course.running_order import LONGEST, LectureView, own_link
from xgb_viz.stage.packing import outline
from xgb_viz.steps import Selection, nearest


def current_view() -> LectureView:
    """It opens in the lecture's language, whatever the language now."""
    link = own_link(f"/{visitor().page}?{link_query(visitor(), lang=None, present=None)}")
    return LectureView(link, current_title()[: LONGEST["title"]])


def current_title() -> str:
    state, name = visitor(), visitor().lessons.current
    if state.page == "lessons" and name in REFERENCES:
        return message(f"reference.{name}_title")
    if state.page == "lessons" and (file := lesson_files(state.language, own_lessons()).get(name or "")):
        return file.heading(words()).title
    source = state.run.source
    data = message(f"dataset.{source.name}.title") if source.name else source.title
    return " · ".join(filter(None, [message(f"page.{state.page}"), data * state.page_shows_run]))


def show_view(index: int, from_end: bool = False) -> None:
    """Takes effect on the next run of the app. Going back into a view arrives at its last step."""
    state, lecture = visitor(), visitor().lecture
    lecture.playing, lecture.first_step, lecture.turns = index, None, lecture.turns + 1
    lecture.from_end = from_end
    if not (view := lecture.view):
        return
    if view.page != state.page:
        state.page, state.next_page = view.page, f"{view.page}.py"
    open_link(view.fields)
    state.place.presenting = True
    if view.page == "lessons":
        lecture.first_step = max(state.lessons.step, 0) + 1
        if from_end:
            state.lessons.step = lecture.first_step - 2 + (view.steps or MOST_STEPS + 1)
            state.lessons.moves = state.lessons.moves if view.steps == 1 else {}


def enter_step_view(trace: Trace) -> None:
    """Only once a view's run is fitted is it known where its steps begin and end."""
    place, lecture = visitor().place, visitor().lecture
    if not (view := lecture.view) or view.page != "step" or lecture.first_step is not None:
        return
    steps = outline(trace).steps
    lecture.first_step = nearest(steps, place.step)
    if lecture.from_end and view.steps > 1:
        place.move(steps[: lecture.first_step + view.steps][-1], Selection(row=place.selection.row))
