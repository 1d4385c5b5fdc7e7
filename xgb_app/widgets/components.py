"""Charts, trees and formulas on a page. They are redrawn in place, and report what is clicked."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from xgb_app.routes import routes_address
from xgb_app.state.visitor import place, visitor
from xgb_app.widgets.binding import widget_value
from xgb_core.support.assets import browser_code
from xgb_viz.charts.figure import Json
from xgb_viz.steps import TreeStyle
from xgb_viz.trees.diagram import DiagramOptions

OnOpen = Callable[[Json], object]


@cache
def component(name: str, *scripts: str) -> Any:
    """A component made of files in `assets/browser/`. The last script is the one that Streamlit calls."""
    js, css = browser_code(scripts, ".js"), browser_code(scripts, ".css")
    js = f"const ROUTES = {json.dumps(routes_address())};\n{js}"
    return st.components.v2.component(name, js=js, css=css, isolate_styles=False)


def diagram_options(figures: tuple[str, ...] | None = None, **options: Any) -> DiagramOptions:
    """For a tree in the visitor's language, convention and style."""
    own: dict[str, Any] = {
        "language": visitor().language,
        "convention": place().convention,
        "style": place().tree_style,
    }
    return DiagramOptions(figures, **own | options)


def chart(
    figure: Json, key: str, height: float = 320, on_open: OnOpen | None = None, title: str = ""
) -> None:
    """Draw a chart. `on_open` gets `{what the trace opens: customdata or [x, y]}`.

    The `title` is for the file, if the chart is saved.
    """
    draw_picture({"figure": figure, "height": height, "title": title}, key, on_open)


def picture(markup: str, key: str, height: int | None = None, on_open: OnOpen | None = None) -> None:
    """Draw our own HTML, MathML or SVG, which is not sanitised. A tree with a height can be zoomed.

    `on_open` gets the JSON in the `data-open` attribute of whatever is clicked.
    """
    draw_picture({"markup": str(markup), "height": height}, key, on_open)


def tree_picture(svg: str, key: str, height: int, on_open: OnOpen) -> None:
    """Draw a tree that was made with `diagram_options`. It can be zoomed, and offers the other styles."""
    draw_picture({"markup": svg, "height": height, "styles": True}, key, on_open)


def viewer_height(svg: str) -> int:
    """Enough for all the levels of a tree to be read, so that it is the page that scrolls."""
    height = svg.split('viewBox="', 1)[1].split('"', 1)[0].split()[-1]
    return round(0.85 * float(height)) + 30


def draw_picture(data: Json, key: str, on_open: OnOpen | None) -> None:
    def opened() -> None:
        if on_open and (action := widget_value(key).get("open")):
            on_open(action)

    def restyled() -> None:
        place().tree_style = TreeStyle(widget_value(key).get("style") or place().tree_style)

    styles = "pictures.css", "tree.css", "results.css"
    draw = component(
        "picture", *styles, "pictures.js", "tree_motion.js", "tree_viewer.js", "picture_component.js"
    )
    draw(key=key, data=data | {"opens": on_open is not None}, on_open_change=opened, on_style_change=restyled)
