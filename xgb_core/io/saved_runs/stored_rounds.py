"""Rounds in a saved run. Margins are not stored: opening adds up the trees again, as training did."""

from collections.abc import Iterator

import numpy as np

from xgb_core.extensions.linear import after_moves, linear_output
from xgb_core.inputs.params import OWN
from xgb_core.inputs.problem import Problem
from xgb_core.io.saved_runs.archive import Archive, Arrays, require, within
from xgb_core.io.saved_runs.stored_trees import MAX_NODES, NONE, read_trees, write_trees
from xgb_core.records import Move, RoundRecord, TreeRecord
from xgb_core.routing import tree_output
from xgb_core.support.arrays import Floats, frozen
from xgb_core.trace import Trace, starting_margins

MAX_ROUNDS = 10_000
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


def check_work(problem: Problem, trees: list[TreeRecord], moves: int) -> None:
    within("nodes", (moves + sum(len(tree.nodes) for tree in trees)) * len(problem.parts), MAX_NODES)
    levels = sum(max(node.depth for node in tree.nodes) for tree in trees)
    within("work", sum(len(rows.X) for rows in problem.parts) * (levels + moves), MAX_STEPS)


def check_savable(trace: Trace) -> None:
    """The limits that long training can pass, checked without making the file."""
    problem, records = trace.problem, trace.records
    check_margin_size(sum(len(rows.X) for rows in problem.parts), len(records), trace.base_score)
    trees = [tree for record in records for tree in record.trees]
    check_work(problem, trees, sum(len(record.moves) for record in records))


def write_rounds(trace: Trace) -> Arrays:
    check_savable(trace)
    problem, records = trace.problem, trace.records
    if problem.params.linear:
        moves = (move for record in records for move in record.moves)
        lines = [tuple(move._replace(column=NONE) if move.column is None else move) for move in moves]
        arrays = {"moves": np.array(lines, MOVE).reshape(len(records), moves_in_round(problem))}
    else:
        arrays = write_trees([tree for record in records for tree in record.trees], problem)
    if records and records[0].gradients:
        arrays["gradients"] = np.array([record.gradients for record in records])
    return arrays


def moves_in_round(problem: Problem) -> int:
    return problem.outputs * (len(problem.features) + 1)


def read_rounds(
    archive: Archive, problem: Problem, base_score: Floats, count: int, replayed: bool
) -> tuple[RoundRecord, ...]:
    gradients: list[tuple[Floats, Floats] | None] = [None] * count
    if "gradients.npy" in archive.entries or (problem.params.objective == OWN and replayed and count):
        stored = archive.array("gradients", ("<f4", "<f8"), count, 2, *problem.train.y.shape)
        require(np.isfinite(stored).all(), "gradients.npy")
        gradients = [(g, h) for g, h in stored]
    start = starting_margins(problem, base_score)
    if problem.params.linear:
        rounds = linear_rounds(archive, problem, start, count)
    else:
        trees = read_trees(archive, problem, count * problem.outputs, replayed)
        check_work(problem, trees, 0)
        rounds = tree_rounds(trees, problem, start)
    with np.errstate(all="ignore"):
        records = tuple(RoundRecord(*each, pair) for each, pair in zip(rounds, gradients, strict=True))
    require(all(np.isfinite(record.margins[0]).all() for record in records), "rounds")
    return records


Rounds = Iterator[tuple[tuple[TreeRecord, ...], tuple[Move, ...], tuple[Floats, ...]]]


def tree_rounds(trees: list[TreeRecord], problem: Problem, margins: tuple[Floats, ...]) -> Rounds:
    for first in range(0, len(trees), problem.outputs):
        added = tuple(trees[first : first + problem.outputs])
        margins = tuple(
            frozen(margin + np.column_stack([tree_output(tree, rows.X, margin.dtype) for tree in added]))
            for rows, margin in zip(problem.parts, margins, strict=True)
        )
        yield added, (), margins


def linear_rounds(archive: Archive, problem: Problem, start: tuple[Floats, ...], count: int) -> Rounds:
    check_work(problem, [], count * moves_in_round(problem))
    stored = archive.array("moves", (MOVE,), count, moves_in_round(problem))
    require(np.isin(stored["class"], range(problem.outputs)).all(), "moves.npy")
    require(np.isin(stored["feature"], range(NONE, len(problem.features))).all(), "moves.npy")
    coefficients = np.zeros((len(problem.features) + 1, problem.outputs))
    for lines in stored:
        moves = tuple(Move(k, None if j == NONE else j, *figures) for k, j, *figures in lines.tolist())
        coefficients = after_moves(coefficients, moves)
        margins = (
            frozen((margin + linear_output(rows.X, coefficients)).astype(margin.dtype))
            for rows, margin in zip(problem.parts, start, strict=True)
        )
        yield (), moves, tuple(margins)
