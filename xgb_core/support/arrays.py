"""Names for the kinds of array that pass through the core."""

from typing import Any, Protocol, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Features = NDArray[np.float32]  # rows × features, with NaN for a missing value
Pairs = NDArray[np.float64]  # its last axis holds g and h, or G and H, side by side
Indices = NDArray[np.intp]  # positions, such as those of a node's rows in the table
Mask = NDArray[np.bool_]
Sums = TypeVar("Sums", float, Floats)  # one node's G or H, or an array with one for each candidate
Array = TypeVar("Array", bound=NDArray[Any])


class Rounding(Protocol):
    def __call__(self, sums: Sums, /) -> Sums: ...


float32 = cast(Rounding, np.float32)  # numpy's own, which its type hints do not let take a number or an array


def frozen(array: Array) -> Array:
    """Traces are shared between visitors, so their arrays refuse to be written to."""
    array.flags.writeable = False
    return array
