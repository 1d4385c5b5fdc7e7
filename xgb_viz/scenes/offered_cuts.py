"""What a node's best cut is asked from: its rows if they are few, or else a choice of cuts."""

import pandas as pd

from xgb_core.support.reasons import Refusal
from xgb_core.trace import Node, Trace
from xgb_core.trace.candidates import candidate_split
from xgb_core.tree import Split
from xgb_viz.text.phrases import column_values, test_text
from xgb_viz.text.words import Words

FEW_ROWS = 15
FEW_FEATURES = 3
CHOICES = 3


def weighed_cuts(node: Node) -> pd.DataFrame:
    """The candidates on the features that the node may use."""
    found = node.candidates()
    return found[~found["refused"].isin([Refusal.NOT_SAMPLED, Refusal.INTERACTION])]


def is_by_hand(node: Node, cuts: pd.DataFrame) -> bool:
    return node.count <= FEW_ROWS and cuts["column"].nunique() <= FEW_FEATURES


def rounding_margin(node: Node) -> float:
    """Rounded givens cannot tell apart gains this close, so they count as tied."""
    assert node.best
    return 1e-3 * abs(node.best.gain) + 1e-6 * abs(float(node.tree.trace.algorithm.score(node.G, node.H)))


def offered_cuts(node: Node, cuts: pd.DataFrame, words: Words) -> dict[str, pd.Series]:
    """By name, the best cut and clearly weaker rivals, from other features where there are some.

    They are in the table's order, which tells nothing. There are none if the best cut has no such rival.
    """
    if not node.best:
        return {}
    clearly_less = node.best.gain - max(0.05 * abs(node.best.gain), rounding_margin(node))
    rivals = cuts[cuts["refused"].isna() & ~cuts["best"] & (cuts["gain"] < clearly_less)]
    rivals = rivals.sort_values("gain", ascending=False, kind="stable")
    spread = rivals.iloc[:: len(rivals) // 8 + 1]
    rivals = pd.concat([rivals.drop_duplicates("column"), spread]).drop_duplicates("gain")
    offered = pd.concat([cuts[cuts["best"]], rivals.head(CHOICES - 1)]).sort_values(["column", "threshold"])
    named = {cut_name(node.tree.trace, candidate_split(cut), words): cut for _, cut in offered.iterrows()}
    return named if len(named) > 1 and any(cut["best"] for cut in named.values()) else {}


def cut_name(trace: Trace, split: Split, words: Words) -> str:
    """A split in words such as "age < 30", with the side for missing values if its column has any."""
    test = test_text(trace, split, words)
    if not column_values(trace, split.column)[1]:
        return test
    return words("question.blanks_left" if split.missing_left else "question.blanks_right", test=test)
