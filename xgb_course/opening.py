"""The opening: a real run on one feature, as a picture that assets/browser/opening.js plays round by round.

It is drawn as plain SVG, so that it shows at once. The app and the static course share it.
"""

import json
from collections.abc import Mapping
from functools import cache

import numpy as np
from markupsafe import Markup

from xgb_core import fit, load_dataset
from xgb_core.trace import Trace
from xgb_core.trace.model import ModelTree
from xgb_viz.charts.figure import Json
from xgb_viz.charts.palette import MODEL, NEGATIVE, POSITIVE, signed_colour
from xgb_viz.text.markup import button_attributes, tag
from xgb_viz.text.words import Words

SCRIPTS = ("opening.css", "opening.js")
WAYS_IN = ("learn", "step", "own")
HOURS, MOST_BIKES = 24, 400  # the ends of the chart's axes
ROUNDS = 12


@cache
def opening_run() -> Trace:
    """The bikes hired in each hour of an average working day: a curve that everyone knows."""
    table, bikes = load_dataset("bike_sharing")
    by_hour = bikes[table["workingday"] == 1].groupby(table["hr"]).mean().round()
    return fit(by_hour.index.to_frame(), by_hour, n_estimators=ROUNDS, max_depth=2, eta=0.7, reg_lambda=0)


def opening_html(words: Words, addresses: Mapping[str, str] | None = None) -> Markup:
    """`addresses` makes links of the ways in that it names. Without it each sends `{"way": name}`."""
    sentences = (tag("p", words(f"opening.{name}")) for name in ("tree", "boosting", "boostlab"))
    ways = (way_in(name, words, addresses) for name in addresses or WAYS_IN)
    return tag(
        "div",
        tag("header", tag("h1", "Boostlab"), *sentences),
        moving_figure(opening_run(), words),
        tag("nav", *ways, aria_label=words("opening.ways")),
        class_="bl-opening",
        style=f"--model: {MODEL}; --up: {POSITIVE}; --down: {NEGATIVE}",
    )


def way_in(name: str, words: Words, addresses: Mapping[str, str] | None) -> Markup:
    action = {"href": addresses[name]} if addresses else button_attributes({"way": name})
    title, about = words(f"opening.{name}.title"), words(f"opening.{name}.about")
    return tag("a", tag("b", title), tag("span", about), data_way=name, **action)


def moving_figure(trace: Trace, words: Words) -> Markup:
    legend = (tag("span", words(f"opening.{name}"), class_=name) for name in ("dots", "line", "sticks"))
    rounds = {"dots": heights(trace.problem.train.y[:, 0]), "frames": frames(trace, words)}
    return tag(
        "figure",
        tag("figcaption", tag("b", words("opening.title")), tag("div", *legend)),
        empty_chart(words),
        tag("p", class_="bl-opening-says"),
        sum_of_trees(trace, words),
        tag("small", words("opening.credit")),
        data_rounds=json.dumps(rounds),
    )


def heights(bikes: np.ndarray) -> list[float]:
    """In hundredths of the chart's height, from its top."""
    return list((100 - 100 * bikes.astype(float) / MOST_BIKES).round(2).tolist())


def frames(trace: Trace, words: Words) -> list[Json]:
    """The fit after 0, 1, 2, … trees."""
    rows, found = trace.problem.train, []
    for count, margin in enumerate(trace.model.staged_margins(rows.X)):
        miss = round(float(np.abs(rows.y - margin).mean()))
        said = {0: "start", 1: "first", ROUNDS: "last"}.get(count, "next")
        found.append({"fit": heights(margin[:, 0]), "says": words(f"opening.{said}", count=count, miss=miss)})
    return found


def empty_chart(words: Words) -> Markup:
    """The labels are HTML, so that they keep their size when the chart is stretched."""
    across = (
        tag("span", f"{hour}:00", class_="hour", style=f"left: {100 * (hour + 0.5) / HOURS:.2f}%")
        for hour in range(0, HOURS, 4)
    )
    up = (
        tag("span", bikes, class_="bikes", style=f"bottom: {100 * bikes / MOST_BIKES:.0f}%")
        for bikes in range(0, MOST_BIKES + 1, 100)
    )
    paths = (tag("path", class_=name) for name in ("raised", "lowered", "short", "over", "line", "dots"))
    box = {"viewBox": f"0 0 {HOURS} 100", "preserveAspectRatio": "none"}
    svg = tag("svg", *paths, role="img", aria_label=words("opening.described"), **box)
    return tag("div", *up, *across, svg, class_="bl-opening-chart")


def sum_of_trees(trace: Trace, words: Words) -> Markup:
    base = tag("b", round(float(trace.model.base_score[0])))
    terms = [tag("button", base, tag("span", words("opening.base")), class_="term")]
    for count, tree in enumerate(trace.model.trees, 1):
        name = tag("span", words("opening.tree_number", count=count))
        terms.append(tag("button", tiny_tree(tree), name, class_="term"))
    pause = tag("button", class_="pause", data_pause=words("opening.pause"), data_play=words("opening.play"))
    return tag("div", *terms, pause, class_="bl-opening-sum")


def tiny_tree(tree: ModelTree) -> Markup:
    """A leaf's colour says which way it moves the prediction, and its size how far."""
    branches, leaves = [], []
    pending = [(0, 24.0, 3.0, 11.0)]
    while pending:
        node_id, x, y, spread = pending.pop()
        node = tree.nodes[node_id]
        if node.split and node.children:
            for child, across in zip(node.children, (x - spread, x + spread), strict=True):
                branches.append(f"M{x} {y}L{across} {y + 13}")
                pending.append((child, across, y + 13, spread / 2))
        else:
            value = node.value or 0
            radius = f"{2 + min(abs(value) ** 0.5 / 3, 3.4):.1f}"
            leaves.append(tag("circle", cx=x, cy=y, r=radius, fill=signed_colour(value)))
    return tag("svg", tag("path", d="".join(branches)), *leaves, viewBox="0 0 48 36", aria_hidden="true")
