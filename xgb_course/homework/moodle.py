"""Worksheets as Moodle XML: a category for each round, with one cloze question for each variant.

Moodle marks each gap alone, with no follow-through. So a question is one round, states the figures that the
round starts from, and asks for the main steps only.
"""

import html
import re
from functools import partial

from markupsafe import Markup

from xgb_course.homework.answer_key import boxes_of, right_answers
from xgb_course.homework.boxes import START, Box, Place, Values
from xgb_course.homework.form import Form, answer_text
from xgb_course.marking import CARRIED, Slip
from xgb_course.worksheets import check_request
from xgb_course.worksheets.exercise import ROUNDS, Exercise, class_tables
from xgb_course.worksheets.working import DECIMALS
from xgb_viz.text.markup import tag
from xgb_viz.text.numerals import fixed
from xgb_viz.text.words import Words

LEAST_TOLERANCE = 0.005  # so that two decimals pass
WHOLE_STEPS = ("gain", "error", "cut", "weight", "shrunk", "votes", "alpha")
ONE_ROW_STEPS = ("g", "h", "row_weights", "update", "probability")
# Moodle ends an answer or its feedback at these. It decodes entities afterwards.
SEPARATORS = str.maketrans({"}": "\\}", "#": "\\#", "~": "∼"})


def moodle_xml(kind: str, seed: int, students: int, language: str) -> bytes:
    """Round 2 has tables of its own, or its given figures could be the answers to a student's round 1."""
    check_request(kind, seed, students)
    words, tables = Words(language), class_tables(kind, seed, ROUNDS * students)
    title = words("worksheet.title", kind=words(f"worksheet.kind.{kind}"))
    entries = []
    for t in range(1, ROUNDS + 1):
        name = words("worksheet.round", number=t)
        path = text_element("category", f"$course$/top/{title} {tables[0].code}/{name}")
        about = text_element("info", words("worksheet.seed", seed=seed), format="plain_text")
        entries.append(tag("question", path, about, type="category"))
        for variant, table in enumerate(tables[(t - 1) * students : t * students], 1):
            parts = (
                text_element("name", f"{name}, {words('worksheet.variant', number=f'{variant:03}')}"),
                html_element("questiontext", question_text(table, t, words)),
                html_element("generalfeedback", working(table, t, words)),
            )
            entries.append(tag("question", *parts, type="cloze"))
    return "\n".join(['<?xml version="1.0" encoding="UTF-8"?>', "<quiz>", *entries, "</quiz>\n"]).encode()


def text_element(name: str, text: str, **attributes: str) -> Markup:
    return tag(name, tag("text", text), **attributes)


def html_element(name: str, content: Markup) -> Markup:
    """Sites limit an upload's size, so the HTML is not escaped, and loses the classes of our own styles."""
    bare = re.sub(r' class="\w+"', "", content)
    return text_element(name, Markup(f"<![CDATA[{bare}]]>"), format="html")


def asked_in(table: Exercise, t: int) -> list[Place]:
    """The boxes that become gaps. Of a step that every row repeats, only the last row's is asked."""
    last = len(table.y) - 1
    return [
        box.place
        for box in boxes_of(table)
        if box.place[0] == t
        and (box.step in WHOLE_STEPS or (box.step in ONE_ROW_STEPS and box.place[2] == last))
    ]


def shown(right: Values, box: Box) -> str:
    return answer_text(box, right[box.place])


def question_text(table: Exercise, t: int, words: Words) -> Markup:
    right, rounded = right_answers(table), right_answers(table, DECIMALS)
    known = Form(table, words, partial(shown, right))
    asked = Form(table, words, partial(gap, right, rounded, words), [START, *asked_in(table, t)])
    columns = [*known.stages[0], *known.stages[-1]] if known.adaboost else known.stages[-1]
    start = asked.start() if table.kind == "regression" else known.start()
    return Markup().join(
        [
            paragraph_of(words, f"task.{table.kind}", round=t, **known.rates()),
            tag("p", known.say("rules")),
            known.given() + start if t == 1 else paragraph_of(words, "so_far") + known.given(t - 1, columns),
            paragraph_of(words, "how", row=len(table.y)),
            asked.round(t),
        ]
    )


def paragraph_of(words: Words, key: str, **values: object) -> Markup:
    return tag("p", words(f"homework.moodle.{key}", **values))


def working(table: Exercise, t: int, words: Words) -> Markup:
    return paragraph_of(words, "working") + Form(table, words, partial(shown, right_answers(table))).round(t)


def gap(right: Values, rounded: Values, words: Words, box: Box) -> Markup:
    """The first answer that matches wins, so the right one comes first and `*`, which matches all, last."""
    value = right[box.place]
    if box.choices:
        choices = ("=" * (each == value) + gap_text(text) for text, each in box.choices.items())
        return Markup(f"{{1:MULTICHOICE:{'~'.join(choices)}}}")
    drift = 2 * abs(rounded[box.place] - value)  # from working on with three decimals

    def tolerance(target: float) -> float:
        return max(LEAST_TOLERANCE, CARRIED * abs(target)) + drift

    def answer(share: str, target: float, feedback: str) -> str:
        digits = (fixed(each, 5).replace("−", "-") for each in (target, tolerance(target)))
        return f"{share}{':'.join(digits)}#{gap_text(feedback)}"

    slips = {Slip.SIGN: -value} | box.slip_values(right)
    answers = [
        answer("=", value, words("marking.right")),
        *(
            answer("%0%", each, words(f"slip.{slip}"))
            for slip, each in slips.items()
            if abs(each - value) > tolerance(value)
        ),
        f"%0%*#{gap_text(words('marking.wrong'))}",
    ]
    return Markup(f"{{1:NUMERICAL:{'~'.join(answers)}}}")


def gap_text(text: str) -> str:
    return html.escape(text, quote=False).translate(SEPARATORS)
