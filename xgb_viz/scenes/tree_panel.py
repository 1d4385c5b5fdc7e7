"""The tree as far as it has grown. One drawing serves all its steps; a scene only says what to show of it."""

from xgb_viz.charts.figure import Json
from xgb_viz.charts.panels import Panel, TreePanel
from xgb_viz.scenes.focus import Focus
from xgb_viz.scenes.split_stage import waiting
from xgb_viz.steps import Answer, Stage
from xgb_viz.text.numerals import UNKNOWN, numeral
from xgb_viz.text.rich import joined
from xgb_viz.trees.diagram import DiagramOptions, masked, tree_svg
from xgb_viz.trees.dot import drawn_nodes, shows
from xgb_viz.trees.node_states import State

MOST_NODES = 255  # of a larger tree, only the levels around the node in focus are drawn
LEVELS = 6
KINDS = ("test", "gain", "value", "weight")


def diagram_options(focus: Focus) -> DiagramOptions:
    options: Json = {"language": focus.display.language, "convention": focus.display.convention}
    if len(focus.states) > MOST_NODES:
        depth = max(focus.node.depth - 1, 0) // (LEVELS - 1) * (LEVELS - 1)
        options |= {"root": focus.node.lineage[depth].id, "max_depth": LEVELS}
    return DiagramOptions(**options)


def tree_panel(focus: Focus) -> Panel:
    options = diagram_options(focus)
    svg, states = tree_svg(focus.tree, options), focus.states
    if focus.display.hidden:
        svg, states = without_answers(focus, svg)
    drawn = {node.id: states[node.id] for node in drawn_nodes(focus.tree, options)}
    drawn = {node: state for node, state in drawn.items() if state is not State.ABSENT}
    title = focus.of_class(focus.say("panel.tree", round=focus.step.round + 1))
    if options.max_depth:
        title = joined(title, focus.say("panel.tree_part", count=len(states)), by="")
    unknown = {node: UNKNOWN for node, state in drawn.items() if state is State.UNDECIDED}
    lit = [node.id for node in (focus.node.lineage if focus.step.stage is Stage.UPDATE else [focus.node])]
    return TreePanel(
        svg, title, drawn, unknown if focus.display.hidden else badges(focus), lit, focus.node.id
    )


def badges(focus: Focus) -> dict[int, str]:
    """A word on each undecided node: whether it will be a leaf, or waits to be split."""
    words = focus.words
    found = {node: words("tree.leaf") for node, state in enumerate(focus.states) if state is State.UNDECIDED}
    for node in waiting(focus) if focus.step.stage is Stage.SPLIT else []:
        assert node.best
        gain = numeral(focus.book.gain(node.best.gain))
        by_gain = focus.settings.grow_policy == "lossguide"
        found[node.id] = words("tree.waiting_with", gain=gain) if by_gain else words("tree.waiting")
    return found


def without_answers(focus: Focus, svg: str) -> tuple[str, list[State]]:
    """The drawing and its nodes' states, without the step's answers or anything that comes after them."""
    hidden, states, stage = focus.display.hidden, list(focus.states), focus.step.stage
    if stage is Stage.SPLIT and Answer.SPLIT in hidden:
        states[focus.step.node] = State.UNDECIDED
        for child in focus.searched_node.children:
            states[child.id] = State.ABSENT
    if stage is Stage.PRUNE:
        states = [State.SPLIT if node.children else State.UNDECIDED for node in focus.tree.grown]
    kinds = {node: [kind for kind in KINDS if not shows(state, kind)] for node, state in enumerate(states)}
    if stage is Stage.SPLIT:
        kinds[focus.step.node].append("gain")
    if Answer.WEIGHT in hidden:
        kinds = {node: [*own, "value", "weight"] for node, own in kinds.items()}
    absent = [node for node, state in enumerate(states) if state is State.ABSENT]
    return masked(svg, absent, kinds), states
