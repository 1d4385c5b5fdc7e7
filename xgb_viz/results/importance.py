"""Which features the trees use, by each of xgboost's five measures, and in which rounds."""

import numpy as np
import pandas as pd

from xgb_core.support.errors import InputError
from xgb_core.trace import Trace
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, compact, figure, label, lanes_axis
from xgb_viz.charts.palette import GAIN, GAIN_SCALE, faded, signed_colour
from xgb_viz.results.by_round import round_axis
from xgb_viz.results.requirements import require_trees
from xgb_viz.text.markup import shortened
from xgb_viz.text.numerals import numeral
from xgb_viz.text.words import Words

MEASURES = ("weight", "gain", "cover", "total_gain", "total_cover")
MOST_FEATURES = 15
INK = "rgb(31, 36, 48)"  # pictures.css turns text of this colour into the theme's own


def splits_table(trace: Trace, rounds: int) -> pd.DataFrame:
    """One line for each split that pruning left in the first rounds."""
    require_trees(trace)
    lines = [
        (boosting_round.index, tree.class_index, node.id, split.column, split.gain, node.H)
        for boosting_round in trace.rounds[:rounds]
        for tree in boosting_round.trees
        for node in tree.grown
        if (split := node.split)
    ]
    if not lines:
        raise InputError("view_needs_splits" if rounds else "view_needs_a_round")
    return pd.DataFrame(lines, columns=["index", "class_index", "node", "column", "gain", "cover"])


def importance_table(trace: Trace, rounds: int) -> pd.DataFrame:
    """As `Booster.get_score`, which leaves out unused features. The index is the feature's column."""
    groups = splits_table(trace, rounds).groupby("column")
    count, gain, cover = groups.size(), groups["gain"].sum(), groups["cover"].sum()
    table = pd.DataFrame(dict(zip(MEASURES, (count, gain / count, cover / count, gain, cover), strict=True)))
    table.insert(0, "feature", [trace.problem.features[column] for column in table.index])
    return table.sort_values("total_gain", ascending=False, kind="stable")


def top_features(table: pd.DataFrame) -> pd.DataFrame:
    """The features to draw: those with the best rank by any measure, so that no winner is cut off."""
    best_rank = table[list(MEASURES)].rank(ascending=False, method="first").min(axis=1)
    return table[table.index.isin(best_rank.nsmallest(MOST_FEATURES).index)]


def feature_axis(names: list[str]) -> Json:
    """Places stand in for names, since two long names may be cut to the same text."""
    return lanes_axis([label(name, 24) for name in names], ticklabelstandoff=0)


def importance_chart(table: pd.DataFrame, words: Words) -> Json:
    """The five measures side by side with the features in one order, and a star on each winner."""
    shown, data, axes = top_features(table), [], {}
    for place, measure in enumerate(MEASURES):
        values, suffix = shown[measure], place + 1 if place else ""
        first = (values == values.max()).tolist()
        colours = [GAIN if won else faded(GAIN, 0.35) for won in first]
        bars = marks.bars(
            values.tolist(), range(len(shown)), colours, measure, orientation="h", showlegend=False
        )
        bars |= {
            "xaxis": f"x{suffix}",
            "text": ["★ " * won + numeral(value, 3) for value, won in zip(values, first, strict=True)],
            "textposition": "auto",
            "insidetextfont": {"color": ["white" if won else INK for won in first]},
            "textangle": 0,
            "constraintext": "none",
            "cliponaxis": False,
            "hovertext": [label(name) for name in shown["feature"]],
            "hovertemplate": "%{hovertext}<br>%{x:.6g}",
        }
        data.append(marks.clickable(bars, "feature", shown.index))
        axes[f"xaxis{suffix}"] = axis(
            words(f"results.measure.{measure}"),
            [0, float(values.max()) * 1.02],
            domain=[place / 5, (place + 0.92) / 5],
            side="top",
            showticklabels=False,
            showgrid=False,
        )
        title = axes[f"xaxis{suffix}"]["title"]
        if translation := title["text"].removesuffix(measure):  # results.css hides it on a phone
            title["text"] = f"<span>{translation}</span>{measure}"
    margin = {"l": 10, "r": 10, "t": 36, "b": 6}
    return figure(data, {}, feature_axis(shown["feature"].tolist()), margin=margin, **axes)


def winners(table: pd.DataFrame, words: Words) -> str:
    """Which feature each measure puts first."""
    measures_of: dict[str, list[str]] = {}
    for measure in MEASURES:
        measures_of.setdefault(table["feature"][table[measure].idxmax()], []).append(measure)
    if len(measures_of) == 1:
        return words("results.measures_agree", feature=shortened(next(iter(measures_of))))
    parts = [
        words("results.first_by", feature=shortened(feature), measures=words("results.comma").join(measures))
        for feature, measures in measures_of.items()
    ]
    return words("results.measures_disagree", winners=words("results.semicolon").join(parts))


def gain_by_round_table(trace: Trace) -> pd.DataFrame:
    """Feature × round: the gain of the round's splits on the feature. The largest total comes first."""
    splits = splits_table(trace, len(trace.rounds))
    table = splits.groupby(["column", "index"])["gain"].sum().unstack()
    table = table.reindex(columns=range(len(trace.rounds))).rename(columns=lambda index: index + 1)
    table = table.loc[table.sum(axis=1).sort_values(ascending=False, kind="stable").index]
    names = pd.Series([trace.problem.features[column] for column in table.index], table.index, name="feature")
    return pd.concat([names, table], axis=1)


def gain_by_round_chart(table: pd.DataFrame, words: Words, shares: bool = True) -> Json:
    """Gains shrink from round to round, so each cell's share of its round shows more than its size."""
    gains = table.iloc[:, 1:].to_numpy(dtype=np.float64)
    shown = table.iloc[:MOST_FEATURES]
    colours = gains / np.maximum(np.nansum(gains, axis=0), 1e-300) if shares else gains
    rounds = table.columns[1:].tolist()
    title = words("results.gain_share" if shares else "results.gain")
    in_round = words("results.round_number", rounds="%{x}")
    heatmap = {
        "type": "heatmap",
        "x": rounds,
        "y": list(range(len(shown))),
        "z": compact(colours[: len(shown)]),
        "text": [["" if np.isnan(gain) else numeral(gain) for gain in line] for line in gains[: len(shown)]],
        "zmin": 0,
        "zmax": float(np.nanmax(colours)),
        "colorscale": GAIN_SCALE,
        "colorbar": {
            "title": {"text": title, "side": "right", "font": {"size": 12}},
            "thickness": 10,
            "outlinewidth": 0,
        }
        | ({"tickformat": ".0%"} if shares else {}),
        "hoverongaps": False,
        "hovertemplate": f"{in_round}<br>{words('results.gain')} %{{text}}<extra></extra>",
    }
    cells = ([[column, count] for count in rounds] for column in shown.index)
    x = round_axis(words, len(rounds), range=[0.5, len(rounds) + 0.5], showgrid=False)
    return figure(
        [marks.clickable(heatmap, "feature_round", cells)], x, feature_axis(shown["feature"].tolist())
    )


def strongest_splits(trace: Trace, rounds: int, column: int) -> pd.DataFrame:
    """The splits behind one feature's bars, the largest gain first."""
    splits = splits_table(trace, rounds)
    return splits[splits["column"] == column].sort_values("gain", ascending=False, kind="stable")


def coefficient_table(trace: Trace, rounds: int) -> pd.DataFrame:
    """The linear booster's only importance: its weights, in one column for each output."""
    names = [f"weight-{name}" for name in trace.classes or ()] if trace.problem.outputs > 1 else ["weight"]
    table = pd.DataFrame(trace.coefficients(rounds)[:-1], columns=names)
    table.insert(0, "feature", trace.problem.features)
    return table


def coefficient_chart(table: pd.DataFrame, class_index: int, words: Words) -> Json:
    weights = table.iloc[:, class_index + 1]
    shown = weights[weights.abs().nlargest(MOST_FEATURES).index]
    bars = marks.bars(shown.tolist(), range(len(shown)), [*map(signed_colour, shown)], orientation="h")
    bars |= {"text": [*map(numeral, shown)], "textangle": 0, "hoverinfo": "text"}
    x, y = axis(words("results.coefficient")), feature_axis(table["feature"][shown.index].tolist())
    return figure([marks.clickable(bars, "coordinate", shown.index)], x, y)
