"""A scene's rich text as runs on a slide, without the controls that only a page can use."""

from collections.abc import Iterator
from math import ceil
from string import Formatter

from markupsafe import Markup

from xgb_viz.exports.slides.drawing_ml import Run, language_of
from xgb_viz.text.rich import Chip, ColourScale, Menu, Openable, Pager, Strong, Text
from xgb_viz.trees.node_text import letter_width

LINE = 1.22  # the height of a line, in ems
MIXED = 1.1  # LibreOffice adds space between Chinese and Latin letters
NARROW = 0.91  # Calibri's letters beside those that `letter_width` measures


def runs(content: object, style: Run, strong: Run | None = None) -> list[Run]:
    """Each run takes `style`, or `strong` where the text is emphasised."""
    strong = strong or style._replace(bold=True)
    return [
        (strong if is_strong else style)._replace(text=text) for text, is_strong in pieces(content) if text
    ]


def plain(content: object) -> str:
    return "".join(text for text, _ in pieces(content)).strip()


def pieces(content: object, is_strong: bool = False) -> Iterator[tuple[str, bool]]:
    match content:
        case Text(template, values):
            formatter = Formatter()
            for literal, name, spec, _ in formatter.parse(template):
                yield literal, is_strong
                if name:
                    value, _ = formatter.get_field(name, (), values)
                    yield from pieces(format(value, spec) if spec else value, is_strong)
        case Strong(inner):
            yield from pieces(inner, True)
        case Openable(inner):
            yield from pieces(inner, is_strong)
        case Pager():
            pass
        case Menu(_, options, chosen):
            yield f" {options[chosen][0]}", is_strong
        case Chip(name, faint):
            yield f"{name}  ", not faint
        case ColourScale(name, low, high):
            yield f"{name} {low} – {high}", is_strong
        case Markup():
            yield content.striptags(), is_strong
        case _:
            yield str(content), is_strong


def plotly_run(text: object, style: Run) -> Run:
    """A chart's label, which plotly would read as HTML."""
    return style._replace(text=Markup(str(text)).striptags(), bold=style.bold or "<b>" in str(text))


def text_width(text: str, size: float) -> float:
    return size * sum(width if width == 1 else NARROW * width for width in map(letter_width, text))


def line_count(text: str, size: float, room: float) -> int:
    """How many lines the text wraps into, allowing for the room left at the end of each."""
    width = text_width(text, size) * (MIXED if language_of(text) == "zh-CN" else 1)
    return 1 if width <= room else ceil(width / (room - 3 * size))
