"""The Prune stage: each split's gain against γ."""

from markupsafe import Markup

from xgb_core.trace import Node
from xgb_core.tree import Split
from xgb_viz.charts.figure import Json, axis, figure, label, span
from xgb_viz.charts.palette import GAIN, MODEL, MUTED, faded
from xgb_viz.scenes.parts import Line, chart_panel, equation, opening, strong
from xgb_viz.scenes.spot import Spot
from xgb_viz.scenes.stops import on_paper
from xgb_viz.steps import Opened
from xgb_viz.text.mathml import opens, word
from xgb_viz.text.numerals import addends, numeral
from xgb_viz.text.phrases import shown_gain, test_text

MOST_BARS = 15


def splits(spot: Spot) -> list[tuple[Node, Split]]:
    """Every split that was made, weakest first."""
    made = [(node, node.best) for node in spot.tree.grown if node.children and node.best]
    return sorted(made, key=lambda pair: pair[1].gain)


def sentence(spot: Spot) -> Markup:
    made, gamma = splits(spot), spot.trace.params.gamma
    removed = sum(bool(node.pruned) for node, _ in made)
    saved = sum(split.gain < gamma and not node.pruned for node, split in made)
    key = "prune.some" if removed else "prune.none"
    text = spot.words.html(key, gamma=numeral(spot.settings.gamma), removed=strong(removed), count=len(made))
    return text + " " + spot.words.html("prune.saved", count=saved) if saved else text


def lines(spot: Spot) -> list[Line]:
    node, words = spot.node, spot.words
    assert node.best
    share = 0.5 if on_paper(spot) else 1
    (gain, gamma), rest = addends([node.best.gain * share, -spot.trace.params.gamma * share])
    weak = node.best.gain < spot.trace.params.gamma
    outcome = "removed" if node.pruned else "held" if weak else "kept"
    rule = "½ [S_L + S_R - S] - γ" if on_paper(spot) else "#name - γ"
    values = {"gain": opens(gain, node=node.id, opened=Opened.GAIN), "gamma": gamma.lstrip("−"), "rest": rest}
    return [
        equation(rule, "#gain - #gamma", "#rest", name=word(words("formula.gain")), **values),
        words.html(f"prune.{outcome}", test=strong(test_text(spot.trace, node.best, words))),
        words.html("prune.exact_only"),
    ]


def panels(spot: Spot) -> list[Json]:
    words, params, made = spot.words, spot.trace.params, splits(spot)
    shown = made[:MOST_BARS]
    gains = [float(shown_gain(split.gain, params, spot.display.convention)) for _, split in shown]
    bar = float(shown_gain(params.gamma, params, spot.display.convention))
    texts = [
        numeral(gain) + f" · {words('legend.pruned')}" * bool(node.pruned)
        for gain, (node, _) in zip(gains, shown, strict=True)
    ]
    marker = {
        "color": [faded(MUTED, 0.4) if node.pruned else faded(GAIN, 0.75) for node, _ in shown],
        "line": {"color": MODEL, "width": [3 * (node == spot.node) for node, _ in shown]},
    }
    bars: Json = {"type": "bar", "orientation": "h", "x": gains, "width": 0.6, "marker": marker}
    bars |= {"text": texts, "textposition": "outside", "hoverinfo": "none", "cliponaxis": False}
    bars |= opening("node", (node.id for node, _ in shown))
    names = [label(test_text(spot.trace, split, words), 28) for _, split in shown]
    low, high = span([0, bar], gains, pad=0.02)
    y = axis(
        "",
        [-0.6, max(len(shown), 4) - 0.4],
        tickvals=list(range(len(shown))),
        ticktext=names,
        automargin=True,
    )
    line: Json = {"type": "line", "x0": bar, "x1": bar, "yref": "paper", "y0": 0, "y1": 1}
    line["line"] = {"color": MODEL, "dash": "dot"}
    note = {"x": bar, "yref": "paper", "y": 1, "yanchor": "bottom", "showarrow": False}
    note["text"] = "0" if on_paper(spot) else f"γ = {numeral(spot.settings.gamma)}"
    x = axis(words("formula.gain"), [low - (high - low) * 0.4 * (min(gains) < 0), high + (high - low) * 0.3])
    chart = figure([bars], x, y | {"showgrid": False, "zeroline": False}, shapes=[line], annotations=[note])
    title = (
        words("panel.prune")
        if len(made) == len(shown)
        else words("panel.prune_weakest", shown=len(shown), count=len(made))
    )
    return [chart_panel(title, chart, top=22)]
