"""Who is in the class, from a list as a registry, Moodle or Canvas exports it, or as a teacher types it."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from xgb_core.io.tables.csv_writer import unguarded
from xgb_core.io.tables.grid import SPARE_ROWS
from xgb_core.io.tables.read_options import SPACES
from xgb_core.io.tables.reader import read_cells
from xgb_core.support.errors import InputError
from xgb_course.worksheets import MOST_STUDENTS

LONGEST_NAME = 100
# What each column may be called, in lower case and with only its letters. The earlier spelling wins.
HEADINGS = {
    "name": ("(student|full|display)?s?names?|(学生|學生)?姓名|名字", "students?|pupils?|学生|學生"),
    "first": ("(first|given|fore)names?|first|名",),
    "last": ("(last|family|sur)name|last|姓氏?",),
    "id": (
        "(student|matriculation|matric|registration|candidate)(id|no|number)|idnumber|sisuserid|(学生|學生)?[学學][号號]",
        "(user|orgdefined)?id(no)?|identifier|编号",
        "username|(sis)?login(id)?|用户名|账号",
        "email(address)?|(电子)?(邮箱|邮件)(地址)?",
    ),
}
NO_STUDENT = re.compile(
    r"(?i)points possible|(grand )?total\b.*|(合计|总计|總計|共\s*\d).*|(source|notes?):.*"
)
LIST_NUMBER = re.compile(r"^(\d{1,3}[.)、]|[-•*](?!\S)) *")
LOOKS_LIKE_ID = re.compile(r"\S*[\d@]\S*")

Line = tuple[int, list[str]]  # its number in the file, and its cells


class Student(NamedTuple):
    name: str = ""
    id: str = ""

    @property
    def label(self) -> str:
        return f"{self.name} ({self.id})" if self.id and self.name else self.name or self.id


def read_class_list(data: bytes, file: str) -> tuple[Student, ...]:
    grid, separator = read_cells(data, file)
    if len(grid) > MOST_STUDENTS + SPARE_ROWS:
        raise InputError("class_too_large", file=file, limit=MOST_STUDENTS)
    cells = grid.apply(unguarded).map(lambda cell: " ".join(cell.split()))
    lines: list[Line] = [(number, list(row)) for number, *row in cells.itertuples() if any(row)]
    found: dict[str, int] = {}
    students = []
    for line, student in students_in(lines, separator == SPACES, file):
        if not student.label or NO_STUDENT.fullmatch(student.name or student.id):
            continue
        if max(map(len, student)) > LONGEST_NAME:
            raise InputError("class_long_name", file=file, line=line, limit=LONGEST_NAME)
        if (first := found.setdefault((student.id or student.name).casefold(), line)) != line:
            raise InputError(
                "class_repeated", file=file, first=first, line=line, who=student.id or student.name
            )
        students.append(student)
    if len(students) > MOST_STUDENTS:
        raise InputError("class_too_large", file=file, limit=MOST_STUDENTS)
    if not any(student.name for student in students):
        raise InputError("class_no_names", file=file)
    return tuple(students)


def students_in(lines: list[Line], by_spaces: bool, file: str) -> Iterator[tuple[int, Student]]:
    for at, (_, cells) in enumerate(lines[:SPARE_ROWS]):
        if columns_called("name", cells) or columns_called("last", cells):
            body = [line for line in lines[at + 1 :] if line[1] != cells]  # each page may repeat the headings
            # Spaces may be within names, unless they part every line as they part the headings.
            widths = {sum(map(bool, each)) for _, each in [lines[at], *body]}
            if by_spaces and not (len(widths) == 1 and is_id_beside_name(cells)):
                return by_content(body, file, by_spaces)
            return by_headings(cells, body, file)
    if lines and columns_called("id", lines[0][1]):
        raise InputError("class_no_names", file=file)
    return by_content(lines, file, by_spaces)


def is_id_beside_name(headings: Sequence[str]) -> bool:
    """Whether these words are an ID and a name, and not a heading such as "Student ID"."""
    return bool(columns_called("id", headings)) and "student" not in map(str.lower, headings)


def columns_called(role: str, headings: Sequence[str]) -> list[int]:
    plain = [re.sub(r"\(.*\)|[\W_]", "", unicodedata.normalize("NFKC", each).lower()) for each in headings]
    return [
        at for spelling in HEADINGS[role] for at, each in enumerate(plain) if re.fullmatch(spelling, each)
    ]


def by_headings(headings: list[str], body: list[Line], file: str) -> Iterator[tuple[int, Student]]:
    name, first, last, ids = (columns_called(role, headings) for role in HEADINGS)
    # Beside a surname, "Name" is the given name.
    columns = [*(first or name)[:1], *last[:1]] if last else name[:1]
    id_column = max(ids, key=lambda at: sum(bool(cells[at]) for _, cells in body), default=None)
    width = max(at for at, heading in enumerate(headings) if heading) + 1
    for line, cells in body:
        parts = [cells[at] for at in columns]
        if any(cells[width:]):
            if width > 1:
                raise InputError("class_ragged", file=file, line=line)
            parts = [", ".join(filter(None, cells))]  # "Lovelace, Ada" in a list of names alone
        is_chinese = all(re.fullmatch(r"[\u3400-\u9fff]+", part) for part in parts)
        whole = "".join(reversed(parts)) if is_chinese else " ".join(parts).strip()
        yield line, Student(whole, "" if id_column is None else cells[id_column])


def by_content(lines: list[Line], file: str, by_spaces: bool) -> Iterator[tuple[int, Student]]:
    """With no headings, a cell with a digit or an @ is the ID, and the rest is the name."""
    students = []
    for line, cells in lines:
        cells = [LIST_NUMBER.sub("", cells[0]), *cells[1:]]
        ids = [cell for cell in cells if LOOKS_LIKE_ID.fullmatch(cell)]
        names = [cell for cell in cells if cell and cell not in ids]
        if len(names) > 2 and not by_spaces:
            raise InputError("class_no_names", file=file)
        students.append((line, Student(" ".join(names), max(ids, key=len, default=""))))
    # Above students with IDs, a line without one is a title, or headings in another language.
    with_ids = [at for at, (_, student) in enumerate(students) if student.id]
    return iter(students[with_ids[0] :] if 2 * len(with_ids) > len(students) else students)
