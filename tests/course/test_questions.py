import json
import math
import re
from dataclasses import asdict, replace
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

import xgb_core
from tests.course.runs import RUNS, run
from xgb_course.marking import RIGHT, UNREADABLE, WRONG, Slip, slipped
from xgb_course.questions import questions_at
from xgb_viz.steps import FIRST_SPLIT, Convention, Display, Selection, Stage, Step, steps_of
from xgb_viz.text.numerals import BLANK, read

T = pd.DataFrame({"x": [1, 2, 3, 4, 5, 6]}), [2, 4, 3, 9, 8, 10]
STUMPS = {"n_estimators": 2, "max_depth": 1}
SQUARED = {"objective": "reg:squarederror", **STUMPS}


def ask(trace, stage, index=0, convention=Convention.LIBRARY, **selection):
    return questions_at(trace, Step(index, 0, stage), Selection(**selection), Display(convention=convention))


def assert_marks(question, expected):
    wanted = {text: slipped(mark) if isinstance(mark, Slip) else mark for text, mark in expected.items()}
    assert {text: question.mark(text) for text in expected} == wanted


def test_a_round_of_regression_by_hand():
    # From the mean 6, g = 4, 2, 3, −3, −2, −4. Cutting at 3.5 gives G = ±9 and H = 3 on each side.
    trace = xgb_core.fit(*T, eta=0.5, reg_lambda=3, **STUMPS)
    assert_marks(ask(trace, Stage.BASE)[0], {"6": RIGHT, "36": WRONG})
    g, h = ask(trace, Stage.GRADIENTS, row=0)
    assert_marks(g, {"4": RIGHT, "-4": Slip.SIGN, "8": Slip.LOSS_DOUBLED})
    assert_marks(h, {"1": RIGHT, "2": Slip.LOSS_DOUBLED})
    cut, gain = ask(trace, Stage.SPLIT)
    assert_marks(cut, {"3.5": RIGHT, "x < 3,1": RIGHT, "4": RIGHT, "3": Slip.ON_THRESHOLD, "2.5": WRONG})
    assert_marks(cut, {"left": UNREADABLE, "1e300": WRONG})
    assert_marks(gain, {"27": RIGHT, "13.5": Slip.HALF, "54": Slip.NO_LAMBDA})
    weight, value = ask(trace, Stage.LEAVES, node=1)
    assert_marks(weight, {"-3/2": RIGHT, "1.5": Slip.SIGN, "-3": Slip.NO_LAMBDA, "3": Slip.MEAN_OF_Y})
    assert_marks(value, {"-0.75": RIGHT, "-1.5": Slip.NO_ETA, "-0.375": Slip.ETA_TWICE})
    (prediction,) = ask(trace, Stage.UPDATE, row=0)
    assert_marks(prediction, {"5.25": RIGHT, "4.5": Slip.NO_ETA, "-0.75": Slip.NO_BASE, "6": Slip.UNCHANGED})
    assert_marks(prediction, {"6.75": Slip.WRONG_LEAF})


def test_the_gain_follows_the_chosen_convention():
    trace = xgb_core.fit(*T, reg_lambda=0, gamma=10, **STUMPS)
    paper = ask(trace, Stage.SPLIT, convention=Convention.PAPER)[1]
    assert "γ = 5" in paper.prompt
    assert_marks(paper, {"22": RIGHT, "49": Slip.NO_HALF, "27": Slip.NO_GAMMA})
    for convention in (Convention.LIBRARY, Convention.SIMILARITY):
        assert_marks(ask(trace, Stage.SPLIT, 0, convention)[1], {"54": RIGHT, "44": Slip.GAMMA_SUBTRACTED})


def test_a_round_of_classification_by_hand():
    # p = ½ gives h = ¼, so the left leaf has G = 1, H = ½ and w = −1/1.5.
    trace = xgb_core.fit([[1], [2], [3], [4]], [0, 0, 1, 1], min_child_weight=0, **STUMPS)
    assert_marks(ask(trace, Stage.BASE)[0], {"0": RIGHT, "0.5": Slip.PROBABILITY_FOR_MARGIN})
    g, h = ask(trace, Stage.GRADIENTS, row=3)
    assert_marks(g, {"-1/2": RIGHT, "-1": Slip.MARGIN_FOR_PROBABILITY})
    assert_marks(h, {"¼": RIGHT})
    assert_marks(ask(trace, Stage.LEAVES, node=1)[0], {"-0.67": RIGHT, "-1/3": Slip.ROWS_FOR_H})
    margin, probability = ask(trace, Stage.UPDATE, row=3)
    assert_marks(margin, {"0.2": RIGHT, "0.55": Slip.PROBABILITY_FOR_MARGIN})
    assert_marks(probability, {"55%": RIGHT, "0.7": Slip.ADDED_TO_PROBABILITY})


def test_a_round_of_poisson_by_hand():
    # The mean is 6, so the margin is ln 6, g = 6 − y and h = 6·e^0.7 = 12.08. The left leaf has G = 9.
    trace = xgb_core.fit(*T, objective="count:poisson", eta=0.5, **STUMPS)
    assert_marks(ask(trace, Stage.BASE)[0], {"1.792": RIGHT, "6": Slip.MEAN_FOR_MARGIN})
    g, h = ask(trace, Stage.GRADIENTS, row=0)
    assert_marks(g, {"4": RIGHT, "-0.208": Slip.MARGIN_FOR_MEAN})
    assert_marks(h, {"12.08": RIGHT, "6": WRONG})
    assert_marks(ask(trace, Stage.SPLIT)[1], {"4.349": RIGHT})  # 2 × 81/37.25
    # Counting rows would give −9/4, which max_delta_step holds at −0.7.
    assert_marks(ask(trace, Stage.LEAVES, node=1)[0], {"-9/37.25": RIGHT, "-0.7": Slip.ROWS_FOR_H})
    margin, prediction = ask(trace, Stage.UPDATE, row=0)
    assert_marks(margin, {"1.671": RIGHT, "5.317": Slip.MEAN_FOR_MARGIN})
    assert_marks(prediction, {"5.317": RIGHT, "1.671": Slip.MARGIN_FOR_MEAN, "5.879": Slip.ADDED_TO_MEAN})


def test_adaboost_by_hand():
    trace = xgb_core.fit(T[0], [1, 1, 1, 0, 0, 1], algorithm="adaboost", n_estimators=2)
    assert_marks(ask(trace, Stage.SPLIT)[1], {"1/6": RIGHT, "5/6": Slip.ACCURACY_FOR_ERROR})
    assert_marks(ask(trace, Stage.LEAVES)[1], {"0.805": RIGHT, "1.61": Slip.ALPHA_DOUBLED})
    (weight,) = ask(trace, Stage.GRADIENTS, 1, row=5)
    assert_marks(weight, {"1/2": RIGHT, "0.373": Slip.NOT_NORMALISED, "0.1": Slip.WEIGHT_REVERSED})


def test_softmax_has_twice_the_curvature():
    trace = xgb_core.fit(T[0], list("aabbcc"), **STUMPS)
    assert_marks(ask(trace, Stage.GRADIENTS)[1], {"4/9": RIGHT, "2/9": Slip.SOFTMAX_H})


def test_every_tied_split_is_right():
    trace = xgb_core.fit(pd.DataFrame({"a": [1, 2, 3, 4], "b": [8, 7, 6, 5]}), [0, 9, 9, 0.0], **SQUARED)
    feature, cut, _ = ask(trace, Stage.SPLIT)
    assert_marks(feature, {"a": RIGHT, "b": RIGHT, "c": UNREADABLE})
    assert_marks(cut, {"1.5": RIGHT, "3.5": RIGHT, "2.5": WRONG})


def test_a_cut_that_min_child_weight_forbids_is_named():
    trace = xgb_core.fit(T[0], [50, 4, 3, 2, 1, 0], min_child_weight=2, **STUMPS)
    assert_marks(ask(trace, Stage.SPLIT)[0], {"2.5": RIGHT, "1.5": Slip.REFUSED_CUT})


def test_a_weak_split_above_a_strong_one_is_pruned_only_by_hist():
    table, params = ([[1], [2], [3], [4]], [0, 10, 10, 2]), {"reg_lambda": 0, "gamma": 42, "max_depth": 2}
    (pruned,) = ask(xgb_core.fit(*table, n_estimators=1, **params), Stage.PRUNE)
    assert_marks(pruned, {"It is kept": RIGHT, "It is pruned": Slip.WEAK_ABOVE_STRONG})
    made = ask(xgb_core.fit(*table, n_estimators=1, tree_method="hist", **params), Stage.SPLIT)[-1]
    assert made.answer == "No, it gains too little"


def test_a_root_without_room_is_asked_why():
    (why,) = questions_at(
        xgb_core.fit([[1], [2], [3], [4]], [0, 0, 1, 1]), FIRST_SPLIT, Selection(), Display()
    )
    assert "too small" in why.answer
    assert "H = 0.5 on one side" in why.prompt


def test_an_opened_model_is_asked_only_what_it_knows():
    trace = run("small")
    opened = replace(trace, records=None)
    asked = {step.stage for step in steps_of(opened) if questions_at(opened, step, Selection(), Display())}
    assert asked == {Stage.BASE, Stage.UPDATE}


def calculated(working):
    """What a student's calculator makes of a line of working."""
    text = re.sub(r"\|([^|]*)\|", r"abs(\1)", working).replace("[", "(").replace("]", ")")
    for ours, pythons in {
        "−": "-",
        "×": "*",
        "²": "**2",
        "^": "**",
        "√": "sqrt",
        "½": "0.5",
        "≥": ">=",
        "⌊": "int(",
        "⌋": ")",
    }.items():
        text = text.replace(ours, pythons)
    return eval(text, {"ln": math.log, "exp": math.exp, "sqrt": math.sqrt, "sign": np.sign, "clip": np.clip})


@pytest.mark.parametrize("name", RUNS)
def test_every_step_has_questions_that_can_be_worked(name):
    trace, worked = run(name), 0
    for i, step in enumerate(steps_of(trace)):
        display = Display(("en", "zh")[i % 2], list(Convention)[i % 3])
        questions = questions_at(trace, step, Selection(), display)
        assert questions or (name, step.stage) == ("own loss", Stage.GRADIENTS)
        assert all(earlier.hides >= later.hides for earlier, later in pairwise(questions))
        for question in questions:
            assert question.mark(question.answer) == RIGHT, question
            assert question.mark("?") == UNREADABLE
            assert BLANK not in question.solution
            json.dumps(asdict(question.key), allow_nan=False)  # a static page can carry it
            assert display.language == "en" or not re.search(r"\b(the|is|of)\b", question.prompt)
            if question.choices:
                assert len(question.choices) > 1
                continue
            assert not question.mark(str(abs(read(question.answer)) * 3 + 17)).right, question
            working = question.solution.splitlines()[-1].split(" = ")[-2:][0]
            if question.solution.endswith(question.answer) and re.search(r"\d", working):
                assert question.mark(f"{calculated(working):.6g}") == RIGHT, question
                assert calculated(working) == pytest.approx(read(question.answer), rel=2e-3, abs=1e-6)
                worked += 1
    assert worked


def test_a_stale_selection_is_ignored():
    trace = run("two features")
    for step in steps_of(trace):
        stale = questions_at(trace, step, Selection(node=999, row=999, feature=999), Display())
        assert stale == questions_at(trace, step, Selection(), Display())


def test_a_leaf_is_not_asked_about_with_rounding_noise_for_its_sum():
    """From the mean, the gradients of all rows add up to 0."""
    trace = xgb_core.fit(*xgb_core.load_dataset("diabetes"), n_estimators=1, max_depth=1, gamma=1e9)
    weight, value = ask(trace, Stage.LEAVES)
    assert "G = 0," in weight.prompt
    assert weight.mark("0") == value.mark("0") == RIGHT
