"""Trying a student's function on ever larger inputs, and saying in words what first goes wrong."""

import inspect
import re
import traceback
from collections.abc import Callable
from copy import deepcopy
from numbers import Integral, Real
from typing import Any

import numpy as np

from xgb_course.lab import formula_tasks, tree_tasks, tuning_tasks
from xgb_course.lab.task import Case, Task
from xgb_viz.text.words import Words

# What Python's own words mean when a student meets them here.
CRASHES = {
    r"for \^|bitwise_xor": "lab.crash.caret",
    r"can be converted to Python scalars": "lab.crash.math_on_array",
    r"non-iterable NoneType|'NoneType' object is not subscriptable": "lab.crash.none",
    r"truth value of an array": "lab.crash.array_in_if",
    r"boolean index did not match": "lab.crash.undivided",
}
LONGEST_LINE = 90  # a longer call gets a line for each argument, and a longer tree one for each node
TASKS = formula_tasks.TASKS | tree_tasks.TASKS | tuning_tasks.TASKS


class NotYet(Exception):
    """A function that is not right yet. It stops Run All there."""

    def _render_traceback_(self) -> list[str]:
        """Jupyter shows these lines in place of a traceback through our files."""
        return str(self).splitlines()


class Lab:
    def __init__(self, language: str = "en") -> None:
        self.words = Words(language)

    def check(self, function: Callable[..., Any]) -> None:
        """Check a student's function. Its name says which task it answers."""
        if not callable(function):
            raise NotYet(self.words("lab.not_a_function"))
        name = getattr(function, "__name__", "")
        if name not in TASKS:
            raise NotYet(self.words("lab.unknown", names=", ".join(TASKS)))
        cases = TASKS[name].cases()
        for case in cases:
            if lines := self.complaint(function, TASKS[name], case):
                raise NotYet("\n".join(lines))
        print("✓", self.words("lab.right" if cases[0] else "lab.reached", name=name, count=len(cases)))

    def complaint(self, function: Callable[..., Any], task: Task, case: Case) -> list[str]:
        words, name = self.words, function.__name__
        opening = [f"✗ {words('lab.wrong', name=name)}", "", written_call(name, case), ""]
        opening = opening if case else [f"✗ {words('lab.not_reached', name=name)}", ""]
        given = deepcopy(case)
        try:
            inspect.signature(function).bind(*case)
        except TypeError:
            return [f"✗ {words('lab.signature', name=name, parameters=', '.join(case))}"]
        try:
            with np.errstate(all="ignore"):  # the result tells of a division by 0
                result = function(*given.values())
        except NotImplementedError as error:
            return [f"✗ {words('lab.unwritten', name=traceback.extract_tb(error.__traceback__)[-1].name)}"]
        except RecursionError:
            return [*opening, words("lab.endless")]
        except Exception as error:
            return [*opening, *self.crash(error, function)]
        if changed := [key for key in case if written(given[key]) != written(case[key])]:
            return [*opening, words("lab.changes_input", name=changed[0])]
        if not (fault := task.judge(result, **case)):
            return []
        if result is None and fault.slip != "lab.slip.no_split":
            return [*opening, words("lab.returns_nothing")]
        lines = [*opening, words("lab.gave", result=laid_out(result))]
        if fault.expected is not None:
            lines.append(words("lab.expected", expected=laid_out(fault.expected)))
        return [*lines, "", words(fault.slip or "lab.work_by_hand", **fault.figures)]

    def crash(self, error: Exception, function: Callable[..., Any]) -> list[str]:
        """The error, and the last of the student's own lines that led to it."""
        frames = traceback.walk_tb(error.__traceback__)
        own = [(frame, line) for frame, line in frames if frame.f_globals is function.__globals__]
        places = traceback.StackSummary.extract(iter(own[-1:]))
        said = self.words("lab.raised", error=f"{type(error).__name__}: {error}")
        lines = [said, *(self.words("lab.at", name=place.name, line=place.line) for place in places)]
        hints = [f"\n{self.words(hint)}" for pattern, hint in CRASHES.items() if re.search(pattern, said)]
        return lines + hints


def written_call(name: str, case: Case) -> str:
    arguments = [f"{key}={written(value)}" for key, value in case.items()]
    if len(line := f"    {name}({', '.join(arguments)})") <= LONGEST_LINE:
        return line
    return "\n".join([f"    {name}(", *(f"        {argument}," for argument in arguments), "    )"])


def laid_out(value: Any) -> str:
    """A large tree, or a list of trees, is spread over several lines."""

    def lines(part: Any, indent: str) -> str:
        if len(text := written(part)) <= LONGEST_LINE or not isinstance(part, list | dict):
            return text
        inner = indent + "    "
        if isinstance(part, list):
            return "[" + "".join(f"\n{inner}{lines(item, inner)}," for item in part) + f"\n{indent}]"
        if "left" not in part:
            return text
        starts = {key: f"\n{inner}" if isinstance(item, dict) else " " for key, item in part.items()}
        entries = (f"{starts[key]}{key!r}: {lines(item, inner)}" for key, item in part.items())
        return "{" + ",".join(entries).lstrip(" ") + "}"

    return lines(value, "")


def written(value: Any) -> str:
    """As a student would type it, with few digits."""
    match value:
        case np.ndarray():
            return f"np.array({written(value.tolist())})"
        case list():
            return f"[{', '.join(map(written, value))}]"
        case tuple():
            return f"({', '.join(map(written, value))})"
        case dict():
            return "{" + ", ".join(f"{key!r}: {written(item)}" for key, item in value.items()) + "}"
        case Integral():
            return str(value)
        case Real():
            return repr(float(f"{float(value):.5g}") + 0.0)
    return getattr(value, "__name__", None) or repr(value)
