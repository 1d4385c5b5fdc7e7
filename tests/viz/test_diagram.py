"""Exported trees, read back with other libraries."""

import os
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pygraphviz
import pytest
from PIL import Image
from pypdf import PdfReader

import xgb_core
from tests.viz.reading import pdf_text, plain, scene, text
from tests.viz.runs import run, stump
from xgb_viz import save_tree
from xgb_viz.steps import Selection, Stage, Step
from xgb_viz.trees.diagram import draws_chinese

SVG = "{http://www.w3.org/2000/svg}"
ODD_NAMES = [
    "floor area",
    'size 15"',
    "age [yr]",
    "x<5",
    "R&D <b>",
    "a\\N",
    "a_b%",
    "![x](y)",
    "a\tb",
    "&amp;\\",
]


@pytest.fixture
def drawn(tmp_path):
    """The lines of text of each node (n0, n1, …) and of the edge into it (e1, …)."""

    def groups(trace, index=0, **options):
        save_tree(trace.rounds[index].trees[0], tmp_path / "tree.svg", **options)
        found = ElementTree.parse(tmp_path / "tree.svg").getroot()[0].iter(f"{SVG}g")
        return {
            group.get("id"): [" ".join(line.text.split()) for line in group.findall(f"{SVG}text")]
            for group in found
            if group.get("class") != "graph"
        }

    return groups


def test_the_published_tree(drawn):
    tree = drawn(run("dosage"))
    assert tree["n0"] == ["dosage < 15", "gain 120.3", "G=4, H=4", "4 rows"]
    assert tree["n1"] == ["η·w = −3.15", "w = −10.5", "G=10.5, H=1", "1 row"]
    assert (tree["e1"], tree["e2"], tree["n2"][:2]) == (["yes"], ["no"], ["dosage < 30", "gain 140.2"])


def test_the_options(drawn, tmp_path):
    assert drawn(run("dosage"), figures=["gain"], language="zh")["n0"] == ["dosage < 15", "增益 120.3"]
    assert drawn(run("dosage"), convention="paper")["n0"][1] == "gain 60.17"
    assert {"n1", "n2"} < drawn(run("pruned")).keys()
    assert drawn(run("pruned"), pruned=False) == {"n0": ["η·w = −0.24", "w = −0.8", "G=4, H=4", "4 rows"]}
    shapes = []
    for direction in ("down", "right"):
        save_tree(run("dosage").rounds[0].trees[0], tmp_path / "tree.PNG", direction=direction)
        shapes.append(np.divide(*Image.open(tmp_path / "tree.PNG").size))
    assert shapes[0] < 1 < shapes[1]


@pytest.mark.parametrize("name", ODD_NAMES)
def test_odd_names_show_as_typed_in_every_format(name, drawn, tmp_path):
    trace = stump({name: [1, 2, 3, 4]}, [0, 0, 1, 1])
    shown = name.replace("\t", " ")
    assert " ".join(drawn(trace)["n0"]).startswith(f"{shown} < 2.5")
    assert text(scene(trace, Step(stage=Stage.SPLIT))["sentence"]).startswith(f"{shown} < 2.5")
    for ending in ("png", "pdf", "dot"):
        save_tree(trace.rounds[0].trees[0], tmp_path / f"tree.{ending}")
    assert plain(shown) in pdf_text(PdfReader(tmp_path / "tree.pdf").pages[0])
    assert Image.open(tmp_path / "tree.png").width > 300
    assert len(pygraphviz.AGraph(tmp_path / "tree.dot").nodes()) == 3


def test_chinese_text_is_readable_and_inside_its_box(tmp_path):
    if not draws_chinese() and not os.environ.get("CI"):
        pytest.skip("No Chinese font on this machine")
    tree = (
        stump(
            {"面积（㎡）的很长的名字": [1, 2, 3, 4]},
            ["是", "是", "否", "否"],
            objective="binary:logistic",
            min_child_weight=0,
        )
        .rounds[0]
        .trees[0]
    )
    save_tree(tree, tmp_path / "tree.pdf", language="zh")
    assert plain("面积（㎡）") in pdf_text(PdfReader(tmp_path / "tree.pdf").pages[0])
    save_tree(tree, tmp_path / "root.png", language="zh", max_depth=0)
    pixels = np.asarray(Image.open(tmp_path / "root.png").convert("RGB")).astype(int)
    ink, border = (
        np.flatnonzero((abs(pixels - colour).max(axis=2) < 20).any(axis=0))
        for colour in ((31, 36, 48), (138, 79, 214))
    )
    assert border[0] < ink[0] and ink[-1] < border[-1] and np.ptp(ink) > 0.8 * np.ptp(border)


@pytest.mark.skipif(sys.platform != "linux", reason="The fonts are hidden through fontconfig")
def test_without_a_chinese_font_a_notice_says_what_to_install(tmp_path):
    (tmp_path / "fonts.conf").write_text(f"<fontconfig><dir>{tmp_path}</dir></fontconfig>")
    script = (
        "import xgb_core, xgb_viz\n"
        "trace = xgb_core.fit(*xgb_core.load_dataset('dosage'), n_estimators=1)\n"
        "xgb_viz.save_tree(trace.rounds[0].trees[0], 'tree.png', language='zh')"
    )
    environment = os.environ | {"FONTCONFIG_FILE": str(tmp_path / "fonts.conf")}
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, capture_output=True)
    assert b"Install Noto Sans CJK" in done.stderr and (tmp_path / "tree.png").exists()


def test_a_large_tree_can_be_limited_to_a_depth_or_a_subtree(drawn):
    trace = stump({"x": range(64)}, range(64), max_depth=6)

    def nodes(**options):
        return [lines for name, lines in drawn(trace, **options).items() if name.startswith("n")]

    assert len(nodes()) == 127
    assert [lines[-1] for lines in nodes(max_depth=1)] == ["64 rows", "(continues)", "(continues)"]
    assert len(nodes(root=2)) == 63 and nodes(root=2)[0][0] == "x < 47.5"


def test_of_a_huge_tree_a_scene_draws_the_levels_around_its_node():
    trace = stump({"x": range(512)}, range(512), max_depth=9)
    panel = scene(trace, Step(stage=Stage.LEAVES), Selection(node=1022))["panels"]["main"]
    assert 1022 in panel["states"] and len(panel["states"]) <= 127 and "1023 nodes" in panel["title"]


def test_no_split_is_one_node(drawn):
    assert list(drawn(stump({"x": [1, 2, 3, 4]}, [5, 5, 5, 5]))) == ["n0"]


def test_equal_leaves_stay_two_nodes(drawn):
    tree = drawn(stump({"x": [1, 2, 3, 4]}, [0, 9, 9, 0], max_depth=2))
    assert sorted(lines[0] for lines in tree.values() if lines[0].startswith("η")) == [
        "η·w = 4.5", "η·w = −4.5", "η·w = −4.5"
    ]  # fmt: skip


def test_missing_values_are_named_on_their_branch(drawn):
    tree = drawn(stump({"x": [1, 2, 3, 4, np.nan, np.nan]}, [0, 0, 10, 10, 0, 0]))
    assert tree["n0"][:2] == ["x < 2.5", "gain 133.3"]
    assert (tree["e1"], tree["n1"][-1], tree["n2"][-1]) == (["yes, missing"], "4 rows", "2 rows")


def test_true_rows_reach_the_positive_leaf(drawn):
    tree = drawn(stump({"ok": [True, True, False, False]}, [1, 1, 0, 0]))
    assert (tree["n0"][0], tree["e2"], tree["n2"][0]) == ("ok = true", ["yes"], "η·w = 0.5")


def test_categories_are_named(drawn):
    tree = drawn(stump({"city": list("ABCDE")}, [0, 9, 0, 9, 0]))
    assert (tree["n0"][0], tree["e2"], tree["n2"][0]) == ("city = B", ["yes"], "η·w = 5.4")


@pytest.mark.parametrize(
    ("x", "test"),
    [([1.0001, 1.0002, 1.0003, 1.0004], "x < 1.00025"), ([3e9, 3e9, 5e9, 5e9], "x < 4000000000")],
)
def test_a_printed_threshold_is_true_of_the_rows(x, test, drawn):
    assert drawn(stump({"x": x}, [0, 0, 1, 1]))["n0"][0] == test


def test_a_value_on_the_threshold_is_drawn_going_right():
    X = {"x": [1, 2, 3, 4], "u": 0, "v": 0}  # Update shows the tree where there are three features or more
    trace = stump(X, [0, 0, 1, 1], tree_method="hist")  # its cut is the value 3 itself
    shown = scene(trace, Step(stage=Stage.UPDATE), Selection(row=2))
    assert "x < 3" in text(shown["panels"]["main"]["svg"]) and shown["panels"]["main"]["lit"] == [0, 2]


def test_leaves_show_the_model_s_values_and_not_the_means(drawn):
    tree = drawn(stump({"x": range(1, 7)}, [2, 4, 3, 9, 8, 10], eta=0.5, n_estimators=2), 1)
    assert (tree["n1"][0], tree["n2"][0]) == ("η·w = −0.75", "η·w = 0.75")


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("tree.jpg", {}, ".jpg"),
        ("tree.svg", {"direction": "up"}, "direction"),
        ("tree.svg", {"figures": ["cover"]}, "cover"),
        ("tree.svg", {"root": 9}, "no node 9"),
        ("tree.svg", {"max_depth": -1}, "max_depth"),
        ("tree.svg", {"language": "fr"}, "language"),
        ("tree.svg", {"convention": "book"}, "convention"),
    ],
)
def test_a_wrong_option_is_named_and_the_old_file_is_kept(name, options, cause, tmp_path):
    (tmp_path / name).write_text("old")
    with pytest.raises(xgb_core.InputError, match=cause):
        save_tree(run("dosage").rounds[0].trees[0], tmp_path / name, **options)
    assert (tmp_path / name).read_text() == "old"
