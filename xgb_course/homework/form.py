"""A worksheet from top to bottom in the order of working, narrow enough for a phone.

The sheet to fill in, the feedback and Moodle's questions differ only in what stands in each box.
"""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache

from markupsafe import Markup

from xgb_course.homework.answer_key import boxes_of
from xgb_course.homework.boxes import NEW_ROW, SIDES, START, Box, Place, cut_name
from xgb_course.worksheets.exercise import Exercise, cuts_of, exercise
from xgb_course.worksheets.sheet import rules
from xgb_course.worksheets.working import DECIMALS, FEATURES, fractions, solved
from xgb_viz.formulas.textbooks import Textbook, textbook_of
from xgb_viz.text.markup import Cell, html_table, tag
from xgb_viz.text.mathml import Word, math
from xgb_viz.text.numerals import fixed, numeral
from xgb_viz.text.words import Words

# The columns of a round, in its four stages: the rows, the cuts, the leaves, and the rows again.
XGBOOST_STAGES = (("g", "h"), ("GL", "HL", "GR", "HR", "gain"), ("w", "leaf"), ("m", "p"))
ADABOOST_STAGES = (("weight",), ("WL+", "WL-", "WR+", "WR-", "e"), ("vote", "leaf"), ("G", "m"))
# Moodle has none of our style sheets, but it has Bootstrap's.
APART, TABLE_CLASSES = "margin: 0 0.6em", "table table-sm table-bordered w-auto"
IN_FRACTIONS = ("row_weights", "class_sums", "error")


@cache
def textbook_of_kind(kind: str) -> Textbook:
    return textbook_of(solved(exercise(kind, 0)))


@cache
def formula(source: str, words: Words) -> Markup:
    """Without its LaTeX, which nothing here copies, and whose braces mean something else to Moodle."""
    written = math(source, gain=Word(words.html("worksheet.gain")))
    return Markup(re.sub(r' data-latex="[^"]*"', "", written))


def answer_text(box: Box, value: float) -> str:
    """A right answer, as the key prints it."""
    if box.choices:
        return next(text for text, each in box.choices.items() if each == value)
    return fractions([value])[0] if box.step in IN_FRACTIONS else fixed(value, DECIMALS)


def part_name(part: int, words: Words) -> str:
    ends = {0: "homework.start", NEW_ROW: "worksheet.new_row"}
    return words(ends.get(part, "worksheet.round"), number=part)


class Form:
    """`fill` gives what stands in a box. With `only`, lines and columns with none of those are left out."""

    def __init__(
        self, table: Exercise, words: Words, fill: Callable[[Box], object], only: Collection[Place] = ()
    ) -> None:
        self.table, self.words, self.fill, self.textbook = table, words, fill, textbook_of_kind(table.kind)
        self.boxes = {box.place: box for box in boxes_of(table) if not only or box.place in only}
        self.adaboost = table.kind == "adaboost"
        self.stages = ADABOOST_STAGES if self.adaboost else XGBOOST_STAGES

    def say(self, key: str, /, **values: object) -> Markup:
        return self.words.html(f"worksheet.{key}", **values)

    def whole(self) -> Markup:
        rounds = (self.part(t, self.round(t)) for t in range(1, NEW_ROW))
        start = self.part(0, self.given(), self.start())
        return Markup().join([self.task(), start, *rounds, self.part(NEW_ROW, self.new_row())])

    def part(self, part: int, *content: Markup) -> Markup:
        return tag("section", tag("h2", part_name(part, self.words)), *content)

    def rates(self) -> dict[str, str]:
        return {"eta": numeral(self.table.eta), "lam": numeral(self.table.reg_lambda)}

    def task(self) -> Markup:
        return tag("p", self.say(f"task.{self.table.kind}", **self.rates())) + tag("p", self.say("rules"))

    def start(self) -> Markup:
        return tag("p", self.say(f"start.{self.table.kind}", blank=self.blank(START)))

    def new_row(self) -> Markup:
        question = self.say("predict", **dict(zip(FEATURES, self.table.new, strict=True)))
        return tag("p", question) + Markup().join(self.equation(at) for at in self.boxes if at[0] == NEW_ROW)

    def round(self, t: int) -> Markup:
        rows, cuts, leaves, update = self.stages
        content = (self.rows(t, rows), self.cuts(t, cuts), self.stump(t, leaves), self.rows(t, update))
        name = "adaboost" if self.adaboost else "xgboost"
        return Markup().join(
            tag("h3", self.words(f"homework.stage.{name}.{number}"))
            + tag(
                "p",
                *(tag("span", formula(each, self.words), style=APART) for each in sources),
                class_="formulas",
            )
            + stage
            for number, (sources, stage) in enumerate(zip(self.formulas(t), content, strict=True), 1)
        )

    def formulas(self, t: int) -> tuple[Sequence[str], ...]:
        """The printed sheet's formulas, each in the stage that uses it."""
        if self.adaboost:
            error, alpha, update, next_weight = rules(self.textbook)
            return [next_weight] if t > 1 else [], [error], [alpha], [update]
        *link, g, h, gain, weight, update = rules(self.textbook)
        rates = self.rates()
        return [g, h], [gain, f"λ = {rates['lam']}"], [weight, f"η = {rates['eta']}"], [update, *link]

    def heading(self, t: int, column: str) -> str:
        margin = f"{self.textbook.margin_symbol}_{min(t, NEW_ROW - 1)}" + "(x)" * self.adaboost
        named = {
            "m": margin,
            "p": f"p_{min(t, NEW_ROW - 1)}",
            "sign": f"sign({margin})",
            "leaf": "α G(x)" if self.adaboost else "η w",
            "gain": "#gain",
            "weight": "w",
            "vote": "G(x)",
            "G": "G(x)",
        }
        if column[1:2] in SIDES:
            return f"{column[0]}_{column[1]}" + "^" * (len(column) > 2) + column[2:]
        return named.get(column, column)

    def blank(self, place: Place) -> Markup:
        return tag("span", self.fill(self.boxes[place]), class_="box")

    def equation(self, place: Place) -> Markup:
        name = formula(f"{self.heading(*place[:2])} =", self.words)
        return tag("p", name, " ", self.blank(place), class_="equation")

    def given(self, t: int = 0, columns: Iterable[str] = ()) -> Markup:
        """Every row, with these columns of round t."""
        return self.rows(t, columns, every_line=True)

    def rows(self, t: int, columns: Iterable[str], every_line: bool = False) -> Markup:
        head = [self.say("row"), *(formula(name, self.words) for name in (*FEATURES, "y"))]
        lines = [
            (i + 1, *point, numeral(label, signed=self.adaboost))
            for i, (point, label) in enumerate(zip(self.table.X, self.table.y, strict=True))
        ]
        return self.grid(t, columns, head, lines, "rows", every_line)

    def cuts(self, t: int, columns: Iterable[str]) -> Markup:
        lines = [(cut_name(cut),) for cut in cuts_of(self.table.X)]
        return self.grid(t, columns, [self.say("cut")], lines, "cuts")

    def grid(
        self,
        t: int,
        columns: Iterable[str],
        head: Sequence[Markup],
        lines: Sequence[Sequence[object]],
        css_class: str,
        every_line: bool = False,
    ) -> Markup:
        asked = [name for name in columns if any((t, name, i) in self.boxes for i in range(len(lines)))]
        body = [
            [*(Cell(each, "given") for each in given), *(self.blank((t, name, i)) for name in asked)]
            for i, given in enumerate(lines)
            if every_line or (t, asked[0], i) in self.boxes
        ]
        headings = [Cell(each, "given") for each in head]
        names = (formula(self.heading(t, name), self.words) for name in asked)
        return html_table([*headings, *names], body, css_class=f"{css_class} {TABLE_CLASSES}")

    def stump(self, t: int, columns: Sequence[str]) -> Markup:
        leaves = (
            tag(
                "div",
                tag("span", self.words(f"homework.side.{name}"), class_="edge"),
                *(self.equation((t, column, side)) for column in columns),
                class_="leaf",
            )
            for side, name in enumerate(SIDES)
        )
        root = tag("div", self.say("best_cut"), " ", self.blank((t, "cut", 0)), class_="root")
        return tag("div", root, tag("div", class_="fork"), *leaves, class_="stump")
