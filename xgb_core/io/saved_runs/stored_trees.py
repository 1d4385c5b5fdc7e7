"""Trees in a saved run: one table of all the nodes, and the samples and bins that they refer to."""

from itertools import accumulate, islice, pairwise
from math import isfinite, isnan
from typing import Any

import numpy as np

from xgb_core.extensions.categories import category_split
from xgb_core.inputs.problem import Problem
from xgb_core.io.saved_runs.archive import Archive, Arrays, require, within
from xgb_core.support.arrays import Floats, Mask
from xgb_core.support.limits import MAX_CELLS
from xgb_core.support.reasons import Stop
from xgb_core.trace import Node, Tree
from xgb_core.trace.model import ModelNode, ModelTree
from xgb_core.trace.records import NodeRecord, TreeRecord
from xgb_core.tree import Split

NONE = -1
MAX_NODES = 3_000_000  # each counted once for the training rows and once for every held-out set

# fmt: off
TREE = np.dtype([("nodes", "<i4"), ("step", "<f8"), ("row_sample", "<i4"), ("bins", "<i4")])
NODE = np.dtype([
    ("left", "<i4"), ("right", "<i4"), ("stop", "S24"), ("feature_sample", "<i4"),
    ("G", "<f8"), ("H", "<f8"), ("weight", "<f8"), ("value", "<f8"),
    ("feature", "<i4"), ("threshold", "<f8"), ("missing_left", "?"), ("gain", "<f8"),
])
# fmt: on
STOPS = {b"": None, **{stop.value.encode(): stop for stop in Stop}}


class Pool:
    """Many trees share one set of bins, and many nodes one sample of features. Each is stored once."""

    def __init__(self) -> None:
        self.items: list[Any] = []
        self.places: dict[int, int] = {}

    def place(self, item: Any) -> int:
        if item is None:
            return NONE
        if id(item) not in self.places:
            self.places[id(item)] = len(self.items)
            self.items.append(item)
        return self.places[id(item)]


def check_tree_size(problem: Problem, nodes: int, edge_counts: Floats) -> None:
    within("nodes", nodes * len(problem.row_sets) + edge_counts.size, MAX_NODES)
    within("cells", len(problem.features) * int(edge_counts.max(initial=0)), 2 * MAX_CELLS)


def write_trees(trees: list[Tree], problem: Problem) -> Arrays:
    row_samples, feature_samples, bins = Pool(), Pool(), Pool()
    heads = [(len(t.grown), t.coefficient, row_samples.place(t.sample), bins.place(t.edges)) for t in trees]
    width = len(problem.features)
    edge_counts = np.array([list(map(len, edges)) for edges in bins.items], "<i4").reshape(-1, width)
    check_tree_size(problem, sum(head[0] for head in heads), edge_counts)
    nodes = [node_line(node, feature_samples) for tree in trees for node in tree.grown]
    splits = (node.best for tree in trees for node in tree.grown) if problem.encoding.categorical else ()
    members = [
        (line, code) for line, split in enumerate(splits) if split for code in sorted(split.categories or ())
    ]
    sets = {"category_sets": np.array(members, "<i4").reshape(-1, 2)} if problem.encoding.categorical else {}
    return sets | {
        "trees": np.array(heads, TREE),
        "nodes": np.array(nodes, NODE),
        "row_samples": np.array(row_samples.items, bool).reshape(
            len(row_samples.items), len(problem.train.X)
        ),
        "feature_samples": np.array(feature_samples.items, bool).reshape(-1, width),
        "edge_counts": edge_counts,
        "edges": np.concatenate([[], *(column for edges in bins.items for column in edges)], dtype="<f4"),
    }


def node_line(node: Node, feature_samples: Pool) -> tuple[Any, ...]:
    best = node.best
    return (
        *([child.id for child in node.children] or (NONE, NONE)),
        node.stop.value if node.stop else "",
        feature_samples.place(node.features),
        *(node.G, node.H, node.weight, node.value),
        *((best.column, best.threshold, best.missing_left, best.gain) if best else (NONE, 0, False, 0)),
    )


def read_trees(
    archive: Archive, problem: Problem, count: int, replayed: bool
) -> tuple[list[ModelTree], list[TreeRecord]]:
    width = len(problem.features)
    heads = archive.array("trees", (TREE,), count)
    require((heads["nodes"] > 0).all() and (not replayed or np.isfinite(heads["step"]).all()), "trees.npy")
    nodes = archive.array("nodes", (NODE,), int(heads["nodes"].sum(dtype=np.int64)))
    edge_counts = archive.array("edge_counts", ("<i4",), None, width)
    check_tree_size(problem, len(nodes), edge_counts)
    row_samples = read_samples(archive, "row_samples", len(problem.train.X), len(heads))
    feature_samples = read_samples(archive, "feature_samples", width, len(nodes))
    bins = read_bins(archive, edge_counts)

    require(np.isin(heads["row_sample"], list(row_samples)).all(), "trees.npy")
    require(np.isin(heads["bins"], list(bins)).all(), "trees.npy")
    require(np.isin(nodes["feature_sample"], list(feature_samples)).all(), "nodes.npy")
    require(((nodes["feature"] >= NONE) & (nodes["feature"] < width)).all(), "nodes.npy")
    require(not replayed or all(np.isfinite(nodes[name]).all() for name in ("G", "H", "weight")), "nodes.npy")
    trees, records, start, sets = [], [], 0, read_sets(archive, problem, nodes)
    for size, step, row_sample, edges in heads.tolist():
        in_model, recorded = read_nodes(
            nodes[start : start + size].tolist(),
            problem.features,
            feature_samples,
            sets[start : start + size],
        )
        trees.append(ModelTree(in_model, if_known(step)))
        records.append(TreeRecord(recorded, row_samples[row_sample], bins[edges]))
        start += size
    return trees, records


def if_known(figure: float) -> float | None:
    """The file has NaN for what an opened model does not hold."""
    return None if isnan(figure) else figure


def read_sets(archive: Archive, problem: Problem, nodes: Any) -> list[list[int] | None]:
    """For each node, the codes that its best split sends right, or None if that has a threshold."""
    is_set = np.isin(nodes["feature"], problem.encoding.categorical) & np.isnan(nodes["threshold"])
    sets: list[list[int] | None] = [[] if each else None for each in is_set.tolist()]
    if problem.encoding.categorical:
        members = archive.array("category_sets", ("<i4",), None, 2)
        within("cells", len(members), MAX_CELLS)
        for line, code in members.tolist():
            codes = sets[line] if 0 <= line < len(sets) else None
            require(codes is not None and code >= 0, "category_sets.npy")
            assert codes is not None
            codes.append(code)
    return sets


def read_samples(archive: Archive, name: str, length: int, most: int) -> dict[int, Mask | None]:
    samples = archive.array(name, ("?",), None, length)
    require(len(samples) <= most and samples.any(axis=1).all(), f"{name}.npy")
    return {NONE: None, **dict(enumerate(samples))}


def read_bins(archive: Archive, counts: Floats) -> dict[int, tuple[Floats, ...] | None]:
    require((counts >= 2).all(), "edge_counts.npy")
    edges = archive.array("edges", ("<f4",), int(counts.sum(dtype=np.int64)))
    require(not np.isnan(edges).any(), "edges.npy")
    columns = (edges[start:end] for start, end in pairwise(accumulate(counts.ravel().tolist(), initial=0)))
    return {NONE: None, **{place: tuple(islice(columns, counts.shape[1])) for place in range(len(counts))}}


def read_nodes(
    lines: list[Any], features: tuple[str, ...], samples: dict[int, Mask | None], sets: list[list[int] | None]
) -> tuple[tuple[ModelNode, ...], tuple[NodeRecord, ...]]:
    """Walk down from the root, which proves that the lines make a tree: each is reached exactly once."""
    nodes: dict[int, ModelNode] = {}
    records: dict[int, NodeRecord] = {}
    pending: list[tuple[int, int | None, int]] = [(0, None, 0)]
    while pending:
        node, parent, depth = pending.pop()
        require(0 <= node < len(lines) and node not in records, "nodes.npy")
        left, right, reason, sample, G, H, weight, value, column, threshold, missing_left, gain = lines[node]
        best = None if column == NONE else Split(features[column], column, threshold, missing_left, gain)
        if (codes := sets[node]) is not None:
            best = category_split(features[column], column, codes, missing_left, gain)
        children = None if left == NONE else (left, right)
        stop = STOPS[reason]
        require(bool(children) == (stop in (None, Stop.PRUNED)), "nodes.npy")
        require(not children or (best and (codes is not None or not isnan(threshold))), "nodes.npy")
        require(not stop or isfinite(value), "nodes.npy")
        require(stop or parent is None or not records[parent].stop, "nodes.npy")  # pruning goes upwards
        split = None if stop else best
        nodes[node] = ModelNode(parent, depth, H, if_known(weight), if_known(value), split, children)
        records[node] = NodeRecord(G, best, stop, samples[sample])
        pending += [(child, node, depth + 1) for child in children or ()]
    require(len(records) == len(lines), "nodes.npy")
    ids = range(len(lines))
    return tuple(nodes[node] for node in ids), tuple(records[node] for node in ids)
