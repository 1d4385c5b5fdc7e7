"""The panels that scenes and lessons are made of. They hold data, and `stage_json` renders them last.

A title, a legend or a cell may be rich text (text/rich.py), which stage/rendering.py marks up first.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup, escape

from xgb_viz.charts.figure import Json
from xgb_viz.text.markup import TableRow, html_table, tag

LEGEND_SIGNS = {"circle-open": "○", "diamond": "◆", "triangle-up": "▲", "triangle-down": "▼", "square": "■"}
LEGEND_SIGNS |= {"x": "×", "cross": "+", "star": "★", "line-ew-open": "—"}
EM = 14  # in pixels, at the usual size of text


class Scrolling(NamedTuple):
    """A chart with a line for each feature shows as many lines as fit, around the one in focus."""

    lines: int
    focus: int


class ChartPanel(NamedTuple):
    figure: Json
    title: object = ""
    height: float = 0  # in pixels; on the stage, the most that it asks for, if it is set
    width: float = 1  # relative to the other panels in its row
    top: int = 8  # the margin above the plot once the stage has moved the legend out, in pixels
    legend: object = ""  # it follows the entries of the named marks
    scrolling: Scrolling | None = None


class TablePanel(NamedTuple):
    head: Sequence[object]
    rows: Sequence[TableRow]
    title: object = ""
    footer: Sequence[object] = ()


class TreePanel(NamedTuple):
    """One drawing serves all the steps of a tree. The other fields say what to show of it, by node id."""

    svg: str
    title: object
    states: Mapping[int, str]
    badges: Mapping[int, str]
    lit: Sequence[int]
    focus: int


class MessagePanel(NamedTuple):
    """A sentence in place of a picture. `Markup` is shown as it is."""

    text: object
    title: object = ""


Panel = ChartPanel | TablePanel | TreePanel | MessagePanel


def stage_json(panel: Panel) -> Json:
    """What assets/browser/scene.js draws. `tall` is the room that a panel asks for, in ems."""
    match panel:
        case ChartPanel():
            content = chart_json(panel)
        case TablePanel(head, rows, _, footer):
            count = 1 + len(rows) + bool(footer)
            content = {"markup": html_table(head, rows, footer, "bl-table"), "tall": 2.4 + 1.75 * count}
        case TreePanel():
            content = panel._asdict()
        case MessagePanel(text):
            content = {"markup": text if isinstance(text, Markup) else tag("p", text, class_="bl-message")}
    return content | {"title": escape(panel.title)}


def chart_json(panel: ChartPanel) -> Json:
    """The legend moves out of the chart into the panel's header, where it takes less room and time."""
    layout, data = panel.figure["layout"], panel.figure["data"]
    named = [
        mark for mark in data if layout["showlegend"] and mark.get("name") and mark.get("showlegend", True)
    ]
    notes = [note["text"] for note in layout.get("annotations", ()) if note.get("name") == "sample"]
    key = Markup(" ").join([*map(legend_entry, named), *notes, *filter(None, [escape(panel.legend)])])
    layout = layout | {"showlegend": False, "margin": layout["margin"] | {"t": panel.top}}
    content = {"key": key, "data": data, "layout": layout | ({"annotations": []} if notes else {})}
    if panel.height:
        content["tall"] = panel.height / EM
    if panel.scrolling:
        content |= {"lines": panel.scrolling.lines, "line": panel.scrolling.focus}
    return content


def legend_entry(mark: Json) -> Markup:
    marker, line = mark.get("marker", {}), mark.get("line", {})
    if mark["type"] == "bar":
        sign, colour = "■", marker.get("line", marker)["color"]
    elif mark["mode"] != "lines":
        sign, colour = LEGEND_SIGNS.get(marker["symbol"], "●"), marker.get("color") or line["color"]
    else:
        sign, colour = "—" if line["dash"] == "solid" else "- -", line["color"]
    # A mark's name has been through `figure.label`, so it is escaped already.
    return tag("span", tag("b", sign, style=f"color:{colour}"), " ", Markup(mark["name"]))
