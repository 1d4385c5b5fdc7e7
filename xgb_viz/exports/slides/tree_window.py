"""Which part of a tree a slide has room for, and where its nodes go."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from xgb_core.trace import Node, Tree
from xgb_viz.exports.slides.canvas import around
from xgb_viz.steps import TreeStyle
from xgb_viz.text.words import Words
from xgb_viz.trees.data_tree import data_tree
from xgb_viz.trees.diagram_options import DiagramOptions, branches, drawn_nodes
from xgb_viz.trees.dot import box_lines, line_size
from xgb_viz.trees.node_states import State
from xgb_viz.trees.node_text import width_of
from xgb_viz.trees.shapes import Group
from xgb_viz.trees.tree_layout import Frame, placed

LEAST_SCALE, LARGEST_SCALE = 0.77, 1.5  # a node's test is then set at 10 pt or more
MOST_LEVELS, MOST_NODES = 6, 31  # more could never be read
ANSWER_SIZE = 11.0
BOX_PADDING, BOX_GAPS = (12, 10), (8.0, 34.0)
LEGEND_HEIGHT = 36.0


class Window(NamedTuple):
    options: DiagramOptions
    nodes: list[Group]  # those that have grown; a box of text has no shapes
    legend: list[Group]

    @property
    def extent(self) -> Frame:
        return around(
            corner
            for each in self.nodes
            for corner in (each.frame[:2], (each.frame.right, each.frame.bottom))
        )

    def scale_in(self, frame: Frame) -> float:
        height = frame.height - LEGEND_HEIGHT * bool(self.legend)
        return min(frame.width / self.extent.width, height / self.extent.height, LARGEST_SCALE)


def window(tree: Tree, look: DiagramOptions, states: Sequence[State], focus: Node, frame: Frame) -> Window:
    """The whole tree if it can be read, and otherwise as many levels as can, around the node in focus."""
    for options in choices(tree, look, focus):
        if len(drawn_nodes(tree, options)) <= MOST_NODES:
            found = laid_out(tree, options, states)
            if found.scale_in(frame) >= LEAST_SCALE:
                break
    return found


def choices(tree: Tree, look: DiagramOptions, focus: Node) -> Iterator[DiagramOptions]:
    """The windows to try, with fewer and fewer levels. Each ends at the focus or its children."""
    yield look
    for levels in range(min(MOST_LEVELS, max(node.depth for node in tree.grown) - 1), 0, -1):
        top = max(focus.depth + bool(focus.children) - levels, 0)
        yield replace(look, root=focus.lineage[top].id, max_depth=levels)


def laid_out(tree: Tree, options: DiagramOptions, states: Sequence[State]) -> Window:
    if options.style == TreeStyle.DATA:
        picture = data_tree(tree, options, states)
        return Window(
            options, *([each for each in picture.groups if each.kind == kind] for kind in ("node", "key"))
        )
    lines, words = box_lines(tree, options), Words(options.language)
    forks = {
        node: fork for node in lines if (fork := branches(Node(tree, node), words)) and fork[0][0].id in lines
    }
    answers = {child.id: ANSWER_SIZE * width_of(answer) for fork in forks.values() for child, answer in fork}
    sizes = {}
    for node, own in lines.items():
        widths, heights = zip((36, 0), *map(line_size, own), strict=True)
        sizes[node] = (
            max(*widths, 2 * answers.get(node, 0)) + BOX_PADDING[0],
            max(sum(heights), 14) + BOX_PADDING[1],
        )
    frames = placed(
        sizes, {node: [child.id for child, _ in fork] for node, fork in forks.items()}, "down", BOX_GAPS
    )
    groups = [
        Group("node", node, frame, []) for node, frame in frames.items() if states[node] is not State.ABSENT
    ]
    return Window(options, groups, [])
