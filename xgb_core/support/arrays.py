"""Names for the kinds of array that pass through the core."""

from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Features = NDArray[np.float32]  # rows × features, with NaN for a missing value
Indices = NDArray[np.intp]  # positions, such as those of a node's rows in the table
Mask = NDArray[np.bool_]
Sums = TypeVar("Sums", float, Floats)  # one node's G or H, or an array with one for each candidate
Array = TypeVar("Array", bound=NDArray[Any])


def float32(sums: Sums) -> Sums:
    """Rounded as the library rounds it."""
    return cast(Sums, np.float32(sums))


def frozen(array: Array) -> Array:
    """Traces are shared between visitors, so their arrays refuse to be written to."""
    array.flags.writeable = False
    return array


def locate(mask: Mask, which: Indices | slice) -> tuple[Indices, Indices]:
    """The line and the position of the entries `table[mask][which]`. It is quicker than `mask.nonzero()`."""
    return np.divmod(mask.ravel().nonzero()[0][which], mask.shape[1])


def keep_in_lines(wanted: Mask, order: Indices, values: Floats) -> tuple[Indices, Floats]:
    """Each line of `order` and `values` with only the wanted rows. It is quicker than indexing by a mask."""
    kept = wanted.take(order).ravel().nonzero()[0].reshape(len(order), -1)
    return order.take(kept), values.take(kept)
