"""The edges of a tree with its data: ribbons as wide as their rows, in the colours of those rows."""

from collections.abc import Iterable

import numpy as np

from xgb_core.support.arrays import Floats
from xgb_viz.trees.node_text import width_of, wrapped
from xgb_viz.trees.shapes import Area, Label
from xgb_viz.trees.tree_layout import Frame

WIDEST, NARROWEST = 28.0, 1.0  # for all the rows of the first node, and for none
ANSWER_SIZE, ANSWER_EMS = 10.0, 4.2
STEPS = np.linspace(0, 1, 13)[:, None]


def course(parent: Frame, child: Frame, first: bool, width: float, neighbours: Iterable[Frame]) -> Floats:
    """The middle line of a ribbon, in a tree that grows downwards.

    It leaves by the parent's side if the child lies well beyond it and no neighbour is in the way.
    """
    end, way = np.array([child.middle, child.y]), -1 if first else 1
    side = parent.x if first else parent.right
    near, far = sorted((side, child.middle + way * width / 2))
    is_clear = not any(other.x < far and near < other.right for other in neighbours if other != parent)
    if is_clear and way * (child.middle - side) > width / 2 + 6:
        start = np.array([side, parent.y + parent.height * 0.6])
        controls = (
            [start[0] + 0.6 * (end[0] - start[0]), start[1]],
            [end[0], end[1] - 0.6 * (end[1] - start[1])],
        )
    else:
        inner, outer = width / 2 + 1, max(width / 2 + 1, parent.width / 2 - width / 2 - 7)
        offset = np.clip(0.75 * way * (child.middle - parent.middle), inner, outer)
        start = np.array([parent.middle + way * offset, parent.bottom])
        drop = (end[1] - start[1]) / 2
        controls = [start[0], start[1] + drop], [end[0], end[1] - drop]
    t, (second, third) = STEPS, np.array(controls)
    return (1 - t) ** 3 * start + 3 * t * (1 - t) ** 2 * second + 3 * t**2 * (1 - t) * third + t**3 * end


def strands(line: Floats, width: float, shares: list[tuple[str, float]], opacity: float) -> list[Area]:
    """The strips of a ribbon, side by side along its line, one for each colour."""
    heading = np.gradient(line, axis=0)
    for end in (0, -1):  # a ribbon meets a node squarely
        heading[end] *= abs(heading[end]) == abs(heading[end]).max()
    across = heading[:, ::-1] * (1, -1) / np.hypot(*heading.T)[:, None]
    found, edge = [], -width / 2
    for colour, share in shares:
        if share:
            outline = np.vstack([line + edge * across, (line + (edge + share * width) * across)[::-1]])
            found.append(Area("ribbon", outline.tolist(), colour, opacity))
            edge += share * width
    return found


def answer_width(answer: str) -> float:
    return max(map(width_of, wrapped(answer, ANSWER_EMS))) * ANSWER_SIZE


def answer_labels(line: Floats, width: float, answer: str, first: bool, direction: str) -> list[Label]:
    """The labels "yes" and "no", just before the child, on the outer side of the ribbon."""
    way, (x, y), texts = -1 if first else 1, line[-1], wrapped(answer, ANSWER_EMS)
    height = ANSWER_SIZE * len(texts)
    if direction == "down":
        outermost = way * (way * line[line[:, 1] > y - height - 5, 0]).max()
        x, top, anchor = outermost + way * (width / 2 + 4), y - 3 - height, "end" if first else "start"
    else:
        outermost = way * (way * line[line[:, 0] > x - answer_width(answer) - 4, 1]).max()
        x, top, anchor = x - 3, outermost + way * (width / 2 + 2) - height * first, "end"
    return [
        Label("answer", (x, top + (i + 0.5) * ANSWER_SIZE), text, ANSWER_SIZE, anchor=anchor)
        for i, text in enumerate(texts)
    ]
