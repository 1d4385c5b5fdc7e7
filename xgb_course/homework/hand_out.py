"""The sheets that students fill in on screen: one page each, which holds no answers."""

import re
from collections.abc import Iterable
from functools import partial

from markupsafe import Markup

from xgb_core.support.assets import asset
from xgb_core.support.user_files import zip_bytes
from xgb_course.homework.answer_file import FORMAT
from xgb_course.homework.assignment import VERSION, Assignment, Ticket, data_element
from xgb_course.homework.boxes import NEW_ROW, Box
from xgb_course.homework.class_list import LONGEST_NAME, Student
from xgb_course.homework.form import Form, part_name
from xgb_course.typed import LONGEST
from xgb_course.worksheets.document import document
from xgb_viz.text.markup import tag
from xgb_viz.text.words import Words

OWN_ARCHIVE = b"Boostlab"  # the comment of a ZIP file of our pages, which the marker then passes over
# The placeholder lets the style sheet tell an empty box.
NUMBER_FIELD = Markup(
    '<input name="{}" aria-label="{}" maxlength="{}" inputmode="decimal" autocomplete="off" placeholder=" ">'
)
SCRIPT_TEXTS = (
    *("progress", "saved", "saved_with_gaps", "need_name", "not_kept"),
    *("replace", "opened", "not_this_sheet", "clear_all"),
)


def sheets_zip(assignment: Assignment, language: str) -> bytes:
    words = Words(language)
    return zipped(
        (f"{file_stem(ticket.variant, ticket.student)}.html", sheet_page(ticket, words))
        for ticket in assignment.tickets
    )


def zipped(files: Iterable[tuple[str, str | bytes]]) -> bytes:
    return zip_bytes(files, comment=OWN_ARCHIVE)


def file_stem(number: int, student: Student) -> str:
    """The number keeps apart two names that a file system would take for one."""
    return re.sub(
        r'[\x00-\x20\x7f"*/:<>?\\|.,#%]+', "-", f"{number:03} {student.name[:40]} {student.id[:25]}"
    ).strip("-")


def page_with(title: str, ticket: Ticket, words: Words, *content: Markup, after: Markup | str = "") -> str:
    notes = words("worksheet.variant", number=ticket.variant), words("worksheet.code", code=ticket.table.code)
    header = tag("header", tag("h1", title), *(tag("span", note) for note in notes))
    return document(title, tag("main", header, *content) + after, words, "worksheet.css", "homework.css")


def sheet_page(ticket: Ticket, words: Words) -> str:
    say = partial(sheet_text, words)
    sheet = {"format": FORMAT, "version": VERSION, "language": words.language}
    sheet |= {"sheet": ticket.fields(), "seal": ticket.seal}
    data = {"file": sheet, "texts": {name: say(name) for name in SCRIPT_TEXTS}}
    hand_in = tag(
        "section",
        tag("h2", say("hand_in")),
        tag("p", say("hand_in_about")),
        *(tag("button", say(name), id=name) for name in ("save", "open", "clear")),
        Markup('<input type="file" id="file" hidden>'),
        tag("p", id="status", role="status"),
        id="hand-in",
    )
    keys = (tag("button", say(f"key_{name}"), id=name, tabindex=-1) for name in ("minus", "over", "next"))
    script = tag("script", Markup(asset("browser", "homework.js").read_text("utf-8")))
    return page_with(
        words("worksheet.title", kind=words(f"worksheet.kind.{ticket.table.kind}")),
        ticket,
        words,
        tag("p", say("no_script"), id="warning"),
        who(ticket.student, words),
        tag("p", say("about"), class_="aside"),
        Form(ticket.table, words, partial(answer_field, words)).whole(),
        hand_in,
        after=tag("footer", tag("a", id="progress", href="#hand-in"), *keys)
        + data_element("boostlab-sheet", data)
        + script,
    )


def sheet_text(words: Words, name: str) -> str:
    """The script fills in the counts and the file's name."""
    return words(
        f"homework.sheet.{name}", **{each: f"{{{each}}}" for each in ("filled", "all", "empty", "file")}
    )


def who(student: Student, words: Words) -> Markup:
    if student.label:
        return tag("p", student.label, class_="student")
    field = Markup('<label>{} <input id="{}" maxlength="{}" autocomplete="off"></label>')
    fields = (field.format(words(f"homework.column.{name}"), name, LONGEST_NAME) for name in ("name", "id"))
    return tag("p", *fields, class_="who")


def answer_field(words: Words, box: Box) -> Markup:
    part, column, line = box.place
    label = f"{part_name(part, words)}, {words(f'homework.step.{box.step}')}"
    label += f", {column} {line + 1}" * (0 < part < NEW_ROW)
    if box.choices:
        options = (tag("option", text) for text in ("", *box.choices))
        return tag("select", *options, name=box.name, aria_label=label)
    return NUMBER_FIELD.format(box.name, label, LONGEST)
