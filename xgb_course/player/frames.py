"""A step's picture, caption and formulas at each position of its controls."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from markupsafe import Markup, escape

from xgb_core.support.errors import InputError
from xgb_course.lessons.configured_picture import ConfiguredPicture, figures_of
from xgb_course.lessons.lesson import ControlAnswer, LessonStep
from xgb_course.lessons.picture import DrawingPanel, LessonPanel, ListingPanel, Position
from xgb_course.lessons.placeholders import formula, with_unbroken_formulas
from xgb_course.lessons.prose import Prose
from xgb_viz.charts.figure import Json
from xgb_viz.charts.panels import ChartPanel, MessagePanel, TablePanel
from xgb_viz.stage.packing import as_json
from xgb_viz.stage.rendering import html, panel_json
from xgb_viz.text.markup import TableRow, tag
from xgb_viz.text.words import Words

FRAMES_IN_FILE = 50
CHART_HEIGHT = 300  # of a chart that asks for none


@dataclass(frozen=True)
class Reel:
    """All the frames of one step, either while its question is open or otherwise."""

    step: LessonStep
    asking: bool
    words: Words

    @property
    def hides(self) -> bool:
        return bool(self.asking and self.step.question and self.step.question.hides)

    @property
    def picture(self) -> ConfiguredPicture:
        picture, question = self.step.picture, self.step.question
        if self.asking and question and isinstance(question.answer, ControlAnswer):
            # The value is marked against the step's own run, so no other control may move yet.
            picture = replace(picture, movable=(question.answer.key.control,))
        return picture.before_answer() if self.hides else picture

    @property
    def file_count(self) -> int:
        return -(-self.picture.position_count // FRAMES_IN_FILE)

    def frames_in_file(self, number: int) -> Json:
        picture, parts = self.picture, Parts()
        numbers = range(picture.position_count)[number * FRAMES_IN_FILE :][:FRAMES_IN_FILE]
        frames = [self.frame(picture.position(each), parts) for each in numbers]
        return {"frames": frames, "parts": parts.values}

    def frame(self, at: Position, parts: "Parts") -> Json:
        step, picture, words = self.step, self.picture, self.words
        hidden = self.hides and picture.hides_answers(at)
        try:
            view = picture.view(at, words, hidden)
            figures = figures_of(view, words, hidden)
            if step.caption is None:
                caption = escape(with_unbroken_formulas(picture.caption(view, words, hidden)))
            else:
                caption = Prose(figures, words).inline(step.caption)
            rows, formulas = view.panels, [formula(text, figures) for text in (step.formula, step.numbers)]
        except InputError as error:  # a teacher's example may have nothing to draw at some positions
            rows, caption, formulas = [[MessagePanel(error.worded(words.language))]], Markup(), []
        panels = [[packed_panel(panel, parts) for panel in row] for row in rows if row]
        return {"rows": panels, "caption": caption, "formulas": [parts.index(each) for each in formulas]}


def reels_of(step: LessonStep, words: Words) -> dict[str, Reel]:
    question = step.question
    differs = question and (question.hides or isinstance(question.answer, ControlAnswer))
    return {"open": Reel(step, False, words)} | ({"asking": Reel(step, True, words)} if differs else {})


class Parts:
    """Neighbouring frames share most of their marks, so each distinct part is stored once."""

    def __init__(self) -> None:
        self.values: list[Any] = []
        self.indexes: dict[str, int] = {}

    def index(self, value: Any) -> int:
        index = self.indexes.setdefault(as_json(value), len(self.values))
        if index == len(self.values):
            self.values.append(value)
        return index


def packed_panel(panel: LessonPanel, parts: Parts) -> Json:
    common = {"title": html(panel.title), "width": getattr(panel, "width", 1)}
    match panel:
        case ChartPanel():
            chart = panel_json(panel._replace(top=panel.figure["layout"]["margin"]["t"]))
            marks = [parts.index(mark) for mark in chart["data"]]
            content = {"data": marks, "layout": parts.index(chart["layout"]), "key": chart["key"]}
            return common | content | {"kind": "chart", "height": panel.height or CHART_HEIGHT}
        case DrawingPanel():
            return common | {"kind": "drawing", "markup": parts.index(panel.svg), "height": panel.height}
        case ListingPanel():
            return common | {"kind": "listing", "markup": parts.index(listing(panel))}
        case TablePanel():
            table = panel_json(panel._replace(rows=table_rows(panel.rows)))
            return common | {"kind": "table", "markup": parts.index(table["markup"])}
    return common | {"kind": "message", "markup": parts.index(panel_json(panel)["markup"])}


def table_rows(rows: Iterable[Any]) -> list[TableRow]:
    return [row if isinstance(row, TableRow) else TableRow(row) for row in rows]


def listing(panel: ListingPanel) -> Markup:
    lines = (tag("li", line, class_="lit" * (i in panel.lit)) for i, line in enumerate(panel.lines))
    return tag("ol", *lines, class_="bl-listing" + " code" * panel.code)
