"""How large a tree's picture is, and how to divide one that is too large for a page.

Sizes are worked out from the text alone, so the pages are the same whichever fonts a machine has.
"""

from dataclasses import replace

from xgb_core.trace import Tree
from xgb_viz.steps import TreeStyle
from xgb_viz.text.words import Words
from xgb_viz.trees.data_tree import card_frames, forks_of
from xgb_viz.trees.diagram_options import DiagramOptions, drawn_nodes
from xgb_viz.trees.dot import box_lines, line_size
from xgb_viz.trees.node_cards import card_plans
from xgb_viz.trees.node_text import node_lines
from xgb_viz.trees.tree_layout import Size, placed

SMALLEST_SCALE = 0.6  # a test is then set at 7 points
MOST_ON_A_PAGE = 63  # nodes; more never fit, so they need not be laid out to find that out
LEGEND_HEIGHT = 45


def picture_size(tree: Tree, options: DiagramOptions) -> Size:
    """In points. Boxes of text are given the room that a wide, tall font needs."""
    nodes = drawn_nodes(tree, options)
    forks, is_data = forks_of(nodes, Words(options.language)), options.style == TreeStyle.DATA
    if is_data:
        plans = card_plans(tree, nodes, node_lines(tree, options), compact=False)
        frames = card_frames(plans, forks, options.direction, compact=False).values()
    else:
        lines = {node: [*map(line_size, own)] for node, own in box_lines(tree, options).items()}
        sizes: dict[int, Size] = {
            node: (12 + max((w for w, _ in own), default=0), 8 + 1.25 * sum(h for _, h in own))
            for node, own in lines.items()
        }
        children = {node: [child.id for child, _ in fork] for node, fork in forks.items()}
        frames = placed(
            sizes, children, options.direction, (7, 32 if options.direction == "down" else 60)
        ).values()
    width = max(frame.right for frame in frames) - min(frame.x for frame in frames)
    height = max(frame.bottom for frame in frames) - min(frame.y for frame in frames)
    return width + 10, height + 10 + LEGEND_HEIGHT * is_data


def fits(tree: Tree, options: DiagramOptions, room: Size) -> bool:
    """Whether its text can still be read when it is scaled down to this room."""
    if len(drawn_nodes(tree, options)) > MOST_ON_A_PAGE:
        return False
    return all(
        SMALLEST_SCALE * own <= most for own, most in zip(picture_size(tree, options), room, strict=True)
    )


def divided(tree: Tree, options: DiagramOptions, room: Size, first_page: int = 1) -> list[DiagramOptions]:
    """The part of the tree for each page. A node that is cut off names the page on which it continues."""
    parts, pending = [], [options]
    for whole in pending:
        nodes = drawn_nodes(tree, whole)
        top, height = nodes[0].depth, nodes[-1].depth - nodes[0].depth
        levels = height
        while levels > 1 and not fits(tree, replace(whole, max_depth=levels), room):
            levels -= 1
        if levels == height:
            parts.append(whole)
            continue
        # The odd levels go on this page, so that the many pages below it are full.
        levels = height % levels or levels
        parents = {node.lineage[-2].id for node in nodes if node.depth == top + levels + 1}
        below = [node.id for node in nodes if node.id in parents]
        pages = tuple((node, first_page + len(pending) + i) for i, node in enumerate(below))
        parts.append(replace(whole, max_depth=levels, pages=pages))
        left = None if whole.max_depth is None else whole.max_depth - levels
        pending += [replace(whole, root=node, max_depth=left) for node in below]
    return parts
