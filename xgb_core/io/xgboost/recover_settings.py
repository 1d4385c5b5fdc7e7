"""Look for settings under which our core would have grown a model, or say where the rows contradict it."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from xgb_core.extensions.bins import bins_move
from xgb_core.inputs.constraint_settings import AS_TEXT
from xgb_core.io.xgboost.model_replay import Progress, Replay
from xgb_core.io.xgboost.node_pairs import Fault, strict_pairs
from xgb_core.io.xgboost.recover_bins import Search, own_cuts, searches, surest_search
from xgb_core.io.xgboost.recover_categories import category_settings
from xgb_core.io.xgboost.recover_limits import LIMITS, deepest, possible_limits, smallest_child
from xgb_core.io.xgboost.recover_penalties import (
    PENALTIES,
    TOLERANCE,
    errors_of,
    penalties_without_rows,
    recover_penalties,
    settled_penalties,
    with_given,
    worst,
)
from xgb_core.io.xgboost.replay_causes import choice_causes, cover_causes, figure_causes
from xgb_core.io.xgboost.rival_splits import TreeRivals, rivals_by_tree
from xgb_core.params import Params
from xgb_core.support.arrays import Floats
from xgb_core.support.errors import Notice
from xgb_core.trace import Trace
from xgb_core.trace.training import train


class Explanation(NamedTuple):
    settings: Params
    tree_rivals: list[TreeRivals]  # empty if the replay disagrees
    notices: list[Notice]
    knows_eta: bool = True
    regrown: Trace | None = None  # the same trees, with their pruned branches


def explain(replay: Replay, given: Collection[str], progress: Progress) -> Explanation:
    """Three tests in turn: the covers, then the gains and leaves, and last the choice of each split."""
    likely, covers = replay.problem.settings, replay.covers()
    if worst(covers.error) > TOLERANCE:
        theirs = np.array([node.cover for node in replay.nodes])
        notice = disagreement("cover", replay, covers.error, covers.ours, theirs, cover_causes(replay))
        return unexplained(replay, given, penalties_without_rows(replay, likely), notice)

    options = (recover_penalties(replay, params, given) for params in leaf_rules(likely, given))
    fitting = min(options, key=lambda params: worst(errors_of(replay)(params)))
    if worst(errors_of(replay)(fitting)) > TOLERANCE:
        return wrong_figures(replay, given, fitting)

    found, cuts_are_known = first_that_explains(replay, searches(replay, fitting, given), given, progress)
    if found is None and not cuts_are_known:
        found, _ = first_that_explains(replay, own_cuts(replay, fitting), given, progress)
        if found:
            found.notices.append(Notice("model_own_cuts"))
    if found:
        return found
    causes = choice_causes(replay, surest_search(replay, fitting, given), given)
    notice = Notice("model_better_splits", causes=" ".join(causes))
    return Explanation(with_model_depth(replay, fitting, given), [], [notice])


def first_that_explains(
    replay: Replay, options: Iterable[Search], given: Collection[str], progress: Progress
) -> tuple[Explanation | None, bool]:
    """The first search that makes the model's choices; and whether any had its thresholds as candidates."""
    cuts_are_known = False
    fixed = {*given, "min_child_weight"} if replay.problem.encoding.categorical else given
    for turn, search in enumerate(options):
        for tried in category_settings(replay, search.settings, given, thorough=not turn):
            found, offered = rivals_of_model(replay, Search(tried, search.cuts), progress)
            cuts_are_known |= offered
            if found and (possible := possible_limits(replay, found, tried, fixed)):
                settings, regrown = with_pruned_branches(replay, possible)
                notices = recovery_notices(replay, settings, given)
                return Explanation(settings, found, notices, regrown=regrown), True
    return None, cuts_are_known


def with_pruned_branches(replay: Replay, possible: list[Params]) -> tuple[Params, Trace | None]:
    """A file has lost what was pruned. Growing the trees again brings it back, if they come out the same."""
    for settings in possible:
        if not settings.prunes:
            return settings, None
        trace = train(replay.under(settings))
        if all(pair.fault in (None, Fault.ORDER) for pair in strict_pairs(trace, replay.model)):
            return settings, trace
    return possible[0], None


def leaf_rules(likely: Params, given: Collection[str]) -> list[Params]:
    """Under absolute and quantile loss, exact fills its leaves in another way than hist and approx."""
    if not likely.loss_type.line_search or "tree_method" in given:
        return [likely]
    return [likely, replace(likely, tree_method="hist" if likely.tree_method == "exact" else "exact")]


def rivals_of_model(replay: Replay, search: Search, progress: Progress) -> tuple[list[TreeRivals], bool]:
    """Every tree's rivals, or none once a split is beaten; and whether the thresholds were candidates."""
    depth, limit = deepest(replay), search.settings.max_depth
    lines_up = replay.problem.encoding.categorical  # their order depends on min_child_weight itself
    widest = replace(
        search.settings,
        min_child_weight=search.settings.min_child_weight if lines_up else smallest_child(replay),
        max_depth=depth if depth == limit or (depth > limit > 0) else 0,
    )
    found = []
    for tree, in_tree in zip(
        replay.model.trees, rivals_by_tree(replay, widest, search.cuts, TOLERANCE / 10), strict=True
    ):
        splits = [
            (node.split, each) for node, each in zip(tree.nodes, in_tree.nodes, strict=True) if node.split
        ]
        offered = all(searched.offered for _, searched in splits)
        if not offered or any(searched.beats(split, widest.min_child_weight) for split, searched in splits):
            return [], offered and not bins_move(search.settings)
        found.append(in_tree)
        progress(len(found) / len(replay.model.trees))
    return found, True


def disagreement(
    kind: str, replay: Replay, errors: Floats, ours: Floats, theirs: Floats, causes: list[str]
) -> Notice:
    position = int(np.argmax(abs(errors) > TOLERANCE))
    number, node = replay.place_of(position)
    if replay.model.release >= (3, 4) and replay.problem.loss.line_search:
        return Notice("model_later_loss", objective=replay.problem.settings.objective)
    figures = {"ours": f"{ours[position]:.6g}", "theirs": f"{theirs[position]:.6g}"}
    return Notice(f"model_{kind}_differs", tree=number + 1, node=node, causes=" ".join(causes), **figures)


def wrong_figures(replay: Replay, given: Collection[str], nearest: Params) -> Explanation:
    """The nearest miss bends every free setting, so the model's own η and λ name the fault better."""
    likely = replay.problem.settings
    own = penalties_without_rows(replay, likely)
    params = with_given(own, likely, given) if own else nearest
    errors, ours = errors_of(replay)(params), replay.figures(params).ours
    kind = "gain" if replay.is_split[np.argmax(abs(errors) > TOLERANCE)] else "leaf"
    causes = figure_causes(replay, own, given)
    return unexplained(replay, given, own, disagreement(kind, replay, errors, ours, replay.stated, causes))


def unexplained(replay: Replay, given: Collection[str], own: Params | None, notice: Notice) -> Explanation:
    """`own` has the η and λ that the model's figures give without the rows, if they give any."""
    if own:
        told = Notice("model_recovered", settings=written(own, PENALTIES[:2]))
        return Explanation(with_model_depth(replay, own, given), [], [notice, told])
    settings = with_model_depth(replay, replay.problem.settings, given)
    return Explanation(settings, [], [notice, Notice("model_settings_unknown")], "eta" in given)


def with_model_depth(replay: Replay, settings: Params, given: Collection[str]) -> Params:
    return settings if "max_depth" in given else replace(settings, max_depth=deepest(replay))


def recovery_notices(replay: Replay, settings: Params, given: Collection[str]) -> list[Notice]:
    """Gains and leaves pin the penalties down, while a range of limits would grow the same trees."""
    settled = settled_penalties(replay, settings)
    assumed = [name for name in (*PENALTIES[:3], "tree_method", "max_bin", *LIMITS) if name not in settled]
    if settings.tree_method == "exact":
        assumed = [name for name in assumed if name not in ("max_bin", "max_leaves", "grow_policy")]
    assumed += ["max_cat_to_onehot"] * bool(replay.problem.encoding.categorical)
    assumed += [name for name in AS_TEXT if getattr(settings, name)]
    lists = {"model_recovered": settled, "model_assumed": assumed}
    texts = {code: written(settings, (n for n in names if n not in given)) for code, names in lists.items()}
    return [Notice(code, settings=text) for code, text in texts.items() if text]


def written(settings: Params, names: Iterable[str]) -> str:
    values = ((name, getattr(settings, name)) for name in names)
    return ", ".join(
        f"{name}={value:g}" if isinstance(value, float) else f"{name}={value}" for name, value in values
    )
