"""Names for the kinds of array that pass through the core."""

from typing import Any

from numpy.typing import NDArray

Floats = NDArray[Any]
Pairs = NDArray[Any]  # g and h, or G and H, as the two parts of a complex number
Indices = NDArray[Any]
Mask = NDArray[Any]
Sums = Any  # one node's G or H, or an array with one for each candidate


def frozen(array: NDArray[Any]) -> NDArray[Any]:
    """Traces are shared between visitors, so their arrays refuse to be written to."""
    array.flags.writeable = False
    return array
