"""Where a run starts. `base.<key>` in the catalogue says each way in words."""

import numpy as np

from xgb_core.trace import Trace
from xgb_viz.formulas.formula import Formula

# The first of these have no symbol of their own, since that depends on the link.
MEAN = Formula("", r"\frac{Σ y_i}{n}", r"\frac{#total}{#n}")
WEIGHTED_MEAN = MEAN._replace(rule=r"\frac{Σ s_i y_i}{Σ s_i}")
LEAST_LOSS = Formula("", r"argmin_c \, Σ L(y_i, c)")
MEDIAN = Formula("", r"\text{median}(y)")
QUANTILE = Formula("", r"\text{quantile}_τ(y)")
GIVEN = Formula("", r"\text{base_score}")
NEWTON_STEP = Formula("", r"-\frac{G}{H}", r"-\frac{#G}{#H}")
BASE_SCORES = {
    "mean": MEAN,
    "share": MEAN,
    "median": LEAST_LOSS,
    "quantile": LEAST_LOSS,
    "given": GIVEN,
    "own": GIVEN,
    "newton": NEWTON_STEP._replace(symbol="m_0"),
    "newton_step": NEWTON_STEP,
    "shares": Formula(
        "m_k", r"ln \frac{n_k}{n} - \frac{1}{K} Σ_j ln \frac{n_j}{n}", r"ln \frac{#total}{#n} + #centre"
    ),
    "adaboost": Formula("F_0", "0"),
}
SHARE_ADDED = 1e-6  # the library adds this to each class's share, since an empty class would start at ln 0
PADDED_SHARES = Formula(
    "m_k",
    r"ln(\frac{n_k}{n} + 10^{-6}) - \frac{1}{K} Σ_j ln(\frac{n_j}{n} + 10^{-6})",
    r"ln(\frac{#total}{#n} + 10^{-6}) + #centre",
)


def sums_at_zero(trace: Trace) -> dict[str, float]:
    """G and H of all training rows at a margin of 0, from which the library takes its Newton step."""
    g, h = trace.algorithm.gradients(np.zeros_like(trace.algorithm.y))
    return {"G": float(g.sum(dtype=float)), "H": max(float(h.sum(dtype=float)), 1e-6)}
