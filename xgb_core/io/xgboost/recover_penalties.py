"""Model files do not hold η, λ, α or max_delta_step. Find the values that give their gains and leaves."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from xgb_core import gain
from xgb_core.io.xgboost.model_replay import Replay
from xgb_core.params import Params
from xgb_core.support.arrays import Floats, Sums

PENALTIES = ("eta", "reg_lambda", "reg_alpha", "max_delta_step")
TOLERANCE = 1e-4  # of a figure's scale: another platform's exp may round another way
ROUNDING = 1e-6

Errors = Callable[[Params], Floats]


def smooth_score(G: Sums, H: Sums, params: Params) -> Sums:
    """`gain.score` without its steps of float32, which would mislead a solver."""
    w = gain.leaf_weight(G, H, params)
    return gain.clipped_score(
        G if params.max_delta_step else gain.soft_threshold(G, params.reg_alpha), H, w, params
    )


def errors_of(replay: Replay) -> Errors:
    blank = replay.is_lone_root & (
        replay.stated == 0
    )  # min_child_weight, which is found later, may explain these

    def errors(params: Params) -> Floats:
        return np.where(blank, 0, replay.figures(replace(params, min_child_weight=0), smooth_score).error)

    return errors


def worst(errors: Floats) -> float:
    return float(abs(errors).max(initial=0))


def recover_penalties(replay: Replay, likely: Params, given: Collection[str]) -> Params:
    """The simplest values that fit or, failing that, the nearest miss."""
    errors, tried = errors_of(replay), [likely]
    if worst(errors(likely)) > 3 * ROUNDING:
        for start, names in starts(replay, likely):
            if free := [name for name in names if name not in given]:
                tried.append(solve(errors, with_given(start, likely, given), free))
                if worst(errors(tried[-1])) <= 3 * ROUNDING:
                    break
    misses = [worst(errors(params)) for params in tried]
    return next(params for params, miss in zip(tried, misses, strict=True) if miss <= 2 * min(misses))


def with_given(params: Params, likely: Params, given: Collection[str]) -> Params:
    return replace(params, **{name: getattr(likely, name) for name in PENALTIES if name in given})


def starts(replay: Replay, likely: Params) -> Iterator[tuple[Params, tuple[str, ...]]]:
    """Where to start from and what to vary, the usual settings first."""
    plain = replace(likely, reg_lambda=1.0, reg_alpha=0.0, max_delta_step=0.0)
    ratios = (replay.stated / replay.weights(plain))[~replay.is_split]
    ratios = ratios[np.isfinite(ratios) & (ratios > 0)]
    plain = replace(plain, eta=float(np.median(ratios)) if len(ratios) else likely.eta)
    yield plain, PENALTIES[:1]
    yield plain, PENALTIES[:2]
    yield plain, PENALTIES[:3]
    # A clipped weight is the largest in the model, whether it is a leaf's or a split's.
    of_leaves = worst(replay.stated[~replay.is_split])
    of_splits = worst(np.nan_to_num([node.weight or 0 for node in replay.nodes]))
    for eta in (of_leaves / (of_splits or 1), plain.eta, float(ratios.max(initial=plain.eta))):
        if eta > 0 and of_leaves > 0:
            clipped = replace(plain, eta=eta, max_delta_step=of_leaves / eta)
            yield clipped, ("eta", "reg_lambda", "max_delta_step")
            yield replace(clipped, reg_alpha=1.0), PENALTIES
    yield replace(plain, reg_alpha=1.0, max_delta_step=100.0), PENALTIES[:3]  # set, but never reached


def solve(errors: Errors, start: Params, names: list[str]) -> Params:
    """Least squares, and then as few digits as fit equally well."""
    from scipy.optimize import least_squares  # slow to import, and seldom needed

    def at(values: Any) -> Params:
        return replace(start, **dict(zip(names, map(float, values), strict=True)))  # type: ignore[arg-type]

    first = [max(getattr(start, name), 1e-3) for name in names]
    found = least_squares(
        lambda values: errors(at(values)), first, bounds=(0, np.inf), x_scale="jac", gtol=1e-14, max_nfev=60
    )
    values = found.x.tolist()
    enough = max(2 * worst(found.fun), ROUNDING)
    for digits in range(1, 8):
        short = [float(f"{value:.{digits}g}") for value in values]
        for decimals in (digits, digits + 2, 30):  # a value next to 0 has no digits worth keeping
            if worst(errors(rounded := at([round(value, decimals) for value in short]))) <= enough:
                return rounded
    return at(values)


def settled_penalties(replay: Replay, params: Params) -> list[str]:
    """Those that the figures pin down. Without gains, a smaller η can always make up for a smaller λ."""
    if not replay.is_split.any():
        return []
    errors = errors_of(replay)
    nudged = {name: replace(params, **{name: 1.5 * getattr(params, name) + 0.1}) for name in PENALTIES[:3]}
    settled = [name for name, other in nudged.items() if worst(errors(other)) > 3 * ROUNDING]
    return settled + ["max_delta_step"] * bool(params.max_delta_step)


def penalties_without_rows(replay: Replay, likely: Params) -> Params | None:
    """η and λ from the model alone. Each weight implies a G, and these must add up and give the gains."""
    splits = np.flatnonzero(replay.is_split)
    left, right = replay.lefts[splits], replay.lefts[splits] + 1
    inner, H = np.array([(node.weight or 0, node.cover) for node in replay.nodes]).T

    def errors(params: Params) -> Floats:
        w = np.where(replay.is_split, inner, replay.stated / params.eta)
        G = -w * (H + params.reg_lambda)
        score = -G * w
        sums = (G[left] + G[right] - G[splits]) / (abs(G[left]) + abs(G[right]))
        gains = 1 - (score[splits] + replay.stated[splits]) / (score[left] + score[right])
        return np.clip(np.nan_to_num(np.concatenate([sums, gains]), nan=1), -10, 10)

    if not len(splits):
        return None
    for eta in (likely.eta, 0.02):
        found = solve(errors, replace(likely, eta=eta), ["eta", "reg_lambda"])
        if worst(errors(found)) <= TOLERANCE:
            return found
    return None
