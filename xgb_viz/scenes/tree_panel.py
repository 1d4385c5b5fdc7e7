"""The tree as far as it has grown.

One drawing serves all its steps, and a scene only says what to show of it. But its layout would give answers
away, so while those are held back each step has its own.
"""

from xgb_viz.charts.figure import Json
from xgb_viz.charts.panels import Panel, TreePanel
from xgb_viz.scenes.focus import Focus
from xgb_viz.scenes.split_stage import waiting
from xgb_viz.steps import Stage, TreeStyle
from xgb_viz.text.numerals import numeral
from xgb_viz.text.rich import joined
from xgb_viz.trees.diagram import DiagramOptions, tree_svg
from xgb_viz.trees.diagram_options import drawn_nodes
from xgb_viz.trees.node_states import State

FEW_NODES = 7  # so small a tree has room for G and H beside its data
# Of a tree with more nodes, only the levels around the node in focus are drawn, with the path down to them.
# While it grows they are few, so that a node's children are never far from it.
MOST_GROWING, GROWING_LEVELS = 31, 3
MOST_NODES, LEVELS = 255, 5


def diagram_options(focus: Focus, count: int) -> DiagramOptions:
    display, depth = focus.display, focus.node.depth
    options: Json = {
        "language": display.language,
        "convention": display.convention,
        "style": display.tree_style,
    }
    if display.tree_style is TreeStyle.DATA and count <= FEW_NODES:
        options["figures"] = ("gain", "sums", "rows")
    if focus.step.stage is Stage.SPLIT and count > MOST_GROWING:
        options |= {
            "root": focus.node.lineage[depth - depth % GROWING_LEVELS].id,
            "max_depth": GROWING_LEVELS,
        }
    elif count > MOST_NODES:
        top = max(depth - 1, 0) // (LEVELS - 1) * (LEVELS - 1)
        options |= {"root": focus.node.lineage[top].id, "max_depth": LEVELS}
    return DiagramOptions(**options, path_to_root=True)


def tree_panel(focus: Focus) -> Panel:
    told, states = None if focus.display.looks_ahead else focus.told, focus.states
    count = len(states) - (states.count(State.ABSENT) if told else 0)
    options = diagram_options(focus, count)
    drawn = {node.id: states[node.id] for node in drawn_nodes(focus.tree, options, focus.told)}
    title = focus.of_class(focus.say("panel.tree", round=focus.step.round + 1))
    if options.max_depth:
        title = joined(title, focus.say("panel.tree_part", count=count), by="")
    lit = [node.id for node in (focus.node.lineage if focus.step.stage is Stage.UPDATE else [focus.node])]
    svg = tree_svg(focus.tree, options, told=told, growing=True)
    return TreePanel(svg, title, drawn, {} if told else badges(focus), lit, focus.node.id)


def badges(focus: Focus) -> dict[int, str]:
    """A word on each undecided node: whether it will be a leaf, or waits to be split."""
    words = focus.words
    found = {node: words("tree.leaf") for node, state in enumerate(focus.states) if state is State.UNDECIDED}
    for node in waiting(focus) if focus.step.stage is Stage.SPLIT else []:
        assert node.best
        gain = numeral(focus.textbook.gain(node.best.gain))
        by_gain = focus.settings.grow_policy == "lossguide"
        found[node.id] = words("tree.waiting_with", gain=gain) if by_gain else words("tree.waiting")
    return found
