"""The lessons' pictures: at every position, against xgboost, and against what the text says of them."""

import json
import math
import re

import numpy as np
import pytest

from tests.course.lessons import lesson
from tests.course.own_lessons import MANUAL
from xgb_core.inputs.holdout import hold_out
from xgb_course.lessons.configured_picture import figures_of
from xgb_course.lessons.files import lesson_files
from xgb_course.lessons.picture import Kind
from xgb_course.lessons.picture_settings import configured
from xgb_course.lessons.pictures import PICTURES
from xgb_viz.steps import steps_of
from xgb_viz.text.words import Words

ENGLISH, CHINESE = Words("en"), Words("zh")
RELEASED = list(PICTURES)[: list(PICTURES).index("linear") + 1]  # those that format 1 knew


def view(name, hidden=False, **moved):
    """With the example of format 1, whose figures the released lessons quote."""
    shown = configured(name, {}, 1)
    return shown.view(shown.start | moved, ENGLISH, hidden)


def figures(name, **moved):
    return figures_of(view(name, **moved), ENGLISH, False)


def drawn(shown):
    """As it is sent to the browser, where a numpy number or a NaN would leave the picture empty."""
    return json.dumps(
        [getattr(panel, "figure", repr(panel)) for line in shown.panels for panel in line], allow_nan=False
    )


def ends_of(control):
    if control.kind is Kind.ANY_OF:
        return [(), control.options[:1], control.options[1:], control.options]
    return control.options if control.kind is Kind.ONE_OF else [control.options[0], control.options[-1]]


@pytest.mark.parametrize("name", RELEASED)
def test_each_control_moves_the_picture_and_each_position_opens_a_step(name):
    shown = configured(name, {}, 1)
    for control in shown.controls:
        pictures = []
        for value in ends_of(control):
            for words, hidden in ((ENGLISH, True), (CHINESE, False)):
                seen = shown.view(shown.start | {control.name: value}, words, hidden)
                assert "nan" not in shown.caption(seen, words, hidden and bool(seen.answers))
                assert seen.step in steps_of(seen.run.trace)
                picture = drawn(seen)
            pictures.append(picture)
        assert len(set(pictures)) == len(pictures)


@pytest.mark.parametrize("number", lesson_files("en"))
def test_each_control_that_a_step_offers_moves_its_picture(number):
    for shown in (step.picture for step in lesson(number).steps):
        for control in shown.moving:
            ends = [shown.view(shown.start | {control.name: end}, ENGLISH, False) for end in ends_of(control)]
            assert len({drawn(seen) for seen in ends}) == len(ends)
            assert all(seen.step in steps_of(seen.run.trace) for seen in ends)


def test_every_picture_is_used_by_the_course_and_described_in_the_manual():
    used = {step.picture.name for number in lesson_files("en") for step in lesson(number).steps}
    assert used == set(PICTURES)
    for name, picture in PICTURES.items():
        (line,) = (line for line in MANUAL.splitlines() if line.startswith(f"| `{name}` |"))
        controls = [control.name for control in configured(name, {}, 2).controls]
        assert re.findall(r"`(\w+)`", line) == [name, *controls, *picture.parts, *picture.adjustable]


def test_huber_s_gradient_levels_off_within_its_chart_and_the_quantile_follows_the_days():
    shown = lesson(4).steps[-1].picture
    seen = shown.view(shown.start, ENGLISH, False)
    pulls = seen.panels[0][1].figure["data"][0]["y"]
    assert pulls[-1] == pulls[-10] < 8
    quantile = shown.view(shown.start | {"loss": "quantile"}, ENGLISH, False).run.trace.margins(20)[:, 0]
    assert quantile[0] < 6 < 17 < quantile[-1]


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("reweighting", "0.5"),
        ("residuals", "0.75"),
        ("taylor", "+2"),
        ("leaf", "−1.5"),
        ("scan", "54"),
        ("pruning", "leaves is 3"),
        ("sigmoid", "0.55"),
        ("blanks", "133.3"),
        ("bins", "91.12"),
        ("stopping", "round 10"),
    ],
)
def test_a_picture_with_hidden_answers_does_not_print_its_answer(name, answer):
    def printed(hidden):
        shown = view(name, hidden)
        notes = [
            n
            for line in shown.panels
            for panel in line
            for n in getattr(panel, "figure", {"layout": {}})["layout"].get("annotations", [])
        ]
        texts = [configured(name, {}, 1).caption(shown, ENGLISH, hidden), *(note["text"] for note in notes)]
        return [text for text in texts if answer in text]

    assert printed(False)
    assert not printed(True)


@pytest.mark.parametrize(
    ("name", "moved", "expected"),
    [
        ("reweighting", {}, {"old_weight": 1 / 6, "new_weight": 1 / 2, "old_alpha": math.log(5) / 2}),
        ("reweighting", {"round": 3}, {"vote_errors": 0}),
        ("residuals", {}, {"left_leaf": -0.75, "right_leaf": 0.75, "left_mean_y": 3, "right_mean_y": 9}),
        ("steps", {}, {"error_before": 58, "error_half": 17.5, "error_full": 4, "error_after": 58}),
        ("taylor", {}, {"g": -0.5, "h": 0.25, "step": 2}),
        ("leaf", {}, {"G": 9, "H": 3, "plain_weight": -3, "weight": -1.5}),
        ("leaf", {"reg_alpha": 9}, {"weight": 0}),
        ("scan", {"cut": 1.5}, {"gain": 19.2, "paper_gain": 9.6, "best_cut": 3.5}),
        ("scan", {"cut": 4.5}, {"gain": 27}),
        ("pruning", {}, {"gamma": 42, "exact_leaves": 3, "hist_leaves": 1}),
        ("pruning", {"gamma": 44}, {"exact_leaves": 1}),
        ("sigmoid", {}, {"start": 0.5, "leaves": 0.2, "p": 1 / (1 + math.exp(-0.2))}),
        ("cover", {}, {"H_left": 0.5, "H_right": 0.5, "splits": 0}),
        ("blanks", {}, {"gain_left": 400 / 3, "gain_right": 100 / 3}),
        ("bins", {}, {"hist_gain": 91.125, "exact_gain": 151.875}),
        ("bins", {"max_bin": 8}, {"hist_gain": 151.875}),
        ("linear", {"shape": "curve", "rounds": 1}, {"truth": 6 + 4 * math.sin(10)}),
    ],
)
def test_figures_worked_by_hand(name, moved, expected):
    found = figures(name, **moved)
    assert {key: found[key] for key in expected} == pytest.approx(expected, rel=1e-5)


def test_what_the_text_promises_of_the_pictures():
    assert not view("reweighting").run.trace.rounds[1].trees[0].root.split  # the second rule has no cut
    steps = figures("steps")
    assert steps["held_out_small"] < steps["held_out_full"]
    assert len({figures("importance")[measure] for measure in ("weight", "gain", "cover")}) == 3
    assert 0 < figures("cover", min_child_weight=0.4)["splits"] < figures("cover")["rounds"]
    assert figures("blanks", blank_rows=(1, 2))["side"] == "right"
    growth = figures("growth")
    assert growth["lossguide"] > growth["depthwise"]
    curve = figures("linear", shape="curve")
    assert curve["trees_error"] < curve["linear_error"] / 10


def test_the_best_round_is_where_xgboost_would_stop():
    xgboost = pytest.importorskip("xgboost")
    run = view("stopping").run
    X, y, _, ((X_held, y_held),) = hold_out(*run.table(), run.held_out)
    params = {"objective": "binary:logistic", "eta": 0.2, "max_depth": 4, "min_child_weight": 0}
    history, held = {}, [(xgboost.DMatrix(X_held, y_held), "held")]
    params |= {"tree_method": "exact", "nthread": 1}
    xgboost.train(params, xgboost.DMatrix(X, y), 50, evals=held, evals_result=history, verbose_eval=False)
    losses, found = history["held"]["logloss"], figures("stopping")
    assert found["best_round"] == np.argmin(losses) + 1 == 10
    assert [found["best_loss"], found["last_loss"]] == pytest.approx([min(losses), losses[-1]], rel=1e-5)


@pytest.mark.parametrize("method", ["exact", "hist"])
def test_an_unforeseen_blank_goes_where_xgboost_sends_it(method):
    xgboost = pytest.importorskip("xgboost")
    X, y = configured("blanks", {}, 1).example.table()
    booster = xgboost.train({"tree_method": method, "max_depth": 1, "nthread": 1}, xgboost.DMatrix(X, y), 1)
    root = json.loads(booster.get_dump(dump_format="json")[0])
    assert figures("blanks")[f"{method}_default"] == ("left" if root["missing"] == root["yes"] else "right")
