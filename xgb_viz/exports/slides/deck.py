"""A cover, then a slide for each step, with its sentence as the title."""

import io
from typing import Any

from xgb_core.inputs.parameters import PARAMETERS
from xgb_core.trace import Trace
from xgb_viz.charts.fit_chart import fit_chart
from xgb_viz.charts.palette import GAIN, INK, MUTED, SOFT_INK
from xgb_viz.exports.slides import template
from xgb_viz.exports.slides.canvas import Canvas
from xgb_viz.exports.slides.deck_steps import DeckSteps
from xgb_viz.exports.slides.drawing_ml import WASH, Run, emu, fill, outline, paragraph
from xgb_viz.exports.slides.native_chart import draw_chart
from xgb_viz.exports.slides.slide_body import draw_body
from xgb_viz.exports.slides.speaker_notes import speaker_notes
from xgb_viz.exports.slides.text_runs import LINE, line_count, plain, runs, text_width
from xgb_viz.exports.slides.tree_shapes import Growth, draw_tree
from xgb_viz.exports.slides.tree_window import window
from xgb_viz.scenes import scene
from xgb_viz.scenes.focus import Focus
from xgb_viz.steps import Display, Selection, Stage, Step, TreeStyle
from xgb_viz.text.markup import shortened
from xgb_viz.text.numerals import numeral
from xgb_viz.text.phrases import class_name
from xgb_viz.text.words import Words
from xgb_viz.trees.diagram_options import DiagramOptions
from xgb_viz.trees.node_states import states_at
from xgb_viz.trees.node_text import printable
from xgb_viz.trees.tree_layout import Frame

TITLE_SIZES = (template.TITLE_SIZE, 24, 22, 20, 18, 16, 14)
PROGRESS = Frame(template.MARGIN, 16, template.TITLE.width, 16)
COVER_PANEL = Frame(490, 0, template.WIDTH - 490, template.HEIGHT)
COVER_PICTURE = Frame(505, 50, 440, 440)
ON_THE_COVER = ("max_depth", "eta", "reg_lambda", "gamma")


def deck_bytes(trace: Trace, chosen: DeckSteps, look: DiagramOptions) -> bytes:
    """A .pptx file. It takes its language, convention, style and figures from `look`."""
    look = DiagramOptions(look.figures, language=look.language, convention=look.convention, style=look.style)
    display = Display(look.language, look.convention, tree_style=TreeStyle(look.style))
    title = deck_title(trace, Words(look.language))
    deck = template.empty_deck(title)
    add_cover(deck, trace, chosen, look)
    for step, following in zip(chosen.steps, [*chosen.steps[1:], None], strict=True):
        focus, shown = Focus(trace, step, Selection(), display), scene(trace, step, display=display)
        slide = template.add_slide(deck, template.TITLE_ONLY, title)
        write_title(slide.shapes.title, shown.sentence)
        canvas = Canvas(slide)
        canvas.text(PROGRESS, progress(focus, chosen.every_step))
        draw_body(canvas, focus, shown, look)
        canvas.finish()
        write_notes(slide, speaker_notes(focus, shown, following))
    file = io.BytesIO()
    deck.save(file)
    return file.getvalue()


def deck_title(trace: Trace, words: Words) -> str:
    return words("slides.title", target=shortened(trace.problem.target.name, 40))


def write_notes(slide: Any, notes: list[str]) -> None:
    slide.notes_slide.notes_text_frame.text = "\n".join(map(printable, notes))


def write_title(placeholder: Any, sentence: object) -> None:
    """On one line if large type allows it, and otherwise in the largest type that the title's box holds."""
    box, text = template.TITLE, plain(sentence)
    counts = {size: line_count(text, size, box.width) for size in TITLE_SIZES}
    fitting = [size for size in TITLE_SIZES[:3] if counts[size] == 1]
    fitting += [size for size in TITLE_SIZES[2:] if counts[size] * size * LINE <= box.height]
    size = (*fitting, TITLE_SIZES[-1])[0]
    style = Run("", 0 if size == template.TITLE_SIZE else size)
    template.write_in(placeholder, paragraph(runs(sentence, style, style._replace(colour=GAIN, bold=True))))
    if counts[size] == 2:  # so that the second line holds more than a word
        placeholder.text_frame.margin_right = emu(max(0, box.width - 0.65 * text_width(text, size)))


def progress(focus: Focus, steps: list[Step]) -> list[Run]:
    """The round, then its stages, with this one picked out."""
    step, words, quiet = focus.step, focus.words, Run("", 12, MUTED)
    if step.stage is Stage.BASE:
        return [Run(words("stage.base"), 12, GAIN, bold=True)]
    place = words("stage.round", round=step.round + 1, count=len(focus.trace.rounds))
    if focus.trace.problem.outputs > 1 and step.stage is not Stage.UPDATE:
        place = words("slides.of_class", round=place, name=class_name(focus.trace, step.class_index))
    own = [
        each
        for each in steps
        if each.round == step.round and each.stage is not Stage.BASE
        if each.class_index == step.class_index or Stage.UPDATE in (each.stage, step.stage)
    ]
    found = [Run(f"{place}      ", 12, SOFT_INK, bold=True)]
    for stage in (stage for stage in Stage if any(each.stage is stage for each in own)):
        name = words(focus.textbook.key(f"stage.{stage}"))
        turns = [each for each in own if each.stage is stage]
        if stage is step.stage:
            found.append(
                Run(name + f" {turns.index(step) + 1}/{len(turns)}" * (len(turns) > 1), 12, GAIN, bold=True)
            )
        else:
            found.append(quiet._replace(text=name))
        found.append(quiet._replace(text="  ›  "))
    return found[:-1]


def add_cover(deck: Any, trace: Trace, chosen: DeckSteps, look: DiagramOptions) -> None:
    slide, words = template.add_slide(deck, template.COVER), Words(look.language)
    title, facts = deck_title(trace, words), cover_facts(trace, chosen, words)
    template.write_in(
        slide.shapes.title, paragraph([Run(title, 38 if len(title) < 48 else 28, INK, bold=True)])
    )
    template.write_in(slide.placeholders[1], *(paragraph([Run(fact, 17, SOFT_INK)]) for fact in facts))
    canvas, first = Canvas(slide), next(step for step in chosen.every_step if step.stage is not Stage.BASE)
    canvas.box(title, Frame(64, 282, 56, 4), fill(GAIN) + outline(None))
    canvas.box(title, COVER_PANEL, fill(WASH) + outline(None))
    if trees := trace.rounds[first.round].trees:
        tree = trees[first.class_index]
        states = states_at(tree, None)
        shown = window(tree, look, states, tree.root, COVER_PICTURE)
        draw_tree(canvas, tree, shown, Growth(states, (), {}), COVER_PICTURE)
    elif len(trace.problem.train.X):
        draw_chart(canvas, fit_chart(trace, len(trace.rounds), words), COVER_PICTURE, words("panel.fit"))
    canvas.finish()
    write_notes(
        slide,
        [words("slides.cover_notes"), *([chosen.notice.worded(look.language)] if chosen.notice else [])],
    )


def cover_facts(trace: Trace, chosen: DeckSteps, words: Words) -> list[str]:
    first, last = chosen.steps[0].round + 1, chosen.steps[-1].round + 1
    rounds = words(
        "slides.round" if first == last else "slides.rounds", first=first, last=last, count=len(trace.rounds)
    )
    rows, features = len(trace.problem.train.X), len(trace.problem.encoding.source_names)
    facts = [rounds, words("slides.table" if rows else "slides.no_table", rows=rows, features=features)]
    if not trace.replayed:  # the settings of such a model are not known
        return facts
    used = (PARAMETERS[name] for name in ON_THE_COVER if PARAMETERS[name].applies(trace.params))
    settings = (f"{each.symbol or each.name} = {numeral(getattr(trace.params, each.name))}" for each in used)
    algorithm = words(f"parameter.algorithm.{trace.params.algorithm}")
    return [*facts, f"{algorithm} · {trace.params.objective}", " · ".join(settings)]
