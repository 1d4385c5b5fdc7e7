"""A trace to one file, and back."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from xgb_core.inputs.keywords import as_float32, canonical, check_together
from xgb_core.inputs.params import OBJECTIVES, OWN, Params, xgboost
from xgb_core.inputs.problem import Problem, loss_for
from xgb_core.io.saved_runs.archive import Archive, Arrays, pack, reading, require
from xgb_core.io.saved_runs.stored_rounds import check_margin_size, read_rounds, write_rounds
from xgb_core.io.saved_runs.stored_table import (
    plain,
    read_counts,
    read_encoding,
    read_rows,
    read_target,
    write_rows,
)
from xgb_core.records import Ending
from xgb_core.support.arrays import Floats, frozen
from xgb_core.support.errors import InputError, Notice
from xgb_core.support.limits import MAX_UNPACKED_BYTES
from xgb_core.support.user_files import FilePath
from xgb_core.trace import Trace

FORMAT, VERSION = "boostlab run", 1
SUFFIX = ".boostlab"


def run_bytes(trace: Trace) -> bytes:
    """A run that is too large to be opened again is refused here, while the user still has it."""
    arrays: Arrays = {}
    description = {
        "format": FORMAT,
        "version": VERSION,
        "settings": asdict(trace.problem.settings),
        "base_score": trace.base_score.tolist(),
        "rounds": len(trace.records),
        "ending": trace.ending.value,
        "replayed": bool(trace.replayed),
        "notices": [notice_entry(notice) for notice in trace.notices],
        **write_rows(trace.problem, arrays),
    }
    return pack(description, arrays | write_rounds(trace))


def notice_entry(notice: Notice) -> dict[str, Any]:
    values = {name: plain(value) for name, value in notice.values.items()}
    return {"code": notice.code, "values": values, "text": str(notice)}


def load(source: FilePath | bytes) -> Trace:
    """Open a run that `trace.save`, the app or `boostlab train` saved, from its path or its bytes."""
    archive = Archive(content_of(source))
    description = archive.description()
    check_version(description)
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
    problem = Problem(parts, encoding, target, settings, loss_for(as_float32(settings)), notices)
    with reading("nodes.npy"):
        records = read_rounds(archive, problem, base_score, rounds, replayed)
    return Trace(problem, base_score, records, ending, replayed)


def content_of(source: FilePath | bytes) -> bytes:
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    try:
        with Path(source).expanduser().open("rb") as file:
            return file.read(MAX_UNPACKED_BYTES + 1)
    except (OSError, TypeError, ValueError, RuntimeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError("run_cannot_open", path=str(source)[:300], reason=str(reason)) from error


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
        require(objective in OBJECTIVES[settings.algorithm] or objective == OWN, "settings")
        require(xgboost(settings) or not (settings.linear or objective == OWN), "settings")
        check_together(settings)
        return settings


def read_base_score(description: dict[str, Any], settings: Params, outputs: int) -> Floats:
    with reading("base_score"), np.errstate(over="ignore"):
        scores: Floats = np.array(description["base_score"], np.float32 if xgboost(settings) else np.float64)
        require(scores.shape == (outputs,) and np.isfinite(scores).all(), "base_score")
        return frozen(scores)


def read_notice(entry: dict[str, Any]) -> Notice:
    """A notice that this release no longer has keeps the English that it was saved with."""
    try:
        return Notice(entry["code"], **entry["values"])
    except (KeyError, TypeError, ValueError):
        return Notice("as_saved", text=str(entry["text"]))
