"""One A4 page to work on. Filled in, it is also the first page of the key."""

from collections.abc import Iterable

from markupsafe import Markup

from xgb_course.worksheets.exercise import ROUNDS, Exercise
from xgb_course.worksheets.working import FEATURES, Columns, Round, decimals, new_row, round_of, solved
from xgb_viz.formulas.formula import Formula
from xgb_viz.formulas.textbooks import AdaBoost, Textbook, textbook_of
from xgb_viz.text.markup import tag
from xgb_viz.text.mathml import Word, math
from xgb_viz.text.numerals import numeral
from xgb_viz.text.words import Words

# AdaBoost's error, in the headings of the sheet's own table of cuts.
CUT_ERROR = "e = min(W_L^+, W_L^-) + min(W_R^+, W_R^-)"


def rules(textbook: Textbook) -> list[str]:
    """The formulas at the top of a sheet."""
    update = textbook.update("t-1", "t").statement
    if isinstance(textbook, AdaBoost):
        return [CUT_ERROR, textbook.alpha(shrunk=False).statement, update, textbook.NEXT_WEIGHT.statement]
    of_rows = [
        textbook.link.forward,
        textbook.loss.g,
        textbook.loss.h if textbook.loss.h.rule else Formula("h", "1"),
    ]
    score = textbook.score().rule
    parent = score.replace("G$", "(G_L + G_R)").replace("H$", "H_L + H_R")
    gain = f"#gain = {score.replace('$', '_L')} + {score.replace('$', '_R')} - {parent}"
    first = [formula.with_margin(textbook.margin_symbol).statement for formula in of_rows if formula]
    return [*first, gain, textbook.leaf().statement, update]


class Sheet:
    def __init__(self, table: Exercise, words: Words, key: bool, variant: int | None, name: str) -> None:
        self.table, self.words, self.key, self.variant, self.name = table, words, key, variant, name
        self.trace = solved(table)
        self.rounds = [round_of(self.trace, index) for index in range(ROUNDS)]

    def say(self, key: str, /, **values: object) -> Markup:
        return self.words.html(f"worksheet.{key}", **values)

    def formula(self, source: str) -> Markup:
        return math(source, gain=Word(self.say("gain")))

    def cell(self, answer: str) -> Markup:
        return tag("td", answer * self.key, class_="answer")

    def blank(self, answer: str) -> Markup:
        return tag("span", answer * self.key, class_="blank answer")

    def heading(self) -> Markup:
        """The seed gives the answers to anyone who has Boostlab, so only the key shows it."""
        title = self.say("key_title" if self.key else "title", kind=self.say(f"kind.{self.table.kind}"))
        notes = [self.say("variant", number=self.variant)] if self.variant else []
        notes += [self.say("code", code=self.table.code)]
        if self.key:
            notes.append(self.say("seed", seed=self.table.seed))
        elif not self.name:
            notes.append(self.say("name") + self.blank(""))
        name = tag("span", self.name, class_="name") if self.name else ""
        return tag("header", tag("h1", title), *(tag("span", note) for note in notes), name)

    def page(self) -> Markup:
        kind = self.table.kind
        rates = {"eta": numeral(self.table.eta), "lam": numeral(self.table.reg_lambda)}
        start = self.blank(decimals(self.trace.base_margin)[0])
        new = dict(zip(FEATURES, self.table.new, strict=True))
        answers = (
            tag("span", self.formula(f"{name} ="), self.blank(shown), class_="asked")
            for name, (shown,) in new_row(self.table, self.trace).items()
        )
        return tag(
            "section",
            self.heading(),
            tag("p", self.say(f"task.{kind}", **rates), Markup("<br>"), self.say("rules")),
            tag("div", *map(self.formula, rules(textbook_of(self.trace))), class_="formulas"),
            tag("h2", self.say("rows")),
            tag("p", self.say(f"start.{kind}", blank=start)),
            self.rows(),
            *(self.round(index + 1, worked) for index, worked in enumerate(self.rounds)),
            tag("h2", self.say("new_row")),
            tag("p", self.say("predict", **new), *answers),
            class_="page",
        )

    def headings(self, names: Iterable[str]) -> list[Markup]:
        return [tag("th", self.formula(name)) for name in names]

    def cells(self, columns: Columns, line: int) -> list[Markup]:
        return [self.cell(column[line]) for column in columns.values()]

    def rows(self) -> Markup:
        groups = [
            tag("th", self.say("round", number=i + 1), colspan=len(r.rows)) for i, r in enumerate(self.rounds)
        ]
        names = [*FEATURES, "y", *(name for worked in self.rounds for name in worked.rows)]
        lines = [
            tag("tr", tag("th", self.say("given"), colspan=4), *groups),
            tag("tr", tag("th", self.say("row")), *self.headings(names)),
        ]
        for i, (point, label) in enumerate(zip(self.table.X, self.table.y, strict=True)):
            given = (i + 1, *point, numeral(label, signed=self.table.kind == "adaboost"))
            answers = (cell for worked in self.rounds for cell in self.cells(worked.rows, i))
            lines.append(tag("tr", *(tag("td", value, class_="given") for value in given), *answers))
        return tag("table", *lines, class_="rows")

    def round(self, number: int, worked: Round) -> Markup:
        lines = [tag("tr", tag("th", self.say("cut")), *self.headings(worked.cuts))]
        for i, test in enumerate(worked.cut_names):
            style = "best" * (self.key and i == worked.best)
            lines.append(
                tag("tr", tag("td", test, class_="given"), *self.cells(worked.cuts, i), class_=style)
            )
        leaves = (
            tag(
                "div",
                tag("span", self.words(f"tree.{answer}"), class_="edge"),
                *(
                    tag("p", self.formula(f"{name} ="), self.blank(column[side]))
                    for name, column in worked.leaves.items()
                ),
                class_="leaf",
            )
            for side, answer in enumerate(("yes", "no"))
        )
        root = tag("div", self.say("best_cut"), self.blank(worked.cut_names[worked.best]), class_="root")
        stump = tag("div", root, tag("div", class_="fork"), *leaves, class_="stump")
        work = tag("div", tag("table", *lines, class_="cuts"), stump, class_="round")
        return tag("h2", self.say("round", number=number)) + work
