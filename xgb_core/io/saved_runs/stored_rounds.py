"""Rounds in a saved run. Margins are not stored: opening adds up the trees again, as training did."""

from collections.abc import Sequence

import numpy as np

from xgb_core.extensions.linear import Move, after_moves
from xgb_core.inputs.problem import Problem
from xgb_core.io.saved_runs.archive import Archive, Arrays, require, within
from xgb_core.io.saved_runs.stored_trees import MAX_NODES, NONE, read_trees, write_trees
from xgb_core.objectives import OwnLoss
from xgb_core.support.arrays import Floats, frozen
from xgb_core.support.limits import MAX_ROUNDS
from xgb_core.trace import Trace
from xgb_core.trace.model import Model, ModelTree
from xgb_core.trace.records import RoundRecord

MAX_MARGIN_BYTES = 2**30
MAX_STEPS = 3_000_000_000  # one row passing one level of a tree, or one feature of the linear booster

# fmt: off
MOVE = np.dtype([
    ("class", "<i4"), ("feature", "<i4"),
    ("G", "<f8"), ("H", "<f8"), ("before", "<f8"), ("target", "<f8"), ("after", "<f8"),
])
# fmt: on


def check_margin_size(rows: int, rounds: int, base_score: Floats) -> None:
    within("rounds", rounds, MAX_ROUNDS)
    # The labels, encoded, take the room of two more rounds.
    within("margins", rows * (rounds + 2) * base_score.nbytes, MAX_MARGIN_BYTES)


def check_work(problem: Problem, trees: Sequence[ModelTree], moves: int) -> None:
    within("nodes", (moves + sum(len(tree.nodes) for tree in trees)) * len(problem.row_sets), MAX_NODES)
    levels = sum(max(node.depth for node in tree.nodes) for tree in trees)
    within("work", sum(len(rows.X) for rows in problem.row_sets) * (levels + moves), MAX_STEPS)


def check_savable(trace: Trace) -> None:
    """The limits that long training can pass, checked without making the file."""
    problem, rounds = trace.problem, trace.rounds
    check_margin_size(sum(len(rows.X) for rows in problem.row_sets), len(rounds), trace.base_score)
    check_work(problem, trace.model.trees, sum(len(each.moves) for each in rounds))


def write_rounds(trace: Trace) -> Arrays:
    check_savable(trace)
    problem, records = trace.problem, trace.records
    if problem.params.linear:
        moves = (move for each in trace.rounds for move in each.moves)
        lines = [tuple(move._replace(column=NONE) if move.column is None else move) for move in moves]
        arrays = {"moves": np.array(lines, MOVE).reshape(len(trace.rounds), moves_in_round(problem))}
    else:
        arrays = write_trees(trace.trees, problem)
    if records and records[0].gradients:
        arrays["gradients"] = np.array([record.gradients for record in records])
    return arrays


def moves_in_round(problem: Problem) -> int:
    return problem.outputs * (len(problem.features) + 1)


def read_rounds(
    archive: Archive, problem: Problem, base_score: Floats, count: int, replayed: bool
) -> tuple[Model, tuple[RoundRecord, ...]]:
    gradients: list[tuple[Floats, Floats] | None] = [None] * count
    if "gradients.npy" in archive.entries or (isinstance(problem.loss, OwnLoss) and replayed and count):
        stored = archive.array("gradients", ("<f4", "<f8"), count, 2, *problem.train.y.shape)
        require(np.isfinite(stored).all(), "gradients.npy")
        gradients = [(g, h) for g, h in stored]
    outputs = problem.outputs
    if problem.params.linear:
        moves = read_moves(archive, problem, count)
        coefficients: list[Floats] = [np.zeros((len(problem.features) + 1, outputs))]
        for of_round in moves:
            coefficients.append(frozen(after_moves(coefficients[-1], of_round)))
        model = Model.of(problem, base_score, (), coefficients[1:])
        return model, tuple(RoundRecord((), moves[i], gradients[i]) for i in range(count))
    trees, records = read_trees(archive, problem, count * outputs, replayed)
    check_work(problem, trees, 0)
    rounds = (
        RoundRecord(tuple(records[i * outputs : (i + 1) * outputs]), (), gradients[i]) for i in range(count)
    )
    return Model.of(problem, base_score, trees), tuple(rounds)


def read_moves(archive: Archive, problem: Problem, count: int) -> list[tuple[Move, ...]]:
    check_work(problem, [], count * moves_in_round(problem))
    stored = archive.array("moves", (MOVE,), count, moves_in_round(problem))
    require(np.isin(stored["class"], range(problem.outputs)).all(), "moves.npy")
    require(np.isin(stored["feature"], range(NONE, len(problem.features))).all(), "moves.npy")
    return [
        tuple(Move(k, None if j == NONE else j, *figures) for k, j, *figures in lines.tolist())
        for lines in stored
    ]
