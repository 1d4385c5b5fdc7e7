"""The stage's requests and replies, with no Streamlit."""

import base64
import json
import subprocess
import sys

import pytest

from tests.viz.reading import text
from xgb_core import fit, load_dataset
from xgb_core.io.tables.datasets import DATASETS
from xgb_course.stage.position import Answers, Position
from xgb_course.stage.quiz import Attempt
from xgb_course.stage.serving import MOST_WANTED, Epoch, Showing, reply_to
from xgb_course.stage.tree_download import tree_download
from xgb_viz.steps import FIRST_SPLIT, Display, Opened, Selection, Stage, Step, steps_of


def fitted(data, **params):
    return fit(*load_dataset(data), **{"n_estimators": 2, **DATASETS[data].params, **params})


DOSAGE = Showing(fitted("dosage"), Display(), FIRST_SPLIT, Selection(), "now")


def key(index, mode=None, **selection):
    return Position(index, Selection(**selection), mode).key


def request(at, *wanted, has=(), epoch="now"):
    return {"epoch": epoch, "at": at, "wanted": list(wanted), "has": list(has), "serial": 7}


def scene(at, showing=DOSAGE):
    return reply_to(request(at, at), showing).data["scenes"][at]


def test_serving_imports_no_streamlit():
    code = "import sys, xgb_course.stage.serving, xgb_course.stage.tree_download; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "xgb_course.stage.serving" in modules and "streamlit" not in modules


def test_a_key_is_the_text_that_the_browser_writes():
    written = '[2,1,null,0,3,"candidate",null,[1,"十二",false,null,2]]'
    position = Position(2, Selection(1, None, 0, 3, Opened.CANDIDATE), Attempt(1, "十二", False, row=2))
    assert (position.key, Position.of_key(written)) == (written, position)


@pytest.mark.parametrize("sent", [{}, request(key(5), key(6), has=["x"], epoch="earlier")])
def test_a_new_or_outdated_browser_starts_from_the_servers_position(sent):
    data, step, *_ = reply_to(sent, DOSAGE)
    assert (data["at"], list(data["scenes"]), step) == (key(2), [key(2)], FIRST_SPLIT)
    assert "120.3" in text(data["scenes"][key(2)]["sentence"])  # StatQuest's gain
    assert data["scenes"][key(2)]["uses"] == list(data["parts"])
    assert data["run"]["text"]["control.hide"] == "Hide answers"
    assert json.loads(json.dumps(data, allow_nan=False))["epoch"] == "now"


def test_the_server_follows_the_browser_and_sends_only_what_it_lacks():
    has = reply_to({}, DOSAGE).data["parts"].keys()
    data, step, selection, *_ = reply_to(request(key(1, row=3), key(3), has=has), DOSAGE)
    assert (step, selection) == (Step(stage=Stage.GRADIENTS), Selection(row=3))
    assert (data["serial"], "run" in data, list(data["scenes"])) == (7, False, [key(3)])
    uses = set(data["scenes"][key(3)]["uses"])
    assert uses & has and data["parts"].keys() == uses - has


def test_the_toggles_are_remembered_and_a_new_browser_is_sent_no_answer():
    answers = reply_to(request(key(2)) | {"answers": "hide"}, DOSAGE).answers
    data = reply_to({}, DOSAGE._replace(answers=answers)).data
    assert (answers, data["run"]["answers"], data["at"]) == (Answers.HIDE, "hide", key(2, "hidden"))
    assert "120.3" not in json.dumps(data)


def test_a_reply_holds_a_few_scenes_at_most():
    assert len(reply_to(request(key(0), *map(key, range(9))), DOSAGE).data["scenes"]) == MOST_WANTED


def test_a_step_that_a_refit_lacks_is_remembered_until_the_browser_moves():
    showing = DOSAGE._replace(step=Step(17, 0, Stage.LEAVES))
    data, step, *_ = reply_to({}, showing)
    assert steps_of(DOSAGE.trace)[Position.of_key(data["at"]).step_index] == Step(4, 0, Stage.LEAVES)
    assert step == reply_to(request(data["at"]), showing).step == showing.step
    assert reply_to(request(key(0)), showing).step == Step()


def test_an_epoch_lasts_until_the_run_the_display_or_the_servers_position_changes():
    epoch, other, chinese = Epoch(), fitted("dosage"), Display("zh")
    names = [epoch.current(DOSAGE.trace, Display()), epoch.current(other, Display())]
    names.append(epoch.current(other, chinese))
    assert epoch.current(other, chinese) == names[-1]
    epoch.end()
    assert len({*names, epoch.current(other, chinese), Epoch().current(other, chinese)}) == 5


def test_a_hidden_answer_is_not_in_the_reply():
    def sent(at):
        return json.dumps(reply_to(request(at, at), DOSAGE).data)

    assert "120.3" in sent(key(2))
    assert "120.3" not in sent(key(2, "hidden")) + sent(key(2, Attempt(0, None, False)))


@pytest.mark.parametrize(
    ("data", "params"),
    [
        ("dosage", {"n_estimators": 1}),
        ("dosage", {"gamma": 1e9}),
        ("dosage_classes", {"min_child_weight": 1}),
        ("penguins", {"tree_method": "approx", "max_bin": 4, "subsample": 0.5}),
        ("iris", {"booster": "gblinear"}),
        ("moons", {"algorithm": "adaboost", "eta": 1, "max_depth": 1}),
        ("sine", {"algorithm": "gbdt", "objective": "reg:huber"}),
        ("steps", {"grow_policy": "lossguide", "max_leaves": 3}),
    ],
    ids=str,
)
def test_every_step_can_be_asked_and_shows_its_answer_only_after_a_try(data, params):
    showing = DOSAGE._replace(trace=fitted(data, **params))

    def asked(index, typed, gave_up):
        return scene(key(index, Attempt(0, typed, gave_up)), showing)

    for index in range(reply_to({}, showing).data["run"]["starts"][1]):
        fresh, unasked = asked(index, None, False), asked(index, None, True)
        assert "Question 1" in fresh["question"] and fresh["hides_answers"] == unasked["hides_answers"]
        assert "Next" not in unasked["question"]
        if "<input" in fresh["question"]:
            assert "Next" not in asked(index, "no idea", True)["question"]
            assert "Next" in asked(index, "987654", True)["question"]


def test_the_tree_on_show_is_sent_as_a_file():
    trace = fitted("iris")
    at = key(steps_of(trace).index(Step(1, 2, Stage.LEAVES)))
    file, notice = tree_download({"at": at, "format": "svg", "serial": 3}, trace, Display())
    kind, content = file["url"].split(";base64,")
    assert (file["name"], file["serial"], kind, notice) == (
        "tree-2-class-3.svg",
        3,
        "data:image/svg+xml",
        None,
    )
    assert trace.rounds[1].trees[2].root.split.feature in base64.b64decode(content).decode()
