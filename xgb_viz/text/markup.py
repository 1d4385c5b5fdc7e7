"""Text, links and tables as HTML. Every value is escaped, unless it is already `Markup`."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from markupsafe import Markup, escape


def tag(name: str, /, *content: object, **attributes: object) -> Markup:
    """An element around its content. `class_` and `data_open` are written `class` and `data-open`.

    An attribute that is None or empty is left out.
    """
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(value)}"'
        for key, value in attributes.items()
        if value not in (None, "")
    )
    return Markup(f"<{name}{written}>{''.join(map(escape, content))}</{name}>")


def button_attributes(action: Mapping[str, Any]) -> dict[str, object]:
    """They make an element send `action` when it is clicked, or when Enter is pressed on it."""
    return {"data_open": json.dumps(action), "tabindex": 0, "role": "button"}


def link(text: object, **action: Any) -> Markup:
    return tag("span", text, **button_attributes(action))


def strong(text: object) -> Markup:
    return tag("b", text)


def each(template: str, items: Iterable[object]) -> Markup:
    return Markup().join(Markup(template).format(item) for item in items)


class Cell(NamedTuple):
    """A table cell that needs more than its content."""

    content: object
    css_class: str = ""
    span: int | None = None  # in columns
    heads: str = ""  # "row" or "col", for a heading


class TableRow(NamedTuple):
    """A table row that needs more than its cells."""

    cells: Sequence[object]
    action: Mapping[str, Any] | None = None  # what a click on it sends
    css_class: str = ""


def html_table(
    head: Iterable[object],
    rows: Iterable[TableRow | Iterable[object]],
    footer: Sequence[object] = (),
    css_class: str = "bl-list",
) -> Markup:
    sections = [tag("thead", html_row(head, "col")), tag("tbody", *map(html_row, rows))]
    return tag("table", *sections, tag("tfoot", html_row(footer)) if footer else "", class_=css_class)


def html_row(row: TableRow | Iterable[object], heads: str = "") -> Markup:
    cells, action, css_class = row if isinstance(row, TableRow) else TableRow(list(row))
    clicks = {"data_open": json.dumps(action), "tabindex": 0} if action else {}
    return tag("tr", *(html_cell(cell, heads) for cell in cells), class_=css_class, **clicks)


def html_cell(cell: object, heads: str) -> Markup:
    content, css_class, span, own = cell if isinstance(cell, Cell) else Cell(cell)
    return tag("th" if own or heads else "td", content, scope=own or heads, class_=css_class, colspan=span)


def tiles(figures: Iterable[tuple[str, object]]) -> Markup:
    """Headline figures, each under its name."""
    pairs = (tag("div", tag("dt", name), tag("dd", value)) for name, value in figures)
    return tag("dl", *pairs, class_="bl-tiles")


def paragraph(*sentences: str) -> Markup:
    text = Markup(" ").join(sentences).replace("。 ", "。")  # Chinese puts no space between sentences
    return tag("p", text, class_="bl-paragraph")


def shortened(text: object, longest: int = 60) -> str:
    """A name or a category, cut to a length that a picture or a sentence can hold."""
    whole = str(text)
    return whole if len(whole) <= longest else whole[: longest - 1] + "…"
