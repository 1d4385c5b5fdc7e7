"""How a tree is drawn, and which of its nodes."""

from dataclasses import dataclass

from xgb_core.support.errors import InputError
from xgb_core.trace import Node, Trace, Tree
from xgb_core.tree import Split
from xgb_viz.steps import Convention, TreeStyle
from xgb_viz.text.phrases import as_test, column_values
from xgb_viz.text.words import Words
from xgb_viz.trees.node_states import State, Told

FIGURES = ("gain", "weight", "sums", "rows")
USUAL_FIGURES = {TreeStyle.DATA: ("gain", "rows"), TreeStyle.NUMBERS: FIGURES, TreeStyle.PLAIN: ("rows",)}
DIRECTIONS = {"down": "TB", "right": "LR"}


@dataclass(frozen=True)
class DiagramOptions:
    figures: tuple[str, ...] | None = None  # shown beside each node's test or value; unset, the style's own
    direction: str = "down"
    max_depth: int | None = None  # levels below `root`
    root: int = 0  # the id of the node to start from
    pruned: bool = True
    language: str = "en"
    convention: Convention = Convention.LIBRARY
    style: str = TreeStyle.NUMBERS
    path_to_root: bool = False  # whether the splits above `root` are drawn too, without their other branches
    pages: tuple[tuple[int, int], ...] = ()  # for each node that is cut off, the page on which it continues
    typed: tuple[
        tuple[int, float], ...
    ] = ()  # for some nodes, one more value of which the test must read true

    def __post_init__(self) -> None:
        Words(self.language)
        given = [
            ("style", self.style, tuple(TreeStyle)),
            ("direction", self.direction, DIRECTIONS),
            ("convention", self.convention, tuple(Convention)),
        ]
        for name, value, choices in (*given, *(("figures", each, FIGURES) for each in self.figures or ())):
            if value not in choices:
                raise InputError("not_a_choice", name=name, value=value, choices=", ".join(choices))
        if self.max_depth is not None and self.max_depth < 0:
            raise InputError("too_low", name="max_depth", value=self.max_depth, low=0)

    @property
    def shown_figures(self) -> tuple[str, ...]:
        return USUAL_FIGURES[TreeStyle(self.style)] if self.figures is None else self.figures


def drawn_nodes(tree: Tree, options: DiagramOptions, told: Told | None = None) -> list[Node]:
    """Level by level, from the top."""
    nodes = tree.grown if options.pruned else tree.nodes
    known = {node.id: node for node in nodes if not told or told.states[node.id] is not State.ABSENT}
    if options.root not in known:
        raise InputError("node_unknown", node=options.root, last=max(known))
    nodes = [known[options.root]]
    for node in nodes:
        if node.depth - nodes[0].depth != options.max_depth:
            nodes += [child for child in node.children if child.id in known]
    if not options.path_to_root:
        return nodes
    return [tree.root, *(child for above in nodes[0].lineage[:-1] for child in above.children), *nodes[1:]]


def yes_goes_left(trace: Trace, split: Split, words: Words) -> bool:
    """It does not for a test such as "city = Rye", whose true rows are the model's right child."""
    is_number = trace.problem.encoding.features[split.column].source.kind == "number"
    if is_number and split.categories is None and not column_values(trace, split.column)[1]:
        return True  # the usual case, which is asked for every split of a run
    return as_test(trace, split, words).left.startswith(words("tree.yes"))


def branches(node: Node, words: Words) -> list[tuple[Node, str]]:
    """A node's children with the answer that leads to each. "Yes" comes first, whichever child it is."""
    if not (node.best and node.children):
        return []
    test = as_test(node.tree.trace, node.best, words)
    found = list(zip(node.children, (test.left, test.right), strict=True))
    return found if yes_goes_left(node.tree.trace, node.best, words) else found[::-1]


def leaves_as_drawn(tree: Tree) -> list[Node]:
    """From left to right."""
    words, pending, leaves = Words("en"), [tree.root], []
    while pending:
        node = pending.pop()
        if node.split:
            pending += [child for child, _ in branches(node, words)[::-1]]
        else:
            leaves.append(node)
    return leaves
