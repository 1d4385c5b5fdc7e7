"""What a lecturer may want to say at a step, with every formula and note, even those that the slide omits."""

from xgb_viz.exports.slides.formula_card import links
from xgb_viz.exports.slides.omml import one_line
from xgb_viz.exports.slides.text_runs import plain
from xgb_viz.formulas.formula import Equation
from xgb_viz.scenes import explanation
from xgb_viz.scenes.focus import Focus
from xgb_viz.scenes.view import Line, Scene
from xgb_viz.steps import ANSWERS, Display, Selection, Step


def speaker_notes(focus: Focus, scene: Scene, following: Step | None) -> list[str]:
    """A slide's notes, which end with the question that the next slide answers."""
    notes = [plain(scene.why), plain(scene.sentence), *map(as_text, scene.lines)]
    if following and ANSWERS[following.stage]:
        asking = Display(focus.display.language, focus.display.convention, ANSWERS[following.stage])
        question = explanation(focus.trace, following, Selection(), asking).sentence
        notes.append(focus.words("slides.ask_next", question=plain(question)))
    return notes


def as_text(line: Line) -> str:
    return (
        " ".join("".join(map(one_line, links(line))).split()) if isinstance(line, Equation) else plain(line)
    )
