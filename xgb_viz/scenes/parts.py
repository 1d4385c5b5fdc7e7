"""The pieces that scenes are made of: lines of formula, panels and tables."""

import json
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from markupsafe import Markup

from xgb_viz.charts.figure import Json
from xgb_viz.text.mathml import math

UNKNOWN = "?"
SIGNS = {"circle-open": "○", "diamond": "◆", "triangle-up": "▲", "triangle-down": "▼", "square": "■"}
SIGNS |= {"x": "×", "cross": "+", "star": "★", "line-ew-open": "—"}


class Equation(NamedTuple):
    """A rule in symbols, then the same with this step's numbers. A question shows only the rule."""

    rule: str
    worked: tuple[str, ...]
    values: dict[str, Any]


Line = Equation | Markup


def equation(rule: str, /, *worked: str, **values: Any) -> Equation:
    return Equation(rule, worked, values)


def lines_html(lines: Iterable[Line], veiled: bool = False) -> Markup:
    """Each link of a chain of equals signs is its own element, so that a long chain can wrap."""
    blocks = []
    for line in lines:
        if isinstance(line, Equation):
            worked = (UNKNOWN,) if veiled and line.worked else line.worked
            links = [math(source, **line.values) for source in (line.rule, *(f"= {part}" for part in worked))]
            blocks.append(Markup('<div class="bl-equation">{}</div>').format(Markup().join(links)))
        elif not veiled:
            blocks.append(Markup('<p class="bl-note">{}</p>').format(line))
    return Markup().join(blocks)


def link(text: object, **action: Any) -> Markup:
    """Text that opens when it is clicked."""
    return Markup('<span data-open="{}" tabindex="0" role="button">{}</span>').format(
        json.dumps(action), text
    )


def strong(text: object) -> Markup:
    return Markup("<b>{}</b>").format(text)


def chart_panel(title: str, figure: Json, top: int = 8, **more: Any) -> Json:
    """The legend moves out of the chart into the panel's header, where it takes less room and time."""
    layout, data = figure["layout"], figure["data"]
    named = [
        part for part in data if layout["showlegend"] and part.get("name") and part.get("showlegend", True)
    ]
    notes = [note["text"] for note in layout.get("annotations", ()) if note.get("name") == "sample"]
    key = Markup(" ").join([*map(key_entry, named), *notes])
    layout = (
        layout
        | {"showlegend": False, "margin": layout["margin"] | {"t": top}}
        | ({"annotations": []} if notes else {})
    )
    return {"title": Markup.escape(title), "key": key, "data": data, "layout": layout, **more}


def key_entry(part: Json) -> Markup:
    marker, line = part.get("marker", {}), part.get("line", {})
    if part["type"] == "bar":
        sign, colour = "■", marker.get("line", marker)["color"]
    elif part["mode"] != "lines":
        sign, colour = SIGNS.get(marker["symbol"], "●"), marker.get("color") or line["color"]
    else:
        sign, colour = "—" if line["dash"] == "solid" else "- -", line["color"]
    # A trace's name has been through `figures.label`, so it is escaped already.
    return Markup('<span><b style="color:{}">{}</b> {}</span>').format(colour, sign, Markup(part["name"]))


def markup_panel(title: str, markup: Markup) -> Json:
    """A short table asks for no more room than it needs, in ems."""
    rows = markup.count("</tr>")
    return {"title": Markup.escape(title), "markup": markup} | ({"tall": 2.4 + 1.75 * rows} if rows else {})


def message_panel(title: str, text: str) -> Json:
    return markup_panel(title, Markup('<p class="bl-message">{}</p>').format(text))


class TableRow(NamedTuple):
    cells: Sequence[object]
    action: Json
    style: str = ""  # "chosen" or "faint"


def table(header: Sequence[object], rows: Iterable[TableRow], footer: Sequence[object] = ()) -> Markup:
    def cells(tag: str, texts: Sequence[object]) -> Markup:
        return Markup().join(Markup(f"<{tag}>{{}}</{tag}>").format(text) for text in texts)

    line = Markup('<tr class="{}" data-open="{}" tabindex="0">{}</tr>')
    body = Markup().join(
        line.format(row.style, json.dumps(row.action), cells("td", row.cells)) for row in rows
    )
    foot = Markup("<tfoot><tr>{}</tr></tfoot>").format(cells("td", footer)) if footer else ""
    whole = Markup('<table class="bl-table"><thead><tr>{}</tr></thead><tbody>{}</tbody>{}</table>')
    return whole.format(cells("th", header), body, foot)


def dots(
    x: list[Any], y: list[Any], colour: Any, size: float = 8, symbol: str = "circle", **more: Any
) -> Json:
    marker = {"color": colour, "size": size, "symbol": symbol}
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "marker": marker, "hoverinfo": "y", **more}


def stroke(x: list[Any], y: list[Any], colour: str, dash: str = "solid", **more: Any) -> Json:
    line = {"color": colour, "dash": dash, "width": 2}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": line, "hoverinfo": "skip", **more}


def opening(kind: str, ids: Iterable[int]) -> Json:
    """What makes the points of a chart's trace clickable."""
    return {"customdata": [int(each) for each in ids], "meta": {"opens": kind}}
