"""The links, which turn a margin into a prediction."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from xgb_core.link import exp
from xgb_core.support.arrays import Floats
from xgb_viz.formulas.formula import Formula


class LinkFormulas(NamedTuple):
    """Where the margin is the prediction, there is no formula in either direction."""

    margin: str  # its symbol under XGBoost
    predicts: str  # "value", "probability" or "mean"; it chooses the words of questions and slips
    forward: Formula | None = None  # with the places of `margin_figures`
    inverse: Formula | None = None  # from #p, the base score
    inverse_of_mean: str = ""  # its worked form, when the base score is the mean #total/#n
    reach: float = 3  # how far a chart of the loss goes to each side, in margins
    centre: Callable[[float], float] = lambda y: 0  # a margin that suits a label
    # What rounding the prediction at margin m amounts to, counted in roundings of a margin of 1.
    roundings: Callable[[float], float] = lambda m: 0


SIGMOID = Formula("p", r"\frac{1}{1 + e^{-@}}", r"\frac{1}{1 + e^{#negated}}")
SOFTMAX = Formula("p", r"\frac{e^{m_k}}{Σ_j e^{m_j}}", r"\frac{e^{#m}}{#total}")
FACTOR = Formula("", "e^{η · w}", "e^{#value}")  # what a leaf does to a prediction under the log link
LINKS = {
    "identity": LinkFormulas(r"\hat{y}", "value"),
    "logit": LinkFormulas(
        "m",
        "probability",
        SIGMOID,
        Formula("@_0", r"ln \frac{p_0}{1 - p_0}", r"ln \frac{#p}{1 - #p}"),
        r"ln \frac{#total}{#n - #total}",
        # A p near 1 keeps few digits of 1 − p. xgboost's base margin never reaches 14.
        roundings=lambda m: 1 + 2 * np.exp(min(m, 14)),
    ),
    "half_logit": LinkFormulas(
        "F", "probability", Formula("p", r"\frac{1}{1 + e^{-2 @}}", r"\frac{1}{1 + e^{2 * (#negated)}}")
    ),
    "softmax": LinkFormulas("m", "probability", SOFTMAX),
    "log": LinkFormulas(
        "m",
        "mean",
        Formula(r"\hat{y}", "e^{@}", "e^{#m}"),
        Formula("@_0", r"ln(\hat{y}_0)", "ln(#p)"),
        r"ln \frac{#total}{#n}",
        reach=1.5,
        centre=lambda y: np.log(y) if y else -np.inf,
    ),
}


def margin_figures(margins: Floats, k: int) -> dict[str, float]:
    """What a link's worked form may need of one row's margins, for output k."""
    return {"m": margins[k], "negated": -margins[k], "total": exp(margins.astype(float)).sum()}
