"""Pages to read after marking: one for each student, and one about the class for the teacher."""

from collections import defaultdict
from collections.abc import Iterator

import pandas as pd
from markupsafe import Markup

from xgb_course.homework.boxes import Box
from xgb_course.homework.collecting import Marked, MarkedClass
from xgb_course.homework.follow_through import MarkedBox, MarkedSheet, Outcome, Step
from xgb_course.homework.form import Form, answer_text, part_name
from xgb_course.homework.gradebook import set_aside_table, slips_table, summary
from xgb_course.homework.hand_out import file_stem, page_with, zipped
from xgb_course.worksheets.document import document
from xgb_viz.text.markup import html_table, paragraph, tag
from xgb_viz.text.numerals import fixed
from xgb_viz.text.words import Words

SIGNS = {Outcome.RIGHT: "✓", Outcome.FOLLOWS: "(✓)", Outcome.SAME_SLIP: "(✓)"}  # so that colour is not needed


def feedback_zip(marks: MarkedClass) -> bytes:
    """Named as the sheets were, unless several students answered one variant."""
    variants = [each.handed_in.ticket.variant for each in marks.marked]
    numbers = variants if len(set(variants)) == len(variants) else range(1, len(variants) + 1)
    return zipped(
        (f"{file_stem(number, each.handed_in.student)}-feedback.html", feedback_page(each))
        for number, each in zip(numbers, marks.marked, strict=True)
    )


def step_name(step: Step, words: Words) -> str:
    return words(
        "homework.step_of_part", part=part_name(step[0], words), step=words(f"homework.step.{step[1]}")
    )


def feedback_page(marked: Marked) -> str:
    """In the language of the student's sheet."""
    ticket, sheet, words = marked.handed_in.ticket, marked.sheet, Words(marked.handed_in.language)
    by_place = {each.box.place: each for each in sheet.boxes}

    def fill(box: Box) -> Markup:
        each = by_place[box.place]
        right = "" if each.outcome is Outcome.RIGHT else tag("small", answer_text(box, each.right))
        title = words(f"homework.outcome.{each.outcome}")
        return tag(
            "span", f"{each.text} {SIGNS.get(each.outcome, '✗')}", right, class_=each.outcome, title=title
        )

    losses = list(lost_marks(sheet, words))
    legend = (Outcome.RIGHT, Outcome.FOLLOWS, Outcome.WRONG)
    return page_with(
        words("homework.feedback.title", kind=words(f"worksheet.kind.{ticket.table.kind}")),
        ticket,
        words,
        tag("p", marked.handed_in.student.label, class_="student"),
        tag(
            "p",
            words("homework.feedback.mark", mark=fixed(sheet.total, 2), out_of=len(sheet.steps)),
            class_="mark",
        ),
        tag("p", words("homework.feedback.about" if losses else "homework.feedback.all_right")),
        tag("ul", *losses, class_="losses"),
        tag("h2", words("homework.feedback.your_sheet")),
        tag(
            "p",
            *(
                tag("span", f"{SIGNS.get(each, '✗')} {words(f'homework.outcome.{each}')}", class_=each)
                for each in legend
            ),
            words("homework.feedback.small"),
            class_="legend",
        ),
        Form(ticket.table, words, fill).whole(),
    )


def lost_marks(sheet: MarkedSheet, words: Words) -> Iterator[Markup]:
    lost: dict[Step, list[MarkedBox]] = defaultdict(list)
    for each in sheet.boxes:
        if not each.earns:
            lost[each.step].append(each)
    for step, boxes in lost.items():
        reasons = dict.fromkeys(
            words(f"slip.{each.slip}" if each.slip else f"homework.lost.{each.outcome}") for each in boxes
        )
        cost = tag("span", fixed(sheet.steps[step] - 1, 2), class_="cost")
        yield tag("li", cost, tag("b", step_name(step, words)), paragraph(*reasons))


def class_report(marks: MarkedClass, words: Words) -> str:
    def section(name: str, content: Markup) -> Markup:
        return tag("h2", words(f"homework.marks.{name}")) + content if content else Markup()

    def listed(frame: pd.DataFrame) -> Markup:
        return (
            html_table(frame.columns, frame.to_numpy().tolist(), css_class="list") if len(frame) else Markup()
        )

    shares = {
        step: sum(each.sheet.steps[step] for each in marks.marked) / len(marks.marked)
        for step in marks.marked[0].sheet.steps
    }
    bars = [
        (step_name(step, words), tag("meter", value=f"{share:.3f}") + f" {share:.0%}")
        for step, share in shares.items()
    ]
    heads = (words(f"homework.column.{name}") for name in ("step", "earned"))
    title = words("homework.marks.report_title")
    body = tag(
        "main",
        tag("header", tag("h1", title)),
        paragraph(*summary(marks, words)),
        section("slips", listed(slips_table(marks, words))),
        section("steps", html_table(heads, bars, css_class="list")),
        section("missing_title", Markup().join(tag("p", student.label) for _, student in marks.missing)),
        section("set_aside_title", listed(set_aside_table(marks, words))),
    )
    return document(title, body, words, "worksheet.css", "homework.css")
