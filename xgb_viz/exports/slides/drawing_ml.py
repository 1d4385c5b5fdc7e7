"""Colours, lines and text in DrawingML, which shapes, tables and charts share. Lengths are in points."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from markupsafe import Markup
from pptx.oxml import parse_xml

from xgb_viz.charts.palette import GAIN, HELD_OUT, INK, MODEL, MUTED, NEGATIVE, POSITIVE, SOFT_INK
from xgb_viz.text.markup import tag
from xgb_viz.trees.node_text import printable

OFFICE = "http://schemas.openxmlformats.org"
NAMESPACES = {
    "a": f"{OFFICE}/drawingml/2006/main",
    "c": f"{OFFICE}/drawingml/2006/chart",
    "m": f"{OFFICE}/officeDocument/2006/math",
    "p": f"{OFFICE}/presentationml/2006/main",
    "r": f"{OFFICE}/officeDocument/2006/relationships",
}
DECLARATIONS = {f"xmlns:{prefix}": address for prefix, address in NAMESPACES.items()}
WHITE, WASH, RULE = "#ffffff", "#f5f2fb", "#dcdfe5"
# Shapes name these colours by their role, so that they follow the theme of a deck that they are pasted into.
THEME = {"tx1": INK, "bg1": WHITE, "tx2": SOFT_INK, "bg2": WASH}
THEME |= {f"accent{i}": each for i, each in enumerate((GAIN, MODEL, NEGATIVE, POSITIVE, HELD_OUT, MUTED), 1)}
ROLES = {colour: role for role, colour in THEME.items()}
DASHES = {"dot": "sysDot", "dash": "dash"}


class Run(NamedTuple):
    """Text in one style. A size of 0 and an empty colour are left to the layout."""

    text: str
    size: float = 0
    colour: str = ""
    bold: bool = False
    struck: bool = False


def parsed(markup: Markup) -> Any:
    return parse_xml(tag("p:spTree", markup, **DECLARATIONS))[0]


def setting(name: str, value: object) -> Markup:
    return tag(name, val=value)


def emu(points: float) -> int:
    return round(points * 12700)


def channels(colour: str) -> tuple[float, ...]:
    """Red, green and blue up to 255, then opacity up to 1, of a colour as palette.py writes it."""
    if colour.startswith("#"):
        red, green, blue, alpha, *_ = bytes.fromhex(colour[1:] + "ff")
        return red, green, blue, alpha / 255
    return tuple(map(float, re.findall(r"[\d.]+", colour)))


def fill(colour: str | None, opacity: float = 1) -> Markup:
    if not colour:
        return tag("a:noFill")
    *parts, own_opacity = channels(colour)
    code, opacity = bytes(map(round, parts)).hex(), opacity * own_opacity
    alpha = setting("a:alpha", round(opacity * 100_000)) if opacity < 1 else ""
    role = ROLES.get(f"#{code}")
    return tag("a:solidFill", tag("a:schemeClr" if role else "a:srgbClr", alpha, val=role or code.upper()))


def outline(
    colour: str | None, width: float = 1, dash: str = "solid", opacity: float = 1, name: str = "a:ln"
) -> Markup:
    style = setting("a:prstDash", DASHES[dash]) if dash in DASHES else ""
    return tag(name, fill(colour if width else None, opacity), style, tag("a:round"), w=emu(width))


def text_style(name: str, run: Run, *fonts: Markup, **attributes: object) -> Markup:
    attributes |= {"sz": round(max(run.size, 1) * 100) if run.size else None, "b": int(run.bold)}
    return tag(name, run.colour and fill(run.colour), *fonts, strike="sngStrike" * run.struck, **attributes)


def paragraph(runs: Iterable[Run], align: str = "") -> Markup:
    runs = list(runs)
    written = (
        tag("a:r", text_style("a:rPr", run, lang=language_of(run.text)), tag("a:t", printable(run.text)))
        for run in runs
        if run.text
    )
    ending = text_style("a:endParaRPr", Run("", runs[-1].size if runs else 0))  # the height of an empty line
    return tag("a:p", tag("a:pPr", algn=align), *written, ending)


def language_of(text: str) -> str:
    """A text's language tag, which decides how PowerPoint breaks lines and checks spelling."""
    return "zh-CN" if re.search("[\u3000-\u9fff\uff00-\uffef]", text) else "en-GB"


def text_body(
    paragraphs: Iterable[Markup], anchor: str = "ctr", wraps: bool = True, name: str = "p:txBody"
) -> Markup:
    insets = dict.fromkeys(("lIns", "tIns", "rIns", "bIns"), 0)
    frame = tag("a:bodyPr", wrap="square" if wraps else "none", anchor=anchor, **insets)
    return tag(name, frame, tag("a:lstStyle"), *(list(paragraphs) or [paragraph([])]))
