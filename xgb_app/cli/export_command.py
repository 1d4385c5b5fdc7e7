"""`boostlab export`: turn a saved run into another file. The output's ending says which kind."""

import warnings
from argparse import SUPPRESS, Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from xgb_app.cli.console import Parser, check_output, print_status
from xgb_core import InputError
from xgb_core.io.any_model import read_run_or_model
from xgb_core.io.xgboost import model_bytes, model_notices, script
from xgb_core.support.user_files import write_whole
from xgb_core.trace import Trace, Tree
from xgb_viz.exports import bundles
from xgb_viz.exports.replay import replay_html
from xgb_viz.exports.slides.deck_steps import deck_steps
from xgb_viz.exports.trace_tables import TABLES, trace_csv, trace_json
from xgb_viz.steps import Convention, TreeStyle
from xgb_viz.text.words import Words
from xgb_viz.trees.diagram import DIRECTIONS, FIGURES, FORMATS, DiagramOptions, tree_bytes

DRAWING = ("round", "class", "style", "figures", "direction", "max_depth", "root", "no_pruned", "convention")
# For each ending, the options that have an effect. Any other is refused, not ignored.
ENDINGS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("svg", "png", "dot"), DRAWING),
    "pdf": (*DRAWING, "frames"),
    "zip": (*DRAWING, "frames", "images"),
    "pptx": ("round", "rounds", "class", "style", "figures", "convention"),
    "html": ("style", "convention", "rounds"),
    "csv": ("table",),
    "json": ("xgboost",),
    "ubj": ("xgboost",),
    "py": (),
}
Options = dict[str, Any]  # only those that were given


def read_arguments(parser: Parser, arguments: list[str]) -> Namespace:
    parser.argument_default = SUPPRESS
    parser.add("run", metavar="RUN")
    parser.add("-o", "--output", required=True, metavar="FILE")
    parser.add("--round", type=int, metavar="N")
    parser.add("--class", metavar="NAME")
    parser.add("--frames", action="store_true")
    parser.add("--images", choices=FORMATS)
    parser.add("--style", choices=[each.value for each in TreeStyle])
    parser.add("--figures", nargs="*", choices=FIGURES)
    parser.add("--direction", choices=DIRECTIONS)
    parser.add("--max-depth", type=int, metavar="N")
    parser.add("--root", type=int, metavar="NODE")
    parser.add("--no-pruned", action="store_true")
    parser.add("--convention", choices=[each.value for each in Convention])
    parser.add("--rounds", type=int, metavar="N")
    parser.add("--table", choices=TABLES)
    parser.add("--xgboost", action="store_true")
    return parser.parse_args(arguments)


def run(given: Namespace, words: Words) -> int:
    options = {name: value for name, value in vars(given).items() if name not in ("run", "output", "lang")}
    ending = Path(given.output).suffix[1:].lower()
    if ending not in ENDINGS:
        raise InputError("cli_export_ending", path=given.output, choices=", ".join(f".{e}" for e in ENDINGS))
    if idle := [name for name in options if name not in ENDINGS[ending]]:
        raise InputError("cli_option_idle", name=idle[0].replace("_", "-"), ending=ending)
    check_output(given.output, given.run)
    write_whole(given.output, content_of(read_run_or_model(given.run), ending, options, words))
    print_status(words("cli.wrote", path=given.output))
    return 0


def content_of(trace: Trace, ending: str, options: Options, words: Words) -> bytes:
    look = DiagramOptions(
        figures=tuple(options["figures"]) if "figures" in options else None,
        pruned="no_pruned" not in options,
        language=words.language,
        convention=Convention(options.get("convention", Convention.LIBRARY)),
        **{name: options[name] for name in ("style", "direction", "max_depth", "root") if name in options},
    )
    match ending:
        case "pptx":
            return deck(trace, options, replace(look, style=options.get("style", TreeStyle.DATA)))
        case "html":
            style = options.get("style", TreeStyle.DATA)
            return replay_html(trace, look.language, look.convention, options.get("rounds"), style).encode()
        case "csv":
            return trace_csv(trace, options.get("table", "model"))
        case "json":
            return xgboost_model(trace) if "xgboost" in options else trace_json(trace)
        case "ubj":
            return xgboost_model(trace, binary=True)
        case "py":
            return script(trace, words.language).encode()
    return drawing(trace, ending, options, look)


def drawing(trace: Trace, ending: str, options: Options, look: DiagramOptions) -> bytes:
    many = ending in ("pdf", "zip")
    every_round = many and not {"round", "frames"} & set(options)
    trees = chosen_trees(trace, None if every_round else options.get("round", 1), options.get("class"))
    one_tree = len(trees) == 1 and "round" in options and "frames" not in options
    if not many or (ending == "pdf" and one_tree):
        return tree_bytes(trees[0], ending, look)
    if look.root and len(trees) > 1:
        raise InputError("cli_root_needs_one_tree")
    pictures = (bundles.frames if "frames" in options else bundles.finished_trees)(trees, look)
    return bundles.bundle(pictures, options.get("images", "png") if ending == "zip" else None, look)


def deck(trace: Trace, options: Options, look: DiagramOptions) -> bytes:
    from xgb_viz.exports.slides.deck import deck_bytes  # slow to import, and seldom needed

    if {"round", "rounds"} <= set(options):
        raise InputError("cli_round_or_rounds")
    last: int = options["rounds"] if "rounds" in options else options.get("round", 1)
    check_round(trace, last)
    rounds = range(0 if "rounds" in options else last - 1, last)
    chosen = deck_steps(trace, rounds, chosen_class(trace, options.get("class")))
    if chosen.notice:
        warnings.warn(chosen.notice, stacklevel=1)
    return deck_bytes(trace, chosen, look)


def check_round(trace: Trace, number: int | None) -> None:
    count = len(trace.rounds)
    if number is not None and count and not 1 <= number <= count:
        raise InputError("cli_round_range", round=number, last=count)


def chosen_trees(trace: Trace, number: int | None, class_name: str | None) -> list[Tree]:
    check_round(trace, number)
    count = len(trace.rounds)
    trees = bundles.trees_of(trace, range(count) if number is None or not count else [number - 1])
    class_index = chosen_class(trace, class_name)
    return [tree for tree in trees if class_index in (None, tree.class_index)]


def chosen_class(trace: Trace, class_name: str | None) -> int | None:
    if class_name is None:
        return None
    if trace.problem.outputs == 1:
        raise InputError("cli_one_tree_a_round")
    names = list(map(str, trace.classes or ()))
    if class_name not in names:
        raise InputError("not_a_choice", name="--class", value=class_name, choices=", ".join(names))
    return names.index(class_name)


def xgboost_model(trace: Trace, binary: bool = False) -> bytes:
    for notice in model_notices(trace):
        warnings.warn(notice, stacklevel=1)
    return model_bytes(trace, binary)
