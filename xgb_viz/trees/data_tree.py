"""A tree that shows its data: cards with charts, joined by ribbons, above a legend."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xgb_core.support.arrays import Floats
from xgb_core.trace import Node, Tree
from xgb_viz.charts.palette import MUTED, NEGATIVE, POSITIVE
from xgb_viz.formulas.textbooks import textbook_of
from xgb_viz.steps import Answer
from xgb_viz.text.words import Words
from xgb_viz.trees import ribbons
from xgb_viz.trees.diagram_options import DiagramOptions, branches, drawn_nodes
from xgb_viz.trees.node_cards import Card, CardPlan, card, card_plans
from xgb_viz.trees.node_states import State, Told
from xgb_viz.trees.node_text import node_lines, width_of
from xgb_viz.trees.shapes import Group, Label, Shape
from xgb_viz.trees.tree_layout import Frame, placed
from xgb_viz.trees.tree_legend import legend
from xgb_viz.trees.tree_rows import TreeRows, tree_rows

MARGIN = 5.0
# Between neighbours and between levels, by whether the tree is compact.
GAPS = {False: (9.0, 36.0), True: (6.0, 24.0)}
# Beyond so many dots, a sample of the rows is drawn. A file can hold more than a page, sent at each step.
DOTS_IN_A_TREE, FEWEST_DOTS, MOST_DOTS = {False: 12_000, True: 5000}, 50, 700
TRAVELLERS = 36  # rows that are seen to leave a node when it splits
ORIGIN = Frame(0.0, 0.0, 0.0, 0.0)


class DataTree(NamedTuple):
    width: float
    height: float
    groups: list[Group]  # edges, nodes, then the legend
    courses: dict[int, Floats]  # the middle line of the edge into each node
    widths: dict[int, float]  # of that edge
    journeys: dict[
        int, Floats
    ]  # for some rows on that edge: x and y in the parent, in the child, and 1 if up


def data_tree(
    tree: Tree,
    options: DiagramOptions,
    states: Sequence[State],
    told: Told | None = None,
    growing: bool = False,
) -> DataTree:
    """What is absent in `states` is left out, but keeps its place."""
    nodes, words = drawn_nodes(tree, options, told), Words(options.language)
    data, lines = tree_rows(tree, nodes), node_lines(tree, options, told)
    top, plans = nodes[0], card_plans(tree, nodes, lines, compact=growing)
    forks = forks_of(nodes, words)
    frames = card_frames(plans, forks, options.direction, compact=growing)

    most_dots = int(np.clip(DOTS_IN_A_TREE[growing] // max(len(nodes), 15), FEWEST_DOTS, MOST_DOTS))
    values = {leaf.id: textbook_of(tree.trace).held(leaf)[1] for leaf in tree.leaves}
    largest = max(map(abs, values.values())) or 1
    secret = told and Answer.WEIGHT in told.hidden  # a leaf's colour tells its value
    cards = {
        node.id: card(
            node, plans[node.id], states[node.id], data, most_dots,
            None if secret else values.get(node.id, 0) / largest, words, growing,
        )
        for node in nodes
        if states[node.id] is not State.ABSENT
    }  # fmt: skip

    edges, courses, widths, journeys, reach = [], {}, {}, {}, []
    for parent, children in forks.items():
        level = [frames[node.id] for node in nodes if node.depth == Node(tree, parent).depth]
        for first, (child, answer) in zip((True, False), children, strict=True):
            width = ribbon_width(child, top, data)
            line = ribbon_course(frames[parent], frames[child.id], first, width, level, options.direction)
            labels = ribbons.answer_labels(line, width, answer, first, options.direction)
            reach += [x for label in labels for x in extent(label)]
            if child.id in cards:
                shapes = [*ribbon(line, width, data, child), *labels]
                edges.append(Group("edge", child.id, ORIGIN, shapes))
                courses[child.id], widths[child.id] = line, width
            if growing:
                journeys[child.id] = journey(data, parent, child.id, cards, frames)
    groups = [*edges, *(Group("node", node, frames[node], each.shapes) for node, each in cards.items())]

    groups = [group._replace(faded=states[group.node] is State.REMOVED) for group in groups]

    left = min([*reach, *(frame.x for frame in frames.values())])
    right = max([*reach, *(frame.right for frame in frames.values())])
    sampled = any(each.is_sample for each in cards.values())
    keys, key_width, key_height = legend(tree, data, words, right - left, sampled)
    width, bottom = max(right - left, key_width), max(frame.bottom for frame in frames.values()) + MARGIN
    across = MARGIN + (width - (right - left)) / 2 - left
    groups = [moved(group, across, MARGIN) for group in groups]
    groups += [moved(key, MARGIN + (width - key_width) / 2, bottom + 8) for key in keys]
    shift = np.array([across, MARGIN])
    courses = {node: line + shift for node, line in courses.items()}
    journeys = {node: ends + np.array([*shift, *shift, 0]) for node, ends in journeys.items()}
    size = round(width + 2 * MARGIN), round(bottom + 8 + key_height + MARGIN)
    return DataTree(*size, groups, courses, widths, journeys)


def forks_of(nodes: list[Node], words: Words) -> dict[int, list[tuple[Node, str]]]:
    drawn = {node.id for node in nodes}
    return {
        node.id: branches(node, words) for node in nodes if node.children and node.children[0].id in drawn
    }


def card_frames(
    plans: dict[int, CardPlan], forks: dict[int, list[tuple[Node, str]]], direction: str, compact: bool
) -> dict[int, Frame]:
    """Each node has room above it, or before it, for the answer that leads to it."""
    answers = {child.id: ribbons.answer_width(answer) for fork in forks.values() for child, answer in fork}
    children = {node: [child.id for child, _ in fork] for node, fork in forks.items()}
    sizes = {node: plan.size for node, plan in plans.items()}
    if direction != "down":
        return placed(sizes, children, direction, (GAPS[compact][0], 30 + max(answers.values(), default=0)))
    roomy = {node: (max(w, 2 * answers.get(node, 0) + 8), h) for node, (w, h) in sizes.items()}
    frames = placed(roomy, children, direction, GAPS[compact])
    return {node: Frame(frames[node].middle - w / 2, frames[node].y, w, h) for node, (w, h) in sizes.items()}


def ribbon_width(node: Node, top: Node, data: TreeRows) -> float:
    """A model without rows still knows each node's cover."""
    rows, all_rows = len(data.by_node[node.id]), len(data.by_node[top.id])
    share = rows / all_rows if all_rows else node.H / top.H if top.H > 0 and not len(data.up) else 0
    return max(ribbons.NARROWEST, ribbons.WIDEST * share)


def ribbon_course(
    parent: Frame, child: Frame, first: bool, width: float, level: list[Frame], direction: str
) -> Floats:
    if direction == "down":
        return ribbons.course(parent, child, first, width, level)
    neighbours = [frame.transposed for frame in level]
    return ribbons.course(parent.transposed, child.transposed, first, width, neighbours)[:, ::-1]


def ribbon(line: Floats, width: float, data: TreeRows, child: Node) -> list[Shape]:
    rows = data.by_node[child.id]
    up = float(data.up[rows].mean()) if len(rows) and data.labelled else None
    shares = [(MUTED, 1.0)] if up is None else [(NEGATIVE, 1 - up), (POSITIVE, up)]
    return [*ribbons.strands(line, width, shares, 0.6 if width > 3 else 0.9)]


def journey(
    data: TreeRows, parent: int, child: int, cards: dict[int, Card], frames: dict[int, Frame]
) -> Floats:
    start, end = cards[parent].along, cards[child].gathered
    if not (start and end):
        return np.empty((0, 5))
    # Rows keep their order as they are divided, so a parent's first rows are its children's first.
    leaving = data.by_node[parent][:TRAVELLERS]
    own = np.flatnonzero(np.isin(leaving, data.by_node[child][:TRAVELLERS]))[: len(end.places)]
    ends = start.places[own] + frames[parent][:2], end.places[: len(own)] + frames[child][:2]
    return np.column_stack([*ends, data.up[leaving[own]]])


def extent(label: Label) -> tuple[float, float]:
    length = width_of(label.text) * label.size
    return label.at[0], label.at[0] + (length if label.anchor == "start" else -length)


def moved(group: Group, across: float, down: float) -> Group:
    return group._replace(frame=group.frame._replace(x=group.frame.x + across, y=group.frame.y + down))
