"""The step of one coordinate of the linear booster. Its penalties count once for each of the n rows."""

from xgb_viz.formulas.formula import Formula

MOVE = Formula("", "w + η (w^{∗} - w)", "#w + #eta * (#target - #w)")
UNPENALISED_MOVE = Formula("", r"w - η · \frac{G}{H}", r"#w - #eta * \frac{#G}{#H}")


def best_weight(l1: bool) -> Formula:
    rule, worked = ("T(H w - G)", "T(#H * #w - #G)") if l1 else ("H w - G", "#H * #w - #G")
    return Formula("w^{∗}", rf"\frac{{{rule}}}{{H + n λ}}", rf"\frac{{{worked}}}{{#H + #lam}}")
