"""One A4 page to work on. Filled in, it is also the first page of the key."""

from collections.abc import Iterable

from markupsafe import Markup

from xgb_core.trace import Trace
from xgb_course.worksheets.exercise import ROUNDS, Exercise
from xgb_course.worksheets.working import FEATURES, Columns, Round, decimals, new_row, round_of
from xgb_viz.text.mathml import math, word
from xgb_viz.text.numerals import numeral
from xgb_viz.text.words import Words

GAIN = r"#gain = \frac{G_L^2}{H_L + λ} + \frac{G_R^2}{H_R + λ} - \frac{(G_L + G_R)^2}{H_L + H_R + λ}"
WEIGHT = r"w = -\frac{G}{H + λ}"
FORMULAS = {
    "regression": (r"g = \hat y - y", "h = 1", GAIN, WEIGHT, r"\hat y_t = \hat y_{t-1} + η w"),
    "classification": (
        r"p = \frac{1}{1 + e^{-m}}",
        "g = p - y",
        "h = p(1 - p)",
        GAIN,
        WEIGHT,
        "m_t = m_{t-1} + η w",
    ),
    "adaboost": (
        "e = min(W_L^+, W_L^-) + min(W_R^+, W_R^-)",
        r"α = \frac{1}{2} \, ln \frac{1 - e}{e}",
        "F_t(x) = F_{t-1}(x) + α G(x)",
        r"w ← \frac{w \, exp(-α y G(x))}{Z}",
    ),
}


def tag(name: str, *content: object, style: str = "", span: int = 0) -> Markup:
    """An element around its content, which is escaped unless it is already `Markup`."""
    attributes = f' class="{style}"' * bool(style) + f' colspan="{span}"' * bool(span)
    return Markup(f"<{name}{attributes}>{{}}</{name}>").format(Markup().join(map(Markup.escape, content)))


class Sheet:
    def __init__(self, table: Exercise, trace: Trace, words: Words, key: bool, variant: int | None) -> None:
        self.table, self.trace, self.words, self.key, self.variant = table, trace, words, key, variant
        self.rounds = [round_of(trace, index) for index in range(ROUNDS)]

    def say(self, key: str, /, **values: object) -> Markup:
        return self.words.html(f"worksheet.{key}", **values)

    def formula(self, source: str) -> Markup:
        return math(source, gain=word(self.say("gain")))

    def cell(self, answer: str) -> Markup:
        return tag("td", answer * self.key, style="answer")

    def blank(self, answer: str) -> Markup:
        return tag("span", answer * self.key, style="blank answer")

    def heading(self) -> Markup:
        """The seed gives the answers to anyone who has Boostlab, so only the key shows it."""
        title = self.say("key_title" if self.key else "title", kind=self.say(f"kind.{self.table.kind}"))
        notes = [self.say("variant", number=self.variant)] if self.variant else []
        notes += [self.say("seed", seed=self.table.seed) if self.key else self.say("name") + self.blank("")]
        return tag("header", tag("h1", title), *(tag("span", note) for note in notes))

    def page(self) -> Markup:
        kind = self.table.kind
        rates = {"eta": numeral(self.table.eta), "lam": numeral(self.table.reg_lambda)}
        start = self.blank(decimals(self.trace.base_margin)[0])
        new = dict(zip(FEATURES, self.table.new, strict=True))
        answers = (
            tag("span", self.formula(f"{name} ="), self.blank(shown), style="asked")
            for name, (shown,) in new_row(self.table, self.trace).items()
        )
        return tag(
            "section",
            self.heading(),
            tag("p", self.say(f"task.{kind}", **rates), Markup("<br>"), self.say("rules")),
            tag("div", *map(self.formula, FORMULAS[kind]), style="formulas"),
            tag("h2", self.say("rows")),
            tag("p", self.say(f"start.{kind}", blank=start)),
            self.rows(),
            *(self.round(index + 1, worked) for index, worked in enumerate(self.rounds)),
            tag("h2", self.say("new_row")),
            tag("p", self.say("predict", **new), *answers),
            style="page",
        )

    def headings(self, names: Iterable[str]) -> list[Markup]:
        return [tag("th", self.formula(name)) for name in names]

    def cells(self, columns: Columns, line: int) -> list[Markup]:
        return [self.cell(column[line]) for column in columns.values()]

    def rows(self) -> Markup:
        groups = [
            tag("th", self.say("round", number=i + 1), span=len(r.rows)) for i, r in enumerate(self.rounds)
        ]
        names = [*FEATURES, "y", *(name for worked in self.rounds for name in worked.rows)]
        lines = [
            tag("tr", tag("th", self.say("given"), span=4), *groups),
            tag("tr", tag("th", self.say("row")), *self.headings(names)),
        ]
        for i, (point, label) in enumerate(zip(self.table.X, self.table.y, strict=True)):
            given = (i + 1, *point, numeral(label, signed=self.table.kind == "adaboost"))
            answers = (cell for worked in self.rounds for cell in self.cells(worked.rows, i))
            lines.append(tag("tr", *(tag("td", value, style="given") for value in given), *answers))
        return tag("table", *lines, style="rows")

    def round(self, number: int, worked: Round) -> Markup:
        lines = [tag("tr", tag("th", self.say("cut")), *self.headings(worked.cuts))]
        for i, test in enumerate(worked.tests):
            style = "best" * (self.key and i == worked.best)
            lines.append(tag("tr", tag("td", test, style="given"), *self.cells(worked.cuts, i), style=style))
        leaves = (
            tag(
                "div",
                tag("span", self.words(f"tree.{answer}"), style="edge"),
                *(
                    tag("p", self.formula(f"{name} ="), self.blank(column[side]))
                    for name, column in worked.leaves.items()
                ),
                style="leaf",
            )
            for side, answer in enumerate(("yes", "no"))
        )
        root = tag("div", self.say("best_cut"), self.blank(worked.tests[worked.best]), style="root")
        stump = tag("div", root, tag("div", style="fork"), *leaves, style="stump")
        work = tag("div", tag("table", *lines, style="cuts"), stump, style="round")
        return tag("h2", self.say("round", number=number)) + work
