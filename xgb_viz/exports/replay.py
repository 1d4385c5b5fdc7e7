"""A whole run as one HTML file, which steps through its scenes with no server and no network."""

from os import PathLike
from string import Template

from xgb_core.support.assets import asset, browser_code
from xgb_core.support.errors import InputError
from xgb_core.support.user_files import write_whole
from xgb_core.trace import Trace
from xgb_viz.exports.save_buttons import SAVE_SCRIPTS
from xgb_viz.stage.packing import SCRIPTS, as_json, gzipped_base64, outline, packed_scene, run_facts
from xgb_viz.steps import Convention, Display, Selection, Stage, TreeStyle
from xgb_viz.text.math_style import math_style
from xgb_viz.text.words import Words

MOST_STEPS = 3000
REPLAY_SCRIPTS = (*SCRIPTS, *SAVE_SCRIPTS, "replay.css", "replay.js")


def save_replay(
    trace: Trace,
    path: str | PathLike[str],
    *,
    language: str = "en",
    convention: str = "library",
    rounds: int | None = None,
    style: str = "data",
) -> None:
    """Save an HTML file that steps through a run, or its first `rounds` rounds, in any browser."""
    write_whole(path, replay_html(trace, language, convention, rounds, style).encode())


def replayable_rounds(trace: Trace) -> int:
    """How many rounds fit into one replay."""
    return sum(start <= MOST_STEPS for start in outline(trace).starts[1:])


def replay_html(
    trace: Trace,
    language: str = "en",
    convention: str = "library",
    rounds: int | None = None,
    style: str = "data",
) -> str:
    if not isinstance(trace, Trace):
        raise InputError("not_a_trace")
    display = Display(language, Convention.named(convention), tree_style=TreeStyle.named(style))
    rounds = len(trace.rounds) if rounds is None else rounds
    if rounds not in range(len(trace.rounds) + 1):
        raise InputError("rounds_out_of_range", rounds=rounds, most=len(trace.rounds))
    if rounds > replayable_rounds(trace):
        raise InputError("replay_too_long", limit=MOST_STEPS, rounds=replayable_rounds(trace))
    return Template(asset("browser", "replay.html").read_text("utf-8")).substitute(
        language=language,
        title=Words(language).html("replay.title", target=trace.problem.target.name),
        style=browser_code(REPLAY_SCRIPTS, ".css") + math_style(),
        script=browser_code(REPLAY_SCRIPTS, ".js"),
        run=gzipped_base64(run_json(trace, display, rounds), level=9),
    )


def run_json(trace: Trace, display: Display, rounds: int) -> str:
    """Every step, and where a click on each node leads: to the step of its split, or to its leaf's scene."""
    steps, starts = outline(trace)
    parts: dict[str, str] = {}

    def stored(index: int, selection: Selection) -> object:
        packed = packed_scene(trace, index, selection, display)
        parts.update(packed.parts)
        return packed.scene

    scenes = []
    trees: dict[str, dict[int, object]] = {}
    for index, step in enumerate(steps[: starts[rounds]]):
        nodes = trees.setdefault(f"{step.round}/{step.class_index}", {})
        scenes.append({"tree": f"{step.round}/{step.class_index}", "scene": stored(index, Selection())})
        if step.stage is Stage.SPLIT:
            nodes[step.node] = {"index": index}
        elif step.stage is Stage.LEAVES:
            for leaf in trace.rounds[step.round].trees[step.class_index].leaves:
                nodes[leaf.id] = {"index": index, "scene": stored(index, Selection(node=leaf.id))}
    run = run_facts(trace, Words(display.language))
    run |= {"starts": starts[: rounds + 1], "steps": scenes, "trees": trees}
    return (
        as_json(run)[:-1] + ',"parts":{' + ",".join(f'"{name}":{part}' for name, part in parts.items()) + "}}"
    )
