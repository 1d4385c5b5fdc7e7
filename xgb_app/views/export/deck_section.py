"""A PowerPoint deck of some rounds."""

from functools import partial

import streamlit as st

from xgb_app.state.visitor import message, place, visitor
from xgb_app.views.export.cards import card_heading
from xgb_app.widgets.binding import bound_entry, titled, widget_value
from xgb_app.widgets.buttons import run_download
from xgb_app.widgets.choosers import toolbar
from xgb_app.widgets.notices import or_show_reason, show_notices
from xgb_core.trace import Trace
from xgb_viz.exports.slides.deck_steps import DeckSteps, deck_steps
from xgb_viz.text.phrases import class_name
from xgb_viz.trees.diagram_options import DiagramOptions

ALL_CLASSES = -1


def deck_section(trace: Trace, look: DiagramOptions) -> None:
    """It starts as the round that Step through is on."""
    if not len(trace.rounds):
        return
    with st.container(border=True):
        card_heading("slides")
        controls = toolbar()
        with controls:
            rounds, k = choose_rounds(trace), choose_class(trace)
        with or_show_reason(icon=":material/info:"):
            chosen = deck_steps(trace, rounds, k)
            name = f"-round-{rounds[0] + 1}" + f"-to-{rounds[-1] + 1}" * (len(rounds) > 1) + ".pptx"
            with controls:
                label = message("export.slides.button", count=chosen.slide_count)
                run_download(label, partial(deck_file, trace, chosen, look), name, "slides")
            show_notices([chosen.notice] if chosen.notice else [])


def deck_file(trace: Trace, chosen: DeckSteps, look: DiagramOptions) -> bytes:
    from xgb_viz.exports.slides.deck import deck_bytes  # slow to import, and seldom needed

    return deck_bytes(trace, chosen, look)


def choose_rounds(trace: Trace) -> range:
    export, count = visitor().export, len(trace.rounds)
    first = min(place().step.round + 1, count)
    keywords = bound_entry("export_slides_first", export.slides_first, (first, count), first)
    first = st.number_input(message("export.slides.first"), 1, count, width=150, **keywords)
    keywords = bound_entry("export_slides_last", export.slides_last, (first, count), first)
    last = st.number_input(message("export.slides.last"), first, count, width=150, **keywords)
    return range(first - 1, last)


def choose_class(trace: Trace) -> int | None:
    outputs = trace.problem.outputs
    if outputs == 1:
        return None
    names = {ALL_CLASSES: message("export.slides.all_classes")} | {
        k: class_name(trace, k) for k in range(outputs)
    }
    keywords = bound_entry("export_slides_class", visitor().export.slides_class, outputs, ALL_CLASSES)
    st.selectbox(message("export.page.class"), width=180, **titled(names), **keywords)
    k: int = widget_value("export_slides_class")
    return None if k == ALL_CLASSES else k
