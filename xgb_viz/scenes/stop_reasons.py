"""Why a node is a leaf, with the numbers that made it so."""

from xgb_core.gain import LEAST_GAIN
from xgb_core.support.reasons import Stop
from xgb_core.trace import Node
from xgb_viz.scenes.focus import Focus
from xgb_viz.steps import Opened
from xgb_viz.text.numerals import distinct_numerals, numeral
from xgb_viz.text.rich import Text, opens


def gain_and_bar(focus: Focus, gain: float) -> tuple[str, str]:
    """A gain and what it had to reach: γ, or 0 where the gain is shown with γ subtracted."""
    if focus.textbook.on_paper:
        return distinct_numerals(focus.textbook.gain(gain), 0)
    return distinct_numerals(gain, gain if gain == focus.trace.params.gamma else focus.settings.gamma)


def why_stopped(focus: Focus, node: Node) -> Text:
    settings, key = focus.settings, str(node.stop)
    gain, bar = gain_and_bar(focus, node.best.gain if node.best else 0)
    H, least = distinct_numerals(node.H, settings.min_child_weight)
    if node.stop is Stop.NO_CANDIDATES and node.count == 1:
        key = "one_row"
    elif node.stop is Stop.MIN_CHILD_WEIGHT and 2 * settings.min_child_weight > node.H:
        key = "little_cover"
    elif node.stop is Stop.NO_GAIN:
        key, unused = focus.textbook.unused_gain(node)
        gain = numeral(unused if key == "tiny_gain" else focus.textbook.gain(unused))
    return focus.say(
        f"stop.{key}",
        gain=opens(gain, node=node.id, opened=Opened.GAIN),
        bar=bar if focus.textbook.on_paper else f"γ = {bar}",
        H=opens(H, node=node.id, opened=Opened.ROWS),
        least=least,
        least_gain=numeral(LEAST_GAIN),
        count=node.count,
        settings=settings,
    )
