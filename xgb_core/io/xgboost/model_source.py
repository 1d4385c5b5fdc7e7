"""From a path, bytes or one of the library's objects to a model, with the fault named if it is none."""

import json
import os
import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from xgb_core.inputs.keywords import missing_mark
from xgb_core.io.xgboost import ubjson
from xgb_core.io.xgboost.model_reader import XgboostModel, constraints_among, parse_model, usable_hints
from xgb_core.support.errors import InputError
from xgb_core.support.limits import MAX_FILE_BYTES
from xgb_core.support.user_files import read_capped

# How the files begin that people take for a model.
OTHER_FILES = {
    "model_is_pickle": rb"\x80[\x02-\x05]",
    "model_is_archive": rb"PK\x03\x04|\x1f\x8b",
    "model_is_old_binary": rb"binf|bs64|.{136,220}(gbtree|gblinear|dart)[^\"\w]{4}",
    "model_is_dump": rb"booster\[0\]|\[\s*\{\s*\"nodeid\"",
    "model_is_lightgbm": rb"tree\r?\nversion=",
}


def read_model(source: Any) -> XgboostModel:
    if isinstance(source, XgboostModel):
        return source
    if hasattr(source, "get_booster"):
        if not source.__sklearn_is_fitted__():
            raise InputError("model_not_trained")
        model = model_of_booster(source.get_booster())
        return replace(model, encoding=replace(model.encoding, missing=missing_mark(source.missing)))
    if hasattr(source, "save_raw"):
        return replace(model_of_booster(source), stops_at_best=False)  # `Booster.predict` uses every round
    return parse_model(document_in(content_of(source)))


def model_of_booster(booster: Any) -> XgboostModel:
    """A booster's settings are only hints: one that was loaded from a file reports the defaults."""
    try:
        content, config = bytes(booster.save_raw("ubj")), json.loads(booster.save_config())
    except ValueError as error:  # the library's own error is one
        raise InputError("model_not_trained") from error
    model, settings = parse_model(ubjson.loads(content)), config["learner"]["gradient_booster"]
    settings = settings.get("gbtree", settings)
    hints = usable_hints(settings["tree_train_param"] | settings["gbtree_train_param"])
    constraints = constraints_among(settings["tree_train_param"])
    return replace(model, hints=hints | model.hints, constraints=constraints | model.constraints)


def content_of(source: Any) -> bytes:
    if isinstance(source, str | os.PathLike):
        source = read_capped(os.fspath(source), MAX_FILE_BYTES, "model_unreadable")
    elif hasattr(source, "read"):
        source = source.read(MAX_FILE_BYTES + 1)
        source = source.encode() if isinstance(source, str) else source
    if not isinstance(source, bytes | bytearray | memoryview):
        raise InputError("model_source", kind=type(source).__name__)
    if len(source) > MAX_FILE_BYTES:
        raise InputError("model_file_too_large", limit=MAX_FILE_BYTES // 2**20)
    return bytes(source)


def document_in(content: bytes) -> Any:
    if not content.strip():
        raise InputError("model_empty")
    if re.match(rb'\{\s*"name":\s*"tree",', content):
        raise InputError("model_is_dump")
    is_binary = re.match(rb"\{[iUIlL#]", content)
    if not is_binary:
        refuse_other_files(content)
    with suppress(ValueError, RecursionError):
        return ubjson.loads(content) if is_binary else json.loads(content)
    raise InputError("model_cut_short" if b"{" in content[:8] else "model_not_a_model")


def refuse_other_files(content: bytes) -> None:
    for code, start in OTHER_FILES.items():
        if not content.startswith(b"{") and re.match(start, content, re.DOTALL):
            raise InputError(code)
