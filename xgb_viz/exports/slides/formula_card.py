"""A scene's formulas and the notes on them, as native equations on a tinted card."""

from collections.abc import Sequence
from typing import NamedTuple

from xgb_viz.charts.palette import SOFT_INK
from xgb_viz.exports.slides.canvas import NO_STYLE, Canvas, preset
from xgb_viz.exports.slides.drawing_ml import (
    OFFICE,
    WASH,
    Run,
    fill,
    outline,
    paragraph,
    text_body,
    text_style,
)
from xgb_viz.exports.slides.omml import extent, omml, one_line
from xgb_viz.exports.slides.text_runs import LINE, line_count, plain, runs
from xgb_viz.formulas.formula import Equation
from xgb_viz.scenes.view import Line
from xgb_viz.text.markup import tag
from xgb_viz.text.math_parser import Row, parse
from xgb_viz.trees.tree_layout import Frame

LARGE, SMALL = (20, 18, 16), (15, 14, 13, 12)
PAD, INDENT, GAP = 11.0, 1.2, 0.3  # the first in points, the others in ems
COMPATIBILITY = f"{OFFICE}/markup-compatibility/2006"
OFFICE_2010 = "http://schemas.microsoft.com/office/drawing/2010/main"


class Placed(NamedTuple):
    content: object  # a line of an equation, or a note
    frame: Frame  # from the card's corner
    size: float


class FormulaCard(NamedTuple):
    lines: list[Placed]
    height: float


def links(equation: Equation) -> list[Row]:
    return [parse(source, equation.values) for source in equation.links]


def formula_card(lines: Sequence[Line], width: float, usual_height: float, most_height: float) -> FormulaCard:
    """Large type within the usual height or, failing that, smaller type within the most.

    If even that is too tall it loses its last notes, which the speaker's notes keep.
    """
    for sizes, height in ((LARGE, usual_height), (SMALL, most_height)):
        for size in sizes:
            card = set_at(lines, size, width - 2 * PAD)
            is_even = all(line.size == size for line in card.lines if isinstance(line.content, Row))
            if card.height <= height and (is_even or size == SMALL[-1]):
                return card
    notes = [i for i, line in enumerate(lines) if not isinstance(line, Equation)]
    return (
        formula_card([*lines[: notes[-1]], *lines[notes[-1] + 1 :]], width, usual_height, most_height)
        if notes
        else card
    )


def set_at(lines: Sequence[Line], size: float, room: float) -> FormulaCard:
    placed, y = [], PAD
    for line in lines:
        if isinstance(line, Equation):
            for i, row in enumerate(wrapped(links(line), room / size)):
                (width, height), indent = extent(row), INDENT * size * bool(i)
                own = min(size, (room - indent) / width)
                placed.append(Placed(row, Frame(PAD + indent, y, width * own, height * own), own))
                y += height * own + GAP * size
        else:
            own = max(12, size - 3)
            height = line_count(plain(line), own, room) * LINE * own
            placed.append(Placed(line, Frame(PAD, y, room, height), own))
            y += height + GAP * size
    return FormulaCard(placed, y - GAP * size + PAD if placed else 0)


def wrapped(chain: list[Row], ems: float) -> list[Row]:
    """A line ends before an equals sign."""
    rows = chain[:1]
    for link in chain[1:]:
        longer = Row(rows[-1].parts + link.parts)
        rows[-1:] = [longer] if extent(longer).width + INDENT * (len(rows) > 1) <= ems else [rows[-1], link]
    return rows


def draw_formulas(canvas: Canvas, card: FormulaCard, frame: Frame, name: str) -> None:
    if card.lines:
        canvas.box(name, frame, fill(WASH) + outline(None), radius=8)
    for content, place, size in card.lines:
        place = place._replace(x=frame.x + place.x, y=frame.y + place.y)
        if isinstance(content, Row):
            draw_equation(canvas, content, place, size)
        else:
            canvas.text(place, runs(content, Run("", size, SOFT_INK)), anchor="t")


def draw_equation(canvas: Canvas, formula: Row, frame: Frame, size: float) -> None:
    """A program that has no equations shows the same shape with a line of text."""
    text, shape, look = one_line(formula).strip(), next(canvas.ids), preset("rect") + NO_STYLE
    equation = tag("a:p", tag("a14:m", omml(formula, size)), text_style("a:endParaRPr", Run("", size)))
    native, fallback = (
        canvas.shape_markup(text[:40], frame, look, text_body([content], wraps=False), shape)
        for content in (equation, paragraph([Run(text, 0.8 * size)], "l"))
    )
    choice = tag("mc:Choice", native, Requires="a14", **{"xmlns:a14": OFFICE_2010})
    both = tag("mc:AlternateContent", choice, tag("mc:Fallback", fallback), **{"xmlns:mc": COMPATIBILITY})
    canvas.shapes.append(both)
