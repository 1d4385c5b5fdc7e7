"""From a heap of files to one marked sheet for each student, and a list of what was set aside."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from xgb_course.homework.answer_file import AnswerFile, Fault, Refused, read_handed_in
from xgb_course.homework.assignment import Assignment
from xgb_course.homework.class_list import Student
from xgb_course.homework.follow_through import MarkedSheet, mark_sheet
from xgb_course.homework.handed_in import File, unpacked
from xgb_course.marking import Slip

Found = tuple[str, AnswerFile | Assignment | Refused]  # a file's name, and what it turned out to be
Named = tuple[str, AnswerFile]


class SetAside(NamedTuple):
    file: str
    fault: Fault
    student: Student = Student()


class Marked(NamedTuple):
    file: str
    handed_in: AnswerFile
    sheet: MarkedSheet


@dataclass(frozen=True)
class MarkedClass:
    marked: list[Marked]  # in the order of the class list
    set_aside: list[SetAside]
    key: Assignment | None

    @property
    def missing(self) -> list[tuple[int, Student]]:
        """The variant and the student, for each name in the key that has no marked file."""
        present = {each.handed_in.ticket.variant for each in self.marked}
        listed = enumerate(self.key.students if self.key else (), 1)
        return [(variant, student) for variant, student in listed if student.label and variant not in present]

    @property
    def out_of(self) -> int:
        return len(self.marked[0].sheet.steps)

    @property
    def mean(self) -> float:
        return sum(each.sheet.total for each in self.marked) / len(self.marked)

    def commonest_slips(self) -> list[tuple[tuple[Slip, str], int]]:
        """Each slip and its step, with the number of students who made it."""
        return Counter(slip for each in self.marked for slip in each.sheet.slips).most_common()


def read_files(files: Iterable[File]) -> list[Found]:
    return [
        (name, Refused(content) if isinstance(content, Fault) else read_handed_in(content))
        for name, content in unpacked(files)
    ]


def mark_class(found: Sequence[Found], key: Assignment | None = None) -> MarkedClass:
    """The homework is the key's or, with no key here or among the files, the one that most files answer."""
    answers = [(name, each) for name, each in found if isinstance(each, AnswerFile)]
    keys = [(name, each) for name, each in found if isinstance(each, Assignment)]
    key = key or max((each for _, each in keys), key=lambda each: likeness(each, answers), default=None)
    counts = Counter(homework_of(each) for _, each in answers)
    homework = (key.kind, key.code) if key else max(counts, key=counts.__getitem__, default=None)
    aside = [SetAside(name, *each) for name, each in found if isinstance(each, Refused)]
    aside += [SetAside(name, Fault.UNUSED_KEY) for name, each in keys if each != key]

    latest: dict[tuple[int, str], Named] = {}
    for name, each in sorted(answers, key=lambda named: (-named[1].saved.timestamp(), len(named[0]))):
        place = each.ticket.variant, " ".join((each.student.id or each.student.name).casefold().split())
        if homework_of(each) != homework:
            aside.append(SetAside(name, Fault.OTHER_HOMEWORK, each.student))
        elif key and not is_as_set(each, key):
            aside.append(SetAside(name, Fault.NOT_AS_SET, each.student))
        elif place in latest:
            is_same = each.answers == latest[place][1].answers
            aside.append(SetAside(name, Fault.REPEATED if is_same else Fault.REPLACED, each.student))
        else:
            latest[place] = name, each
    chosen = (latest[place] for place in sorted(latest))
    marked = [Marked(name, each, mark_sheet(each.ticket.table, each.answers)) for name, each in chosen]
    return MarkedClass(marked, sorted(aside), key)


def homework_of(file: AnswerFile) -> tuple[str, str]:
    return file.ticket.table.kind, file.ticket.homework


def is_as_set(file: AnswerFile, key: Assignment) -> bool:
    variant = file.ticket.variant
    return 1 <= variant <= len(key.tickets) and key.tickets[variant - 1].seal == file.ticket.seal


def likeness(key: Assignment, answers: list[Named]) -> tuple[int, int]:
    """Of several keys, take the one that fits most files, and then the one with the longest class list."""
    return sum(is_as_set(each, key) for _, each in answers), len(key.students)
