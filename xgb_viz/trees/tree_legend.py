"""The legend of a tree that shows its data."""

from math import ceil

from xgb_core.trace import Tree
from xgb_viz.charts.palette import GAIN, INK, MUTED, NEGATIVE, POSITIVE, SOFT_INK
from xgb_viz.formulas.textbooks import textbook_of
from xgb_viz.text.markup import shortened
from xgb_viz.text.words import Words
from xgb_viz.trees.node_charts import SHADES
from xgb_viz.trees.node_text import printable, width_of
from xgb_viz.trees.shapes import Area, Bars, Box, Dots, Group, Label, Shape, Stroke
from xgb_viz.trees.tree_layout import Frame
from xgb_viz.trees.tree_rows import TreeRows

SIZE, LINE, SWATCH, GAP = 10.0, 14.0, 12.0, 12.0
NARROWEST = 300.0  # of the legend under a narrow tree


def legend(
    tree: Tree, data: TreeRows, words: Words, room: float, sampled: bool
) -> tuple[list[Group], float, float]:
    """Its entries, in centred lines, then its width and its height."""
    lines: list[list[Group]] = [[]]
    listed = entries(tree, data, words, sampled)
    total, room = sum(SWATCH + 3 + width_of(text) * SIZE + GAP for _, text in listed), max(room, NARROWEST)
    room = min(room, total / ceil(total / room) + 70)  # so that no entry is left alone on the last line
    for swatch, text in listed:
        width, x = SWATCH + 3 + width_of(text) * SIZE, lines[-1][-1].frame.right + GAP if lines[-1] else 0.0
        if x and x + width > room:
            x, lines = 0.0, [*lines, []]
        label = Label("words", (SWATCH + 3, SWATCH / 2), printable(text), SIZE, SOFT_INK, "start")
        lines[-1].append(Group("key", -1, Frame(x, LINE * (len(lines) - 1), width, SWATCH), [*swatch, label]))
    widest = max(line[-1].frame.right for line in lines)
    keys = [
        key._replace(frame=key.frame._replace(x=key.frame.x + (widest - line[-1].frame.right) / 2))
        for line in lines
        for key in line
    ]
    return keys, widest, LINE * len(lines)


def entries(tree: Tree, data: TreeRows, words: Words, sampled: bool) -> list[tuple[list[Shape], str]]:
    textbook, found = textbook_of(tree.trace), []

    def dot(colour: str, radius: float = 3.4) -> list[Shape]:
        return [Dots("swatch", [(6, 6)], radius, colour)]

    if data.by_class:
        up, down = class_names(tree, words)
        shades: list[Shape] = [
            Bars("swatch", [Frame(3 * i, 2, 3, 8)], MUTED, shade) for i, shade in enumerate(SHADES)
        ]
        found += [
            (dot(POSITIVE), words("tree.key.class_up", name=up)),
            (dot(NEGATIVE), words("tree.key.class_down", name=down)),
        ]
        found.append((shades, words(textbook.key("tree.key.shade"))))
    elif data.labelled:
        plain = textbook.loss.is_residual or not tree.trace.replayed
        target = shortened(tree.trace.problem.target.name, 24)
        height = words("tree.key.residual" if plain else "tree.key.pseudo_residual", target=target)
        found += [(dot(POSITIVE), words("tree.key.up")), (dot(NEGATIVE), words("tree.key.down"))]
        arrows = [(3, 3), (6, 0), (9, 3), (6, 0), (6, 12), (3, 9), (6, 12), (9, 9)]
        found.append(([Stroke("swatch", arrows, MUTED)], height))
        found.append(([Stroke("swatch mean", [(0, 6), (12, 6)], INK, 1.3)], words("tree.key.mean")))
    if len(data.up):
        found.append(([Stroke("swatch", [(6, 0), (6, 12)], GAIN, 1.4)], words("tree.key.cut")))
    wedge: list[Shape] = [Area("swatch", [(0, 5.5), (12, 2), (12, 10), (0, 6.5)], MUTED, 0.6)]
    found.append((wedge, words("tree.key.rows" if len(data.up) else "tree.key.cover")))
    found.append(([Box("swatch", Frame(0, 2, 12, 8), POSITIVE, 0.45, radius=2)], words("tree.key.value")))
    if sampled:
        found.append((dot(MUTED, 1.5), words("tree.key.sample")))
    return found


def class_names(tree: Tree, words: Words) -> tuple[str, str]:
    """The class that this tree scores, and the rest. A number alone would not read as a class."""
    trace = tree.trace
    target = shortened(trace.problem.target.name, 24)
    names = [
        shortened(name, 30) if isinstance(name, str) else f"{target} = {str(name).replace('-', '−')}"
        for name in trace.classes or []
    ]
    if len(names) == 2:
        k = tree.class_index if trace.problem.outputs > 1 else 1
        return names[k], names[1 - k]
    return names[tree.class_index], words("tree.key.other_classes")
