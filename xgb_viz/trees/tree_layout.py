"""Where the nodes of a tree go. The Graphviz that comes inside pygraphviz decides."""

import threading
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import pygraphviz

GRAPHVIZ = threading.Lock()  # the C library has global state
POINTS = 72  # to the inch

Size = tuple[float, float]


class Frame(NamedTuple):
    """A rectangle in points, from the top left corner of the picture."""

    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def middle(self) -> float:
        return self.x + self.width / 2

    @property
    def transposed(self) -> "Frame":
        return Frame(self.y, self.x, self.height, self.width)


def render(dot: str, file_format: str, options: str = "") -> bytes:
    with GRAPHVIZ:
        graph = pygraphviz.AGraph(string=dot)
        return bytes(
            graph.draw(format=file_format, prog=graph.graph_attr.get("layout") or "dot", args=options)
        )


def placed(
    sizes: Mapping[int, Size], children: Mapping[int, Sequence[int]], direction: str, gaps: Size
) -> dict[int, Frame]:
    """`sizes` has parents before their children. `gaps` lie between neighbours and between levels.

    The first child goes to the left or, in a tree that grows to the right, above.
    """
    across = int(direction != "down")
    nodes = "".join(f'{node} [label="" width={size[across] / POINTS:.3f}];' for node, size in sizes.items())
    edges = "".join(f"{node} -> {child};" for node in children for child in children[node])
    style = f"ordering=out; splines=none; nodesep={gaps[0] / POINTS:.3f}; node [shape=box fixedsize=true]"
    plain = render(f"digraph {{ {style}; {nodes} {edges} }}", "plain").decode()
    fields = [line.split() for line in plain.splitlines() if line.startswith("node")]
    middles = {int(name): float(x) * POINTS for _, name, x, *_ in fields}

    levels = [[next(iter(sizes))]]
    while below := [child for node in levels[-1] for child in children.get(node, ())]:
        levels.append(below)
    widths = {node: size[across] + gaps[0] for node, size in sizes.items()}
    for level in reversed(levels):
        centre_over_children(level, middles, widths, children)

    # Graphviz centres the nodes of a level. Ours begin on one line, so that their charts line up.
    frames, start = {}, 0.0
    for level in levels:
        for node in level:
            width, height = sizes[node][across], sizes[node][1 - across]
            frames[node] = Frame(middles[node] - width / 2, start, width, height)
        start = max(frames[node].bottom for node in level) + gaps[1]
    return {node: frames[node].transposed if across else frames[node] for node in sizes}


def centre_over_children(
    level: list[int],
    middles: dict[int, float],
    widths: dict[int, float],
    children: Mapping[int, Sequence[int]],
) -> None:
    """Graphviz may leave a parent anywhere above its children. Move each as far as its neighbours allow."""
    for i in (*range(len(level)), *reversed(range(len(level)))):
        node = level[i]
        if own := children.get(node):
            low = [middles[other] + (widths[other] + widths[node]) / 2 for other in level[:i][-1:]]
            high = [middles[other] - (widths[other] + widths[node]) / 2 for other in level[i + 1 : i + 2]]
            middles[node] = min([max([(middles[own[0]] + middles[own[-1]]) / 2, *low]), *high])
