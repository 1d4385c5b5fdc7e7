"""Tables and numbers as HTML. Plain values are escaped, and a link sends its action when it is clicked."""

import json
from collections.abc import Iterable
from typing import Any

from markupsafe import Markup


def link(text: object, **action: Any) -> Markup:
    return Markup('<span data-open="{}" tabindex="0" role="button">{}</span>').format(
        json.dumps(action), text
    )


def each(template: str, items: Iterable[object]) -> Markup:
    return Markup().join(Markup(template).format(item) for item in items)


def html_table(head: Iterable[object], lines: Iterable[Iterable[object]]) -> Markup:
    body = each("<tr>{}</tr>", (each("<td>{}</td>", line) for line in lines))
    return Markup('<table class="bl-list"><thead><tr>{}</tr></thead><tbody>{}</tbody></table>').format(
        each('<th scope="col">{}</th>', head), body
    )


def tiles(figures: Iterable[tuple[str, object]]) -> Markup:
    """Headline figures, each under its name."""
    pairs = (Markup("<dt>{}</dt><dd>{}</dd>").format(*pair) for pair in figures)
    return Markup('<dl class="bl-tiles">{}</dl>').format(each("<div>{}</div>", pairs))


def paragraph(*sentences: str) -> Markup:
    text = Markup(" ").join(sentences).replace("。 ", "。")  # Chinese puts no space between sentences
    return Markup('<p class="bl-said">{}</p>').format(text)
