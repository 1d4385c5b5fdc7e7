"""A trace to one file, and back."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np

from xgb_core.algorithms import ALGORITHMS
from xgb_core.inputs.constraint_settings import constraints_of
from xgb_core.inputs.keywords import canonical, check_objective, check_together
from xgb_core.inputs.parameters import xgboost
from xgb_core.inputs.problem import Problem
from xgb_core.io.saved_runs.archive import Archive, Arrays, pack, reading, require
from xgb_core.io.saved_runs.stored_origin import read_origin, write_origin
from xgb_core.io.saved_runs.stored_rounds import check_margin_size, read_rounds, write_rounds
from xgb_core.io.saved_runs.stored_table import (
    json_value,
    read_counts,
    read_encoding,
    read_rows,
    read_target,
    write_rows,
)
from xgb_core.objectives import LOSSES
from xgb_core.params import Params
from xgb_core.support.arrays import Floats, frozen
from xgb_core.support.errors import InputError, Notice
from xgb_core.support.limits import MAX_UNPACKED_BYTES
from xgb_core.support.reasons import Ending
from xgb_core.support.user_files import FilePath, read_capped
from xgb_core.trace import Trace

FORMAT, VERSION = "boostlab run", 2
SUFFIX = ".boostlab"
LOSSES_OF_VERSION_1 = (
    *("reg:squarederror", "reg:absoluteerror", "reg:quantileerror", "reg:huber", "own"),
    *("binary:logistic", "binary:exponential", "multi:softprob", "multi:softmax"),
)
SETTINGS_SINCE_VERSION_2 = (
    *("huber_slope", "tweedie_variance_power", "monotone_constraints", "interaction_constraints"),
    *("enable_categorical", "max_cat_to_onehot", "max_cat_threshold"),
)


def run_bytes(trace: Trace) -> bytes:
    """A run that is too large to be opened again is refused here, while the user still has it."""
    arrays: Arrays = {}
    description = {
        "format": FORMAT,
        "version": VERSION if trace.model.origin else lowest_version(trace.problem),
        "settings": written_settings(trace.problem.settings),
        "base_score": trace.base_score.tolist(),
        "rounds": len(trace.rounds),
        "ending": trace.ending.value,
        "replayed": trace.replayed,
        "notices": [notice_entry(notice) for notice in trace.notices],
        **write_rows(trace.problem, arrays),
        **write_origin(trace),
    }
    return pack(description, arrays | write_rounds(trace))


def lowest_version(problem: Problem) -> int:
    """A run that needs nothing new is written so that an older release can open it too."""
    new_settings = written_settings(problem.settings).keys() & SETTINGS_SINCE_VERSION_2
    new_columns = problem.encoding.missing is not None or problem.encoding.categorical
    return VERSION if new_settings or new_columns or problem.loss.name not in LOSSES_OF_VERSION_1 else 1


def written_settings(settings: Params) -> dict[str, Any]:
    """An older release refuses a setting that it does not know, so the newer ones are written only if set."""
    return {
        name: value
        for name, value in asdict(settings).items()
        if name not in SETTINGS_SINCE_VERSION_2 or value != getattr(Params, name)
    }


def notice_entry(notice: Notice) -> dict[str, Any]:
    values = {name: json_value(value) for name, value in notice.values.items()}
    return {"code": notice.code, "values": values, "text": str(notice)}


def read_run(source: FilePath | bytes) -> Trace:
    if not isinstance(source, bytes | bytearray | memoryview):
        source = read_capped(source, MAX_UNPACKED_BYTES, "run_cannot_open")
    archive = Archive(bytes(source))
    description = archive.description()
    check_version(description)
    origin = read_origin(description)
    settings = read_settings(description)
    counts = read_counts(description)
    encoding = read_encoding(description, counts)
    target = read_target(description, settings.task)
    outputs = len(target.classes or ()) if settings.task == "multiclass" else 1
    base_score = read_base_score(description, settings, outputs)
    with reading("rounds"):
        rounds, replayed = description["rounds"], description["replayed"]
        require(type(rounds) is int and rounds >= 0 and isinstance(replayed, bool), "rounds")
        check_margin_size(sum(counts), rounds, base_score)
    with reading("ending"):
        ending = Ending(description["ending"])
    with reading("notices"):
        notices = tuple(map(read_notice, description["notices"]))
    parts = read_rows(archive, description, counts, encoding, target)
    problem = Problem(parts, encoding, target, settings, notices)
    with reading("settings"):
        constraints_of(settings, encoding)  # they must name this table's columns
    with reading("nodes.npy"):
        model, records = read_rounds(archive, problem, base_score, rounds, replayed)
    with np.errstate(all="ignore"):
        trace = Trace.of_model(problem, replace(model, origin=origin), records if replayed else None, ending)
    require(all(np.isfinite(margins[0]).all() for margins in trace.staged_margins), "rounds")
    return trace


def check_version(description: Any) -> None:
    if not isinstance(description, dict) or description.get("format") != FORMAT:
        raise InputError("run_other_kind")
    version = description.get("version")
    require(type(version) is int and version >= 1, "version")
    if description["version"] > VERSION:
        raise InputError("run_newer", version=version, known=VERSION)


def read_settings(description: dict[str, Any]) -> Params:
    """They are not resolved again, so that a later change of a default cannot alter a saved run."""
    with reading("settings"):
        given = dict(description["settings"])
        objective = given.pop("objective")
        settings = Params(**canonical(given, []), objective=objective)
        if not ("origin" in description and objective in LOSSES):  # some are only for opened models
            check_objective(settings.algorithm, objective)
        require(xgboost(settings) or not settings.linear, "settings")
        check_together(settings)
        return settings


def read_base_score(description: dict[str, Any], settings: Params, outputs: int) -> Floats:
    with reading("base_score"), np.errstate(over="ignore"):
        origin = read_origin(description)
        dtype = np.float64 if origin and not origin.is_xgboost else ALGORITHMS[settings.algorithm].dtype
        scores: Floats = np.array(description["base_score"], dtype)
        require(scores.shape == (outputs,) and np.isfinite(scores).all(), "base_score")
        return frozen(scores)


def read_notice(entry: dict[str, Any]) -> Notice:
    """A notice that this release no longer has keeps the English that it was saved with."""
    try:
        return Notice(entry["code"], **entry["values"])
    except (KeyError, TypeError, ValueError):
        return Notice("as_saved", text=str(entry["text"]))
