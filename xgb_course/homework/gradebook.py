"""A marked class as tables: the gradebook, the commonest slips, and the files that were set aside."""

import re
from io import BytesIO

import pandas as pd

from xgb_course.homework.boxes import NEW_ROW
from xgb_course.homework.class_list import Student
from xgb_course.homework.collecting import Marked, MarkedClass
from xgb_course.homework.form import part_name
from xgb_viz.text.numerals import fixed
from xgb_viz.text.words import Words

SLIPS_SHOWN = 10


def table_of(rows: list[dict[str, object]], words: Words) -> pd.DataFrame:
    return pd.DataFrame(rows).rename(columns=lambda name: words(f"homework.column.{name}"))


def gradebook(marks: MarkedClass, words: Words) -> pd.DataFrame:
    """A line for each student. One whose work was not marked has no mark, which is not a mark of 0."""
    lines = [(each.handed_in.ticket.variant, each.handed_in.student, each) for each in marks.marked]
    everyone = sorted([*lines, *((*each, None) for each in marks.missing)], key=lambda line: line[0])
    return pd.DataFrame([student_line(marks, *line, words) for line in everyone])


def student_line(
    marks: MarkedClass, variant: int, student: Student, marked: Marked | None, words: Words
) -> dict[str, object]:
    def column(name: str) -> str:
        return words(f"homework.column.{name}")

    def earned(*parts: int, scale: float = 1.0) -> float | None:
        if not marked:
            return None
        return round(scale * sum(mark for step, mark in marked.sheet.steps.items() if step[0] in parts), 2)

    parts = range(NEW_ROW + 1)
    faults = dict.fromkeys(each.fault for each in marks.set_aside if each.student == student)
    notes = [] if marked else [words("homework.marks.nothing")]
    notes += [
        words("homework.marks.other_file", fault=words(f"homework.fault_name.{each}")) for each in faults
    ]
    return {
        column("id"): student.id,
        column("name"): student.name,
        column("mark"): earned(*parts),
        column("out_of"): marks.out_of,
        column("percent"): earned(*parts, scale=100 / marks.out_of),
        **{part_name(part, words): earned(part) for part in parts},
        column("note"): " ".join(notes),
        column("variant"): variant,
        column("saved"): marked.handed_in.saved.strftime("%Y-%m-%d %H:%M") if marked else "",
        column("file"): marked.file if marked else "",
    }


def slips_table(marks: MarkedClass, words: Words) -> pd.DataFrame:
    rows: list[dict[str, object]] = [
        {"students": count, "step": words(f"homework.step.{step}"), "told": words(f"slip.{slip}")}
        for (slip, step), count in marks.commonest_slips()[:SLIPS_SHOWN]
    ]
    return table_of(rows, words)


def set_aside_table(marks: MarkedClass, words: Words) -> pd.DataFrame:
    rows: list[dict[str, object]] = [
        {"file": file, "name": student.label, "reason": words(f"homework.fault.{fault}")}
        for file, fault, student in marks.set_aside
    ]
    return table_of(rows, words)


def summary(marks: MarkedClass, words: Words) -> list[str]:
    """Plain sentences, for the command, the app and the report."""

    def say(key: str, **values: object) -> str:
        return words(f"homework.marks.{key}", **values)

    if not marks.marked:
        return [say("none")]
    lines = [say("marked", count=len(marks.marked), mean=fixed(marks.mean, 1), out_of=marks.out_of)]
    lines += [say("missing", count=len(marks.missing))] if marks.missing else []
    lines += [say("set_aside", count=len(marks.set_aside))] if marks.set_aside else []
    return [*lines, say("with_key" if marks.key else "without_key")]


def xlsx_bytes(frame: pd.DataFrame) -> bytes:
    """Unlike CSV, a workbook can say that 007 and =A1 are text."""
    writable = frame.map(
        lambda cell: re.sub("[\0-\x1f\ufffe\uffff]", " ", cell) if isinstance(cell, str) else cell
    )
    content = BytesIO()
    with pd.ExcelWriter(content, engine="openpyxl") as writer:
        writable.to_excel(writer, index=False, freeze_panes=(1, 2))
        for column in writer.book.active.columns:
            width = max(
                len(str(cell.value or "").encode("gb18030")) for cell in column
            )  # Chinese counts twice
            writer.book.active.column_dimensions[column[0].column_letter].width = min(width + 2, 50)
            for cell in column:
                if isinstance(cell.value, str) and cell.value:
                    cell.data_type = "s"
    return content.getvalue()
