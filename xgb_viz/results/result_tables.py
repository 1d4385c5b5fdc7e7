"""The tables on the pages of results. Each number that has a source links to it."""

import numpy as np
import pandas as pd
from markupsafe import Markup

from xgb_core.support.arrays import Floats
from xgb_core.trace import Node, Trace
from xgb_viz.charts.palette import HELD_OUT, MODEL, faded
from xgb_viz.results.classification import Classification
from xgb_viz.results.followed_row import ChangedPath, FollowedRow, leaf_step
from xgb_viz.results.predicted_rows import class_probabilities
from xgb_viz.results.residuals import regression_scores
from xgb_viz.steps import Stage, Step
from xgb_viz.text.markup import html_table, link, paragraph, shortened, tag, tiles
from xgb_viz.text.numerals import cell_numeral, numeral, subtraction
from xgb_viz.text.phrases import as_test, class_name
from xgb_viz.text.words import Words

MOST_LINES = 50


def split_step(node: Node) -> Step:
    return Step(node.tree.round.index, node.tree.class_index, Stage.SPLIT, node.id)


def tree_name(trace: Trace, index: int, k: int, words: Words, whole: bool = False) -> str:
    name = words("results.round_number", rounds=index + 1)
    if trace.problem.outputs == 1:
        return name
    return f"{name} · {trace.classes[k] if whole and trace.classes else class_name(trace, k)}"


def split_names(node: Node, words: Words, whole: bool, x: Floats | None = None) -> list[str]:
    """A node's tree and its test. A page shortens long names, but a file has them `whole`.

    The test also reads true of the row `x`, which may hold a value that the table does not.
    """
    assert node.split
    tree = node.tree
    test = as_test(tree.trace, node.split, words, np.nan if x is None else x[node.split.column])
    name = tree_name(tree.trace, tree.round.index, tree.class_index, words, whole)
    return [name, test.whole_text if whole else test.text]


def first_lines_note(count: int, words: Words) -> Markup:
    return (
        paragraph(words("results.first_of", shown=MOST_LINES, count=count))
        if count > MOST_LINES
        else Markup()
    )


def regression_tiles(trace: Trace, rounds: int, row_set: int, words: Words) -> Markup:
    scores = regression_scores(trace, rounds, row_set)
    return tiles(
        (words(f"results.score.{name}"), link(numeral(value), rounds=rounds))
        for name, value in scores.items()
    )


def class_tiles(classified: Classification, words: Words) -> Markup:
    """Each figure with the counts of the confusion table that it comes from."""
    counts = classified.confusion
    shares = {"accuracy": (classified.accuracy, counts.trace(), counts.sum())}
    if classified.positive is not None:
        shares["precision"] = classified.precision[1], counts[1, 1], counts[:, 1].sum()
        shares["recall"] = classified.recall[1], counts[1, 1], counts[1].sum()
    template = Markup("{} <small>= {} / {}</small>")
    return tiles(
        (words(f"results.score.{name}"), template.format(*map(numeral, share)))
        for name, share in shares.items()
    )


def confusion_markup(classified: Classification, words: Words) -> Markup:
    """A click on a count gives `{"cell": [true class, predicted class]}`."""
    names, counts = [*map(shortened, classified.names(words))], classified.confusion

    def cell(truth: int, predicted: int) -> Markup:
        count = counts[truth, predicted]
        colour = faded(HELD_OUT if truth == predicted else MODEL, 0.5 * (count / counts.max()) ** 0.5)
        text = link(numeral(count), cell=[truth, predicted]) if count else "0"
        return tag("div", text, class_="bl-count", style=f"background:{colour}")

    places = range(len(names))
    lines: list[list[object]] = [
        [names[truth], *(cell(truth, predicted) for predicted in places), numeral(classified.recall[truth])]
        for truth in places
    ]
    lines.append([words("results.score.precision"), *map(numeral, classified.precision), ""])
    return html_table([words("results.true_and_called"), *names, words("results.score.recall")], lines)


def row_list(trace: Trace, table: pd.DataFrame, words: Words) -> Markup:
    """Lines of `hardest_rows`. A click gives `{"row": its position}`."""
    shown = shortened if trace.classes else numeral
    lines = [
        [
            link(words("results.row_number", row=row), row=position),
            shown(label),
            shown(predicted),
            numeral(miss),
        ]
        for position, row, label, predicted, miss in table.head(MOST_LINES).itertuples()
    ]
    miss = words("row.miss_probability" if trace.classes else "row.miss_size")
    head = [words("results.row"), words("row.label"), words("results.prediction"), miss]
    return html_table(head, lines) + first_lines_note(len(table), words)


def split_table(trace: Trace, splits: pd.DataFrame, words: Words, whole: bool = True) -> pd.DataFrame:
    """Lines of `splits_table`, in words."""
    lines = [
        [*split_names(Node(trace.rounds[index].trees[k], node_id), words, whole), gain, cover]
        for index, k, node_id, _, gain, cover in splits.itertuples(index=False)
    ]
    return pd.DataFrame(lines, columns=["tree", "split", "gain", "cover"])


def split_list(trace: Trace, splits: pd.DataFrame, words: Words) -> Markup:
    shown = splits.head(MOST_LINES)
    table = split_table(trace, shown, words, whole=False)
    steps = (Step(index, k, Stage.SPLIT, node) for index, k, node, *_ in shown.itertuples(index=False))
    lines = [
        [tree, test, link(numeral(gain), step=step), numeral(cover)]
        for (tree, test, gain, cover), step in zip(table.itertuples(index=False), steps, strict=True)
    ]
    return html_table([words(f"results.{name}") for name in table], lines) + first_lines_note(
        len(splits), words
    )


def changed_path_table(
    changed_paths: list[ChangedPath], words: Words, x: Floats | None = None, whole: bool = True
) -> pd.DataFrame:
    """`x` is the changed row."""
    lines = [
        [*split_names(fork, words, whole, x), before.value, after.value, after.value - before.value]
        for fork, before, after in changed_paths
    ]
    return pd.DataFrame(lines, columns=["tree", "split", "before", "after", "change"])


def changed_path_list(changed_paths: list[ChangedPath], words: Words, x: Floats | None = None) -> Markup:
    """A click on a tree's name gives `{"detour": its place in the list}`."""
    lines, table = [], changed_path_table(changed_paths, words, x, whole=False)
    for place, (tree, test, old, new, _) in enumerate(table.itertuples(index=False)):
        fork, before, after = changed_paths[place]
        (new_text, old_text), *_ = moved = subtraction(new, old)
        leaves = link(old_text, step=leaf_step(before)), link(new_text, step=leaf_step(after))
        lines.append(
            [link(tree, detour=place), link(test, step=split_step(fork)), *leaves, moved.marked_total]
        )
    head = [words(key) for key in ("results.tree", "row.fork", "row.before", "row.after", "row.change")]
    return html_table(head, lines)


def row_summary(followed: FollowedRow, rounds: int, words: Words, with_cells: bool) -> Markup:
    """The prediction, the label and the row's cells, on one line that scrolls."""
    trace, figures = followed.trace, [(words("results.prediction"), prediction_text(followed, rounds))]
    if followed.label is not None:
        figures.append(
            (words("row.label"), shortened(followed.label) if trace.classes else numeral(followed.label))
        )
    for column in trace.problem.encoding.columns if with_cells else ():
        cell = followed.cells[column.name]
        is_number = column.kind == "number" and cell is not None
        figures.append(
            (
                shortened(column.name),
                words("tree.blank") if cell is None else cell_numeral(cell) if is_number else shortened(cell),
            )
        )
    return tag("div", tiles(figures), class_="bl-row", tabindex=0)


def prediction_text(followed: FollowedRow, rounds: int) -> str:
    """The predicted number, or the most probable class with its probability."""
    prediction, classes = followed.predictions[[rounds]].astype(np.float64), followed.trace.classes
    if not classes:
        return numeral(prediction[0, 0])
    (p,) = class_probabilities(prediction)
    return f"{shortened(classes[p.argmax()])} (p = {numeral(p.max())})"
