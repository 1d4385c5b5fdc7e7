"""Train the real library on a run, and report how far the two agree."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from xgb_core.extensions.bins import Edges, bins_move
from xgb_core.io.xgboost.library import library, library_edges, library_params, summary, train_library
from xgb_core.io.xgboost.model_reader import XgboostModel, numbers_in
from xgb_core.io.xgboost.model_replay import Progress, no_progress, replay
from xgb_core.io.xgboost.model_source import read_model
from xgb_core.io.xgboost.node_pairs import STRICT, Pair, strict_pairs, tie_proof_pairs
from xgb_core.io.xgboost.promises import Promise, PromiseReason, promise_reason
from xgb_core.objectives import OwnLoss, SquaredError
from xgb_core.support.arrays import Floats
from xgb_core.support.errors import InputError
from xgb_core.trace import Trace
from xgb_core.trace.metrics import measure
from xgb_core.trace.model import ModelTree


@dataclass(frozen=True, eq=False)
class Report:
    """Where a field holds two figures, ours comes first."""

    ground: PromiseReason
    version: str = ""  # of the library; empty if it was not run
    pairs: tuple[Pair, ...] = ()  # every node, tree by tree
    trees: int = 0
    identical_trees: frozenset[tuple[int, int]] = frozenset()  # by round and class
    only_ties: bool = False  # the strict promise fails, but the tie-proof one holds
    base_scores: tuple[Floats, Floats] | None = None
    margins: tuple[Floats, Floats] | None = None  # of the training rows, after the last round
    metrics: tuple[float, float] | None = None  # the run's last metric on those rows

    @property
    def promise(self) -> Promise:
        return self.ground.promise

    @cached_property
    def agreeing(self) -> int:
        return sum(pair.fault is None for pair in self.pairs)

    @property
    def first_difference(self) -> Pair | None:
        return next((pair for pair in self.pairs if pair.fault), None)

    @cached_property
    def gaps(self) -> Floats:
        """How far each row's margins are from the library's."""
        return np.zeros(0) if self.margins is None else abs(self.margins[0] - self.margins[1]).max(axis=1)

    @property
    def agreeing_rows(self) -> int:
        return 0 if self.margins is None else int((self.gaps <= STRICT * abs(self.margins[1]).max()).sum())

    @property
    def starts_agree(self) -> bool:
        if self.base_scores is None or self.margins is None:
            return False
        ours, theirs = self.base_scores
        return bool(abs(ours - theirs).max() <= STRICT * max(abs(theirs).max(), abs(self.margins[1]).max()))

    @property
    def passed(self) -> bool | None:
        """Whether the promise is kept. None where there is no promise."""
        if self.promise in (Promise.NONE, Promise.NOT_APPLICABLE):
            return None
        rows_agree = self.promise is Promise.TIE_PROOF or self.agreeing_rows == len(self.gaps)
        return self.starts_agree and rows_agree and self.first_difference is None


def check(trace: Trace, progress: Progress = no_progress, params: Mapping[str, Any] | None = None) -> Report:
    """`params` are given to the library in place of the run's own, to see the check fail."""
    if (ground := promise_reason(trace)).promise is Promise.NOT_APPLICABLE:
        return Report(ground)
    if not trace.rounds:
        raise InputError("check_no_rounds")
    version = library().__version__
    ground = promise_reason(trace, tuple(map(int, version.split(".")[:2])))
    share = 0.4 if ground.promise is Promise.TIE_PROOF else 0.9
    settings = library_params(trace) | dict(params or {})
    try:
        booster, matrix = train_library(trace, settings, lambda done: progress(done * share))
    except library().core.XGBoostError as error:
        raise InputError("library_refused", reason=summary(error)) from error
    report = outcome(trace, booster, matrix, Report(ground, version))
    if report.promise in (Promise.NONE, Promise.PREDICTIONS):
        return report

    model = read_model(booster)
    pairs = tuple(strict_pairs(trace, model))
    trees = {(pair.round, pair.class_index) for pair in pairs}
    differing = {(pair.round, pair.class_index) for pair in pairs if pair.fault}
    report = replace(report, pairs=pairs, trees=len(trees), identical_trees=frozenset(trees - differing))
    if report.promise is Promise.STRICT and not differing:
        return report
    followed = follow(trace, model, lambda done: progress(share + done * (1 - share)))
    if report.promise is Promise.TIE_PROOF:
        return replace(report, pairs=followed)
    return replace(report, only_ties=report.starts_agree and not any(pair.fault for pair in followed))


def outcome(trace: Trace, booster: Any, matrix: Any, report: Report) -> Report:
    """Where both start and where both end."""
    problem, ours = trace.problem, trace.margins(len(trace.rounds))
    theirs = booster.predict(matrix, output_margin=True).reshape(ours.shape)
    stated = numbers_in(json.loads(booster.save_config())["learner"]["learner_model_param"]["base_score"])
    stated = stated[:1] if trace.params.linear else stated  # the linear booster reads only the first
    metric = trace.params.eval_metric[-1]
    return replace(
        report,
        base_scores=(trace.base_score, np.resize(stated, problem.outputs).astype(np.float32)),
        margins=(ours, theirs),
        metrics=(
            measure(metric, problem, problem.train, ours),
            measure(metric, problem, problem.train, theirs),
        ),
    )


def follow(trace: Trace, model: XgboostModel, progress: Progress = no_progress) -> tuple[Pair, ...]:
    """The tie-proof comparison, with the installed library's bins."""
    rows, params, own_loss = trace.problem.train, trace.params, trace.params.objective == OwnLoss.name
    params = replace(params, objective=SquaredError.name) if own_loss else params  # as the library sees it
    latest: list[Edges] = []

    def cuts(tree: ModelTree, h: Floats) -> Edges | None:
        if params.tree_method == "exact":
            return None
        if bins_move(params) or not latest:
            latest[:] = [library_edges(rows.X, rows.weights, h, params)]
        return latest[0]

    with np.errstate(all="ignore"):
        recorded = (lambda index, _: trace.rounds[index].gradients) if own_loss else None
        return tuple(tie_proof_pairs(replay(trace.problem, model, gradients=recorded), cuts, progress))
