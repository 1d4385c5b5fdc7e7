"""A script that repeats a run with the library alone. Its rows are in it, so it runs anywhere."""

import re
from string import Template

import numpy as np
import pandas as pd

from xgb_core.algorithms import XGBoost
from xgb_core.inputs.encoding import TEXTUAL, as_text
from xgb_core.inputs.problem import Problem, Rows
from xgb_core.io.xgboost.feature_names import safe_names
from xgb_core.io.xgboost.library import feature_types, library_labels, library_metrics, library_params
from xgb_core.io.xgboost.model_writer import check_writable
from xgb_core.io.xgboost.promises import promise_reason
from xgb_core.objectives import OwnLoss
from xgb_core.support.catalogues import catalogue
from xgb_core.support.errors import InputError
from xgb_core.trace import Trace

CODE = Template("""\
# $title
# $promise
import io

import numpy as np
import pandas as pd
import xgboost

PARAMS = {
$params
}


def main():
    evals = [(matrix(rows), name) for name, rows in ROWS.items()]
    booster = xgboost.train(PARAMS, evals[0][0], num_boost_round=$rounds, evals=evals)
    print(booster.get_dump(with_stats=True)[0])
    return booster


def matrix(rows):
    table = pd.read_csv(io.StringIO(rows), header=None$as_text)
    label = table.pop(table.columns[-1])$take_weights
$encode
    return xgboost.DMatrix(X, label$weights, feature_names=FEATURES$kinds)


""")
NUMBERS = "    X = table.to_numpy(np.float32)"
INDICATORS = """\
    blocks = [
        np.where(table[[i]].isna(), np.nan, table[[i]].to_numpy() == VALUES[i]) if i in VALUES else table[[i]]
        for i in table
    ]
    X = np.hstack(blocks, dtype=np.float32)"""
CODES = """\
    for i, values in VALUES.items():
        table[i] = np.where(table[i].isna(), np.nan, pd.Index(values).get_indexer(table[i]))
    X = table.to_numpy(np.float32)"""
TEXT_OPTIONS = ', dtype=dict.fromkeys(VALUES, object), keep_default_na=False, na_values=[""]'


def script(trace: Trace, language: str = "en") -> str:
    check_scriptable(trace)
    return script_code(trace, language) + script_data(trace.problem, language)


def check_scriptable(trace: Trace) -> None:
    check_writable(trace)
    trace.require_labels()
    if trace.params.algorithm != XGBoost.name:
        raise InputError("script_ancestor", algorithm=trace.params.algorithm)
    if trace.params.objective == OwnLoss.name:
        raise InputError("script_own_loss")


def script_code(trace: Trace, language: str) -> str:
    words, weighted = catalogue(language), trace.problem.train.weights is not None
    has_text = any(column.kind in TEXTUAL for column in trace.problem.encoding.columns)
    has_codes = bool(trace.problem.encoding.categorical)
    params = library_params(trace) | {"eval_metric": library_metrics(trace.problem.settings)}
    return CODE.substitute(
        title=words["script.title"],
        promise=words[f"script.{promise_reason(trace).promise}"],
        params="\n".join(f"    {name!r}: {value!r}," for name, value in params.items()).replace("'", '"'),
        rounds=len(trace.rounds),
        as_text=TEXT_OPTIONS if has_text else "",
        take_weights="\n    weight = table.pop(table.columns[-1])" if weighted else "",
        weights=", weight=weight" if weighted else "",
        encode=CODES if has_codes else INDICATORS if has_text else NUMBERS,
        kinds=", feature_types=TYPES, enable_categorical=True" if has_codes else "",
    )


def script_data(problem: Problem, language: str) -> str:
    words, columns = catalogue(language), problem.encoding.columns
    lines = [f"FEATURES = {safe_names(problem.features)!r}"]
    if values := {i: list(map(on_one_line, c.values)) for i, c in enumerate(columns) if c.kind in TEXTUAL}:
        remark = words["script.codes" if problem.encoding.categorical else "script.values"]
        lines += [f"# {remark}", f"VALUES = {values!r}"]
    if types := feature_types(problem):
        lines.append(f"TYPES = {types!r}")
    if problem.target.classes:
        lines.append(f"# {words['script.classes']} {dict(enumerate(map(str, problem.target.classes)))!r}")
    lines += [f"# {words['script.rows']}", "ROWS = {}"]
    for name, rows in zip(problem.row_set_names, problem.row_sets, strict=True):
        lines.append(f'ROWS["{name}"] = """\\\n{quoted(csv_of(problem, rows))}"""')
    return "\n".join([*lines, "", "booster = main()", ""])


def csv_of(problem: Problem, rows: Rows) -> str:
    """Numbers have the fewest digits that give the same float32."""
    cells, start = [], 0
    for position, column in enumerate(problem.encoding.columns):
        is_text = column.kind in TEXTUAL
        text = as_text(rows.table.iloc[:, position]).map(on_one_line, na_action="ignore") if is_text else None
        cells.append(rows.X[:, start] if text is None else text.to_numpy())
        start += len(column.values) if column.kind == "text" else 1
    if problem.train.weights is not None:
        cells.append(np.ones(len(rows.X)) if rows.weights is None else rows.weights)
    cells.append(library_labels(rows))
    table = pd.DataFrame(dict(enumerate(cells)))
    return str(table.to_csv(header=False, index=False, lineterminator="\n"))


def on_one_line(value: str) -> str:
    """Control characters are spelt out, so that each row stays on its line."""
    return re.sub(r"[\\\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff]", lambda found: ascii(found[0])[1:-1], value)


def quoted(text: str) -> str:
    """As the inside of a triple-quoted string."""
    return text.replace("\\", "\\\\").replace('"', '\\"')
