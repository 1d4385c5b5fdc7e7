"""The stage in a notebook, for `xgb_viz.show`. assets/browser/notebook/ is the other end.

A message names the `view` that sent it, since a notebook can show one widget in several places. It has that
view's tree `style`, and either a `request` for scenes or a tree to `save`.
"""

from dataclasses import replace
from string import Template
from typing import Any

from anywidget import AnyWidget
from traitlets import Dict, Int, Unicode

from xgb_core import InputError
from xgb_core.support.assets import browser_code
from xgb_core.trace import Trace
from xgb_course.stage.serving import Showing, reply_to
from xgb_course.stage.tree_download import tree_download
from xgb_viz.charts.figure import Json
from xgb_viz.exports.save_buttons import SAVE_SCRIPTS
from xgb_viz.notebook.overview import summary
from xgb_viz.stage.packing import SCRIPTS
from xgb_viz.steps import Display, Selection, Step, TreeStyle
from xgb_viz.text.math_style import math_style
from xgb_viz.text.words import Words

PAGE_SCRIPTS = (*SCRIPTS, *SAVE_SCRIPTS, "stage_server.js", "notebook/page.css", "notebook/page.js")


class StageWidget(AnyWidget):
    _esm = browser_code(["notebook/widget.js"], ".js")
    page = Unicode().tag(sync=True)
    height = Int().tag(sync=True)
    # The first reply comes with the widget, so that it shows while the kernel is busy with later cells.
    opening = Dict().tag(sync=True)

    def __init__(self, trace: Trace, display: Display, height: int) -> None:
        # Only the style can change, so its name serves as the epoch.
        self.showing = Showing(trace, display, Step(), Selection(), epoch=display.tree_style)
        opening = reply_to({}, self.showing).data
        super().__init__(page=page_html(Words(display.language)), height=height, opening=opening)
        self.on_msg(lambda _widget, message, _buffers: self.answer(message))

    def answer(self, message: Json) -> None:
        self.opening = {}  # a later view must ask where the reader has got to
        try:
            reply = self.saved_tree(message) if "save" in message else self.scenes(message)
        except InputError as error:
            reply = {"notice": error.worded(self.showing.display.language)}
        self.send(reply | {"view": message["view"]})

    def display_for(self, message: Json) -> Display:
        display = self.showing.display
        return replace(display, tree_style=TreeStyle(message.get("style") or display.tree_style))

    def scenes(self, message: Json) -> Json:
        display = self.display_for(message)
        showing = self.showing._replace(display=display, epoch=display.tree_style)
        data, step, selection, answers, _ = reply_to(message["request"], showing)
        self.showing = showing._replace(step=step, selection=selection, answers=answers)
        return {"reply": data}

    def saved_tree(self, message: Json) -> Json:
        display = self.display_for(message)
        file, notice = tree_download(message["save"], self.showing.trace, display)
        return {"file": file, "notice": notice and notice.worded(display.language)}

    def __repr__(self) -> str:
        return repr(self.showing.trace)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """A viewer that runs no widgets shows the summary."""
        formats, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        still = summary(self.showing.trace, language=self.showing.display.language)
        return formats | {"text/html": str(still)}, metadata


def page_html(words: Words) -> str:
    return Template(browser_code(["notebook/page.html"], ".html")).substitute(
        language=words.language,
        title=words.html("notebook.title"),
        waiting=words.html("notebook.waiting"),
        style=browser_code(PAGE_SCRIPTS, ".css") + math_style(),
        script=browser_code(PAGE_SCRIPTS, ".js"),
    )
