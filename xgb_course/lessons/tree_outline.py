"""A tree in outline, for pictures that compare the shapes of two trees."""

from collections.abc import Callable, Iterator

from xgb_core.trace import Node, Tree
from xgb_viz.charts.figure import Json, figure
from xgb_viz.charts.marks import dots, heading, line, note
from xgb_viz.charts.palette import GAIN, MUTED, faded, signed_colour
from xgb_viz.text.numerals import without_noise

Place = tuple[float, int]  # across, and depth


def places_in(tree: Tree) -> dict[int, Place]:
    """Nodes stand in their order from left to right, so that no two share a column."""

    def in_order(node: Node) -> Iterator[Node]:
        left, right = ([*in_order(child)] for child in node.children) if node.children else ([], [])
        yield from (*left, node, *right)

    return {node.id: (across, node.depth) for across, node in enumerate(in_order(tree.root))}


def tree_outline(
    tree: Tree,
    title: str,
    label: Callable[[Node], str],
    depth: int,
    kept: Callable[[Node], bool] = lambda node: True,
    is_leaf: Callable[[Node], bool] = lambda node: not node.children,
) -> Json:
    """Nodes that are not `kept` are drawn faintly. A split's label is in a box."""
    places, notes = places_in(tree), [heading(title)]
    data: list[Json] = []
    for node in tree.grown:
        (x, y), there = places[node.id], kept(node)
        if node.parent:
            across, down = zip(places[node.parent.id], (x, y), strict=True)
            data.insert(
                0, line(across, down, MUTED, width=2 if there else 1, dash="solid" if there else "dot")
            )
        if not there:
            data.append(dots([x], [y], MUTED, size=14, symbol="circle-open", hoverinfo="skip"))
        elif is_leaf(node):
            data.append(dots([x], [y], signed_colour(without_noise(node.value)), size=16, hoverinfo="skip"))
            notes.append(note(x, y, label(node), size=12, yanchor="top", yshift=-8))
        else:
            notes.append(note(x, y, label(node), "#ffffff", 12, bgcolor=faded(GAIN, 1), borderpad=3))
    across_axis = {"visible": False, "range": [-0.8, len(places) - 0.2]}
    down_axis = {"visible": False, "range": [depth + 0.55, -0.5]}
    return figure(data, across_axis, down_axis, notes, margin={"l": 8, "r": 8, "t": 24, "b": 0})
