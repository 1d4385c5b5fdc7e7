"""The marks, tables and panels that every picture is made of."""

import json
from xml.etree import ElementTree

import numpy as np
from markupsafe import Markup
from plotly.graph_objects import Figure

from xgb_viz.charts import marks
from xgb_viz.charts.figure import axis, figure
from xgb_viz.charts.panels import ChartPanel, MessagePanel, Scrolling, TablePanel, stage_json
from xgb_viz.text.markup import Cell, TableRow, html_table, link
from xgb_viz.text.numerals import without_noise

ODD = '<i a="1">&</i>'


def test_plotly_accepts_every_mark_and_only_named_ones_make_a_legend():
    x = np.array([1, 2], np.float32)
    data = [marks.line(x, x, "#123456"), marks.rings(x, x, "#123456"), marks.bars(x, x, "#123456")]
    notes = [marks.heading("a"), marks.question_mark(), marks.arrow((0, 0), (1, 1), "#123456")]
    shapes = [marks.band(0, 1, "#123456", 0.5), marks.vertical_rule(x[0], "red")]
    shapes.append(marks.horizontal_rule(x[1], "red"))
    chart = json.loads(json.dumps(figure(data, axis("x"), axis("y"), notes, shapes=shapes)))
    assert Figure(chart).layout.showlegend is False
    assert [(s.x0, s.x1, s.y0, s.y1) for s in Figure(chart).layout.shapes[1:]] == [(1, 1, 0, 1), (0, 1, 2, 2)]
    assert Figure(figure([*data, marks.dots(x, x, "red", "rows")], {}, {})).layout.showlegend is True


def test_a_list_keeps_its_digits_and_an_array_is_shortened():
    drawn = marks.dots([np.float64(1 / 3), 1, 2], np.array([1 / 3, 2, np.nan]), "red")
    assert (drawn["x"], drawn["y"]) == ([1 / 3, 1, 2], [0.3333, 2, None])


def test_a_clickable_mark_can_be_hovered_over():
    drawn = marks.clickable(marks.bars([1, 2], [3, 4], "red"), "row", np.array([5, 6]))
    assert (json.dumps(drawn["customdata"]), drawn["meta"]) == ("[5, 6]", {"opens": "row"})
    assert drawn["hoverinfo"] != "skip"


def test_a_table_keeps_text_as_text_and_sends_its_actions():
    rows = [[Cell(ODD, heads="row"), link(ODD, name=ODD)], TableRow([Cell(0, span=2)], {"row": 0}, "chosen")]
    table = ElementTree.fromstring(html_table([ODD, "b"], rows, ["Σ", 3]))
    assert ["".join(row.itertext()) for row in table.iter("tr")] == [ODD + "b", ODD + ODD, "0", "Σ3"]
    assert [cell.get("scope") for cell in table.iter("th")] == ["col", "col", "row"]
    actions = [json.loads(each.get("data-open")) for each in table.findall(".//*[@data-open]")]
    assert actions == [{"name": ODD}, {"row": 0}]
    assert table.find(".//tr[@class='chosen']/td").get("colspan") == "2"


def test_the_stage_gets_a_chart_with_its_legend_in_the_header():
    data = [marks.dots([1], [1], "red", "now", symbol="diamond"), marks.line([1], [1], "blue")]
    panel = ChartPanel(figure(data, {}, {}), ODD, scrolling=Scrolling(9, 4))
    drawn = stage_json(panel)
    assert (drawn["title"].unescape(), drawn["key"].striptags()) == (ODD, "◆ now")
    assert (drawn["lines"], drawn["line"], drawn["layout"]["showlegend"]) == (9, 4, False)
    assert panel.figure["layout"]["showlegend"]


def test_the_stage_gets_tables_and_messages_as_html():
    assert stage_json(TablePanel(["a"], [TableRow([1])], footer=[2]))["markup"].striptags() == "a12"
    assert stage_json(MessagePanel(ODD))["markup"].striptags() == ODD
    assert stage_json(MessagePanel(Markup("<hr>")))["markup"] == "<hr>"


def test_rounding_noise_goes_and_small_true_numbers_stay():
    assert without_noise(np.float32(0.1) * 3 - np.float32(0.3000001)) == 0
    assert without_noise(0.1 + 0.2, dtype=np.float64) == 0.3
    assert without_noise(1e-9, dtype=np.float64) == 1e-9
    assert without_noise(np.array([0.05, 0.5]), size=1e6).tolist() == [0, 0.5]
    assert without_noise(1e-9, size=1e-8) == 1e-9
