"""Quicker ways to do three plain things in numpy. Each docstring gives the plain way."""

import numpy as np

from xgb_core.support.arrays import Floats, Indices, Mask, Pairs


def running_sums(pairs: Pairs, wanted: Mask) -> tuple[Floats, Floats]:
    """`g.cumsum(axis=1)[wanted], h.cumsum(axis=1)[wanted]`, where g and h are the two halves of the pairs."""
    # Read as the two parts of a complex number, g and h are added up in one pass in place of two.
    sums = pairs.view(np.complex128).cumsum(axis=1).take(wanted.ravel().nonzero()[0], mode="clip")
    return sums.real.copy(), sums.imag.copy()


def locate(mask: Mask, which: Indices | slice | int) -> tuple[Indices, Indices]:
    """`[indices[which] for indices in mask.nonzero()]`: the line and the position of some true entries."""
    return divmod(mask.ravel().nonzero()[0][which], mask.shape[1])


def keep_in_lines(wanted: Mask, order: Indices, values: Floats) -> tuple[Indices, Floats]:
    """`order[wanted[order]], values[wanted[order]]`, each with its lines kept apart."""
    # No position is out of range, and "clip" spares numpy from checking that.
    kept = wanted.take(order, mode="clip").ravel().nonzero()[0].reshape(len(order), -1)
    return order.take(kept, mode="clip"), values.take(kept, mode="clip")
