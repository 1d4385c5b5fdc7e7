"""The same table under exact, which prunes afterwards, and hist, which stops at once."""

from dataclasses import replace
from math import ceil, floor, log10

from xgb_core.objectives import SquaredError
from xgb_core.trace import Node, Tree
from xgb_course.lessons.day_table import day_table
from xgb_course.lessons.example import BY_HAND, Example
from xgb_course.lessons.kiosk import SALES
from xgb_course.lessons.picture import (
    Control,
    Kind,
    LessonPanel,
    Number,
    Picture,
    Position,
    View,
    evenly_spaced,
)
from xgb_course.lessons.tree_outline import Outline, added_by, outline_panel, question_of
from xgb_course.marking import Slip
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, figure, lanes_axis
from xgb_viz.charts.palette import GAIN, MODEL, faded, signed_colour
from xgb_viz.charts.panels import ChartPanel
from xgb_viz.steps import Stage, Step
from xgb_viz.text.numerals import UNKNOWN, clean_numeral
from xgb_viz.text.words import Words

PARTS = ("table", "exact", "hist", "gains", "third_tree")  # the last one shows a later round than the first


def splits_of(tree: Tree) -> list[Node]:
    return [node for node in tree.grown if node.children]


def gain_of(node: Node) -> float:
    assert node.best
    return node.best.gain


def controls(example: Example) -> list[Control]:
    """γ starts just above the root's gain, where the two methods can disagree."""
    if not example.is_plain:
        return [Control("gamma", (0, 1, 3, 6, 10, 15, 40, 250), 0, Kind.SEQUENCE)]
    root = example.first_split
    most = 1.3 * max(map(gain_of, splits_of(root.tree)))
    step = 2 * 10.0 ** floor(log10(most / 20))
    options = evenly_spaced(0, step * ceil(most / step), step)
    return [Control("gamma", options, min(g for g in options if g > gain_of(root)), Kind.SEQUENCE)]


def after_two_stumps(example: Example) -> Example:
    """What the third tree is fitted to."""
    residuals = example.y - example.with_params(max_depth=1).trace.margins(2)[:, 0]
    columns = example.columns[0], ("residual", tuple(residuals.round(6).tolist()))
    return replace(example, columns=columns).with_params(max_depth=2)


def show(example: Example, at: Position, words: Words, hidden: bool) -> View:
    parts = at.get("show", ("exact", "hist", "gains"))
    example = after_two_stumps(example) if "third_tree" in parts else example
    gamma, full = at["gamma"], example.first_split.tree
    runs = {name: example.with_params(tree_method=name, gamma=gamma) for name in ("exact", "hist")}
    leaves = {name: len(run.trace.rounds[0].trees[0].leaves) for name, run in runs.items()}
    gains = [gain_of(node) for node in splits_of(full)]
    figures = {
        "x": example.x,
        "y": example.y,
        "gamma": gamma,
        "root_gain": gains[0],
        "last_gain": gains[-1],
        "grown_leaves": len(full.leaves),
    }
    answers = {
        "exact_leaves": Number(leaves["exact"], {Slip.WEAK_ABOVE_STRONG: leaves["hist"]}),
        "hist_leaves": Number(leaves["hist"]),
    }
    panels: list[list[LessonPanel]] = [[day_table(example, words)]] if "table" in parts else []
    panels.append(
        [outline(run, words, hidden, "hist" in parts) for name, run in runs.items() if name in parts]
    )
    if "gains" in parts:
        panels.append([ChartPanel(gain_bars(full, gamma, words), height=60 + 20 * len(gains))])
    step = Step(stage=Stage.PRUNE if gamma else Stage.LEAVES)
    return View(panels, runs["exact"], figures, answers, step=step)


def route(node: Node) -> tuple[int, ...]:
    """The turns from the root, which name a node in any tree of the same shape."""
    return (*route(node.parent), node.parent.children.index(node)) if node.parent else ()


def outline(run: Example, words: Words, hidden: bool, titled: bool) -> ChartPanel:
    """The tree that γ = 0 would give, with what this γ takes from it drawn faintly."""
    full = run.with_params(gamma=0).first_split.tree
    kept = {route(node): node for node in (full if hidden else run.trace.rounds[0].trees[0]).nodes}

    def drawn(node: Node) -> Outline:
        below, own = tuple(map(drawn, node.children)), kept.get(route(node))
        if own is None:
            return Outline("", below, gone=True)
        if not own.split:
            return Outline(added_by(own), below, signed_colour(round(own.value, 6)))
        gain = f"{words('picture.gain')} {clean_numeral(gain_of(node), 3)}"
        return Outline(f"{question_of(node, words, node.depth < 2)}<br>{gain}", below)

    count = UNKNOWN if hidden else sum(not node.split for node in kept.values())
    title = words(f"picture.pruning.{run.params['tree_method']}", leaves=count)
    return outline_panel([drawn(full.root)], words)._replace(title=title * titled)


def gain_bars(full: Tree, gamma: float, words: Words) -> Json:
    splits = splits_of(full)
    gains = [gain_of(node) for node in splits]
    colours = [faded(GAIN, 1 if gain >= gamma else 0.35) for gain in gains]
    notes = [marks.note(gamma, 1, f"γ = {clean_numeral(gamma)}", MODEL, yref="paper", yanchor="bottom")]
    for lane, gain in enumerate(gains):
        text = f"{clean_numeral(gain)} {'≥' if gain >= gamma else '<'} γ"
        notes.append(marks.note(max(gain, gamma), lane, text, **marks.beside("right", 6)))
    return figure(
        [marks.bars(gains, range(len(gains)), colours, orientation="h", width=0.6)],
        axis(words("picture.gain"), [0, 1.6 * max(gains)]),
        lanes_axis([question_of(node, words) for node in splits]),
        notes,
        shapes=[marks.vertical_rule(gamma, MODEL)],
    )


PICTURE = Picture(
    Example.of(
        range(1, 5), (0, 10, 10, 2), objective=SquaredError.name, n_estimators=3, **BY_HAND | {"max_depth": 2}
    ),
    controls,
    show,
    ("x", "y", "reg_lambda"),
    PARTS,
    SALES.with_params(max_depth=3),
)
