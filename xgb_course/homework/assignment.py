"""What was set, and for whom. The teacher's key holds this record, and each sheet its own line of it."""

import json
import re
import secrets
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Any, NamedTuple

from markupsafe import Markup

from xgb_course.homework.class_list import Student
from xgb_course.worksheets import LARGEST_SEED, MOST_STUDENTS, check_range, check_request, worksheet_html
from xgb_course.worksheets.exercise import GRID, LABELS, RATES, Exercise, class_tables, is_friendly

FORMAT, VERSION = "boostlab class", 1  # answer files have the same version


class Ticket(NamedTuple):
    """All that a sheet says of itself. It comes back in the answer file, so marking needs no seed."""

    homework: str  # the code of the first variant
    variant: int
    student: Student  # empty on a sheet where students type their own names
    table: Exercise

    def fields(self) -> dict[str, Any]:
        table = self.table
        return {
            "homework": self.homework,
            "variant": self.variant,
            "name": self.student.name,
            "id": self.student.id,
            "kind": table.kind,
            "rows": [[*point, label] for point, label in zip(table.X, table.y, strict=True)],
            "eta": table.eta,
            "lambda": table.reg_lambda,
            "new": list(table.new),
        }

    @property
    def seal(self) -> str:
        """It shows an edit. It holds no secret, so it cannot show a forgery: only the key can."""
        return sha256(json.dumps(self.fields()).encode()).hexdigest()[:16]


def read_ticket(fields: dict[str, Any]) -> Ticket:
    """Raises ValueError, TypeError or LookupError unless some seed could have given this table."""
    kind, rows = fields["kind"], fields["rows"]
    X = tuple(GRID[GRID.index((a, b))] for a, b, _ in rows)
    y = tuple(LABELS[kind][LABELS[kind].index(label)] for *_, label in rows)
    rates = RATES[kind][RATES[kind].index((fields["eta"], fields["lambda"]))]
    table = Exercise(kind, 0, X, y, *rates, GRID[GRID.index(tuple(fields["new"]))])
    if len(X) > len(GRID) or not is_friendly(table):
        raise ValueError("not a worksheet's table")
    student = Student(text_of(fields["name"]), text_of(fields["id"]))
    return Ticket(text_of(fields["homework"]), int(fields["variant"]), student, table)


def text_of(value: object) -> str:
    """Half of a surrogate pair cannot be written, so it is replaced as a browser replaces it."""
    if not isinstance(value, str) or len(value) > 1000:
        raise TypeError("not a short text")
    return unicodedata.normalize("NFC", re.sub("[\ud800-\udfff]", "\ufffd", value))


@dataclass(frozen=True)
class Assignment:
    kind: str
    seed: int
    students: tuple[Student, ...]  # one for each variant

    def __post_init__(self) -> None:
        check_request(self.kind, self.seed, len(self.students))

    @cached_property
    def tickets(self) -> list[Ticket]:
        tables = class_tables(self.kind, self.seed, len(self.students))
        pairs = enumerate(zip(self.students, tables, strict=True), 1)
        return [Ticket(tables[0].code, variant, student, table) for variant, (student, table) in pairs]

    @property
    def code(self) -> str:
        return self.tickets[0].homework

    def printable(self, language: str, key: bool = False) -> str:
        names = [student.label for student in self.students]
        return worksheet_html(
            self.kind, self.seed, language=language, key=key, students=len(names), names=names
        )

    def key(self, language: str) -> str:
        """The worked key, with this record near its start, where the marker finds it without reading on."""
        record = {"format": FORMAT, "version": VERSION, "kind": self.kind, "seed": self.seed}
        data = data_element("boostlab-class", record | {"students": self.students})
        return self.printable(language, key=True).replace("<title>", f"{data}<title>", 1)


def unnamed(students: int) -> tuple[Student, ...]:
    check_range("students", students, 1, MOST_STUDENTS)
    return (Student(),) * students


def secret_seed() -> int:
    return secrets.randbelow(LARGEST_SEED + 1)


def data_element(name: str, value: object) -> Markup:
    written = json.dumps(value, ensure_ascii=False).replace("<", "\\u003c")
    return Markup(f'<script type="application/json" id="{name}">{written}</script>')


def data_in(page: bytes, name: str) -> bytes | None:
    found = re.search(rb'id="%b">([^<]*)<' % name.encode(), page)
    return found[1] if found else None


def read_assignment(record: dict[str, Any]) -> Assignment:
    students = tuple(Student(text_of(name), text_of(number)) for name, number in record["students"])
    return Assignment(record["kind"], record["seed"], students)
