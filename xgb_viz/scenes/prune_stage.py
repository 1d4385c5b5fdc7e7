"""The Prune stage: each split's gain against γ."""

from xgb_core.trace import Node
from xgb_core.tree import Split
from xgb_viz.charts import marks
from xgb_viz.charts.figure import axis, figure, label, span
from xgb_viz.charts.palette import GAIN, MODEL, MUTED, faded
from xgb_viz.charts.panels import ChartPanel, Panel
from xgb_viz.formulas.formula import equation
from xgb_viz.formulas.textbooks import over_sides
from xgb_viz.scenes.focus import Focus
from xgb_viz.scenes.view import Line, View
from xgb_viz.steps import Opened
from xgb_viz.text.mathml import Word
from xgb_viz.text.numerals import numeral, subtraction
from xgb_viz.text.rich import Strong, Text, joined, opens

MOST_BARS = 15


def splits(focus: Focus) -> list[tuple[Node, Split]]:
    """Every split that was made, weakest first."""
    made = [(node, node.best) for node in focus.tree.grown if node.children and node.best]
    return sorted(made, key=lambda pair: pair[1].gain)


def sentence(focus: Focus) -> Text:
    made, gamma = splits(focus), focus.trace.params.gamma
    removed = sum(bool(node.pruned) for node, _ in made)
    saved = sum(split.gain < gamma and not node.pruned for node, split in made)
    key = "prune.some" if removed else "prune.none"
    text = focus.say(key, gamma=numeral(focus.settings.gamma), removed=Strong(removed), count=len(made))
    return joined(text, focus.say("prune.saved", count=saved)) if saved else text


def lines(focus: Focus) -> list[Line]:
    node, words = focus.node, focus.words
    assert node.best
    share = 0.5 if focus.textbook.on_paper else 1
    (gain, gamma), rest, sign = subtraction(
        node.best.gain * share, focus.trace.params.gamma * share, by_sign=True
    )
    weak = node.best.gain < focus.trace.params.gamma
    outcome = "removed" if node.pruned else "held" if weak else "kept"
    rule = f"½ [{over_sides('S$', subscripts=True)}] - γ" if focus.textbook.on_paper else "#name - γ"
    values = {"gain": opens(gain, node=node.id, opened=Opened.GAIN), "gamma": gamma, "rest": rest}
    return [
        equation(rule, "#gain - #gamma", "#rest", name=Word(words("formula.gain")), **values).ending_in(sign),
        focus.say(f"prune.{outcome}", test=Strong(focus.test(node.best))),
        focus.say("prune.exact_only"),
    ]


def panels(focus: Focus) -> list[Panel]:
    words, params, made = focus.words, focus.trace.params, splits(focus)
    shown = made[:MOST_BARS]
    gains = [float(focus.textbook.gain(split.gain)) for _, split in shown]
    bar = float(focus.textbook.gain(params.gamma))
    texts = [
        numeral(gain) + f" · {words('legend.pruned')}" * bool(node.pruned)
        for gain, (node, _) in zip(gains, shown, strict=True)
    ]
    colours = [faded(MUTED, 0.4) if node.pruned else faded(GAIN, 0.75) for node, _ in shown]
    outline = {"color": MODEL, "width": [3 * (node == focus.node) for node, _ in shown]}
    lanes = list(range(len(shown)))
    bars = marks.bars(gains, lanes, colours, marker={"line": outline}, orientation="h", width=0.6)
    bars |= {"text": texts, "textposition": "outside", "hoverinfo": "none", "cliponaxis": False}
    bars = marks.clickable(bars, "node", (node.id for node, _ in shown))
    names = [label(focus.test(split), 28) for _, split in shown]
    low, high = span([0, bar], gains, pad=0.02)
    spare = 0.6 + max(4 - len(shown), 0) / 2  # keeps a few bars slim, and in the middle
    y = axis("", [-spare, len(shown) - 1 + spare], tickvals=lanes, ticktext=names, automargin=True)
    line = marks.vertical_rule(bar, MODEL, "dot")
    note = {"x": bar, "yref": "paper", "y": 1, "yanchor": "bottom", "showarrow": False}
    note["text"] = "0" if focus.textbook.on_paper else f"γ = {numeral(focus.settings.gamma)}"
    x = axis(words("formula.gain"), [low - (high - low) * 0.4 * (min(gains) < 0), high + (high - low) * 0.3])
    chart = figure([bars], x, y | {"showgrid": False, "zeroline": False}, shapes=[line], annotations=[note])
    title = words(
        "panel.prune" if made == shown else "panel.prune_weakest", shown=len(shown), count=len(made)
    )
    return [ChartPanel(chart, title, top=22)]


VIEW = View(sentence, lines, panels)
