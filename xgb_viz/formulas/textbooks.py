"""Each algorithm in the words and symbols of its own textbook.

XGBoost speaks of g and h, GBDT of residuals, and AdaBoost of weights and votes. In a score, `$` stands for
the side of the split: L, R, or P for the parent.
"""

from functools import cached_property
from typing import ClassVar

import numpy as np

from xgb_core.support.arrays import Floats, Sums
from xgb_core.support.catalogues import catalogue
from xgb_core.trace import Node, Trace
from xgb_viz.formulas.bounds import holding_bound
from xgb_viz.formulas.formula import Formula
from xgb_viz.formulas.link_formulas import LINKS
from xgb_viz.formulas.loss_formulas import LOSSES
from xgb_viz.formulas.metric_formulas import METRICS
from xgb_viz.steps import Convention
from xgb_viz.text.numerals import without_noise
from xgb_viz.trace_cache import kept_with_trace

SIDES = ("L", "R", "P")
LOWEST_LOSS = r"argmin_{0} \, Σ L(y_i, {1}_i + {0})"
LOGISTIC_LEAF = Formula("c", r"\frac{Σ r}{Σ p (1 - p)}", r"\frac{#G}{#H}")
HUBER_LEAF = Formula("c", r"m + \frac{Σ clip(y - \hat{y} - m, -δ, δ)}{n}", r"#m + \frac{#S}{#n}")
CLIPPED_SCORE = Formula("S", "-(2 G w + (H + λ) w^2)", "(-2 * #G$ * #w$ - (#H$ + #lam) * #w$^2)")
L1_SIZE = "max(|{}| − {}, 0)"  # the size of T(G), in plain text, from G and α
SUMS = {
    "G": "G = Σ g_i",
    "H": "H = Σ h_i",
    "Σr": "Σ r_i",
    "Σh": "Σ h_i",
    "n": "n",
    "W₊": "W_{+} = Σ_{y = +1} w_i",
    "W₋": "W_{-} = Σ_{y = -1} w_i",
}


def over_sides(term: str, subscripts: bool = False) -> str:
    """Left + right − parent. In a rule the side is a subscript, which the parent goes without."""
    return "{} + {} - {}".format(
        *(term.replace("$", side) for side in (("_L", "_R", "") if subscripts else SIDES))
    )


@kept_with_trace
def largest_label(trace: Trace) -> float:
    return float(np.abs(trace.problem.train.y).max()) if trace.has_labels else 1.0


class Textbook:
    """The formulas of one run: those of its algorithm, with those of its loss and its link."""

    name: ClassVar[str]  # the suffix of its own catalogue keys
    weight_symbol: ClassVar[str]
    coefficient_symbol: ClassVar[str] = "η"
    second_order: ClassVar[bool] = False  # whether it uses h, and the penalties that go with it
    signed: ClassVar[bool] = False  # whether labels and leaves are −1 and +1
    has_gradients: ClassVar[bool] = True
    shares_weight: ClassVar[bool] = False  # whether a row's g and h depend on the other training rows

    def __init__(self, trace: Trace, convention: Convention) -> None:
        self.trace, self.params = trace, trace.params
        self.convention = convention if self.second_order else Convention.LIBRARY
        self.loss = LOSSES[trace.problem.loss.name]
        self.link = LINKS[trace.problem.loss.link.name]

    def key(self, key: str) -> str:
        """The most specific version that the catalogue has of a message."""
        versions = [f"{key}_linear_{self.loss.key}"] * self.params.linear
        versions += [f"{key}_{self.name}_{self.loss.key}", f"{key}_{self.name}"]
        return next((version for version in versions if version in catalogue("en")), key)

    @property
    def margin_symbol(self) -> str:
        return "F"

    @property
    def on_paper(self) -> bool:
        return self.convention is Convention.PAPER

    @property
    def base_score(self) -> str:
        """Where the base score comes from, as a key of BASE_SCORES."""
        if self.params.base_score is not None:
            return "given"
        return self.loss.base_score if self.params.scale_pos_weight == 1 else "newton"

    def label(self, y: Sums) -> Sums:
        return 2 * y - 1 if self.signed else y

    def derivatives(self) -> list[Formula]:
        """What each row gives the next tree."""
        raise NotImplementedError

    def terms(self, g: Floats, h: Floats) -> dict[str, Floats]:
        """Each row's part in a node's sums, by symbol."""
        raise NotImplementedError

    def row_figures(self, y: Floats, g: Floats, h: Floats) -> dict[str, Floats]:
        """What a student needs of each row to search a node by hand."""
        return self.terms(g, h)

    def sums(self, G: float, H: float) -> dict[str, float]:
        """What a node's rows add up to, by symbol. A sum that is only rounding noise is shown as 0."""
        return self.exact_sums(self.without_noise(G, H), H)

    def without_noise(self, value: float, H: float = 1) -> float:
        """0, if rounding the margins alone could have left this much in a sum of g over so much h."""
        if abs(value) < H * self.loss.start_error:
            return 0.0
        return float(without_noise(value, H * self.margin_size, self.trace.algorithm.dtype))

    @cached_property
    def margin_size(self) -> float:
        """How large a number each row's margin is rounded as."""
        largest = largest_label(self.trace) if self.loss.curved else 1
        if not self.link.forward:
            return largest
        start = float(self.trace.base_margin.max())
        return 1 + max(self.link.centre(max(largest, 1)), abs(start)) + self.link.roundings(start)

    def curve(self, metric: str, part: int = 0) -> Floats:
        """A metric after 0, 1, 2, … rounds. It is 0 where the predictions miss by rounding alone."""
        size = largest_label(self.trace) if METRICS[metric].in_label_units else 0
        return without_noise(self.trace.curve(metric, part), size, self.trace.algorithm.dtype)

    def slopes(self, g: Floats, h: Floats, margins: Floats) -> Floats:
        """Each row's g, or 0 where only the rounding of its margin keeps it from 0."""
        size = h * (np.abs(margins) + bool(self.link.forward)) * (self.loss.curved and self.loss.known)
        return without_noise(g, size, self.trace.algorithm.dtype)

    def held(self, leaf: Node) -> tuple[float, float]:
        """A leaf's weight and value. They are 0 where they come from rounding noise alone."""
        if self.trace.algorithm.line_search:  # a quantile's level is held in float32, whatever the algorithm
            dtype = np.float32 if self.loss.leaf_rule == "quantile" else self.trace.algorithm.dtype
            from_noise = not without_noise(leaf.weight, largest_label(self.trace), dtype)
        else:
            from_noise = not (self.signed or self.without_noise(leaf.G, leaf.H) or holding_bound(leaf))
        return (0.0, 0.0) if from_noise else (leaf.weight, leaf.value)

    def exact_sums(self, G: float, H: float) -> dict[str, float]:
        raise NotImplementedError

    @property
    def clips(self) -> bool:
        """Whether a weight can be held short of the bottom of its parabola."""
        return bool(self.params.max_delta_step or self.params.monotone_constraints)

    def score_of(self, G: float, H: float, node: Node) -> float:
        """The score of these sums as they are shown, within the node's bounds."""
        with np.errstate(all="ignore"):
            return float(node.algorithm.score(np.float64(self.without_noise(G, H)), np.float64(H)))

    def unused_gain(self, node: Node) -> tuple[str, float]:
        """Why a node's best gain made no split, as a catalogue key, and that gain without rounding noise."""
        gain, dtype = node.best.gain if node.best else 0, self.trace.algorithm.dtype
        gain = without_noise(gain, 8 * self.score_of(node.G, node.H, node), dtype)
        if not self.without_noise(np.sqrt(abs(gain) * node.H), node.H):  # the size of the G behind it
            gain = 0
        if gain <= 0 and node.constraints:
            return "no_allowed_gain", gain
        return "tiny_gain" if gain > 0 and self.second_order else "no_gain", gain

    def gain(self, gain: Sums) -> Sums:
        """The paper halves the library's gain and subtracts its own γ, which is half the library's gamma."""
        return (gain - self.params.gamma) / 2 if self.on_paper else gain

    def merit(self, gain: Sums, G: float, H: float) -> Sums:
        """The figure by which the cuts of a node with these sums are ranked."""
        return self.gain(gain)

    def score(self) -> Formula:
        raise NotImplementedError

    def leaf(self) -> Formula:
        raise NotImplementedError

    @property
    def search_is_exact(self) -> bool:
        """One step of Newton's or Huber's only comes near the lowest loss, as xgboost's quantile does."""
        method = self.loss.leaf_rule
        return method == "median" or (method == "quantile" and not self.second_order)

    def searched_leaf(self) -> Formula:
        sign = "=" if self.search_is_exact else "≈"
        lowest = LOWEST_LOSS.format(self.weight_symbol, self.margin_symbol)
        return Formula("", f"{self.weight_symbol} {sign} {lowest}")

    def leaf_value(self) -> Formula:
        return Formula("", f"{self.coefficient_symbol} · {self.weight_symbol}", "#eta * #w")

    def update(self, before: object = "t-1", after: object = "t") -> Formula:
        """`before` and `after` are the subscripts that count the rounds."""
        added, symbol = "Σ_j Δw_j x_j" if self.params.linear else self.leaf_value().rule, self.margin_symbol
        return Formula(f"{symbol}_{{{after}}}", f"{symbol}_{{{before}}} + {added}", "#m + #added")


class XGBoost(Textbook):
    name, weight_symbol, second_order = "xgboost", "w", True

    @property
    def margin_symbol(self) -> str:
        return self.link.margin

    @property
    def by_residuals(self) -> bool:
        return self.convention is Convention.SIMILARITY

    def derivatives(self) -> list[Formula]:
        return [self.loss.g, self.loss.h]

    def terms(self, g: Floats, h: Floats) -> dict[str, Floats]:
        return {"r": -g, "h": h} if self.by_residuals else {"g": g, "h": h}

    def exact_sums(self, G: float, H: float) -> dict[str, float]:
        return {"Σr": -G, "Σh": H} if self.by_residuals else {"G": G, "H": H}

    def score(self) -> Formula:
        """A score with a symbol is defined on a line of its own. T is the soft threshold of L1."""
        worked, shrink = r"\frac{#G$^2}{#H$ + #lam}", "T" * bool(self.params.reg_alpha)
        if self.clips:
            return CLIPPED_SCORE
        if self.by_residuals:
            return Formula("#sim", rf"\frac{{{shrink}(Σ r)^2}}{{Σ h + λ}}", worked)
        return Formula("", rf"\frac{{{'T(G$)' if shrink else 'G$'}^2}}{{H$ + λ}}", worked)

    def leaf(self) -> Formula:
        sign, top, bottom = ("", "Σ r", "Σ h") if self.by_residuals else ("-", "G", "H")
        top = f"T({top})" if self.params.reg_alpha else top
        rule, worked = rf"{sign}\frac{{{top}}}{{{bottom} + λ}}", rf"{sign}\frac{{#G}}{{#H + #lam}}"
        if self.params.max_delta_step:
            return Formula("w", rf"clip({rule}, ±\text{{max_delta_step}})", f"clip({worked}, ±#limit)")
        return Formula("w", rule, worked)


class ModelOnly(XGBoost):
    """A model that comes without a record of training. scenes/model_only.py says what is shown of it."""

    has_gradients = False

    @property
    def base_score(self) -> str:
        return "given"


class Recomputed(ModelOnly):
    """A model of xgboost with rows that do not replay it. scenes/recomputed_views.py shows their g and h."""

    has_gradients = True


class OtherLibrary(ModelOnly):
    """A model of LightGBM or scikit-learn. Its covers count rows, and its leaves hold just a value."""

    name = "other_library"

    def __init__(self, trace: Trace, convention: Convention) -> None:
        super().__init__(trace, Convention.LIBRARY)

    def exact_sums(self, G: float, H: float) -> dict[str, float]:
        return {"G": G, "n": H}

    def leaf_value(self) -> Formula:
        return Formula("", "f(x)")


class GBDT(Textbook):
    name, weight_symbol = "gbdt", "c"

    def derivatives(self) -> list[Formula]:
        assert self.loss.r, "GBDT takes this loss, so its entry needs r"
        return [self.loss.r]

    def terms(self, g: Floats, h: Floats) -> dict[str, Floats]:
        return {"r" if self.trace.algorithm.weights is None else "s·r": -g}

    def row_figures(self, y: Floats, g: Floats, h: Floats) -> dict[str, Floats]:
        return {"r": -g / np.where(h > 0, h, 1)} | ({} if (h == 1).all() else {"weight": h})

    def exact_sums(self, G: float, H: float) -> dict[str, float]:
        return {"Σr": -G, "n": H}

    def score(self) -> Formula:
        return Formula("", r"\frac{(Σ r$)^2}{n$}", r"\frac{#G$^2}{#H$}")

    def leaf(self) -> Formula:
        return Formula("c", r"\frac{Σ r}{n}", r"\frac{#G}{#H}")


class AdaBoost(Textbook):
    name, weight_symbol, coefficient_symbol, signed = "adaboost", "G(x)", "α", True
    shares_weight = True

    CUT_ERROR = Formula("e", "min(W_{+}, W_{-})_L + min(W_{+}, W_{-})_R", "min(#a, #b) + min(#c, #d)")
    TREE_ERROR = Formula("e", "Σ min(W_{+}, W_{-})")
    NEXT_WEIGHT = Formula("w'", r"\frac{w · e^{-y α G(x)}}{Z}", r"\frac{#w * e^{#power}}{#Z}")
    NORMALISER = Formula("Z", "e · e^{α} + (1 - e) · e^{-α}", "#e * e^{#a} + (1 - #e) * e^{-#a}")

    @property
    def base_score(self) -> str:
        return self.loss.base_score

    def terms(self, g: Floats, h: Floats) -> dict[str, Floats]:
        return {"w": h}

    def row_figures(self, y: Floats, g: Floats, h: Floats) -> dict[str, Floats]:
        return {"y": self.label(y), "w": h}

    def exact_sums(self, G: float, H: float) -> dict[str, float]:
        plus, minus = without_noise([(H - G) / 2, (H + G) / 2], dtype=np.float64).clip(0)
        return {"W₊": plus, "W₋": minus}

    def merit(self, gain: Sums, G: float, H: float) -> Sums:
        """Its textbooks quote the error that a cut leaves, and not the fall in error."""
        return without_noise((H - abs(G)) / 2 - gain, dtype=np.float64)

    @staticmethod
    def first_weight(weighted: bool) -> Formula:
        rule = r"\frac{s_i}{Σ s_j}" if weighted else r"\frac{1}{n}"
        return Formula("w_i", rule, r"\frac{#own}{#total}")

    @staticmethod
    def row_weight(weighted: bool) -> Formula:
        s, figure = ("s ", "#s * ") if weighted else ("", "")
        rule = rf"\frac{{{s}e^{{-y F}}}}{{Σ {s}e^{{-y F}}}}"
        return Formula("w", rule, rf"\frac{{{figure}e^{{#power}}}}{{#Z}}")

    @staticmethod
    def alpha(shrunk: bool) -> Formula:
        eta, figure = ("η · ", "#eta * ") if shrunk else ("", "")
        return Formula("α", eta + r"½ ln \frac{1 - e}{e}", figure + r"½ ln \frac{1 - #e}{#e}")


TEXTBOOKS = {"xgboost": XGBoost, "gbdt": GBDT, "residual": GBDT, "adaboost": AdaBoost}


def textbook_of(trace: Trace, convention: Convention = Convention.LIBRARY) -> Textbook:
    if trace.replayed:
        return TEXTBOOKS[trace.algorithm.name](trace, convention)
    if trace.model.origin and not trace.model.origin.is_xgboost:
        return OtherLibrary(trace, convention)
    return (Recomputed if trace.recomputes else ModelOnly)(trace, convention)
