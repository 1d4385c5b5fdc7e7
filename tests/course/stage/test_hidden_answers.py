"""What is on screen does not depend on a hidden answer. The dosage figures are StatQuest's."""

import json
import re
from itertools import pairwise

import pytest
from markupsafe import escape

from tests.course.runs import RUNS, run
from tests.viz.reading import cells, text
from xgb_core import fit, load_dataset
from xgb_core.io.tables.datasets import DATASETS
from xgb_course.questions import questions_at
from xgb_course.stage.position import Position
from xgb_course.stage.quiz import Attempt
from xgb_course.stage.serving import scene_at
from xgb_viz.steps import FIRST_SPLIT, Display, Selection, Stage, Step, steps_of

FIRST_QUESTION = Attempt(0, None, False)
HIST = {"tree_method": "hist"}
PRUNE, LEAVES, UPDATE = (Step(stage=stage) for stage in (Stage.PRUNE, Stage.LEAVES, Stage.UPDATE))


def fitted(data="dosage", **params):
    own = {} if "booster" in params or "algorithm" in params else DATASETS[data].params
    return fit(*load_dataset(data), **own | {"n_estimators": 2} | params)


def on_screen(trace, step, mode, **selection):
    position = Position(steps_of(trace).index(step), Selection(**selection), mode)
    scene, parts = scene_at(trace, position, Display())
    whole = re.sub(r'\{"part": "(\w+)"\}', lambda found: parts[found[1]], json.dumps(scene))
    return json.loads(whole) | {"stages": text(scene["stages"]), "uses": None}


def without_givens(scene):
    """The settings that a question states, in its box or its headline, may differ."""
    return scene | {"question": None, "sentence": re.sub(r"gamma = [\d.]+", "", scene["sentence"])}


@pytest.mark.parametrize(
    ("step", "shared", "name", "values"),
    [
        (Step(), {}, "base_score", (0.5, 100)),
        (Step(stage=Stage.GRADIENTS), {}, "max_depth", (1, 2)),
        (FIRST_SPLIT, {}, "min_child_weight", (1, 2)),  # another cut wins
        (FIRST_SPLIT, {"gamma": 1}, "min_child_weight", (1, 3)),  # no cut is allowed, so none is pruned
        (FIRST_SPLIT, {}, "reg_lambda", (0, 1000)),
        (FIRST_SPLIT, HIST, "gamma", (100, 130)),  # the root gains 120.3
        (FIRST_SPLIT._replace(node=2), HIST, "max_depth", (2, 3)),
        (PRUNE, {"reg_lambda": 1}, "gamma", (50, 130)),  # the gains are 62.49 and 82.9
        (PRUNE, {}, "gamma", (130, 150)),
        (LEAVES, {}, "eta", (0.001, 1.9)),
        (Step(stage=Stage.COORDINATE), {"booster": "gblinear", "base_score": 5}, "eta", (0.1, 1)),
    ],
    ids=str,
)
def test_two_runs_that_differ_in_the_answer_look_the_same(step, shared, name, values):
    runs = [fitted(**shared, **{name: value}) for value in values]

    def look_the_same(mode, **selection):
        first, second = (without_givens(on_screen(trace, step, mode, **selection)) for trace in runs)
        return first == second

    assert not look_the_same(None)
    assert look_the_same("hidden") and look_the_same("hidden", node=1, row=2)


@pytest.mark.parametrize("number", [0, 1, 2])
def test_no_question_on_a_split_shows_whether_it_is_made(number):
    made, refused = (
        on_screen(fitted(**HIST, gamma=gamma), FIRST_SPLIT, Attempt(number, None, False))
        for gamma in (100, 130)
    )
    assert without_givens(made) == without_givens(refused)
    assert ("120.3" in made["panels"]["main"]["svg"]) == (number == 2)


def test_a_revealed_step_does_not_tell_the_next_answer():
    # The root's split stays in both, and the one below it is made in only one.
    deep, shallow = (on_screen(fitted(max_depth=depth), FIRST_SPLIT, "revealed") for depth in (2, 1))
    assert deep == shallow and "120.3" in deep["sentence"]


def test_the_axes_and_the_table_do_not_tell_the_update():
    slow, fast = (on_screen(fitted(eta=eta), UPDATE, "hidden")["panels"] for eta in (0.00001, 1.9))
    assert slow | {"main": None} == fast | {"main": None}  # the tree gives each leaf's value


@pytest.mark.parametrize("name", RUNS)
def test_the_headline_is_the_question_and_no_reply_states_the_next_answer(name):
    trace = run(name)
    for step in {step.stage: step for step in reversed(steps_of(trace))}.values():
        questions = questions_at(trace, step, Selection(), Display())
        if questions:
            scene = on_screen(trace, step, FIRST_QUESTION)
            assert text(scene["sentence"]).endswith("?")
            assert text(scene["sentence"]) == text(escape(questions[0].headline))
            assert text(scene["sentence"]) not in text(scene["question"])  # it is asked once
        for earlier, later in pairwise(questions):
            if step.stage is Stage.SPLIT and not later.choices and len(later.answer) > 3:
                assert later.answer not in earlier.solution


def test_a_large_node_offers_cuts_to_choose_from():
    trace = fitted("breast_cancer")
    root, offered = trace.rounds[0].trees[0].root, on_screen(trace, FIRST_SPLIT, "hidden")["panels"]["upper"]
    gains = {}
    for line in cells(offered):
        GL, HL, GR, HR = (float(figure.replace("−", "-")) for figure in list(line.values())[1:])
        gains[line["cut"]] = GL**2 / (HL + 1) + GR**2 / (HR + 1) - (GL + GR) ** 2 / (HL + HR + 1)
    assert len(gains) == 3 and max(gains, key=gains.get).startswith(root.split.feature)
    assert max(gains.values()) == pytest.approx(root.split.gain, rel=2e-3)
    assert tuple(gains) == questions_at(trace, FIRST_SPLIT, Selection(), Display())[0].choices
    assert "left" not in text(on_screen(trace, FIRST_SPLIT, FIRST_QUESTION)["question"])  # the table has them


def test_a_small_node_shows_every_feature_that_it_may_cut():
    trace = fit({"a": [1, 2, 3, 4], "b": [4, 1, 3, 2], "c": [1, 1, 2, 1]}, [1.5, 2, 9, 8], n_estimators=1)
    assert {"a", "b", "c"} < cells(on_screen(trace, FIRST_SPLIT, "hidden")["panels"]["upper"])[0].keys()


def test_a_click_does_not_change_what_a_question_is_about():
    step, attempt = Step(stage=Stage.GRADIENTS), Attempt(0, "10.5", False, row=0)
    assert "Right" in on_screen(fitted(), step, attempt, row=2)["question"]


def test_the_box_does_not_tell_whether_a_threshold_will_be_asked():
    table = {"size": [1, 2, 3, 4], "city": ["p", "q", "p", "q"]}
    runs = [fit(table, y, n_estimators=1) for y in ([1.5, 1, 9, 8], [1.5, 9, 1, 8])]
    assert [trace.rounds[0].trees[0].root.split.column == 0 for trace in runs] == [True, False]
    by_size, by_city = (on_screen(trace, FIRST_SPLIT, FIRST_QUESTION)["question"] for trace in runs)
    assert re.sub("g: .*", "", by_size) == re.sub("g: .*", "", by_city)
