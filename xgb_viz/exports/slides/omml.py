"""Formulas in Office Math Markup Language, which PowerPoint's equation editor opens."""

from typing import NamedTuple

from markupsafe import Markup

from xgb_viz.exports.slides.drawing_ml import Run, text_style
from xgb_viz.text.markup import tag
from xgb_viz.text.math_parser import (
    HAT,
    Atom,
    Bracketed,
    Clickable,
    Fraction,
    Kind,
    Part,
    Root,
    Row,
    Scripted,
    Space,
    ends_a_term,
    without_hat,
)
from xgb_viz.trees.node_text import printable, width_of

FONT = tag("a:latin", typeface="Cambria Math")
NOTHING = Atom(Kind.WORDS, "\N{ZERO WIDTH SPACE}")
SCRIPT = 0.68  # the size of a subscript


class Extent(NamedTuple):
    """Roughly the room that a formula takes, in ems."""

    width: float
    height: float


def omml(formula: Part, size: float) -> Markup:
    to_the_left = tag("m:oMathParaPr", option("m:jc", "left"))
    return tag("m:oMathPara", to_the_left, tag("m:oMath", office_math(formula, size)))


def option(name: str, value: str) -> Markup:
    return tag(name, **{"m:val": value})


def office_math(part: Part, size: float) -> Markup:
    def holding(name: str, inner: Part) -> Markup:
        return tag(name, office_math(inner, size))

    def properties(name: str, *options: Markup) -> Markup:
        """Fraction bars and brackets take their size from these properties."""
        return tag(f"m:{name}Pr", *options, tag("m:ctrlPr", text_style("a:rPr", Run("", size), FONT)))

    match part:
        case Atom(Kind.LETTER, text) if letter := without_hat(text):
            return tag(
                "m:acc", properties("acc", option("m:chr", HAT)), holding("m:e", Atom(Kind.LETTER, letter))
            )
        case Atom():
            return math_run(part, size)
        case Space(ems):
            return math_run(Atom(Kind.WORDS, " " * round(ems / 0.3)), size)
        case Row(parts):
            return Markup().join(office_math(each, size) for each in with_operands(parts))
        case Fraction(top, bottom):
            return tag("m:f", properties("f"), holding("m:num", top), holding("m:den", bottom))
        case Root(inside):
            return tag(
                "m:rad", properties("rad", option("m:degHide", "1")), tag("m:deg"), holding("m:e", inside)
            )
        case Scripted(base, below, above):
            name = "s" + "Sub" * (below is not None) + "Sup" * (above is not None)
            scripts = (holding(place, each) for place, each in (("m:sub", below), ("m:sup", above)) if each)
            return tag(f"m:{name}", properties(name), holding("m:e", base), *scripts)
        case Bracketed(opening, inside, closing):
            ends = option("m:begChr", opening), option("m:endChr", closing)
            return tag("m:d", properties("d", *ends), holding("m:e", inside))
        case Clickable(inside):
            return office_math(inside, size)


def with_operands(parts: tuple[Part, ...]) -> tuple[Part, ...]:
    """LibreOffice shows an error beside an operator that lacks an operand, as in a continued line."""
    starts_open = parts and isinstance(parts[0], Atom) and parts[0].kind is Kind.OPERATOR
    ends_open = parts and not ends_a_term(parts[-1])
    return (*[NOTHING] * bool(starts_open), *parts, *[NOTHING] * bool(ends_open))


def math_run(atom: Atom, size: float) -> Markup:
    """Words, and other signs that an equation editor does not take for mathematics, become normal text."""
    kind, text = atom
    text += "\N{THIN SPACE}" * (kind is Kind.FUNCTION)
    is_text = kind in (Kind.WORDS, Kind.FUNCTION) or text in "()[]⌊⌋⌈⌉|‖′∗"
    is_slanted = kind is Kind.LETTER and text not in "ΔΩ"
    manner = "" if is_slanted else tag("m:rPr", tag("m:nor") if is_text else option("m:sty", "p"))
    style = text_style("a:rPr", Run("", size), FONT, i=int(is_slanted))
    return tag("m:r", manner, style, tag("m:t", printable(text)))


def extent(part: Part) -> Extent:
    match part:
        case Atom(Kind.OPERATOR, text):
            return Extent(0.45 if text == "," else 1.1, 1.15)
        case Atom(kind, text):
            return Extent(
                0.92 * width_of(text) + (0.12 if kind in (Kind.LETTER, Kind.FUNCTION) else 0.06), 1.15
            )
        case Space(ems):
            return Extent(ems, 0)
        case Row(parts):
            sizes = list(map(extent, parts))
            return Extent(sum(each.width for each in sizes), max((each.height for each in sizes), default=0))
        case Fraction(top, bottom):
            over, under = extent(top), extent(bottom)
            return Extent(max(over.width, under.width) + 0.25, over.height + under.height + 0.1)
        case Scripted(base, below, above):
            own, scripts = extent(base), [extent(each) for each in (below, above) if each]
            return Extent(
                own.width + SCRIPT * max(each.width for each in scripts), own.height + 0.14 * len(scripts)
            )
        case Root(inside) | Bracketed(_, inside):
            return Extent(extent(inside).width + 0.8, extent(inside).height + 0.05)
        case Clickable(inside):
            return extent(inside)


def one_line(part: Part) -> str:
    """For programs that cannot show an equation, and for speaker notes."""

    def as_one_term(inner: Part) -> str:
        is_compound = isinstance(inner, Row) and len(inner.parts) > 1
        return f"({one_line(inner)})" if is_compound else one_line(inner)

    match part:
        case Atom(Kind.OPERATOR, text):
            return ", " if text == "," else f" {text} "
        case Atom(Kind.FUNCTION, text):
            return f"{text} "
        case Atom(_, text):
            return text
        case Space():
            return " "
        case Row(parts):
            return "".join(map(one_line, parts))
        case Fraction(top, bottom):
            return f"{as_one_term(top)}/{as_one_term(bottom)}"
        case Root(inside):
            return f"√({one_line(inside)})"
        case Scripted(base, below, above):
            scripts = (f"{sign}{as_one_term(each)}" for sign, each in (("_", below), ("^", above)) if each)
            return (
                one_line(base).rstrip()
                + "".join(scripts).replace("^2", "²")
                + " " * one_line(base).endswith(" ")
            )
        case Bracketed(opening, inside, closing):
            return opening + one_line(inside) + closing
        case Clickable(inside):
            return one_line(inside)
