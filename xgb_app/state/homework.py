"""A teacher's homework. A shared computer must keep no names, marks or seed, so those last for the visit."""

from dataclasses import dataclass, field

from xgb_app.state.homes import InBrowser, InVisit
from xgb_course.homework.assignment import secret_seed
from xgb_course.homework.class_list import Student
from xgb_course.homework.collecting import Found, MarkedClass


@dataclass(slots=True)
class Homework:
    way: InBrowser[str] = "screen"
    kind: InBrowser[str] = "regression"
    students: InBrowser[int] = 30
    seed: InVisit[int] = field(default_factory=secret_seed)
    class_file: InVisit[str] = ""
    class_list: InVisit[tuple[Student, ...]] = ()
    handed_in: InVisit[list[Found]] = field(default_factory=list)
    marks: InVisit[MarkedClass | None] = None
    uploads: InVisit[int] = 0  # in the file pickers' keys, so that they empty themselves after each
