"""Putting computed figures into a lesson's sentences, at `{name}`, and its formulas, at `#name`."""

import re
from collections.abc import Mapping

from markupsafe import Markup

from xgb_core.support.errors import InputError
from xgb_course.lessons.configured_picture import figure_text
from xgb_course.lessons.picture import Figure
from xgb_viz.text.markup import each
from xgb_viz.text.mathml import bracketed, math
from xgb_viz.text.numerals import clean_numeral
from xgb_viz.text.words import Words

Figures = Mapping[str, Figure]
PLACEHOLDER = re.compile(r"\{([^{}\s]*)\}")
NO_BREAK = "\N{NO-BREAK SPACE}"
SIGN = " ([=≈<+−]) "
TERM = r"[^\s\u3000-\u9fff\uff00-\uffef]{1,40}"  # Chinese has no spaces to end one
LONGEST_UNBROKEN = 24  # letters


def figure_named(name: str, figures: Figures) -> Figure:
    if name not in figures:
        raise InputError("lesson_figure", name=name, names=", ".join(figures))
    return figures[name]


def sentence(text: str, figures: Figures, words: Words) -> str:
    filled = PLACEHOLDER.sub(lambda found: figure_text(figure_named(found[1], figures), words), text)
    if brace := re.search(r".{0,20}[{}].{0,20}", PLACEHOLDER.sub("…", text)):
        raise InputError("lesson_brace", near=brace[0])
    return with_unbroken_formulas(filled)


def with_unbroken_formulas(text: str) -> str:
    """No line ends inside 3 kg, or a formula such as η = 2. A long one may end a line before a sign."""
    text = re.sub(r"(?<=[0-9]) (?=°C|kg\b)", NO_BREAK, text)

    def joined(found: re.Match[str]) -> str:
        before = NO_BREAK if len(found[0]) <= LONGEST_UNBROKEN else " "
        return re.sub(SIGN, rf"{before}\1{NO_BREAK}", found[0])

    return re.sub(rf"{TERM}(?:{SIGN}{TERM})+", joined, text)


def formula(source: str, figures: Figures) -> Markup:
    """Each line of the source is one line on the screen. A list of figures is written as their sum."""
    return each(
        "<div>{}</div>", (formula_line(line.strip(), figures) for line in source.strip().splitlines())
    )


def formula_line(source: str, figures: Figures) -> Markup:
    values: dict[str, str] = {}

    def placeholder(found: re.Match[str]) -> str:
        figure = figure_named(found[1], figures)
        parts = figure if isinstance(figure, tuple) else (figure,)
        first, *others = [part if isinstance(part, str) else clean_numeral(part) for part in parts] or ["0"]
        after_operator = source[: found.start()].rstrip().endswith(("+", "-", "*"))
        if after_operator or source[found.end() :].startswith("^"):
            first = bracketed(first)
        terms = {f"v{len(values) + i}": term for i, term in enumerate([first, *map(bracketed, others)])}
        values.update(terms)
        return " + ".join(f"#{name}" for name in terms) + " "

    marked = re.sub(r"#(\w+)", placeholder, source)
    try:
        if source.count("{") != source.count("}"):
            raise ValueError(source)
        return math(marked, **values)
    except (ValueError, IndexError, StopIteration, RecursionError) as error:
        raise InputError("lesson_formula", formula=source) from error
