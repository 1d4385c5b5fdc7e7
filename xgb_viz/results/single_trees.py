"""The single trees behind a fit, as small pictures over the same features."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby, pairwise

import numpy as np
from markupsafe import Markup

from xgb_core.support.arrays import Floats
from xgb_core.support.errors import InputError
from xgb_core.trace import Node, Trace
from xgb_viz.charts.fit_chart import feature_axis, typical_row
from xgb_viz.charts.palette import MUTED, signed_colour
from xgb_viz.results.importance import importance_table
from xgb_viz.results.requirements import require_trees
from xgb_viz.steps import Stage, Step
from xgb_viz.text.markup import button_attributes, tag
from xgb_viz.text.numerals import numeral
from xgb_viz.text.words import Words

MOST_TILES = 200
WIDTH, HEIGHT = 100, 66
Box = dict[int, tuple[float, float]]  # by column: from a low value up to, but not including, a high one


def strongest_columns(trace: Trace) -> tuple[int, ...]:
    """The features to draw over at first: a small table's own, or the two with the most gain."""
    columns = list(range(len(trace.problem.features)))
    if len(columns) > 2:
        with suppress(InputError):  # no splits to go by
            columns = importance_table(trace, len(trace.rounds)).index.tolist() + columns
    return tuple(dict.fromkeys(columns))[:2]


def whole_box(trace: Trace, columns: tuple[int, ...]) -> Box:
    spans = {column: feature_axis(trace, column)["range"] for column in columns}
    return {column: (low, high) for column, (low, high) in spans.items()}


def regions(node: Node, box: Box, others: Floats) -> Iterator[tuple[Box, float]]:
    """The pieces into which a tree cuts a box, each with its leaf's value. `others` fills in the row."""
    if not (split := node.split):
        yield box, node.value
    elif split.column not in box:
        yield from regions(node.children[0 if split.goes_left(others[split.column]) else 1], box, others)
    elif split.categories is not None:  # each category is a strip around its code
        low, high = box[split.column]
        for left, strips in groupby(np.arange(low, high) + 0.5, lambda code: bool(split.goes_left(code))):
            codes = list(strips)
            strip = {split.column: (codes[0] - 0.5, codes[-1] + 0.5)}
            yield from regions(node.children[0 if left else 1], box | strip, others)
    else:
        low, high = box[split.column]
        for start, end in pairwise([low, *[split.threshold] * (low < split.threshold < high), high]):
            child = node.children[0 if split.goes_left(np.array(start)) else 1]
            yield from regions(child, box | {split.column: (start, end)}, others)


def tree_tiles(trace: Trace, rounds: int, columns: tuple[int, ...], k: int, words: Words) -> Markup:
    """The base margin and each tree up to `rounds`, all on one scale. A click opens its step."""
    require_trees(trace)
    whole, others = whole_box(trace, columns), typical_row(trace)
    first = max(rounds - MOST_TILES, 0)
    trees = [list(regions(each.trees[k].root, whole, others)) for each in trace.rounds[first:rounds]]
    largest = max((abs(value) for pieces in trees for _, value in pieces), default=0) or 1

    def tile(count: int, name: str, shapes: str, values: str) -> Markup:
        step = Step(count - 1, k, Stage.LEAVES) if count else Step()
        drawing = tag("svg", Markup(shapes), viewBox=f"0 0 {WIDTH} {HEIGHT}", aria_hidden="true")
        caption = tag("figcaption", name, tag("small", values))
        return tag("figure", drawing, caption, **button_attributes({"step": step}))

    tiles = [tile(0, words("results.base"), centred_text(numeral(trace.base_margin[k])), "")]
    if first:
        tiles.append(tile(first, words("results.earlier_trees", rounds=first), centred_text("…"), ""))
    for count, pieces in enumerate(trees, first + 1):
        shapes = "".join(patch(box, whole, value / largest) for box, value in pieces)
        ends = (numeral(end(value for _, value in pieces), 2, signed=True) for end in (min, max))
        tiles.append(
            tile(count, words("results.plus_tree", rounds=count), shapes, " … ".join(dict.fromkeys(ends)))
        )
    return tag("div", *tiles, class_="bl-tree-tiles")


def centred_text(text: str) -> str:
    return (
        f'<text x="{WIDTH / 2}" y="{HEIGHT / 2 + 6}" text-anchor="middle" fill="currentColor">{text}</text>'
    )


def patch(box: Box, whole: Box, share: float) -> str:
    """Over one feature, a bar up or down from zero. Over two, a coloured area with its sign on it."""
    (left, right), *rest = (
        [(end - low) / (high - low) for end in box[column]] for column, (low, high) in whole.items()
    )
    bottom, top = rest[0] if rest else sorted((0.5, 0.5 + share * 0.48))
    x, y, width, height = left * WIDTH, (1 - top) * HEIGHT, (right - left) * WIDTH, (top - bottom) * HEIGHT
    opacity = 0.9 * abs(share) ** 0.5 if rest else 0.9
    shape = (
        f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{max(height, 0.4):.1f}" '
        f'fill="{signed_colour(share)}" fill-opacity="{opacity:.2f}" stroke="{MUTED}" stroke-width=".3"/>'
    )
    if rest and share and min(width, height) > 12:
        place = f'x="{x + width / 2:.0f}" y="{y + height / 2 + 4:.0f}" font-size="12" text-anchor="middle"'
        shape += f'<text {place} fill="currentColor">{"+" if share > 0 else "−"}</text>'
    return shape
