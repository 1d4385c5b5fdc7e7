"""`boostlab train`: boost a table, print the result and save the run."""

import sys
import warnings
from argparse import Namespace
from pathlib import Path
from typing import Any

from xgb_app.cli import table_options
from xgb_app.cli.console import Parser, check_output, print_status
from xgb_app.cli.parameter_options import parameters_help, split_off_parameters
from xgb_app.runs.settings import applicable_settings, initial_settings
from xgb_app.runs.source import Source
from xgb_core import InputError
from xgb_core.inputs.holdout import hold_out
from xgb_core.inputs.keywords import canonical, default_objective
from xgb_core.inputs.problem import Problem, prepare
from xgb_core.io.saved_runs import SUFFIX, run_bytes
from xgb_core.io.tables.datasets import DATASETS
from xgb_core.io.tables.examples import Examples
from xgb_core.objectives import LOSSES
from xgb_core.params import Params
from xgb_core.support.user_files import write_whole
from xgb_core.trace import Trace
from xgb_core.trace.metrics import measure
from xgb_core.trace.training import Training
from xgb_viz.exports.model_text import model_lines, why_no_split
from xgb_viz.exports.trace_tables import applied_settings, metrics_table, trace_json
from xgb_viz.text.numerals import numeral
from xgb_viz.text.printable import printable
from xgb_viz.text.words import Words


def read_arguments(parser: Parser, arguments: list[str]) -> Namespace:
    table_options.add_arguments(parser)
    parser.add("--held-out", type=float, metavar="SHARE")
    parser.add("-o", "--output", metavar="RUN")
    parser.add("--json", action="store_true")
    parser.add("--quiet", action="store_true")
    parser.epilog = f"{parameters_help(parser.words)}\n\n{parser.epilog}"
    own, parameters = split_off_parameters(arguments, parser.options)
    return parser.parse_args(own, Namespace(parameters=parameters))


def run(given: Namespace, words: Words) -> int:
    output = given.output or Path(given.data).stem + SUFFIX
    check_output(output, given.data)
    problem = problem_of(given, given.parameters)
    trace = trained(problem, words, given.quiet)
    write_whole(output, run_bytes(trace))
    if given.json:
        print(trace_json(trace, with_rows=False).decode())
    else:
        print(*model_lines(trace, words), "", *summary_lines(trace, words), sep="\n")
    sys.stdout.flush()
    if reason := why_no_split(trace, words):
        print_status(words("cli.notice", text=reason))
    if not given.quiet:
        print_status(words("cli.train.saved", path=output))
    return 0


def problem_of(given: Namespace, parameters: dict[str, Any]) -> Problem:
    """Notices wait until nothing can be refused, so that bad input gives one line."""
    values = canonical({name: value for name, value in parameters.items() if name != "num_class"}, [])
    examples, weights, notices = table_options.read(given, values.get("objective"))
    defaults, share = defaults_for(given.data, examples, values)
    share = share if given.held_out is None else given.held_out
    if values.get("early_stopping_rounds") and not share:
        raise InputError("cli_needs_held_out")
    parameters = {name: value for name, value in defaults.items() if name not in values} | parameters
    X, y, weights, eval_set = hold_out(examples.X, examples.y, share, weights, examples.objective)
    problem = prepare(X, y, parameters, weights, eval_set)
    for notice in (*notices, *problem.notices):
        warnings.warn(notice, stacklevel=1)
    return problem


def defaults_for(data: str, examples: Examples, values: dict[str, Any]) -> tuple[dict[str, Any], float]:
    """A bundled set opens as it does in the app, with its held-out share. A file has fit's defaults."""
    if data in DATASETS and (source := Source.bundled(data)).y.name == examples.y.name:
        source = Source(examples.X, examples.y, None, source.held_out, examples.objective, name=data)
        return applicable_settings(source, initial_settings(source, values)), source.held_out
    if "objective" in values:
        return {}, 0.0
    task = LOSSES[examples.objective].task
    return {"objective": default_objective(values.get("algorithm", Params.algorithm), task)}, 0.0


def trained(problem: Problem, words: Words, quiet: bool) -> Trace:
    """Progress is a line for each tenth of the rounds; a terminal also counts those between."""
    training, total = Training(problem), problem.params.n_estimators
    metric, counting = problem.params.eval_metric[-1], sys.stderr.isatty() and not quiet
    for done, _ in enumerate(training, 1):
        progress = words("cli.train.progress", done=done, rounds=total)
        if counting:
            print(progress, end="\r", file=sys.stderr, flush=True)
        if not quiet and done * 10 // total > (done - 1) * 10 // total:
            value = measure(metric, problem, problem.row_sets[-1], training.margins[-1][-1])
            print_status(f"{progress}  {problem.row_set_names[-1]}-{metric} {numeral(value)}")
    return training.trace()


def summary_lines(trace: Trace, words: Words) -> list[str]:
    train, *held_out = trace.problem.row_sets
    settings = applied_settings(trace) | {"eval_metric": ",".join(trace.params.eval_metric)}
    settings["base_score"] = ",".join(f"{score:.6g}" for score in trace.base_score)
    counts = {"rows": len(train.X), "held_out": sum(len(rows.X) for rows in held_out)}
    history = metrics_table(trace).to_string(index=False, float_format="{:.6g}".format)
    sizes = words("cli.train.sizes", target=trace.problem.target.name, features=train.X.shape[1], **counts)
    lines = [history, "", printable(sizes)] if trace.rounds else [printable(sizes)]
    if trace.params.task == "binary" and trace.classes:
        lines.append(printable(words("cli.train.positive_class", name=trace.classes[-1])))
    stated = " ".join(f"{name}={value}" for name, value in settings.items() if value != "")
    lines.append(printable(words("cli.train.settings", settings=stated)))
    best = (trace.best_iteration or 0) + 1
    return [*lines, words(f"cli.train.ending.{trace.ending}", rounds=len(trace.rounds), best=best)]
