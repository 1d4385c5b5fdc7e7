"""The tables that a student fills in, with the figures of the run that answers them."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np
import pandas as pd

from xgb_core.inputs.problem import prepare
from xgb_core.support.arrays import Floats
from xgb_core.trace import Trace, Tree
from xgb_core.trace.candidates import candidate_split
from xgb_core.trace.training import train
from xgb_course.worksheets.exercise import ROUNDS, Exercise
from xgb_viz.formulas.textbooks import textbook_of
from xgb_viz.text.numerals import fixed, numeral
from xgb_viz.text.phrases import test_text
from xgb_viz.text.words import Words

FEATURES = ("a", "b")
DECIMALS = 3

Columns = dict[str, list[str]]  # by a heading that is written as a formula


class Round(NamedTuple):
    rows: Columns
    cut_names: list[str]
    cuts: Columns
    best: int  # a position in `cut_names`
    leaves: Columns  # left, then right


def solved(table: Exercise) -> Trace:
    """Not by `fit`, which would warn the teacher of a table that the teacher did not choose."""
    params: dict[str, object] = {"algorithm": "adaboost"}
    if table.kind != "adaboost":
        params = {"objective": "reg:squarederror"} if table.kind == "regression" else {"base_score": 0.5}
        params |= {"eta": table.eta, "reg_lambda": table.reg_lambda, "max_depth": 1, "min_child_weight": 0}
    return train(prepare(pd.DataFrame(table.X, columns=FEATURES), table.y, params | {"n_estimators": ROUNDS}))


def decimals(values: Floats | list[float]) -> list[str]:
    return [fixed(float(value), DECIMALS) for value in values]


def fractions(values: Floats | list[float]) -> list[str]:
    """Two rounds of AdaBoost on eight rows have no denominator above 14."""
    return [str(Fraction(float(value)).limit_denominator(100)) for value in values]


def votes(values: Floats | list[float]) -> list[str]:
    return [numeral(np.sign(value), signed=True) for value in values]


def round_of(trace: Trace, index: int) -> Round:
    tree = trace.rounds[index].trees[0]
    found = tree.root.candidates().sort_values(["column", "threshold"])
    cut_names = [test_text(trace, candidate_split(cut), Words()) for cut in found.itertuples()]
    columns = adaboost_columns if textbook_of(trace).signed else xgboost_columns
    rows, cuts, leaves = columns(tree, found)
    return Round(rows, cut_names, cuts, int(found["best"].argmax()), leaves)


def xgboost_columns(tree: Tree, found: pd.DataFrame) -> tuple[Columns, Columns, Columns]:
    trace = tree.trace
    rows = {"g": decimals(tree.g), "h": decimals(tree.h)}
    rows |= outcome(trace, trace.margins(tree.round.index + 1), tree.round.index + 1)
    names = {"G_L": "G_left", "H_L": "H_left", "G_R": "G_right", "H_R": "H_right", "#gain": "gain"}
    cuts = {heading: decimals(found[name]) for heading, name in names.items()}
    leaves = {
        "w": decimals([leaf.weight for leaf in tree.leaves]),
        "η w": decimals([leaf.value for leaf in tree.leaves]),
    }
    return rows, cuts, leaves


def adaboost_columns(tree: Tree, found: pd.DataFrame) -> tuple[Columns, Columns, Columns]:
    trace = tree.trace
    rows = {"w": fractions(tree.h), "G(x)": votes(tree.output(trace.problem.train.X))}
    rows[f"F_{tree.round.index + 1}(x)"] = decimals(trace.margins(tree.round.index + 1)[:, 0])
    cuts: Columns = {}
    error = np.zeros(len(found))
    for side, name in (("L", "left"), ("R", "right")):
        pairs = zip(found[f"G_{name}"], found[f"H_{name}"], strict=True)
        plus, minus = np.transpose([[*textbook_of(trace).sums(G, H).values()] for G, H in pairs])
        cuts |= {f"W_{side}^+": fractions(plus), f"W_{side}^-": fractions(minus)}
        error += np.minimum(plus, minus)
    leaves = {
        "G(x)": votes([leaf.weight for leaf in tree.leaves]),
        "α G(x)": decimals([leaf.value for leaf in tree.leaves]),
    }
    return rows, cuts | {"e": fractions(error)}, leaves


def outcome(trace: Trace, margins: Floats, rounds: int) -> Columns:
    """What the model says of some rows after so many rounds."""
    textbook = textbook_of(trace)
    margin, shown = f"{textbook.margin_symbol}_{rounds}", decimals(margins[:, 0])
    if textbook.signed:
        return {f"{margin}(x)": shown, f"sign({margin}(x))": votes(margins[:, 0])}
    if not textbook.link.forward:
        return {margin: shown}
    predicted = decimals(trace.problem.loss.prediction(margins)[:, 0])
    return {margin: shown, f"{textbook.link.forward.symbol}_{rounds}": predicted}


def new_row(table: Exercise, trace: Trace) -> Columns:
    return outcome(trace, trace.model.margins(np.array([table.new], dtype=np.float32), ROUNDS), ROUNDS)
