"""Scenes made ready for the browser: numbered, with their place in the run, and with heavy parts shared."""

import base64
import gzip
import hashlib
import json
from bisect import bisect_right
from collections.abc import Callable
from typing import Any, NamedTuple

from markupsafe import Markup

from xgb_core.support.catalogues import catalogue_part
from xgb_core.trace import Trace
from xgb_viz.charts.figure import Json
from xgb_viz.formulas.textbooks import textbook_of
from xgb_viz.scenes import scene
from xgb_viz.scenes.ensemble import Ensemble, outlines
from xgb_viz.stage.guide import symbols, task
from xgb_viz.stage.rendering import scene_json
from xgb_viz.steps import Display, Selection, Stage, Step, steps_of
from xgb_viz.text.markup import shortened, tag
from xgb_viz.text.mathml import math
from xgb_viz.text.numerals import UNKNOWN
from xgb_viz.text.phrases import class_name
from xgb_viz.text.words import Words
from xgb_viz.trace_cache import kept_with_trace

SCRIPTS = (
    *("pictures.css", "tree.css", "stage.css", "guide.css"),
    *("pictures.js", "tree_motion.js", "tree_viewer.js"),
    *("motion.js", "plot_axes.js", "plot_marks.js", "plot.js"),
    *("symbols.js", "strip.js", "tour.js", "scene.js", "stage.js"),
)
ROUNDS_IN_PART = 25  # of the strip; a full part never changes, so it is sent once


class Outline(NamedTuple):
    steps: list[Step]
    starts: list[int]  # the index of each round's first step, then the number of steps


class Packed(NamedTuple):
    """A scene in which each heavy part is `{"part": id}`, and the JSON of those parts."""

    scene: Json
    parts: dict[str, str]


@kept_with_trace
def outline(trace: Trace) -> Outline:
    steps = steps_of(trace)
    starts = [i for i in range(1, len(steps)) if i == 1 or steps[i].round != steps[i - 1].round]
    return Outline(steps, [*starts, len(steps)])


def run_facts(trace: Trace, words: Words) -> Json:
    """What the browser needs once for a whole run."""
    text = dict(catalogue_part(words.language, "control.", "quiz.", "strip.", "tour."))
    text["strip.tile"] = words("strip.round" if trace.params.linear else "strip.tree", round="{round}")
    starts = outline(trace).starts
    return {"starts": starts, "text": text, "task": task(trace, words), "symbols": symbols(trace, words)}


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)


def gzipped_base64(text: str, level: int = 6) -> str:
    """Data as an offline page carries it. It holds no clock time, so the same text gives the same file."""
    return base64.b64encode(gzip.compress(text.encode(), level, mtime=0)).decode()


def packed_scene(trace: Trace, index: int, selection: Selection, display: Display) -> Packed:
    """Equal parts get equal ids, so they are sent once, and redrawn only when they change."""
    parts: dict[str, str] = {}

    def shared(value: Any) -> Json:
        text = as_json(value)
        name = hashlib.blake2b(text.encode(), digest_size=6).hexdigest()
        parts[name] = text
        return {"part": name}

    def packed_panel(panel: Json) -> Json:
        heavy = {name: shared(panel[name]) for name in ("svg", "markup", "layout") if name in panel}
        return panel | heavy | ({"data": list(map(shared, panel["data"]))} if "data" in panel else {})

    whole = scene_json(scene(trace, outline(trace).steps[index], selection, display))
    panels = {name: panel and packed_panel(panel) for name, panel in whole["panels"].items()}
    place = place_in_run(trace, index, display)
    place["ensemble"] = strip(trace, index, whole["ensemble"], Words(display.language), shared)
    return Packed(whole | {"panels": panels, "hides_answers": bool(display.hidden), **place}, parts)


@kept_with_trace
def finished_at(trace: Trace, k: int) -> list[int]:
    """For each round, the index of the step that shows its finished tree, or its last coordinate."""
    steps = enumerate(outline(trace).steps)
    own = ((i, step) for i, step in steps if step.class_index == k and step.stage is not Stage.UPDATE)
    return list({step.round: i for i, step in own}.values())


def strip(trace: Trace, index: int, model: Ensemble, words: Words, shared: Callable[[Any], Json]) -> Json:
    """What assets/browser/strip.js draws. Each round comes with the step that a click on it leads to."""
    k = outline(trace).steps[index].class_index
    done = (
        list(zip(finished_at(trace, k), outlines(trace, k), strict=True))[: model.earlier]
        if model.earlier
        else []
    )
    name = tag("small", shortened(class_name(trace, k), 12)) if trace.problem.outputs > 1 else ""
    start = tag("button", tag("b", model.start), tag("small", words("strip.start")), data_open='{"go":0}')
    return {
        "start": tag("span", math(f"{model.symbol} ="), name) + start,
        "earlier": [shared(done[i : i + ROUNDS_IN_PART]) for i in range(0, len(done), ROUNDS_IN_PART)],
        "latest": [index - model.added, *model.latest] if index else None,
        "added": model.added,
    }


def place_in_run(trace: Trace, index: int, display: Display) -> Json:
    """The round, and a button for each stage of this step's tree."""
    steps, starts = outline(trace)
    here, count, words = steps[index], len(starts) - 1, Words(display.language)
    own = range(starts[here.round], starts[here.round + 1]) if count else range(0)
    stages: dict[Stage, list[int]] = {Stage.BASE: [0]}
    for i in own:
        if steps[i].class_index == here.class_index or steps[i].stage is Stage.UPDATE:
            stages.setdefault(steps[i].stage, []).append(i)
    # Until the tree has grown, the count of its splits and the lack of a Prune stage are answers.
    growing = not display.looks_ahead and index <= stages.get(Stage.SPLIT, [-1])[-1]
    if growing and trace.params.prunes and trace.replayed:
        stages.setdefault(Stage.PRUNE, stages[Stage.LEAVES])
    button = Markup('<button data-open=\'{{"go":{}}}\' aria-current="{}">{}</button>')
    buttons = []
    for stage, indexes in sorted(stages.items(), key=lambda entry: list(Stage).index(entry[0])):
        name = words(textbook_of(trace).key(f"stage.{stage}"))
        # Padded, so that the buttons stay where they are as it counts up.
        done = str(bisect_right(indexes, index)).rjust(len(str(len(indexes))), "\N{FIGURE SPACE}")
        tally = f" {done}/{len(indexes)}" * (len(indexes) > 1)
        if growing and stage is Stage.SPLIT:
            tally = f" {done.strip()}/{UNKNOWN}"
        buttons.append(button.format(indexes[0], "step" if index in indexes else "false", name + tally))
    if trace.problem.outputs > 1 and count:
        firsts = {steps[i].class_index: i for i in reversed(own)}
        option = Markup("<option value='{{\"go\":{}}}'{}>{}</option>")
        options = (
            option.format(firsts[k], " selected" * (k == here.class_index), class_name(trace, k))
            for k in sorted(firsts)
        )
        buttons.insert(
            1,
            Markup('<select aria-label="{}">{}</select>').format(
                words("control.class"), Markup().join(options)
            ),
        )
    shown = here.round + (index > 0)
    return {
        "round": words("stage.round", round=shown, count=count),
        "stage": here.stage,
        "stages": Markup().join(buttons),
    }
