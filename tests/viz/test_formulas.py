"""The rules in symbols, which no scene works out, give what the core computes."""

import math
import re
from itertools import pairwise

import numpy as np
import pytest

import xgb_core
from tests.viz.runs import RUNS, run
from xgb_core.algorithms import ALGORITHMS
from xgb_core.objectives import LOSSES, metrics_of
from xgb_core.trace.metrics import row_terms
from xgb_viz.formulas import link_formulas, loss_formulas, metric_formulas, textbooks
from xgb_viz.text.plain_math import plain_math

FUNCTIONS = {"exp": math.exp, "sqrt": math.sqrt, "ln": math.log, "sign": np.sign, "abs": abs, "max": max}
FUNCTIONS |= {"clip": lambda x, limit: np.clip(x, -limit, limit), "factorial": lambda x: math.gamma(x + 1)}
SIGNS = str.maketrans(
    {"−": "-", "·": "*", "²": "**2", "^": "**", "√": "sqrt", "[": "(", "]": ")", "±": "", "≥": ">="}
)


def evaluated(rule, **symbols):
    """A rule as a mathematician reads it, where neighbours are multiplied."""
    text = plain_math(rule.replace("_i", "").replace("$", ""))
    text = re.sub(r"\|(.*?)\|", r"abs(\1)", re.sub(r"(\w)!", r"factorial(\1)", text))
    tokens = re.findall(rf"max_delta_step|{'|'.join(FUNCTIONS)}|[\d.]+|\S", text.translate(SIGNS))
    code = tokens[0]
    for before, token in pairwise(tokens):
        ends_a_term = before == ")" or (before[-1].isalnum() and before not in FUNCTIONS)
        code += "*" * (ends_a_term and (token == "(" or token[0].isalnum())) + token
    return eval(code, FUNCTIONS | symbols)


def test_everything_that_the_core_offers_has_an_entry():
    assert set(loss_formulas.LOSSES) == set(LOSSES)
    assert set(textbooks.TEXTBOOKS) == set(ALGORITHMS)
    assert {loss.link.name for loss in LOSSES.values()} <= set(link_formulas.LINKS)
    assert set(metric_formulas.METRICS) == {name for loss in LOSSES.values() for name in metrics_of(loss)}


def test_a_loss_without_an_entry_is_not_shown_as_another(monkeypatch):
    monkeypatch.delitem(loss_formulas.LOSSES, "reg:squarederror")
    with pytest.raises(KeyError, match="reg:squarederror"):
        textbooks.textbook_of(run("dosage"))


@pytest.mark.parametrize("name", [name for name in RUNS if name not in ("own loss", "adaboost")])
def test_the_rules_for_a_row(name):
    trace = run(name)
    textbook, margins, y = textbooks.textbook_of(trace), trace.margins(1).astype(float), trace.algorithm.y
    loss, metric = trace.algorithm.loss_at(margins), trace.params.eval_metric[-1]
    (g, h), p = loss.gradients(y, margins), loss.prediction(margins)
    constant = (
        {textbook.loss.constant[1]: getattr(loss, textbook.loss.constant[0])}
        if textbook.loss.constant
        else {}
    )
    terms = row_terms(metric, trace.problem, y, margins)
    for row in range(len(y)):
        symbols = {"y": y[row, 0], "m": margins[row, 0], "p": p[row, 0], "ŷ": p[row, 0], **constant}
        expected = [(textbook.loss.g, g[row]), (textbook.loss.h, h[row]), (textbook.loss.r, -g[row])]
        if y.shape[1] == 1:
            term = metric_formulas.METRICS[metric].row(weighted=False)
            expected += [
                (textbook.link.forward, p[row]),
                (term, terms[row]),
            ]
        for formula, value in expected:
            if formula:
                rule = formula.with_margin("m").rule or "1"
                assert evaluated(rule, **symbols) == pytest.approx(value[0], rel=1e-5), formula


@pytest.mark.parametrize("name", ["pruned", "two classes", "clipped"])
def test_the_rules_for_a_node(name):
    trace = run(name)
    textbook, params = textbooks.textbook_of(trace), trace.params
    for node in trace.trees[0].grown:
        symbols = {"G": node.G, "H": node.H, "λ": params.reg_lambda, "max_delta_step": params.max_delta_step}
        w = evaluated(textbook.leaf().rule, **symbols)
        assert w == pytest.approx(node.weight, rel=1e-5, abs=1e-7)
        score = trace.algorithm.score(node.G, node.H)
        assert evaluated(textbook.score().rule, w=w, **symbols) == pytest.approx(score, rel=1e-5, abs=1e-7)


def test_large_counts_do_not_hide_a_real_sum_as_rounding_noise():
    trace = xgb_core.fit([[0], [1]], [100_000, 100_200], objective="count:poisson", n_estimators=1)
    textbook, root = textbooks.textbook_of(trace), trace.trees[0].root
    assert textbook.sums(root.G, root.H)["G"] == 0
    assert textbook.sums(root.left.G, root.left.H)["G"] == pytest.approx(100, abs=0.1)


def test_formulas_as_plain_text():
    assert plain_math(r"w = -\frac{#G}{#H + λ}", G="3") == "w = −3/({H} + λ)"
    assert plain_math(r"#eta * ½ ln \frac{1 - e}{e}") == "{eta} × ½ × ln((1 − e)/e)"
    assert plain_math(r"clip(\hat{y}^2 + e^{-m}, ±#c)") == "clip(ŷ² + exp(−m), −{c}, {c})"
