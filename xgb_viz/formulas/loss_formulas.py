"""The losses, each with its derivatives.

In a worked form #y is the label, #m the margin, #p the prediction, #q is 1 − #p, and #c the loss's constant.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from math import nan

from xgb_viz.formulas.formula import Formula

WrongAnswer = Callable[[float, float, float], float]  # from the label, the margin and the right answer
UNIT_H = Formula("h")  # it is 1, with nothing to work out


@dataclass(frozen=True)
class LossFormulas:
    key: str  # `question.loss.<key>` in the catalogue states the loss
    g: Formula
    h: Formula = UNIT_H
    r: Formula | None = None  # −g, if GBDT takes this loss
    is_residual: bool = False  # whether r is simply y − F, and not a pseudo-residual
    value: Formula | None = None  # the loss itself, where it is short enough to show above g
    constant: tuple[str, str] | None = None  # an attribute of the core's loss, and its symbol in plain text
    note: str = ""  # the catalogue key of a remark under the formulas
    base_score: str = "mean"  # a key of BASE_SCORES
    start_error: float = 0  # how far the library's base margin may lie from the best one
    leaf_rule: str = ""  # how a line search finds a leaf: "logistic", "median", "quantile" or "huber"
    curved: bool = True  # False if h = 1 only stands in for a curvature of 0
    known: bool = True  # False if only g and h are known, and not the loss
    g_slips: Mapping[str, WrongAnswer] = field(default_factory=dict)  # by the name of the slip
    h_slips: Mapping[str, WrongAnswer] = field(default_factory=dict)
    metric: tuple[str, str] | None = None  # a metric that comes with this loss, and a row's term in it


DOUBLED: Mapping[str, WrongAnswer] = {"loss_doubled": lambda y, m, right: 2 * right}
G_OF_MARGIN: Mapping[str, WrongAnswer] = {"margin_for_probability": lambda y, m, right: m - y}
H_OF_MARGIN: Mapping[str, WrongAnswer] = {"margin_for_probability": lambda y, m, right: m * (1 - m)}

LOGISTIC = LossFormulas(
    "logistic",
    g=Formula("g", "p - y", "#p - #y"),
    h=Formula("h", "p (1 - p)", "#p * #q"),
    r=Formula("r", "y - p", "#y - #p"),
    base_score="share",
    leaf_rule="logistic",
    g_slips=G_OF_MARGIN,
    h_slips=H_OF_MARGIN,
)
SOFTMAX = LossFormulas(
    "softmax",
    g=Formula("g", "p - y", "#p - #y"),
    h=Formula("h", "2 p (1 - p)", "2 * #p * #q"),
    base_score="shares",
    start_error=2e-5,  # it adds 0.000001 to each class's share
    g_slips=G_OF_MARGIN,
    h_slips={**H_OF_MARGIN, "softmax_h": lambda y, m, right: right / 2},
)
VOTES = LossFormulas("squared", g=Formula("g", "@ - y", "#p - #y"))
LOSSES = {
    "reg:squarederror": LossFormulas(
        "squared",
        value=Formula("L", "½ (@ - y)^2"),
        g=Formula("g", "@ - y", "#p - #y"),
        r=Formula("r", "y - @", "#y - #p"),
        is_residual=True,
        g_slips=DOUBLED,
        h_slips=DOUBLED,
    ),
    "reg:absoluteerror": LossFormulas(
        "absolute",
        g=Formula("g", "sign(@ - y)", "sign(#p - #y)"),
        r=Formula("r", "sign(y - @)", "sign(#y - #p)"),
        base_score="median",
        leaf_rule="median",
        curved=False,
    ),
    "reg:quantileerror": LossFormulas(
        "quantile",
        g=Formula("g", "[@ ≥ y] - τ", "[#p ≥ #y] - #c"),
        r=Formula("r", "τ - [@ ≥ y]", "#c - [#p ≥ #y]"),
        constant=("quantile_alpha", "τ"),
        base_score="quantile",
        leaf_rule="quantile",
        curved=False,
    ),
    "reg:huber": LossFormulas(
        "huber",
        g=Formula("g", "clip(@ - y, ±δ)", "clip(#p - #y, ±#c)"),
        r=Formula("r", "clip(y - @, ±δ)", "clip(#y - #p, ±#c)"),
        constant=("delta", "δ"),
        note="gradients.huber",
        base_score="median",
        leaf_rule="huber",
    ),
    "count:poisson": LossFormulas(
        "poisson",
        g=Formula("g", r"\hat{y} - y", "#p - #y"),
        h=Formula("h", r"e^{@ + \text{max_delta_step}}", "e^{#m + #c}"),
        constant=("max_delta_step", "max_delta_step"),
        note="gradients.poisson",
        g_slips={"margin_for_mean": lambda y, m, right: m - y},
        metric=("poisson-nloglik", r"\hat{y}_i - y_i ln \hat{y}_i + ln(y_i !)"),
    ),
    "reg:gamma": LossFormulas(
        "gamma",
        g=Formula("g", r"1 - \frac{y}{\hat{y}}", r"1 - \frac{#y}{#p}"),
        h=Formula("h", r"\frac{y}{\hat{y}}", r"\frac{#y}{#p}"),
        note="gradients.gamma",
        g_slips={"margin_for_mean": lambda y, m, right: 1 - y / m if m else nan},
        metric=("gamma-deviance", r"2 (ln \frac{\hat{y}_i}{y_i} + \frac{y_i}{\hat{y}_i} - 1)"),
    ),
    "reg:tweedie": LossFormulas(
        "tweedie",
        g=Formula("g", r"\hat{y}^{2 - ρ} - y \hat{y}^{1 - ρ}", "#p^{2 - #c} - #y * #p^{1 - #c}"),
        h=Formula(
            "h",
            r"(2 - ρ) \hat{y}^{2 - ρ} + (ρ - 1) y \hat{y}^{1 - ρ}",
            "(2 - #c) * #p^{2 - #c} + (#c - 1) * #y * #p^{1 - #c}",
        ),
        constant=("tweedie_variance_power", "ρ"),
        note="gradients.tweedie",
        metric=("tweedie-nloglik", r"\frac{\hat{y}_i^{2 - ρ}}{2 - ρ} - \frac{y_i \hat{y}_i^{1 - ρ}}{1 - ρ}"),
    ),
    "reg:pseudohubererror": LossFormulas(
        "pseudohuber",
        g=Formula(
            "g", r"\frac{@ - y}{\sqrt{1 + (@ - y)^2 / δ^2}}", r"\frac{#p - #y}{\sqrt{1 + (#p - #y)^2 / #c^2}}"
        ),
        h=Formula("h", "(1 + (@ - y)^2 / δ^2)^{-1.5}", "(1 + (#p - #y)^2 / #c^2)^{-1.5}"),
        constant=("huber_slope", "δ"),
        note="gradients.pseudohuber",
        base_score="newton_step",
        metric=("mphe", r"δ^2 (\sqrt{1 + (\hat{y}_i - y_i)^2 / δ^2} - 1)"),
    ),
    "reg:logistic": replace(LOGISTIC, key="share", base_score="mean"),
    "binary:logistic": LOGISTIC,
    "multi:softprob": SOFTMAX,
    "multi:softmax": SOFTMAX,
    "binary:exponential": LossFormulas(
        "exponential",
        g=Formula("g", "-y e^{-y @}"),
        h=Formula("h", "e^{-y @}"),
        base_score="adaboost",
    ),
    "forest:binary": VOTES,
    "forest:multiclass": VOTES,
    "multi:onevsrest": LossFormulas("logistic", g=Formula("g", "p - y", "#p - #y")),
    "own": LossFormulas(
        "own",
        g=Formula("(g, h)", "f(y, @)", "f(#y, #m)"),
        note="scene.own_loss",
        base_score="own",
        known=False,
    ),
}
