"""The stage's Save button: the tree on show, as a file for the browser to download."""

import base64

from xgb_core import Notice
from xgb_core.trace import Trace
from xgb_course.stage.position import Position
from xgb_viz.charts.figure import Json
from xgb_viz.stage.packing import outline
from xgb_viz.steps import Display
from xgb_viz.trees.diagram import FORMATS, DiagramOptions, diagram_dot, font_notice, tree_bytes


def tree_download(request: Json, trace: Trace, display: Display) -> tuple[Json, Notice | None]:
    """The request has a `format`, the position that it is `at` and a `serial`. A notice warns of fonts."""
    step, ending = outline(trace).steps[Position.of_key(request["at"]).step_index], request["format"]
    tree = trace.rounds[step.round].trees[step.class_index]
    look = DiagramOptions(language=display.language, convention=display.convention, style=display.tree_style)
    name = f"tree-{step.round + 1}" + f"-class-{step.class_index + 1}" * (trace.problem.outputs > 1)
    url = f"data:{FORMATS[ending]};base64,{base64.b64encode(tree_bytes(tree, ending, look)).decode()}"
    notice = font_notice(diagram_dot(tree, look)) if ending in ("png", "pdf") else None
    return {"name": f"{name}.{ending}", "url": url, "serial": request["serial"]}, notice
