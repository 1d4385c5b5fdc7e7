"""The bounds that monotone constraints put on a node's weight."""

from math import isfinite
from typing import NamedTuple

from xgb_core.trace import Node
from xgb_viz.formulas.formula import Formula

MIDDLE = Formula(r"\text{bound}", r"\frac{w_L + w_R}{2}", r"\frac{#L + #R}{2}")


class Bound(NamedTuple):
    end: str  # "low" or "high"
    value: float
    source: Node  # the split above that set it

    @property
    def symbol(self) -> str:
        return r"w_{\text{min}}" if self.end == "low" else r"w_{\text{max}}"

    def holding(self, weight: Formula) -> Formula:
        """The formula of a weight, stopped at this bound. The bound's place is #bound."""
        pick = "max" if self.end == "low" else "min"
        return Formula(
            weight.symbol, f"{pick}({weight.rule}, {self.symbol})", f"{pick}({weight.worked}, #bound)"
        )


def bounds_of(node: Node) -> list[Bound]:
    """None, one or both."""
    if not (own := node.constraints):
        return []

    def source(end: str) -> Node:
        first = next(each for each in node.lineage if getattr(each.constraints, end) == getattr(own, end))
        assert first.parent
        return first.parent

    ends = {"low": own.low, "high": own.high}
    return [Bound(end, value, source(end)) for end, value in ends.items() if isfinite(value)]


def holding_bound(node: Node) -> Bound | None:
    """The bound that keeps a node from the weight that it would otherwise take."""
    algorithm = node.tree.trace.algorithm
    if not node.constraints or algorithm.line_search:
        return None
    free = algorithm.weight(node.G, node.H)
    for bound in bounds_of(node):
        beyond = bound.value - free if bound.end == "low" else free - bound.value
        if beyond > 1e-6 * abs(free):
            return bound
    return None
