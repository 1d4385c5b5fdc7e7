"""What we promise about a run, given the release of the library that it is held against."""

from enum import StrEnum, auto

import numpy as np

from xgb_core.algorithms import XGBoost
from xgb_core.objectives import OwnLoss
from xgb_core.trace import Trace

MATCHED = (3, 2)  # the release whose rounding and bins the core follows
SKETCH_ROWS_PER_BIN = 32  # beyond this the library sketches in batches, and its bins depend on row order


class Promise(StrEnum):
    STRICT = auto()  # the same trees
    TIE_PROOF = auto()  # each of the library's choices is our best, or ties with it
    PREDICTIONS = auto()  # the linear booster has no trees
    NONE = auto()
    NOT_APPLICABLE = auto()


class PromiseReason(StrEnum):
    """Why that promise applies."""

    SAME_SEARCH = auto()
    APPROX = auto()
    MANY_ROWS = auto()
    OTHER_RELEASE = auto()
    OTHER_BINS = auto()  # an opened model whose bins could not be rebuilt
    LINEAR = auto()
    SAMPLING = auto()
    OTHER_FORMULA = auto()
    ANCESTOR = auto()
    NOT_REPLAYED = auto()

    @property
    def promise(self) -> Promise:
        match self:
            case PromiseReason.SAME_SEARCH:
                return Promise.STRICT
            case PromiseReason.LINEAR:
                return Promise.PREDICTIONS
            case PromiseReason.SAMPLING | PromiseReason.OTHER_FORMULA:
                return Promise.NONE
            case PromiseReason.ANCESTOR | PromiseReason.NOT_REPLAYED:
                return Promise.NOT_APPLICABLE
        return Promise.TIE_PROOF


def promise_reason(trace: Trace, release: tuple[int, ...] = MATCHED) -> PromiseReason:
    params, rows = trace.params, len(trace.problem.train.X)
    grounds = {
        PromiseReason.ANCESTOR: params.algorithm != XGBoost.name,
        PromiseReason.NOT_REPLAYED: not trace.replayed,
        PromiseReason.SAMPLING: params.samples,
        PromiseReason.OTHER_FORMULA: has_other_formula(trace, release),
        PromiseReason.LINEAR: params.linear,
        PromiseReason.OTHER_RELEASE: release != MATCHED,
        PromiseReason.OTHER_BINS: any(notice.code == "model_own_cuts" for notice in trace.notices),
        PromiseReason.APPROX: params.tree_method == "approx",
        PromiseReason.MANY_ROWS: params.tree_method == "hist" and rows > SKETCH_ROWS_PER_BIN * params.max_bin,
    }
    return next((ground for ground, holds in grounds.items() if holds), PromiseReason.SAME_SEARCH)


def has_other_formula(trace: Trace, release: tuple[int, ...]) -> bool:
    """3.4 smooths two losses, counts α in a clipped gain, and weighs a light root or category."""
    params = trace.params
    if release < MATCHED:
        return (
            params.base_score is None and params.objective != OwnLoss.name
        )  # the start was estimated otherwise
    roots = (tree.nodes[0] for tree in trace.model.trees)
    return release >= (3, 4) and (
        params.loss_type.line_search
        or bool(params.reg_alpha and (params.max_delta_step or params.monotone_constraints))
        or any(params.min_child_weight > root.cover for root in roots)
        or may_sort_light_category(trace)
    )


def may_sort_light_category(trace: Trace) -> bool:
    """A category can be as small as one row of a node, so the smallest h decides."""
    params, problem = trace.params, trace.problem
    counts = (np.nanmax(problem.train.X[:, column], initial=0) + 1 for column in problem.encoding.categorical)
    return (
        trace.replayed
        and any(count >= params.max_cat_to_onehot for count in counts)
        and any(params.min_child_weight > each.h.min() for each in trace.rounds)
    )
