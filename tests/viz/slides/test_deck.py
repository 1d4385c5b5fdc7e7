"""What a deck says and shows. The dosage figures are those of StatQuest's "XGBoost Part 1"."""

import io
from itertools import pairwise

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pptx import Presentation

import xgb_core
from tests.viz.reading import explanation, text
from tests.viz.runs import run
from tests.viz.slides.decks import charts, content_of, found, slides_of, texts, whole_deck
from xgb_core import InputError
from xgb_viz.exports.slides.deck import deck_bytes
from xgb_viz.exports.slides.deck_steps import MOST_SLIDES, deck_steps
from xgb_viz.exports.slides.native_chart import scale_of
from xgb_viz.steps import Display, Stage, steps_of
from xgb_viz.text.words import Words
from xgb_viz.trees.diagram_options import DiagramOptions

BASE, GRADIENTS, FIRST_SPLIT, SECOND_SPLIT, LEAVES, UPDATE = range(6)


def points_of(chart):
    return [
        list(
            zip(
                *([float(v) for v in found(series, f"c:{axis}//c:v/text()")] for axis in ("xVal", "yVal")),
                strict=False,
            )
        )
        for series in found(chart._chartSpace, ".//c:ser")
    ]


def box_of(shape):
    (corner,), (size,) = found(shape, "p:spPr/a:xfrm/a:off"), found(shape, "p:spPr/a:xfrm/a:ext")
    return int(corner.get("x")), int(corner.get("y")), int(size.get("cx")), int(size.get("cy"))


@pytest.mark.parametrize(("language", "style"), [("en", "data"), ("zh", "numbers")])
def test_each_step_has_a_slide_with_its_sentence_and_notes(language, style):
    trace, content = run("dosage"), whole_deck("dosage", language, style)
    deck = Presentation(io.BytesIO(content))
    assert deck.slide_width * 9 == deck.slide_height * 16
    steps = [step for step in steps_of(trace) if step.round == 0]
    sentences = [text(explanation(trace, step, display=Display(language)).sentence) for step in steps]
    assert [slide.shapes.title.text for slide in slides_of(content)] == sentences
    notes = [slide.notes_slide.notes_text_frame.text for slide in slides_of(content)]
    assert "= 10.5²/(1 + 0) + (−6.5)²/(3 + 0) − 4²/(4 + 0)" in notes[FIRST_SPLIT]
    assert notes[SECOND_SPLIT].endswith(Words(language)("ask.leaves_xgboost"))


@pytest.mark.parametrize(("language", "style"), [("en", "data"), ("zh", "numbers")])
def test_the_tree_grows_with_its_connectors_attached(language, style):
    slides = slides_of(whole_deck("dosage", language, style))
    assert [len(found(slides[i], ".//p:cxnSp")) for i in (FIRST_SPLIT, SECOND_SPLIT, LEAVES)] == [2, 4, 4]
    assert "dosage < 30" not in texts(slides[FIRST_SPLIT]) and "dosage < 30" in texts(slides[SECOND_SPLIT])
    slide, joined = slides[LEAVES], set()
    for connector in found(slide, ".//p:cxnSp"):
        x, y, width, height = box_of(connector)
        across = (x + width, x) if found(connector, ".//a:xfrm/@flipH") == ["1"] else (x, x + width)
        names = []
        for end, place in zip(("stCxn", "endCxn"), zip(across, (y, y + height), strict=True), strict=True):
            (site,) = found(connector, f".//a:{end}")
            (node,) = found(slide, f".//p:sp[p:nvSpPr/p:cNvPr/@id={site.get('id')}]")
            left, top, w, h = box_of(node)
            sites = (left + w / 2, top), (left, top + h / 2), (left + w / 2, top + h), (left + w, top + h / 2)
            assert place == pytest.approx(sites[int(site.get("idx"))], abs=3)
            names.append(int(found(node, ".//p:cNvPr/@name")[0].split()[-1]))
        joined.add(tuple(names))
    assert joined == {(0, 1), (0, 2), (2, 3), (2, 4)}


def test_the_formula_is_an_equation_with_a_fallback():
    slide = slides_of(whole_deck("dosage"))[FIRST_SPLIT]
    fractions = [
        ["".join(found(part, ".//m:t/text()")) for part in found(fraction, "m:num | m:den")]
        for fraction in found(slide, ".//mc:Choice//m:f")
    ]
    assert fractions[3:] == [["10.52", "1+0"], ["(−6.5)2", "3+0"], ["42", "4+0"]]
    assert len(found(slide, ".//m:num/m:sSup")) == 4 and len(found(slide, ".//m:num/m:sSubSup")) == 2
    assert texts(found(slide, ".//mc:Fallback")[-1])[0].endswith("= 120.3")


def test_charts_and_tables_hold_the_run_s_numbers():
    slides = slides_of(whole_deck("dosage"))
    chart = charts(slides[FIRST_SPLIT])[0]
    np.testing.assert_allclose(points_of(chart)[0], [(15, 120.33), (22.5, 4), (30, 56.33)], atol=0.01)
    sheet = openpyxl.load_workbook(io.BytesIO(chart.part.chart_workbook.xlsx_part.blob))["Sheet1"]
    cells = found(chart._chartSpace, ".//c:ser[1]/c:yVal//c:f/text()")[0].removeprefix("Sheet1!")
    assert [cell.value for (cell,) in sheet[cells.replace("$", "")]] == pytest.approx(
        [120.33, 4, 56.33], abs=0.01
    )
    table = next(shape.table for shape in slides[GRADIENTS].shapes if getattr(shape, "has_table", False))
    columns = {
        column[0]: column[1:]
        for column in zip(*([cell.text for cell in row.cells] for row in table.rows), strict=True)
    }
    assert columns["g"] == ("10.5", "−6.5", "−7.5", "7.5", "4")
    staircase = next(each for each in points_of(charts(slides[UPDATE])[2]) if (15, 2.6) in each)
    assert [y for _, y in staircase][:6] == [-2.65, -2.65, 2.6, 2.6, -1.75, -1.75]


@pytest.mark.parametrize("size", [1e-9, 1, 3e7])
def test_an_axis_has_round_ends_and_loses_no_value(size):
    values = [-0.21 * size, 1.03 * size]
    scale = scale_of({"range": [-0.25 * size, 1.07 * size]}, values, 7)
    assert scale.low <= values[0] and values[1] <= scale.high
    assert scale.low / scale.step == pytest.approx(round(scale.low / scale.step))
    assert 3 <= (scale.high - scale.low) / scale.step <= 9


def test_an_axis_shows_no_rounding_noise_and_crowded_bars_are_named_apart():
    X = pd.DataFrame({"a": np.arange(150.0), "b": 0.0, "c": 0.0})
    trace = xgb_core.fit(X, X["a"] % 2 == 0, n_estimators=1)
    (slide,) = slides_of(content_of(trace, [Stage.GRADIENTS]))
    (bars,) = (each._chartSpace for each in charts(slide) if found(each._chartSpace, ".//c:barChart"))
    assert found(bars, ".//c:valAx/c:numFmt/@formatCode") == ['0.0;"−"0.0;0']  # g is ±0.5
    assert found(bars, ".//c:catAx/c:tickLblPos/@val") == ["none"]
    names = [each for each in found(slide, ".//p:grpSp/p:sp") if "".join(texts(each)).isdigit()]
    assert texts(names[0]) == ["1"] and len(names) > 5
    assert all(box_of(a)[0] + box_of(a)[2] <= box_of(b)[0] for a, b in pairwise(names))


def test_the_weights_of_categories_keep_their_scale():
    slides = slides_of(whole_deck("categories"))
    groups = [group for slide in slides for group in found(slide, ".//p:grpSp[.//c:chart]")]
    weights = next(each for each in groups if found(each, ".//p:cNvPr/@name")[0].endswith("city"))
    assert "0" in texts(weights)


def test_users_text_stays_text():
    name, label = '=1+1 <a:t>&"{x}"\x07', "</c:v>$\\"
    X = pd.DataFrame({name: np.arange(12.0)})
    trace = xgb_core.fit(
        X, pd.Series([label] * 6 + ["b"] * 6, name="{0}<"), n_estimators=1, min_child_weight=0
    )
    (slide,) = slides_of(content_of(trace, [Stage.SPLIT]))
    assert slide.shapes.title.text.startswith('=1+1 <a:t>&"{x}"  < 5.5')
    assert any(each.startswith(label) for each in texts(slide))
    sheet = openpyxl.load_workbook(io.BytesIO(charts(slide)[0].part.chart_workbook.xlsx_part.blob)).active
    assert sheet["A1"].value.startswith("=1+1 <a:t>") and sheet["A1"].data_type == "s"


@pytest.fixture(scope="module")
def deep():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(900, 2)), columns=["a", "b"])
    return xgb_core.fit(X, np.sin(X["a"]) + X["b"], n_estimators=1, max_depth=8, reg_lambda=0)


def test_a_long_round_keeps_its_first_splits_and_every_other_stage(deep):
    chosen, steps = deck_steps(deep, range(1)), steps_of(deep)
    assert len(steps) > MOST_SLIDES == chosen.slide_count
    assert chosen.steps == steps[: MOST_SLIDES - 3] + steps[-2:]
    assert f"left out: {len(steps) - MOST_SLIDES + 1}." in chosen.notice.worded("en")
    assert deck_steps(run("dosage"), range(2)).steps == steps_of(run("dosage"))
    assert deck_steps(run("dosage"), range(2)).notice is None


@pytest.mark.parametrize("style", ["data", "plain"])
def test_a_deep_tree_shows_the_node_of_the_step_in_legible_type(deep, style):
    chosen = deck_steps(deep, range(1))
    step = chosen.steps[-3]
    (slide,) = slides_of(deck_bytes(deep, chosen._replace(steps=[step]), DiagramOptions(style=style)))
    node = deep.trees[0].grown[step.node]
    assert node.depth > 5
    assert {f"Node {each.id}" for each in (node, *node.children)} <= set(found(slide, ".//p:cNvPr/@name"))
    test = found(slide, ".//p:sp[.//p:ph/@type='title']//a:t/text()")[0]
    assert min(map(int, found(slide, f".//a:r[a:t='{test}']/a:rPr/@sz"))) >= 1000
    assert any("the branch at depth" in each for each in texts(slide))


def test_one_class_keeps_the_update_and_too_many_trees_are_refused():
    steps = deck_steps(run("three classes"), range(1, 2), 1).steps
    assert {step.class_index for step in steps[:-1]} == {1} and steps[-1].stage is Stage.UPDATE
    assert {step.round for step in steps} == {1}
    many = xgb_core.fit([[0], [1]], [0.0, 5.0], objective="reg:squarederror", n_estimators=40)
    with pytest.raises(InputError, match="at most 100 slides"):
        deck_steps(many, range(40))


def test_the_cover_counts_a_text_column_as_one_feature():
    X = pd.DataFrame({"area": [20, 35, 50, 70, 90, 95], "district": list("abcabc")})
    trace = xgb_core.fit(X, [4.5, 5.2, 8, 11, 12.5, 14], n_estimators=1, max_depth=1)
    cover = Presentation(io.BytesIO(content_of(trace, [Stage.BASE]))).slides[0]
    assert "Training rows: 6 · Features: 2" in texts(cover)
