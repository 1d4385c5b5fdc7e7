"""The figures on show, against StatQuest's dosage example, hand derivations and xgboost."""

import json

import numpy as np
import pytest
import xgboost

import xgb_core
from tests.viz.reading import actions, cells, chains, clicked, number, scene, text
from tests.viz.runs import run, stump, table
from xgb_viz.steps import (
    ANSWERS,
    FIRST_SPLIT,
    Convention,
    Display,
    Opened,
    Selection,
    Stage,
    Step,
    TreeStyle,
    nearest,
    steps_of,
)

LEAVES, UPDATE, PRUNE = (Step(stage=stage) for stage in (Stage.LEAVES, Stage.UPDATE, Stage.PRUNE))


def first_round(name):
    return [(step.stage, step.node) for step in steps_of(run(name)) if step.round == 0]


def test_a_round_has_the_stages_of_its_algorithm():
    assert first_round("dosage") == [
        ("base", 0), ("gradients", 0), ("split", 0), ("split", 2), ("leaves", 0), ("update", 0)
    ]  # fmt: skip
    assert ("prune", 0) in first_round("pruned")
    assert first_round("sampled")[2] == ("sample", 0)
    assert first_round("linear")[2:-1] == [("coordinate", i) for i in range(6)]


def test_a_refit_keeps_the_place_where_it_can():
    steps = steps_of(run("dosage"))
    assert steps[nearest(steps, Step(1, 0, Stage.SPLIT, 2))] == Step(1, 0, Stage.SPLIT, 2)
    assert steps[nearest(steps, Step(40, 2, Stage.LEAVES))] == Step(1, 0, Stage.LEAVES)
    assert steps[nearest(steps, Step(0, 0, Stage.SPLIT, 9))] == Step(0, 0, Stage.SPLIT, 2)


def test_a_gain_opens_to_its_three_scores():
    opener = actions(scene(run("dosage"), FIRST_SPLIT)["sentence"])[0]
    shown = scene(run("dosage"), LEAVES, clicked(opener))
    assert chains(shown)[0][-2:] == ["110.2+14.1-4", "120.3"]


@pytest.mark.parametrize(
    ("convention", "gain", "sums"),
    [("library", "120.3", "G=4, H=4"), ("paper", "−4.833", "G=4, H=4"), ("similarity", "120.3", "sim. 4")],
)
def test_each_convention_shows_the_same_tree(convention, gain, sums):
    shown = scene(run("held"), FIRST_SPLIT, display=Display(convention=Convention(convention)))
    assert text(shown["sentence"]).startswith(f"dosage < 15 gains {gain};")  # ½ · 120.33 − 65 on paper
    assert sums in shown["panels"]["main"]["svg"]


def test_a_node_opens_to_its_rows_and_a_row_to_its_label_and_prediction():
    trace = run("dosage")
    rows = scene(trace, LEAVES, Selection(node=2, opened=Opened.ROWS))
    assert [(line["row"], line["g"]) for line in cells(rows["panels"]["upper"])] == [
        ("2", "−6.5"), ("3", "−7.5"), ("4", "7.5"), ("Σ", "−6.5")
    ]  # fmt: skip
    assert chains(rows)[0][1:] == ["-6.5+(-7.5)+7.5", "-6.5"]
    row = scene(trace, LEAVES, clicked(actions(rows["lines"])[1]))
    assert chains(row)[1] == ["g=ŷ-y", "0.5-8", "-7.5"]


def test_a_leaf_opens_to_its_sums_and_shows_both_weights():
    shown = scene(run("dosage"), UPDATE, Selection(node=3, opened=Opened.LEAF))
    assert [chain[1:] for chain in chains(shown)] == [["-((-14)/(2+0))", "7"], ["0.3*7", "2.1"]]
    assert [(line["w"], line["η·w"]) for line in cells(shown["panels"]["upper"])] == [
        ("−10.5", "−3.15"), ("7", "2.1"), ("−7.5", "−2.25")
    ]  # fmt: skip


def test_the_update_gives_the_published_predictions_and_the_loss_opens_to_its_rows():
    shown = scene(run("dosage"), UPDATE)
    assert [line["after"] for line in cells(shown["panels"]["upper"])] == ["−2.65", "2.6", "2.6", "−1.75"]
    opened = scene(run("dosage"), UPDATE, Selection(opened=Opened.LOSS))
    squares = [7.35**2, 4.4**2, 5.4**2, 5.25**2]
    terms = [number(line["l"]) for line in cells(opened["panels"]["upper"])]
    assert terms == pytest.approx([*squares, sum(squares)], abs=0.1)


def test_a_candidate_says_why_it_lost():
    assert "lost: its gain of 56.33 is below the 120.3 of dosage < 15" in text(
        scene(run("dosage"), FIRST_SPLIT, Selection(candidate=0, opened=Opened.CANDIDATE))["lines"]
    )
    trace = stump({"x": [1, 2, 3, 4]}, [0, 1, 1, 1], objective="binary:logistic", base_score=0.5)
    assert text(scene(trace, FIRST_SPLIT)["sentence"]) == (
        "No split: H = 1 is too little to give both sides min_child_weight = 1."
    )
    assert "refused: one side has H = 0.5, below min_child_weight = 1" in text(
        scene(trace, FIRST_SPLIT, Selection(candidate=1, opened=Opened.CANDIDATE))["lines"]
    )


def test_pruning_leaves_ghosts_and_spares_a_weak_split_above_a_strong_one():
    states = scene(run("pruned"), PRUNE)["panels"]["main"]["states"]
    assert states == {0: "pruned", 1: "removed", 2: "removed", 3: "removed", 4: "removed"}
    assert "yet dosage < 15 stays" in text(scene(run("held"), PRUNE)["lines"])


def test_blanks_are_scored_on_both_sides():
    shown = scene(stump({"x": [1, 2, 3, 4, np.nan, np.nan]}, [0, 0, 10, 10, 0, 0]), FIRST_SPLIT)
    assert "left 133.3, right 33.33" in text(shown["lines"])  # 20²/2 − 20²/6, and 20²/4 − 20²/6
    assert (
        "missing go left" in shown["panels"]["lower"]["key"]
        and "missing go right" in shown["panels"]["lower"]["key"]
    )


@pytest.mark.parametrize("method", ["hist", "approx"])
def test_bins_say_what_gain_they_give_up(method):
    X, y = xgb_core.load_dataset("sine")
    exact, binned = (
        xgboost.train({"tree_method": each, "max_bin": 3, "max_depth": 1}, xgboost.DMatrix(X, y), 1)
        .trees_to_dataframe()
        .Gain[0]
        for each in ("exact", method)
    )
    shown = scene(xgb_core.fit(X, y, tree_method=method, max_bin=3, n_estimators=1), FIRST_SPLIT)
    assert number(text(shown["lines"]).split("give up ")[1][:-1]) == pytest.approx(exact - binned, rel=1e-3)
    assert sum(shown["panels"]["lower"]["data"][0]["y"]) == len(y)  # h = 1, so both weigh a row as 1


def test_leaf_wise_steps_take_the_best_waiting_leaf():
    trace = run("leaf-wise")
    tree, waited = trace.rounds[0].trees[0], 0
    for step in steps_of(trace):
        if step.round == 0 and step.stage is Stage.SPLIT:
            own = next(node for node in tree.nodes if node.id == step.node)
            for node, badge in scene(trace, step)["panels"]["main"]["badges"].items():
                if badge.startswith("waits") and node not in (own.left.id, own.right.id):
                    assert number(badge.split()[-1]) <= own.split.gain
                    waited += 1
    assert waited


def test_rows_and_features_that_were_not_drawn_are_greyed():
    trace = run("sampled")
    shown = scene(trace, Step(stage=Stage.SAMPLE), Selection(row=int(trace.rounds[0].trees[0].root.rows[0])))
    assert (
        shown["panels"]["main"]["markup"].count("faint") == 30 - len(trace.rounds[0].trees[0].root.rows) > 0
    )
    assert shown["panels"]["lower"]["markup"].count("faint") == 3  # ⌊0.5 · ⌊0.8 · 5⌋⌋ = 2 of 5 are drawn


@pytest.mark.parametrize(("name", "features"), [("breast_cancer", 30), ("mushroom", 116)])
def test_the_heatmap_ranks_every_feature_and_a_cell_is_the_best_candidate_in_it(name, features):
    X, y = xgb_core.load_dataset(name)
    trace = xgb_core.fit(X, y, n_estimators=1, max_depth=1)
    panel, root = scene(trace, FIRST_SPLIT)["panels"]["upper"], trace.rounds[0].trees[0].root
    layer, names = panel["data"][0], panel["layout"]["yaxis"]["ticktext"]
    assert len(names) == len(layer["z"]) == features

    matrix, found = np.asarray(trace.encode(X), dtype=float), root.candidates()
    found = found[found.refused.isna()]
    low, high = np.nanmin(matrix, axis=0)[found.column], np.nanmax(matrix, axis=0)[found.column]
    with np.errstate(all="ignore"):
        found = found.assign(cell=np.clip((found.threshold - low) / (high - low) * 24, 0, 23).astype(int))
    drawn = {
        (line, cell): found.loc[index]
        for line, indexes in enumerate(layer["customdata"])
        for cell, index in enumerate(indexes)
        if layer["z"][line][cell] not in (None, -1)
    }
    assert {(best.column, cell): best.gain for (_, cell), best in drawn.items()} == (
        found.groupby(["column", "cell"]).gain.max().to_dict()
    )
    tops = [
        max(best.gain for (at, _), best in drawn.items() if at == line)
        for line in sorted({*next(zip(*drawn, strict=True))})
    ]
    assert tops == sorted(tops, reverse=True)
    [winner] = panel["layout"]["shapes"]
    marked = drawn[round(winner["y0"] + 0.5), round(winner["x0"] + 0.5)]
    assert (marked.feature, marked.threshold) == (root.split.feature, root.split.threshold)


def test_with_nothing_to_cut_the_heatmap_says_why():
    shown = scene(stump({"x": [1, 1, 1]}, [1, 2, 3]), FIRST_SPLIT)
    assert "no feature tells this node's rows apart" in text(shown["panels"]["upper"]["markup"])
    assert "no cut gains anything" in text(
        scene(stump({"x": [1, 2, 3, 4]}, [5] * 4), FIRST_SPLIT)["sentence"]
    )


def test_the_fit_is_a_curve_a_surface_or_a_scatter_and_marks_the_node_s_rows():
    curve = scene(run("dosage"), UPDATE)["panels"]["fit"]["data"][0]
    assert (curve["x"][1:3], curve["y"][:3]) == ([15, 30], pytest.approx([-2.65, 2.6, -1.75]))
    rows = scene(run("dosage"), FIRST_SPLIT._replace(node=2))["panels"]["fit"]["data"][1]
    assert rows["customdata"] == [1, 2, 3]

    X, y = xgb_core.load_dataset("moons")
    surface = scene(xgb_core.fit(X, y, n_estimators=1), UPDATE)["panels"]["fit"]["data"][0]
    booster = xgboost.train(
        {"objective": "binary:logistic", "tree_method": "exact"}, xgboost.DMatrix(X.values, y), 1
    )
    grid = np.stack(np.meshgrid(surface["x"], surface["y"]), axis=-1).reshape(-1, 2)
    assert np.ravel(surface["z"]) == pytest.approx(booster.predict(xgboost.DMatrix(grid)), abs=1e-3)

    X, y = table("number")
    scatter = scene(run("weighted"), UPDATE)["panels"]["fit"]["data"][1]
    assert scatter["x"] == pytest.approx(y.tolist(), abs=1e-3)
    assert scatter["y"] == pytest.approx(run("weighted").predict(X, rounds=1), abs=1e-2)


def test_axes_and_the_tree_s_layout_stay_fixed_while_stepping():
    shown = [scene(run("two classes"), step)["panels"] for step in steps_of(run("two classes"))]
    for name in ("fit", "loss"):
        layouts = [panels[name]["layout"] for panels in shown if panels[name]]
        assert len(layouts) > 1 and len({json.dumps([each["xaxis"], each["yaxis"]]) for each in layouts}) == 1
    assert (
        len({panels["main"]["svg"] for panels in shown if "svg" in (panels["main"] or ())}) == 2
    )  # one a round


@pytest.mark.parametrize(
    ("step", "style", "answers"),
    [
        (Step(stage=Stage.GRADIENTS), "data", ["10.5", "−6.5", "-6.5"]),
        (FIRST_SPLIT, "data", ["120.3", "56.33", "< 15", "&lt; 15"]),
        (LEAVES, "data", ["3.15", "2.25", "+2.1"]),
        (LEAVES, "numbers", ["3.15", "2.25", "w = 7"]),
        (UPDATE, "data", ["2.65", "1.75"]),
    ],
)
def test_a_hidden_answer_is_nowhere_in_the_scene(step, style, answers):
    def content(**hiding):
        display = Display(tree_style=TreeStyle(style), **hiding)
        shown = scene(run("dosage"), step, Selection(row=0), display)
        for panel in filter(None, shown["panels"].values()):
            panel |= {"svg": text(panel.get("svg", "")), "layout": None}  # coordinates are any numbers
        return json.dumps(shown, ensure_ascii=False)

    assert all(answer in content() for answer in answers)
    assert not [answer for answer in answers if answer in content(hidden=ANSWERS[step.stage])]


def test_a_user_s_text_stays_text():
    name = '<img src=x>$a$ %{y} "q"'
    trace = xgb_core.fit(
        {name: [1, 2, 3, 4], "c": ["<i>", "<u>"] * 2},
        ["<s>", "<s>", "<q>", "<q>"],
        min_child_weight=0,
        n_estimators=1,
    )
    assert name in text(scene(trace, FIRST_SPLIT)["sentence"])
    for step in steps_of(trace):
        content = json.dumps(scene(trace, step)).replace("<i></i>", "")
        assert not [tag for tag in ("<img", "<i>", "<u>", "<s>", "<q>") if tag in content]


def test_figures_that_differ_only_in_their_last_bit_are_shown_apart():
    trace = stump({"x": [1, 2]}, [1000.07, 999], objective="reg:absoluteerror", base_score=1000.0701)
    assert chains(scene(trace, Step(stage=Stage.GRADIENTS), Selection(row=0)))[0][1:] == [
        "sign(1000.0701-1000.07)",
        "1",
    ]


def test_a_coordinate_without_curvature_says_why_it_stays():
    trace = xgb_core.fit({"x": [0, 0, 0]}, [1, 2, 4], booster="gblinear", n_estimators=1)
    assert "too little curvature" in text(scene(trace, Step(stage=Stage.COORDINATE, node=1))["lines"])


def test_the_axes_hold_a_fit_that_overshoots():
    trace = stump({"x": [1, 2]}, [-1, 1], eta=2, n_estimators=2)  # ∓2 after one round, 0 after two
    low, high = scene(trace, UPDATE)["panels"]["fit"]["layout"]["yaxis"]["range"]
    assert low < -2 and high > 2
