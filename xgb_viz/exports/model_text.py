"""A run as plain text, in the words of its diagrams."""

from collections.abc import Iterator

from xgb_core.trace import Trace, Tree
from xgb_viz.exports.slides.text_runs import plain
from xgb_viz.scenes.focus import Focus
from xgb_viz.scenes.stop_reasons import why_stopped
from xgb_viz.steps import Display, Selection, Stage, Step
from xgb_viz.text.numerals import numeral
from xgb_viz.text.phrases import as_test, class_name
from xgb_viz.text.words import Words
from xgb_viz.trees.dot import DiagramOptions, node_lines, printable
from xgb_viz.trees.titles import tree_title


def model_lines(trace: Trace, words: Words) -> Iterator[str]:
    if trace.params.linear:
        yield from coefficient_lines(trace, words)
    for each in trace.rounds:
        for tree in each.trees:
            yield from ("", printable(tree_title(tree, words)), *tree_lines(tree, words))


def why_no_split(trace: Trace, words: Words) -> str | None:
    """What stopped the first tree, if no tree splits."""
    if not trace.trees or any(tree.root.split for tree in trace.trees):
        return None
    focus = Focus(trace, Step(stage=Stage.LEAVES), Selection(), Display(words.language))
    return words("cli.train.no_split", why=plain(why_stopped(focus, trace.trees[0].root)))


def tree_lines(tree: Tree, words: Words) -> Iterator[str]:
    """Each node on a line, below its parent and after the answer that leads to it."""
    lines = node_lines(tree, DiagramOptions(direction="right", pruned=False, language=words.language))
    pending = [(tree.root, "", "")]
    while pending:
        node, lead, indent = pending.pop()
        head = " ".join(text for kind, text in lines[node.id] if kind in ("test", "value"))
        figures = " · ".join(text for kind, text in lines[node.id] if kind not in ("test", "value"))
        yield f"{lead}{head}   ({figures})"
        if node.split:
            test, (left, right) = as_test(tree.trace, node.split, words), node.children
            pending.append((right, f"{indent}└─ {test.right}: ", f"{indent}   "))
            pending.append((left, f"{indent}├─ {test.left}: ", f"{indent}│  "))


def coefficient_lines(trace: Trace, words: Words) -> Iterator[str]:
    names = [*trace.problem.features, words("export.bias")]
    for k, weights in enumerate(trace.coefficients(len(trace.rounds)).T):
        of_class = f" · {class_name(trace, k)}" if trace.problem.outputs > 1 else ""
        yield from ("", printable(words("export.coefficients") + of_class))
        yield from (f"{numeral(w):>12}  {printable(name)}" for name, w in zip(names, weights, strict=True))
