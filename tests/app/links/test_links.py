import json
import random
import zlib
from base64 import urlsafe_b64encode
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pandas as pd
import pytest

import xgb_core
from xgb_app.links.read_link import MOST_WORK
from xgb_app.links.table_field import packed, unpacked
from xgb_app.runs.chosen_run import Run
from xgb_app.runs.fits import BUNDLED_FITS, Fit
from xgb_app.runs.settings import initial_settings
from xgb_app.runs.source import Source
from xgb_core.io.tables.datasets import DATASETS
from xgb_viz.steps import FIRST_SPLIT, Convention, Opened, Selection, Stage, Step

TYPED = Source(
    pd.DataFrame(
        {"剂量": [1.5, np.nan, 3, 4], "city": ["01", "b&c", None, "01"], "new": [True, False, True, True]}
    ),
    pd.Series(pd.Categorical(["yes", "no", "no", "yes"], ["yes", "no"], ordered=True), name="cured"),
    weights=np.array([1, 2, 1, 0.5]),
    objective="binary:logistic",
    title="Trial",
)

# Links that version 0.1 wrote. They must open to the same place for ever: add to them, never change one.
TYPED_0_1 = (
    "eNpNjr8KwjAQxt_lBqcjpGqXPoeDIB3SeNZISCG5Wkrp4iJOPqWDb-GlIjjc39_3HTfBHqoJXo_b-_6E6lCoEkPvPW"
    "6Uxq3SNYJ1PAoBXQBCs7LwFeRZaKBBIMee8GR8IlzanOoZYTGOlMQZul_KszjZxJYYKrB9pKPsrTcpCfu3iG4g1545"
    "Lc9pXEvkqlUprGsuZNldSc40Lpg4Vr5rXWInbwI79pnsojMe5g_04kmp"
)
VERSION_0_1 = {
    "data=breast_cancer&max_depth=4&lang=en": (
        {"max_depth": 4, "n_estimators": 15, "eta": 0.3, "objective": "binary:logistic"},
        {"step": FIRST_SPLIT},
    ),
    "data=penguins&held_out=0.3&gamma=0.5&round=2&class=3&stage=leaves&select=1&open=leaf"
    "&gain=paper&lang=zh": (
        {"gamma": 0.5, "max_depth": 2, "n_estimators": 10},
        {
            "step": Step(1, 2, Stage.LEAVES),
            "selection": Selection(node=1, opened=Opened.LEAF),
            "convention": Convention.PAPER,
        },
    ),
    "data=dosage&base_score=default&node=2&row=3&feature=1&candidate=2&controls=eta,gamma&lang=en": (
        {"base_score": None, "reg_lambda": 0, "n_estimators": 5},
        {"step": Step(0, 0, Stage.SPLIT, 2), "selection": Selection(row=2, feature=0, candidate=1)},
    ),
    "data=ten_points&algorithm=xgboost&n_estimators=3&stage=update&lang=zh": (
        {"algorithm": "xgboost", "n_estimators": 3, "eta": 1, "max_depth": 1},
        {"step": Step(0, 0, Stage.UPDATE)},
    ),
    f"table={TYPED_0_1}&min_child_weight=0&lang=en": (
        {"min_child_weight": 0, "n_estimators": 10, "max_depth": 3},
        {"step": FIRST_SPLIT},
    ),
}


def notices(app):
    return " ".join(box.value for box in app.main.info).replace("\\", "").replace("\u2060", "")


def shared_query(app):
    app.session_state["share"] = True
    return urlsplit(app.run().code[0].value).query


@pytest.fixture
def follow(open_page):
    return lambda query, page="step": open_page(page, **dict(parse_qsl(query, keep_blank_values=True)))


@pytest.mark.parametrize("query", VERSION_0_1, ids=lambda query: query[:20])
def test_a_link_of_this_version_opens_to_its_place_and_is_written_again(follow, query):
    app, (params, place) = follow(query), VERSION_0_1[query]
    visitor = app.session_state["visitor"]
    assert {name: getattr(visitor.run.trace.problem.settings, name) for name in params} == params
    assert {name: getattr(visitor.place, name) for name in place} == place
    assert visitor.language == query[-2:]
    assert "link" not in notices(app) and "链接" not in notices(app)
    assert shared_query(app).partition("&")[2] == query.partition("&")[2]


def test_the_bundled_sets_open_as_they_did_for_links_of_this_version():
    """A link leaves out what its data set opens with, so changing that would change every such link."""
    kept = json.loads(Path(__file__).with_name("initial-settings-0.1.json").read_text("utf-8"))
    for name, initial in kept.items():
        source = Source.bundled(name)
        assert {"held_out": source.held_out, **initial_settings(source, {})} == initial, name


def test_a_typed_table_of_this_version_comes_back_whole():
    for source in (unpacked(TYPED_0_1), unpacked(packed(TYPED))):
        pd.testing.assert_frame_equal(source.X, TYPED.X)
        pd.testing.assert_series_equal(source.y, TYPED.y)
        assert (list(source.weights), source.objective, source.title) == (
            [1, 2, 1, 0.5],
            "binary:logistic",
            "Trial",
        )


def test_a_typed_table_keeps_the_numbers_of_its_rows():
    source = Source(TYPED.X.drop(1), TYPED.y.drop(1))
    assert unpacked(packed(source)).X.index.tolist() == [0, 2, 3]


def test_a_link_holds_two_hundred_clicked_points_but_not_a_large_or_uploaded_table():
    X, y = xgb_core.load_dataset("moons")
    pd.testing.assert_frame_equal(unpacked(packed(Source(X, y))).X, X)
    assert packed(Source(X, y, uploaded=True)) is None
    assert packed(Source(*xgb_core.load_dataset("breast_cancer"))) is None


def field_of(record):
    return urlsafe_b64encode(zlib.compress(json.dumps(record).encode())).decode()


@pytest.mark.parametrize(
    "text",
    [
        "",
        "表",
        packed(TYPED)[:-9],
        field_of([1]),
        field_of({"X": {"x": [1, 2]}}),
        field_of({"X": {"x": [1, 2], "z": [1]}, "y": [1, 2]}),
        field_of({"X": {"x": [[1], 2]}, "y": [1, 2]}),
        field_of({"X": {"x": [1, 2]}, "y": [1, 2], "weights": ["a", 1]}),
        field_of({"X": {"x": [1, 2]}, "y": [1, 2], "objective": "rank:ndcg"}),
        field_of({"X": {"x": [1] * 5000}, "y": [1] * 5000}),
        field_of({"X": {"x": ["a" * 10**6]}, "y": [1]}),
    ],
    ids=range(11),
)
def test_a_damaged_or_oversized_table_is_refused(text):
    with pytest.raises(xgb_core.InputError, match="damaged"):
        unpacked(text)


@pytest.mark.parametrize(
    ("query", "notice", "depth"),
    [
        ("data=nothing&max_depth=5", "No bundled data set", 2),
        ("data=uploaded", "saved run", 2),
        ("data=saved", "saved run", 2),
        ("table=AAAA", "cut short", 2),
        (f"table={field_of({'X': {'x': [1, 2]}, 'y': ['a', 'a']})}", "at least two classes", 2),
        ("max_depth=-1&eta=abc", "max_depth=-1", 2),
        ("n_estimators=9999&max_depth=3", "n_estimators=9999", 3),
        ("max_depth=60", "max_depth=60", 2),
        ("max_dept=3", "Was max_depth meant", 2),
        ("lang=xx&gain=half&present=maybe&controls=x&held_out=nan&max_depth=1", "held_out=nan", 1),
        ("data=iris&algorithm=adaboost", "two classes at most", 2),
        ("algorithm=gbdt&gamma=3", "gamma has no effect", 2),
        ("data=mushroom&n_estimators=500&max_depth=0&max_leaves=64", "more training than a link may", 3),
        ("round=99", "nearest", 2),
        ("round=0&stage=lunch&node=x", "stage=lunch", 2),
        ("select=99", "nothing is selected", 2),
        ("row=5&open=row", "nothing is selected", 2),
        ("candidate=5&open=candidate", "nothing is selected", 2),
    ],
)
def test_a_damaged_link_gives_a_notice_and_a_working_page(follow, query, notice, depth):
    app = follow(query)
    assert notice in notices(app)
    assert app.session_state["visitor"].run.trace.params.max_depth == depth
    assert notice not in notices(app.run())


@pytest.mark.parametrize("seed", range(12))
def test_any_mixture_of_fields_gives_a_working_page(open_page, seed):
    draw = random.Random(seed)
    fields = {
        name: draw.randint(0, 4)
        for name in ("round", "class", "node", "select", "row", "feature", "candidate")
    }
    fields |= {"stage": draw.choice(list(Stage)), "open": draw.choice(list(Opened))}
    fields |= draw.choice(
        [{"booster": "gblinear"}, {"algorithm": "gbdt"}, {"gamma": 5}, {"tree_method": "hist"}]
    )
    chosen = dict(draw.sample(sorted(fields.items()), 8))
    assert (
        open_page(data=draw.choice(["dosage", "iris", "fifteen_rows"]), **chosen)
        .session_state["visitor"]
        .run.trace
    )


def test_fields_that_other_apps_add_are_passed_over(follow):
    assert notices(follow("from=groupmessage&isappinstalled=0&utm_source=mail")) == ""


@pytest.mark.parametrize("name", DATASETS)
def test_a_link_may_ask_for_the_library_s_defaults_or_for_many_rounds(name):
    for settings in ({"n_estimators": 100, "max_depth": 6}, {"n_estimators": 500, "max_depth": 3}):
        assert Fit.of(Source.bundled(name), settings).work <= MOST_WORK


def test_a_teacher_chooses_the_controls_that_a_link_shows(follow):
    teacher = follow("data=sine")
    share = teacher.session_state["visitor"].share
    share.limit_controls, share.controls = True, ["eta", "subsample"]
    student = follow(shared_query(teacher))
    assert [widget.key for widget in student.sidebar if getattr(widget, "key", None)] == [
        "set_eta",
        "set_subsample",
        "forget",
    ]
    assert not student.sidebar.expander
    assert not follow("controls=none").sidebar.children


def test_an_uploaded_table_stays_with_its_visitor(follow):
    app, shared_before = follow(""), set(BUNDLED_FITS.kept)
    app.session_state["visitor"].run = Run(replace(TYPED, uploaded=True), {"n_estimators": 2})
    app.session_state["share"] = True
    assert "Save the run" in notices(app.run())
    assert app.selectbox(key="set_data").options[0] == "Trial"
    assert set(BUNDLED_FITS.kept) == shared_before
    assert "Trial" not in follow("data=uploaded").selectbox(key="set_data").options
