"""What is written in each node of a tree."""

import re
import unicodedata
from math import isnan, nan
from typing import NamedTuple

from xgb_core.trace import Node, Tree
from xgb_viz.formulas.textbooks import textbook_of
from xgb_viz.steps import Answer, Convention, TreeStyle
from xgb_viz.text.markup import shortened
from xgb_viz.text.numerals import UNKNOWN, numeral
from xgb_viz.text.phrases import as_test
from xgb_viz.text.printable import printable
from xgb_viz.text.words import Words
from xgb_viz.trees.diagram_options import FIGURES, DiagramOptions, drawn_nodes
from xgb_viz.trees.node_states import State, Told

LONGEST = 90  # characters of a name, or of a list of categories
# The parts that a node shows in each state, beside its sums and rows. tree.css follows this table.
# "along" is the chart of its rows along the feature, and "gathered" that of its rows with no feature.
SHOWN = {
    State.ABSENT: (),
    State.UNDECIDED: ("gathered",),
    State.WEIGHED: ("test", "gain", "along"),
    State.SPLIT: ("test", "gain", "more", "along"),
    State.PRUNED: ("test", "gain", "along"),
    State.REMOVED: ("test", "gain", "gone", "more", "along"),
    State.LEAF: ("test", "gain", "value", "weight", "more", "along"),
}
LETTER_WIDTHS = dict.fromkeys(" .,:;'!|()[]fijlrtI", 0.32) | dict.fromkeys("mwMW@%…", 0.88)


class Line(NamedTuple):
    kind: str
    text: str


def shows(state: State, kind: str) -> bool:
    return kind in SHOWN[state] or (kind in ("sums", "rows") and state is not State.ABSENT)


def node_lines(tree: Tree, options: DiagramOptions, told: Told | None = None) -> dict[int, list[Line]]:
    nodes = drawn_nodes(tree, options, told)
    ids = {node.id for node in nodes}
    ends = {node.id for node in nodes if not node.children or node.children[0].id not in ids}
    crowded = options.direction == "down" and len(ends) > 4
    return {
        node.id: lines_of(node, options, crowded and node.id in ends, node.id in ends, told) for node in nodes
    }


def lines_of(
    node: Node, options: DiagramOptions, narrow: bool, cut_off: bool, told: Told | None
) -> list[Line]:
    """What has been told or, without that, all that a node ever shows, so that it keeps its size."""
    state = told.states[node.id] if told else None
    hidden = told.hidden if told and state in (State.WEIGHED, State.LEAF) else frozenset()
    trace, words = node.tree.trace, Words(options.language)
    textbook, lines = textbook_of(trace, options.convention), []
    as_cards = options.style == TreeStyle.DATA
    page = dict(options.pages).get(node.id)
    continues = cut_off and bool(state is State.SPLIT if told else node.split or page)
    # A card with a chart is wide, so one whose children are not drawn shows only its rows.
    shows_split = node.children and (options.pruned or not node.stop) and not (continues and as_cards)
    if node.stop and not node.removed:
        w, added = textbook.held(node)
        bare = options.style != TreeStyle.NUMBERS
        figures = numeral(added, signed=bare), numeral(w, signed=textbook.signed)
        value, weight = (UNKNOWN, UNKNOWN) if Answer.WEIGHT in hidden else figures
        lines.append(Line("value", value if bare else words(f"tree.{textbook.name}.value", value=value)))
        if not isnan(w):
            lines.append(Line("weight", words(f"tree.{textbook.name}.weight", weight=weight)))
    if node.removed and not node.children:
        lines.append(Line("gone", words("tree.gone")))
    if state is State.WEIGHED and Answer.SPLIT in hidden:
        lines.append(Line("test", UNKNOWN))
    elif node.best and (state is State.WEIGHED or shows_split):
        test = as_test(trace, node.best, words, dict(options.typed).get(node.id, nan))
        subject, condition = (shortened(part, LONGEST) for part in test[:2])
        is_short = width_of(subject + condition) < 10 and not as_cards
        parts = [f"{subject} {condition}"] if is_short else [subject, condition]
        gain = UNKNOWN if Answer.GAIN in hidden else numeral(textbook.gain(node.best.gain))
        lines += [Line("test", part) for part in parts]
        if not isnan(node.best.gain):
            lines.append(Line("gain", words(f"tree.{textbook.name}.gain", gain=gain)))
    # A model file holds H, as the cover, but not G.
    sums = [
        f"{name}={numeral(sum_)}" for name, sum_ in textbook.sums(node.G, node.H).items() if not isnan(sum_)
    ]
    if textbook.convention is Convention.SIMILARITY and not isnan(node.G):
        sums.append(
            words("tree.similarity", score=numeral(textbook.score_of(node.G, node.H, node) if node.H else 0))
        )
    lines += [Line("sums", text) for text in (sums if narrow else [", ".join(sums[:2]), *sums[2:]]) if text]
    if trace.has_rows:
        lines.append(Line("rows", words("tree.row" if node.count == 1 else "tree.rows", count=node.count)))
    if continues:
        lines.append(Line("more", words("tree.more_on_page", page=page) if page else words("tree.more")))
    return [
        line._replace(text=printable(line.text))
        for line in lines
        if (line.kind in options.shown_figures or line.kind not in FIGURES)
        and (not state or shows(state, line.kind))
    ]


def width_of(text: str) -> float:
    """In ems, roughly. The reader's fonts are not ours, so boxes leave this much room whatever we measure."""
    return sum(map(letter_width, text))


def letter_width(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF":
        return 1
    return LETTER_WIDTHS.get(letter, 0.7 if letter.isupper() else 0.56)


def wrapped(text: str, ems: float) -> list[str]:
    """Lines of at most this width. They end after a space or an underscore, or else within a long word."""
    lines = [""]
    for word in re.findall(r"[^ _]+[ _]*|[ _]+", text):
        for piece in [word] if width_of(word.rstrip()) <= ems else word:
            if lines[-1] and width_of((lines[-1] + piece).rstrip()) > ems:
                lines.append("")
            lines[-1] += piece
    return [line.strip() for line in lines if line.strip()] or [text]


def clipped(text: str, ems: float) -> str:
    """As much of a text as fits this width."""
    length = len(text := printable(shortened(text)))
    while length > 1 and width_of(shortened(text, length)) > ems:
        length -= 1
    return shortened(text, length)
