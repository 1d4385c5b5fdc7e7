"""Why a node is a leaf, with the numbers that made it so."""

from markupsafe import Markup

from xgb_core.support.reasons import Stop
from xgb_core.trace import Node
from xgb_viz.scenes.parts import link
from xgb_viz.scenes.spot import Spot
from xgb_viz.steps import Convention, Opened
from xgb_viz.text.numerals import apart
from xgb_viz.text.phrases import shown_gain


def on_paper(spot: Spot) -> bool:
    return spot.display.convention is Convention.PAPER and spot.dialect == "xgboost"


def gain_and_bar(spot: Spot, gain: float) -> tuple[str, str]:
    """A gain and what it had to reach: γ, or 0 where the gain is shown with γ subtracted."""
    params = spot.trace.params
    if on_paper(spot):
        return apart(shown_gain(gain, params, Convention.PAPER), 0)
    return apart(gain, gain if gain == params.gamma else spot.settings.gamma)


def why_stopped(spot: Spot, node: Node) -> Markup:
    settings, key = spot.settings, str(node.stop)
    gain, bar = gain_and_bar(spot, node.best.gain if node.best else 0)
    H, least = apart(node.H, settings.min_child_weight)
    if node.stop is Stop.NO_CANDIDATES and node.count == 1:
        key = "one_row"
    elif node.stop is Stop.MIN_CHILD_WEIGHT and 2 * settings.min_child_weight > node.H:
        key = "little_cover"
    elif node.stop is Stop.NO_GAIN and spot.dialect == "adaboost":
        key = "no_fall"
    return spot.words.html(
        f"stop.{key}",
        gain=link(gain, node=node.id, opened=Opened.GAIN),
        bar=bar if on_paper(spot) else f"γ = {bar}",
        H=link(H, node=node.id, opened=Opened.ROWS),
        least=least,
        count=node.count,
        settings=settings,
    )
