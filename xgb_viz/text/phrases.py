"""How tests, gains and nodes are put into words, in the language of each algorithm's own textbook."""

from typing import Any, NamedTuple

import numpy as np

from xgb_core.params import Params
from xgb_core.support.arrays import Floats, Sums
from xgb_core.trace import Node, Trace
from xgb_core.tree import Split
from xgb_viz.steps import Convention
from xgb_viz.text.numerals import cell_numeral, inequality, numeral
from xgb_viz.text.words import Words
from xgb_viz.trace_cache import remembered


class Test(NamedTuple):
    """A split as a yes-or-no question."""

    subject: str
    condition: str
    left: str  # the answer that leads left, with a word on blanks if the column has any
    right: str


def dialect(params: Params) -> str:
    """XGBoost speaks of g and h, GBDT of residuals, and AdaBoost of weights and votes."""
    return "gbdt" if params.algorithm == "residual" else params.algorithm


@remembered(256)
def column_values(trace: Trace, column: int) -> tuple[Floats, bool]:
    """A feature's distinct training values, and whether it has blanks."""
    values = np.unique(trace.problem.train.X[:, column])
    return values[~np.isnan(values)], bool(np.isnan(values[-1]))


def as_test(trace: Trace, split: Split, words: Words) -> Test:
    feature = trace.problem.encoding.features[split.column]
    values, has_blanks = column_values(trace, split.column)
    yes, no = words("tree.yes"), words("tree.no")
    if has_blanks and len(values) and split.missing_left == (split.threshold <= values[0]):
        parts_values = values[0] < split.threshold <= values[-1]
        if not parts_values:
            answers = (yes, no) if split.missing_left else (no, yes)
            return Test(feature.source.name, words("tree.is_blank"), *answers)
    if feature.source.kind == "number" or not 0 < split.threshold <= 1:
        test = Test(feature.name, inequality(split.threshold, values), yes, no)
    else:
        value = words("tree.true") if feature.value is None else feature.value
        test = Test(feature.source.name, f"= {value}", no, yes)
    if not has_blanks:
        return test
    if split.missing_left:
        return test._replace(left=words("tree.or_blank", answer=test.left))
    return test._replace(right=words("tree.or_blank", answer=test.right))


def test_text(trace: Trace, split: Split, words: Words) -> str:
    test = as_test(trace, split, words)
    return f"{test.subject} {test.condition}"


def shown_gain(gain: Sums, params: Params, convention: Convention) -> Sums:
    """The paper halves the library's gain and subtracts its own γ, which is half the library's gamma."""
    on_paper = convention is Convention.PAPER and params.algorithm == "xgboost"
    return (gain - params.gamma) / 2 if on_paper else gain


@remembered(32)
def rounding_noise(trace: Trace) -> float:
    """How far from 0 rounding alone can leave a row's g. A sum that should be 0 is shown as 0."""
    return float(np.finfo(trace.algorithm.dtype).eps * np.abs(trace.problem.train.y).max())


def sums_of(trace: Trace, G: float, H: float, convention: Convention) -> dict[str, float]:
    """What a node's rows add up to, under the symbols that the textbook uses."""
    G = 0.0 if abs(G) < H * rounding_noise(trace) else G
    match dialect(trace.params):
        case "adaboost":
            return {"W₊": max(round((H - G) / 2, 12), 0), "W₋": max(round((H + G) / 2, 12), 0)}
        case "gbdt":
            return {"Σr": -G, "n": H}
    return {"Σr": -G, "Σh": H} if convention is Convention.SIMILARITY else {"G": G, "H": H}


def leaf_texts(node: Node, words: Words) -> tuple[str, str]:
    """What a leaf adds to the margin, and the weight that this comes from."""
    key = f"tree.{dialect(node.tree.trace.params)}"
    weight = numeral(node.weight, signed=node.tree.trace.params.algorithm == "adaboost")
    return words(f"{key}.value", value=numeral(node.value)), words(f"{key}.weight", weight=weight)


def class_name(trace: Trace, k: int) -> str:
    """The class that output k scores: of two classes, the positive one."""
    classes: list[Any] = trace.classes or []
    return str(classes[-1 if len(classes) == 2 and trace.problem.outputs == 1 else k])


def cell_text(trace: Trace, row: int, column: int, words: Words) -> str:
    """A training row's entry in the table column that a feature comes from."""
    source = trace.problem.encoding.features[column].source
    value = trace.problem.train.X[row, column]
    if np.isnan(value):
        return words("tree.blank")
    return (
        cell_numeral(value) if source.kind == "number" else str(trace.problem.train.table[source.name][row])
    )
