"""Marks for sheets worked by students.py, which has its own arithmetic."""

import random

import pytest

from tests.course.homework.students import work
from xgb_course.homework.answer_key import boxes_of, right_answers
from xgb_course.homework.follow_through import Outcome, mark_sheet
from xgb_course.homework.form import answer_text
from xgb_course.worksheets import KINDS
from xgb_course.worksheets.exercise import exercise
from xgb_course.worksheets.working import new_row, round_of, solved
from xgb_viz.text.numerals import read

OUT_OF = {"regression": 18, "classification": 20, "adaboost": 18}
TABLES = {kind: [exercise(kind, seed) for seed in range(12)] for kind in KINDS}


def lost(sheet):
    return [each.box.name for each in sheet.boxes if not each.earns]


@pytest.mark.parametrize("kind", KINDS)
def test_the_right_answers_are_those_of_the_printed_key(kind):
    """tests/course/test_worksheets.py holds that key to xgboost."""
    for table in TABLES[kind]:
        trace, right = solved(table), right_answers(table)
        printed = [column for t in (0, 1) for part in round_of(trace, t)[::2] for column in part.values()]
        ours = {}
        for box in boxes_of(table)[1:]:
            if box.step != "cut":
                ours.setdefault(box.place[:2], []).append(answer_text(box, right[box.place]))
        columns = [*printed, *new_row(table, trace).values()]
        assert len(ours) == len(columns)
        for column in ours.values():
            assert column in columns or any(
                "/" not in "".join(column + each)
                and [*map(read, column)] == pytest.approx([*map(read, each)], abs=0.0011)
                for each in columns
            )
        assert [right[t + 1, "cut", 0] for t in (0, 1)] == [round_of(trace, t).best for t in (0, 1)]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("decimals", "carries"), [(3, True), (3, False), (6, True)])
def test_right_working_earns_every_mark_however_it_is_rounded(kind, decimals, carries):
    for table in TABLES[kind]:
        sheet = mark_sheet(table, work(table, decimals=decimals, carries=carries))
        assert {each.outcome for each in sheet.boxes} == {Outcome.RIGHT}
        assert sheet.total == len(sheet.steps) == OUT_OF[kind]


@pytest.mark.parametrize("kind", KINDS)
def test_one_wrong_number_costs_that_box_and_no_other(kind):
    draw, followed = random.Random(1), 0
    for table in TABLES[kind]:
        right = right_answers(table)
        for box in draw.sample([box for box in boxes_of(table) if not box.choices], 3):
            wrong = right[box.place] + (0.137 if kind != "regression" else 1.37 + abs(right[box.place]) / 5)
            sheet = mark_sheet(table, work(table, miswritten={box.name: wrong}))
            assert lost(sheet) == [box.name]
            followed += sum(each.outcome is Outcome.FOLLOWS for each in sheet.boxes)
    assert followed > 100


@pytest.mark.parametrize(("start", "slip"), [(0.288, "own_start"), (0.288, None), (0.5, None)])
def test_a_wrong_first_margin_costs_one_mark_with_its_own_probability_or_the_sheet_s(start, slip):
    for table in TABLES["classification"]:
        assert lost(mark_sheet(table, work(table, slip, miswritten={"0.m.1": start}))) == ["0.m.1"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_wrong_cut_costs_one_mark(kind):
    for table in TABLES[kind]:
        other = (int(right_answers(table)[1, "cut", 0]) + 1) % 5
        sheet = mark_sheet(table, work(table, miswritten={"1.cut.1": other}))
        assert (lost(sheet), sheet.total) == (["1.cut.1"], OUT_OF[kind] - 1)


@pytest.mark.parametrize(
    ("kind", "slip", "step"),
    [
        *((kind, "sign", "g") for kind in KINDS[:2]),
        *((kind, "no_lambda", "gain") for kind in KINDS[:2]),
        *((kind, "half", "gain") for kind in KINDS[:2]),
        *((kind, "no_eta", "shrunk") for kind in KINDS[:2]),
        *((kind, "worst_cut", "cut") for kind in KINDS[:2]),
        ("classification", "no_parent", "gain"),
        ("classification", "h_of_one", "h"),
        ("adaboost", "alpha_doubled", "alpha"),
        ("adaboost", "log_base", "alpha"),
        ("adaboost", "not_normalised", "row_weights"),
    ],
)
def test_a_slip_made_all_through_is_named_and_costs_one_step(kind, slip, step):
    for table in TABLES[kind]:
        sheet = mark_sheet(table, work(table, slip))
        assert sheet.slips == [(slip, step)]
        assert OUT_OF[kind] - 1 <= sheet.total < OUT_OF[kind]


@pytest.mark.parametrize("kind", KINDS)
def test_a_sheet_filled_without_working_earns_little(kind):
    for table in TABLES[kind][:4]:
        assert mark_sheet(table, {}).total == 0
        for text in ("0", "1", "-1", "1e308", "0.5", "see paper"):
            answers = {box.name: next(iter(box.choices), text) for box in boxes_of(table)}
            assert mark_sheet(table, answers).total < 0.4 * OUT_OF[kind], text


def test_a_box_left_empty_or_unreadable_costs_only_itself_and_any_way_of_typing_counts():
    table = exercise("regression", 7)  # y is 4, 19, 18, 2, 3, 14, so the start is 10
    typed = {"0.m.1": "60/6", "1.g.1": "６．０", "1.g.2": "−9,0", "1.g.3": "", "1.g.4": "eight"}
    sheet = mark_sheet(table, work(table) | typed)
    assert lost(sheet) == ["1.g.3", "1.g.4"]
    assert [each.outcome for each in sheet.boxes[3:5]] == [Outcome.EMPTY, Outcome.UNREADABLE]
    assert sheet.total == pytest.approx(18 - 2 / 6)
