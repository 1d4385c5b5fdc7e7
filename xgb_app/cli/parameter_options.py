"""The parameters of boosting as options: `--max-depth 3`, `--max_depth 3` or `--max-depth=3`."""

from difflib import get_close_matches
from typing import Any

from xgb_core import InputError
from xgb_core.inputs.keywords import LIBRARY_ONLY, NAMES, OLD_NAMES, WITHOUT_EFFECT
from xgb_core.inputs.parameters import PARAMETERS
from xgb_viz.text.words import Words

VALUES: dict[type, str] = {bool: "true|false", str: "TEXT"}
KNOWN = (*NAMES, *OLD_NAMES, *WITHOUT_EFFECT, *LIBRARY_ONLY, "num_class")


def as_option(name: str) -> str:
    return "--" + name.replace("_", "-")


def parameters_help(words: Words) -> str:
    lines = [words("cli.train.parameters")]
    for name, parameter in PARAMETERS.items():
        spellings = ", ".join(map(as_option, (name, *parameter.aliases)))
        value = "|".join(parameter.choices) or VALUES.get(parameter.kind, parameter.kind.__name__.upper())
        lines += [f"  {spellings} {value}", f"        {words(f'parameter.{name}.help')}"]
    return "\n".join(lines)


def split_off_parameters(arguments: list[str], options: list[str]) -> tuple[list[str], dict[str, Any]]:
    """The command's own arguments, and the parameters. The core checks those, and knows their old names."""
    own: list[str] = []
    parameters: dict[str, Any] = {}
    pending = iter(arguments)
    for argument in pending:
        option, equals, text = argument.partition("=")
        name = option.removeprefix("--").replace("-", "_")
        if argument == "--":
            own += [argument, *pending]
        elif not option.startswith("--"):
            own.append(argument)
        elif as_option(name) in options:
            own.append(as_option(name) + equals + text)
        elif name in KNOWN:
            value = value_of(name, text if equals else next(pending, ""))
            if parameters.setdefault(name, value) != value:
                raise InputError("parameter_twice", name=name, first=parameters[name], second=value)
        elif near := get_close_matches(as_option(name.lower()), [*options, *map(as_option, NAMES)], 1):
            raise InputError("cli_misspelt", name=option, near=near[0])
        else:
            raise InputError("cli_unknown_option", name=option)
    return own, parameters


def value_of(name: str, text: str) -> Any:
    if not text or text.startswith("--"):
        raise InputError("cli_needs_value", name=as_option(name))
    if name == "base_score" and "," in text:
        return text.split(",")
    return int(text) if name == "num_class" and text.isdecimal() else text
