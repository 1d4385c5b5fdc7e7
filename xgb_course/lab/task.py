"""What a student is asked to write: a function, with the inputs to try it on and a judge of its results."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

Case = dict[str, Any]  # a call's arguments, by name and in order


class Fault(NamedTuple):
    expected: object  # None if there is no one right answer
    slip: str | None = None  # an entry of the catalogues
    figures: Mapping[str, object] = {}  # for that entry


class Task(NamedTuple):
    cases: Callable[[], Sequence[Case]]  # the smallest first
    judge: Callable[..., Fault | None]  # given the result, and then the case's arguments


def agree(result: Any, expected: Any) -> bool:
    """The core rounds to float32 where xgboost does, and a student need not."""
    try:
        numbers = np.asarray(result, dtype=float)
    except (TypeError, ValueError):
        return False
    return numbers.shape == np.shape(expected) and bool(np.allclose(numbers, expected, rtol=1e-4, atol=1e-5))


def compared(result: Any, expected: Any, slips: Mapping[str, Any]) -> Fault | None:
    """`slips` says what each of the usual slips would have given."""
    if agree(result, expected):
        return None
    return Fault(expected, next((slip for slip, wrong in slips.items() if agree(result, wrong)), None))


def cases_of(names: str, *calls: Sequence[Any]) -> list[Case]:
    """Lists become arrays."""
    return [
        {
            name: np.array(value, dtype=float) if isinstance(value, list) else value
            for name, value in zip(names.split(), call, strict=True)
        }
        for call in calls
    ]
