"""A scene as the page shows it: its text as HTML, its formulas as MathML, and its panels as JSON."""

import json
from collections.abc import Iterable

from markupsafe import Markup, escape

from xgb_viz.charts.figure import Json
from xgb_viz.charts.panels import ChartPanel, MessagePanel, Panel, TablePanel, stage_json
from xgb_viz.formulas.formula import Equation
from xgb_viz.scenes.view import Line, Scene
from xgb_viz.stage.guide import with_symbols_marked
from xgb_viz.text.markup import link, strong, tag
from xgb_viz.text.mathml import math
from xgb_viz.text.rich import Chip, ColourScale, Menu, Openable, Pager, Strong, Text


def scene_json(scene: Scene) -> Json:
    """What assets/browser/scene.js draws."""
    panels = {name: panel and panel_json(panel) for name, panel in scene.panels._asdict().items()}
    return scene._asdict() | {
        "sentence": html(scene.sentence),
        "why": html(scene.why),
        "lines": lines_html(scene.lines),
        "panels": panels,
    }


def html(content: object) -> Markup:
    return escape(marked_up(content))


def marked_up(content: object) -> object:
    """Rich text as HTML. Any other value is left as it is, since a template may format it further."""
    match content:
        case Text(template, values):
            return with_symbols_marked(template).format(
                **{name: marked_up(value) for name, value in values.items()}
            )
        case Strong(inner):
            return strong(html(inner))
        case Openable(inner, action):
            return link(html(inner), **action)
        case Pager(back, forward, label):
            return tag("span", link("‹", **back), label, link("›", **forward), class_="bl-pager")
        case Menu(label, options, chosen):
            items = (
                tag("option", name, value=json.dumps(action), selected="selected" * (i == chosen))
                for i, (name, action) in enumerate(options)
            )
            return tag("select", *items, aria_label=label)
        case Chip(name, faint):
            return tag("span", name, class_="bl-chip" + " faint" * faint)
        case ColourScale(name, low, high):
            return tag("span", f"{name} {low}", tag("i"), high, class_="bl-scale")
    return content


def lines_html(lines: Iterable[Line]) -> Markup:
    return Markup().join(
        equation_html(line) if isinstance(line, Equation) else tag("p", html(line), class_="bl-note")
        for line in lines
    )


def equation_html(equation: Equation) -> Markup:
    """Each link of a chain of equals signs is its own element, so that a long chain can wrap."""
    return tag("div", *(math(source, **equation.values) for source in equation.links), class_="bl-equation")


def panel_json(panel: Panel) -> Json:
    match panel:
        case ChartPanel():
            panel = panel._replace(legend=html(panel.legend))
        case TablePanel():
            panel = panel._replace(
                rows=[row._replace(cells=[*map(marked_up, row.cells)]) for row in panel.rows]
            )
        case MessagePanel():
            panel = panel._replace(text=marked_up(panel.text))
    return stage_json(panel._replace(title=html(panel.title)))
