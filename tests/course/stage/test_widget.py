"""The kernel's end of the notebook's widget."""

import pytest

import xgb_core
import xgb_viz
from xgb_course.stage.position import Position
from xgb_viz.steps import Selection

THIRD_STEP = Position(2, Selection()).key


@pytest.fixture
def widget():
    return xgb_viz.show(xgb_core.fit(*xgb_core.load_dataset("dosage"), n_estimators=2), language="zh")


def answer(widget, **message):
    sent = []
    widget.send = sent.append
    widget.answer({"view": 7} | message)
    (reply,) = sent
    assert reply["view"] == 7
    return reply


def test_a_new_view_or_another_style_starts_where_the_reader_was(widget):
    request = {"epoch": widget.opening["epoch"], "at": THIRD_STEP, "wanted": [THIRD_STEP], "has": []}
    assert "run" not in answer(widget, request=request)["reply"]
    assert widget.opening == {}
    first, other = (answer(widget, request={}, style=style)["reply"] for style in (None, "plain"))
    assert first["at"] == other["at"] == THIRD_STEP
    assert first["epoch"] != other["epoch"]
    assert first["parts"] != other["parts"]


def test_a_viewer_without_widgets_gets_the_summary(widget):
    formats, _ = widget._repr_mimebundle_()
    assert formats["application/vnd.jupyter.widget-view+json"]["model_id"] == widget.model_id
    assert "树 2 棵" in formats["text/html"]


def test_a_height_that_cannot_hold_the_stage_is_refused(widget):
    with pytest.raises(xgb_core.InputError, match="at least 580"):
        xgb_viz.show(widget.showing.trace, height=200)
