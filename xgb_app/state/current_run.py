"""The current run: choosing it, changing it, and waiting for its fit.

A function that chooses or changes the run never raises. If it fails, it shows the cause at the top of the
page, leaves the run as it was and returns False. Call it from a callback, or rerun after it.
"""

from collections.abc import Mapping
from time import monotonic
from typing import Any

import streamlit as st

from xgb_app.runs.chosen_run import Run
from xgb_app.runs.fits import BUNDLED_FITS, Fit
from xgb_app.runs.settings import Settings, applicable_settings, initial_settings, with_changes
from xgb_app.runs.source import Source
from xgb_app.state.page_choices import SetAside
from xgb_app.state.visitor import message, notify, place, visitor
from xgb_core import InputError
from xgb_core.params import Params
from xgb_core.trace import Trace
from xgb_viz.steps import FIRST_SPLIT, Selection

QUIET_SECONDS = 0.5  # a fit that is over sooner shows no progress
PROGRESS_SECONDS = 0.2
MOST_STOPPED = 8


def current_source() -> Source:
    return visitor().run.source


def is_current(source: Source | None) -> bool:
    return current_source().has_rows_of(source)


def source_title(source: Source) -> str:
    if source.copy_of:
        return message("data.edit.copy", title=message(f"dataset.{source.copy_of}.title"))
    if source.name:
        return message(f"dataset.{source.name}.title")
    return source.title or message(f"sidebar.table.{source.shelf}")


def current_settings() -> Settings:
    """The keywords that `xgb_core.fit` takes for this run. `trace.problem.settings` has the defaults too."""
    return applicable_settings(visitor().run.source, visitor().run.settings)


def use_dataset(name: str, params: Mapping[str, Any] | None = None) -> bool:
    """A bundled set with its initial settings, and `params` over them."""
    try:
        return use_source(Source.bundled(name), params)
    except InputError as error:
        return refused(error)


def use_source(source: Source, params: Mapping[str, Any] | None = None) -> bool:
    """Any table with its initial settings, and `params` over them."""
    try:
        run = Run(source, initial_settings(source, params or {}))
        fit_of(source, run.settings)
    except InputError as error:
        return refused(error)
    use_run(run)
    return True


def use_trace(trace: Trace, title: str = "") -> None:
    """An opened model or saved run, as it is. Changing a parameter then refits on its rows."""
    use_run(Run.of_trace(trace, title))


def use_run(run: Run) -> None:
    state = visitor()
    state.shelve_run()
    if run.source.key != state.run.source.key:
        state.forget_choices_of_table()
    state.run = run
    state.settings_by_algorithm.clear()
    state.stopped_fits.clear()
    place().move(FIRST_SPLIT, Selection())


def step_into(run: Run) -> None:
    """Make another run of a comparison the current one, until the visitor returns to Compare."""
    state = visitor()
    state.compare.set_aside = SetAside(state.run, place().step, place().selection, run)
    switch_run(run)


def return_to_comparison() -> None:
    """If the visitor has changed the other run, it stays, and theirs takes the pin if that is free."""
    state = visitor()
    aside, state.compare.set_aside = state.compare.set_aside, None
    if aside and state.run.is_like(aside.opened):
        switch_run(aside.run)
        place().move(aside.step, aside.selection)
    elif aside and (state.compare.pinned is None or state.compare.pinned.is_like(aside.opened)):
        state.compare.pinned = aside.run


def switch_run(run: Run) -> None:
    """The comparison's choices stay, though its table may not be the current one."""
    state = visitor()
    kept = state.charts, state.compare.which_tree
    use_run(run)
    state.charts, state.compare.which_tree = kept


def change_settings(**values: Any) -> bool:
    """Refit with these values; None unsets one. An algorithm used before gets its settings back."""
    state = visitor()
    source, settings = state.run.source, state.run.settings
    state.settings_by_algorithm[settings.get("algorithm", Params.algorithm)] = settings
    try:
        settings = with_changes(
            state.settings_by_algorithm.get(values.get("algorithm", ""), settings), values
        )
        fit_of(source, settings)
    except InputError as error:
        return refused(error)
    state.run = Run(source, settings)
    state.stopped_fits.clear()
    return True


def refused(error: InputError) -> bool:
    notify(error.with_traceback(None))
    return False


def current_trace() -> Trace:
    state = visitor()
    run = state.run
    if run.trace is None:
        try:
            run.trace = fitted(run.source, run.settings)
        except InputError as error:
            refused(error)
            state.run = state.last_fitted_run
            st.rerun()  # so that the controls show the run that is kept
    state.last_fitted_run = run
    return run.trace


def fit_of(source: Source, settings: Mapping[str, Any]) -> Fit:
    return (BUNDLED_FITS if source.name else visitor().fits).get(
        source, applicable_settings(source, settings)
    )


def fitted(source: Source, settings: Mapping[str, Any]) -> Trace:
    """A cached fit, leaving out settings that do not apply. A long one shows progress and can be stopped."""
    fit, stopped = fit_of(source, settings), visitor().stopped_fits
    if kept := stopped.get(fit):
        return kept
    due, panel, bar = monotonic() + QUIET_SECONDS, None, None
    while fit.trace is None and not (fit in stopped and fit.rounds_done):
        fit.advance()
        if monotonic() > due and fit.trace is None:
            if bar is None:
                panel = st.empty()
                row = panel.container(horizontal=True, vertical_alignment="center")
                bar = row.empty()
                row.button(message("fit.stop"), key=f"stop_{id(fit)}", on_click=stop, args=[fit])
            text = message("fit.progress", done=fit.rounds_done, rounds=fit.rounds)
            bar.progress(fit.rounds_done / fit.rounds, text)  # Streamlit notices a click on Stop here
            due = monotonic() + PROGRESS_SECONDS
    if panel:
        panel.empty()
    if fit.trace:
        return fit.trace
    trace = stopped[fit] = fit.training.trace()
    return trace


def stop(fit: Fit) -> None:
    """For this visitor only: others who wait for the same fit carry on."""
    stopped = visitor().stopped_fits
    stopped[fit] = None
    if len(stopped) > MOST_STOPPED:
        del stopped[next(iter(stopped))]


def resume() -> None:
    visitor().stopped_fits.clear()
    visitor().run = Run(visitor().run.source, visitor().run.settings)
