"""The current run: choosing it, changing it, and waiting for its fit.

What chooses or changes the run never raises. If it cannot be done, the cause is shown at the top of the
page, the run stays as it was, and the result is False. Call it from a callback, or rerun after it.
"""

from collections.abc import Mapping
from time import monotonic
from typing import Any

import streamlit as st

from xgb_app.runs.fits import BUNDLED_FITS, Fit
from xgb_app.runs.settings import Settings, changed, opening_settings, workable
from xgb_app.runs.source import Source
from xgb_app.state.visitor import Run, place, visit, words
from xgb_app.widgets.notices import tell
from xgb_core import InputError, Trace
from xgb_viz.steps import FIRST_SPLIT, Selection

QUIET_SECONDS = 0.5  # a fit that is over sooner shows no progress
PROGRESS_SECONDS = 0.2
MOST_STOPPED = 8


def current_source() -> Source:
    return visit().run.source


def current_settings() -> Settings:
    """The keywords that `xgb_core.fit` takes for this run. `trace.problem.settings` has the defaults too."""
    return workable(visit().run.source, visit().run.settings)


def use_dataset(name: str, params: Mapping[str, Any] | None = None) -> bool:
    """A bundled set with its opening settings, and `params` over them."""
    try:
        return use_source(Source.bundled(name), params)
    except InputError as error:
        return refused(error)


def use_source(source: Source, params: Mapping[str, Any] | None = None) -> bool:
    """Any table with its opening settings, and `params` over them. `current_settings()` keeps those."""
    try:
        run = Run(source, opening_settings(source, params or {}))
        fit_of(source, run.settings)
    except InputError as error:
        return refused(error)
    use_run(run)
    return True


def use_trace(trace: Trace, title: str = "") -> None:
    """An opened model or saved run, as it is. Changing a parameter then refits on its rows."""
    use_run(Run.of_trace(trace, title))


def use_run(run: Run) -> None:
    here = visit()
    if not here.run.source.name:
        here.own = here.run
    here.run = run
    here.by_algorithm.clear()
    here.stopped.clear()
    place().move(FIRST_SPLIT, Selection())


def change_settings(**values: Any) -> bool:
    """Refit with these values; None unsets one. An algorithm that was used before is found as it was left."""
    here = visit()
    source, settings = here.run.source, here.run.settings
    here.by_algorithm[settings.get("algorithm", "xgboost")] = settings
    try:
        settings = changed(here.by_algorithm.get(values.get("algorithm", ""), settings), values)
        fit_of(source, settings)
    except InputError as error:
        return refused(error)
    here.run = Run(source, settings)
    here.stopped.clear()
    return True


def refused(error: InputError) -> bool:
    tell(error.with_traceback(None))
    return False


def current_trace() -> Trace:
    here = visit()
    run = here.run
    if run.trace is None:
        try:
            run.trace = fitted(run.source, run.settings)
        except InputError as error:
            refused(error)
            here.run = here.last_good
            st.rerun()  # so that the controls show the run that is kept
    here.last_good = run
    return run.trace


def fit_of(source: Source, settings: Mapping[str, Any]) -> Fit:
    return (BUNDLED_FITS if source.name else visit().fits).get(source, workable(source, settings))


def fitted(source: Source, settings: Mapping[str, Any]) -> Trace:
    """A cached fit, leaving out settings that do not apply. A long one shows progress and can be stopped."""
    fit, stopped = fit_of(source, settings), visit().stopped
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
                row.button(words()("fit.stop"), key=f"stop_{id(fit)}", on_click=stop, args=[fit])
            text = words()("fit.progress", done=fit.rounds_done, rounds=fit.rounds)
            bar.progress(fit.rounds_done / fit.rounds, text)  # also where Streamlit hears of a click
            due = monotonic() + PROGRESS_SECONDS
    if panel:
        panel.empty()
    if fit.trace:
        return fit.trace
    trace = stopped[fit] = fit.training.trace()
    return trace


def stop(fit: Fit) -> None:
    """For this visitor only: others who wait for the same fit carry on."""
    stopped = visit().stopped
    stopped[fit] = None
    if len(stopped) > MOST_STOPPED:
        del stopped[next(iter(stopped))]


def resume() -> None:
    visit().stopped.clear()
    visit().run = Run(visit().run.source, visit().run.settings)
