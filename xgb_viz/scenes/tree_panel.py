"""The tree as far as it has grown. One drawing serves all its steps; a scene only says what to show of it."""

from xgb_viz.charts.figure import Json
from xgb_viz.scenes.split import waiting
from xgb_viz.scenes.spot import Spot
from xgb_viz.steps import Answer, Stage
from xgb_viz.text.numerals import numeral
from xgb_viz.text.phrases import class_name, shown_gain
from xgb_viz.trees.diagram import DiagramOptions, masked, tree_svg
from xgb_viz.trees.dot import drawn_nodes, shows
from xgb_viz.trees.node_states import State

MOST_NODES = 255  # of a larger tree, only the levels around the node in focus are drawn
LEVELS = 6
KINDS = ("test", "gain", "value", "weight")


def look_of(spot: Spot) -> DiagramOptions:
    options: Json = {"language": spot.display.language, "convention": spot.display.convention}
    if len(spot.states) > MOST_NODES:
        depth = max(spot.node.depth - 1, 0) // (LEVELS - 1) * (LEVELS - 1)
        options |= {"root": spot.node.lineage[depth].id, "max_depth": LEVELS}
    return DiagramOptions(**options)


def tree_panel(spot: Spot) -> Json:
    look, words, trace = look_of(spot), spot.words, spot.trace
    svg, states = tree_svg(spot.tree, look), spot.states
    if spot.display.hidden:
        svg, states = veiled(spot, svg)
    drawn = [node.id for node in drawn_nodes(spot.tree, look) if states[node.id] is not State.ABSENT]
    title = words.html("panel.tree", round=spot.step.round + 1)
    if trace.problem.outputs > 1:
        title += words.html("update.of_class", name=class_name(trace, spot.k))
    if look.max_depth:
        title += words.html("panel.tree_part", count=len(states))
    lit = spot.node.lineage if spot.step.stage is Stage.UPDATE else [spot.node]
    return {
        "title": title,
        "svg": svg,
        "states": {node: states[node] for node in drawn},
        "badges": {node: "?" for node in drawn if states[node] is State.UNDECIDED}
        if spot.display.hidden
        else badges(spot),
        "lit": [node.id for node in lit],
        "focus": spot.node.id,
    }


def badges(spot: Spot) -> dict[int, str]:
    """What a node that is not yet split or weighted is in for."""
    words = spot.words
    found = {node: words("tree.leaf") for node, state in enumerate(spot.states) if state is State.UNDECIDED}
    for node in waiting(spot) if spot.step.stage is Stage.SPLIT else []:
        assert node.best
        gain = numeral(shown_gain(node.best.gain, spot.trace.params, spot.display.convention))
        by_gain = spot.settings.grow_policy == "lossguide"
        found[node.id] = words("tree.waiting_with", gain=gain) if by_gain else words("tree.waiting")
    return found


def veiled(spot: Spot, svg: str) -> tuple[str, list[State]]:
    """The drawing with the answers taken out of it, and all that comes later."""
    hidden, states, stage = spot.display.hidden, list(spot.states), spot.step.stage
    if stage is Stage.SPLIT and Answer.SPLIT in hidden:
        states[spot.step.node] = State.UNDECIDED
        for child in spot.tree.grown[spot.step.node].children or ():
            states[child.id] = State.ABSENT
    if stage is Stage.PRUNE:
        states = [State.SPLIT if node.children else State.UNDECIDED for node in spot.tree.grown]
    kinds = {node: [kind for kind in KINDS if not shows(state, kind)] for node, state in enumerate(states)}
    if stage is Stage.SPLIT:
        kinds[spot.step.node].append("gain")
    if Answer.WEIGHT in hidden:
        kinds = {node: [*own, "value", "weight"] for node, own in kinds.items()}
    absent = [node for node, state in enumerate(states) if state is State.ABSENT]
    return masked(svg, absent, kinds), states
