"""Trees that show their data, and the plain style, read back from their files and scenes."""

import io
import re
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
import xgboost
from PIL import Image
from pypdf import PdfReader

import xgb_core
from tests.viz.reading import cells, pdf_text, scene
from tests.viz.runs import run, stump
from xgb_viz import scenes
from xgb_viz.charts.palette import NEGATIVE, POSITIVE
from xgb_viz.exports import bundles
from xgb_viz.steps import Stage, Step
from xgb_viz.trees.data_tree import data_tree
from xgb_viz.trees.diagram import DiagramOptions, tree_bytes
from xgb_viz.trees.node_states import states_at
from xgb_viz.trees.node_text import width_of
from xgb_viz.trees.shapes import Label

DATA, LEAVES = DiagramOptions(style="data"), Step(stage=Stage.LEAVES)
LONG = "distance_to_the_nearest_metro_station_in_kilometres"


def first_tree(trace):
    return trace.rounds[0].trees[0]


def groups(trace):
    """Each node (n0, n1, …) and the edge into it (e1, …), from the saved SVG."""
    svg = ElementTree.fromstring(tree_bytes(first_tree(trace), "svg", DATA))
    return {group.get("id"): group for group in svg[0] if group.get("id")}


def parts(group, name):
    return [each for each in group if name in each.get("class").split()]


def points(path):
    return np.array(re.findall(r"-?[\d.]+", path.get("d").replace("h0", "")), float).reshape(-1, 2)


def dots(group):
    """x, y and colour, from left to right."""
    return sorted((x, y, path.get("stroke")) for path in parts(group, "dots") for x, y in points(path))


def texts(group):
    return [each.text for each in group if each.text]


def left_edge(group):
    return float(re.findall(r"[\d.]+", group.get("transform"))[0])


def houses(classes=False):
    random = np.random.default_rng(1)
    area, distance = random.uniform(30, 160, 90).round(1), random.uniform(0, 5, 90).round(2)
    district = random.choice(["浦东新区", "徐汇区", "崇明区（含长兴岛、横沙岛）"], 90)
    price = 6 * area + 350 * (district == "徐汇区") - 90 * distance
    area[::7] = np.nan
    X = pd.DataFrame({"建筑面积（平方米，含公摊面积）": area, "行政区": district, LONG: distance})
    return xgb_core.fit(X, price > 450 if classes else price, n_estimators=1, max_depth=3)


def test_a_split_shows_each_row_where_its_feature_and_residual_put_it():
    """The dosages are 10, 20, 25 and 35, their residuals −10.5, 6.5, 7.5 and −7.5, and the cut is at 15."""
    root = groups(run("dosage"))["n0"]
    x, y, colours = map(np.array, zip(*dots(root), strict=True))
    cut = points(parts(root, "cut")[0])[0, 0]
    assert 10 + 25 * (np.append(x, cut) - x[0]) / np.ptp(x) == pytest.approx([10, 20, 25, 35, 15], abs=0.05)
    assert -10.5 + 18 * (y[0] - y) / np.ptp(y) == pytest.approx([-10.5, 6.5, 7.5, -7.5], abs=0.05)
    assert colours.tolist() == [NEGATIVE, POSITIVE, POSITIVE, NEGATIVE]


def test_a_leaf_shows_its_value_and_has_the_colour_of_its_rows():
    drawn = groups(run("dosage"))
    for name, value, colours in [("n1", "−3.15", [NEGATIVE]), ("n3", "+2.1", [POSITIVE] * 2)]:
        assert value in texts(drawn[name])
        assert [colour for *_, colour in dots(drawn[name])] == colours
        assert parts(drawn[name], "band")[0].get("fill") == colours[0]


def test_a_histogram_holds_each_class_on_each_side_as_xgboost_parts_them():
    X, y = xgb_core.load_dataset("breast_cancer")
    malignant = (y == "malignant").to_numpy()
    settings = {"max_depth": 1, "tree_method": "exact", "objective": "binary:logistic"}
    rows = xgboost.DMatrix(X, malignant)
    right = xgboost.train(settings, rows, 1).predict(rows, pred_leaf=True) == 2
    drawn = groups(xgb_core.fit(X, y, n_estimators=1, **settings))
    cut, heights = points(parts(drawn["n0"], "cut")[0])[0, 0], np.zeros((2, 2))
    for path in parts(drawn["n0"], "along"):
        for x, height in re.findall(r"M([\d.]+) [\d.]+h[\d.]+v([\d.]+)", path.get("d", "")):
            heights[int(float(x) > cut), int(path.get("fill") == POSITIVE)] += float(height)
    counts = pd.crosstab(right, malignant).to_numpy()
    assert heights / heights.sum() == pytest.approx(counts / len(y), abs=0.04)  # a lone row has a visible bar
    for name, side in zip(("n1", "n2"), counts, strict=True):
        assert {*map(str, side), f"{side.sum()} rows"} <= set(texts(drawn[name]))


def test_an_edge_is_as_thick_as_its_rows():
    drawn = groups(run("dosage"))

    def width(name):
        outline = np.vstack([points(path) for path in parts(drawn[name], "ribbon")])
        return np.ptp(outline[outline[:, 1] > outline[:, 1].max() - 0.05, 0])

    assert [width(name) / width("e1") for name in ("e2", "e3", "e4")] == pytest.approx([3, 2, 1], abs=0.05)


def test_missing_values_have_a_place_of_their_own_on_their_side_of_the_cut():
    root = groups(stump({"x": [1, 2, 3, 4, np.nan]}, [0, 0, 9, 9, 9]))["n0"]
    cut = points(parts(root, "cut")[0])[0, 0]
    tick = next(each for each in root if each.text == "missing")
    assert [x > cut for x, *_ in dots(root)] == [False, False, True, True, True]
    assert dots(root)[-1][0] == pytest.approx(float(tick.get("x")), abs=10)


def test_yes_is_on_the_left_for_a_category_too_in_the_tree_and_in_the_sum():
    trace = stump({"city": ["Ely", "Ayr", "Rye", "Rye"]}, [0, 0, 8, 8])
    drawn = groups(trace)
    left, right = sorted((drawn["n1"], drawn["n2"]), key=left_edge)
    assert {"city = Rye", "Rye", "other"} <= set(texts(drawn["n0"]))
    assert texts(drawn[left.get("id").replace("n", "e")]) == ["yes"]
    assert "+4" in texts(left) and "−4" in texts(right)
    assert scenes.scene(trace, LEAVES).ensemble.latest == ([100, -100],)


def test_a_leaf_that_holds_only_rounding_noise_reads_0_and_has_no_colour():
    """The base score is the mean, so the residuals of all rows add up to 0."""
    trace = xgb_core.fit(*xgb_core.load_dataset("diabetes"), n_estimators=1, max_depth=1, gamma=1e9)
    assert first_tree(trace).root.value != 0
    assert scene(trace, LEAVES)["sentence"].striptags().endswith("every row: 0.")
    assert parts(groups(trace)["n0"], "band")[0].get("fill") not in (POSITIVE, NEGATIVE)
    assert scenes.scene(trace, LEAVES).ensemble.latest == (0,)


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("direction", ["down", "right"])
def test_no_text_overprints_or_leaves_its_node(language, direction):
    options = DiagramOptions(style="data", language=language, direction=direction)
    for trace in (houses(), houses(classes=True), run("pruned"), run("categories"), run("adaboost")):
        picture, boxes = data_tree(first_tree(trace), options, states_at(first_tree(trace), None)), []
        for group in picture.groups:
            for label in (shape for shape in group.shapes if isinstance(shape, Label)):
                width = width_of(label.text) * label.size
                x = label.at[0] - width * {"start": 0, "middle": 0.5, "end": 1}[label.anchor]
                assert group.kind != "node" or 0 <= x <= group.frame.width - width, label.text
                x, y = x + group.frame.x, label.at[1] + group.frame.y
                boxes.append((x, x + width, y - 0.45 * label.size, y + 0.45 * label.size, label.text))
        for a, b in combinations(boxes, 2):
            assert a[1] <= b[0] or b[1] <= a[0] or a[3] <= b[2] or b[3] <= a[2], (a[4], b[4])


def test_a_long_name_is_wrapped_and_kept_whole():
    lines = [each.text for each in parts(groups(stump({LONG: [1, 2]}, [0, 1]))["n0"], "test")]
    assert len(lines) > 1 and "".join(lines).startswith(LONG)


def test_the_plain_style_has_no_colour():
    png = tree_bytes(first_tree(run("pruned")), "png", DiagramOptions(style="plain"))
    pixels = np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), int)
    assert np.ptp(pixels, axis=2).max() < 30 and pixels.min() < 60


@pytest.mark.parametrize("style", ["data", "numbers", "plain"])
def test_a_large_tree_is_divided_over_pages_and_no_split_is_lost(style):
    """Sixty-four evenly spaced rows are parted at each of their 63 midpoints."""
    options, tree = DiagramOptions(style=style), first_tree(stump({"x": range(64)}, range(64), max_depth=6))
    pages = PdfReader(io.BytesIO(bundles.as_pdf(bundles.finished_trees([tree], options), options))).pages
    whole = "".join(map(pdf_text, pages))
    assert len(pages) > 1 and "seepage2" in whole
    assert [i for i in range(63) if f"x<{i}.5" not in whole] == []
    assert bundles.frames_notice([tree], options) is not None


def test_the_frames_of_a_subtree_start_at_that_subtree():
    frames = bundles.frames([first_tree(run("dosage"))], DiagramOptions(style="data", root=2))
    assert "dosage < 15 (no)" in frames[0].caption and "dosage < 30" in frames[1].caption


def test_start_shows_what_an_example_looks_like():
    trace = xgb_core.fit(*xgb_core.load_dataset("breast_cancer"), n_estimators=1, max_depth=1)
    first_row = cells(scene(trace, Step())["panels"]["main"])[0]
    assert list(first_row.values())[:6] == ["1", "17.99", "10.38", "122.8", "…", "malignant (1)"]
