"""How well classes are told apart: the confusion table, accuracy, precision, recall and ROC."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from xgb_core.support.arrays import Floats, Indices
from xgb_core.support.errors import InputError
from xgb_core.trace import Trace
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, bare_axis, figure, label
from xgb_viz.charts.fit_chart import class_codes, class_colour
from xgb_viz.charts.palette import HELD_OUT, MODEL, MUTED, faded
from xgb_viz.results.by_round import dash
from xgb_viz.results.predicted_rows import class_probabilities, hardest_rows, predictions
from xgb_viz.text.numerals import numeral
from xgb_viz.text.words import Words

MOST_ROC_POINTS = 400


@dataclass(frozen=True)
class Classification:
    """The class that the model predicts for each row.

    With a `positive` class, a row gets it if that probability is above the threshold, and otherwise counts as
    "any other class". With none, a row gets its most probable class.
    """

    trace: Trace
    rounds: int
    row_set: int
    positive: int | None
    threshold: float = 0.5

    def __post_init__(self) -> None:
        self.trace.require_labels()
        if self.trace.classes is None:
            raise InputError("view_needs_classes")

    @cached_property
    def probabilities(self) -> Floats:
        return class_probabilities(predictions(self.trace, self.rounds, self.row_set))

    @property
    def weights(self) -> Floats | None:
        return self.trace.problem.row_sets[self.row_set].weights

    @cached_property
    def codes(self) -> Indices:
        return class_codes(self.trace, self.row_set)

    @property
    def truth(self) -> Indices:
        return self.codes if self.positive is None else (self.codes == self.positive).astype(np.intp)

    @property
    def predicted(self) -> Indices:
        if self.positive is None:
            return self.probabilities.argmax(axis=1)
        return (self.probabilities[:, self.positive] > self.threshold).astype(np.intp)

    def names(self, words: Words) -> list[str]:
        names = [str(name) for name in self.trace.classes or ()]
        if self.positive is None:
            return names
        other = names[1 - self.positive] if len(names) == 2 else words("results.other_classes")
        return [other, names[self.positive]]

    @cached_property
    def confusion(self) -> Floats:
        """True class × predicted class. Weighted rows count by their weight."""
        size = self.probabilities.shape[1] if self.positive is None else 2
        return (
            np.bincount(self.truth * size + self.predicted, self.weights, size**2)
            .reshape(size, size)
            .astype(float)
        )

    @property
    def accuracy(self) -> float:
        return float(self.confusion.trace() / self.confusion.sum())

    @property
    def precision(self) -> Floats:
        return self.share_right(axis=0)

    @property
    def recall(self) -> Floats:
        return self.share_right(axis=1)

    def share_right(self, axis: int) -> Floats:
        """Not a number for a class with no rows to judge."""
        with np.errstate(invalid="ignore"):
            return self.confusion.diagonal() / self.confusion.sum(axis=axis)

    def rows_in(self, truth: int, predicted: int) -> Indices:
        return np.flatnonzero((self.truth == truth) & (self.predicted == predicted))


def rows_behind(classified: Classification, truth: int, predicted: int, words: Words) -> pd.DataFrame:
    """The lines of `hardest_rows` in one count, with the prediction that the threshold gives them."""
    rows = hardest_rows(classified.trace, classified.rounds, classified.row_set)
    counted = rows[rows.index.isin(classified.rows_in(truth, predicted))]
    return counted.assign(prediction=classified.names(words)[predicted])


def confusion_table(classified: Classification, words: Words) -> pd.DataFrame:
    names = classified.names(words)
    table = pd.DataFrame(classified.confusion, columns=[f"predicted-{name}" for name in names])
    table.insert(0, "true", names)
    return table.assign(
        precision=classified.precision, recall=classified.recall, accuracy=classified.accuracy
    )


def confusion_chart(classified: Classification, words: Words) -> Json:
    names = [label(name, 24) for name in classified.names(words)]
    cells = {"type": "heatmap", "z": classified.confusion.tolist(), "zmin": 0, "texttemplate": "%{z:.6~g}"}
    colours = {"colorscale": [[0, faded(HELD_OUT, 0)], [1, faded(HELD_OUT, 0.6)]], "showscale": False}
    ticks: Json = {"tickvals": list(range(len(names))), "ticktext": names}
    x = bare_axis(words("chart.predicted"), **ticks)
    y = bare_axis(words("chart.true_class"), autorange="reversed", **ticks)
    return figure([cells | colours | {"textfont": {"color": "black", "size": 16}}], x, y)


def roc_curves(classified: Classification) -> dict[int, pd.DataFrame]:
    """For the positive class or else for each class, against all the others."""
    from sklearn.metrics import roc_curve  # slow to import, and only this view needs it

    curves = {}
    for k in (
        range(classified.probabilities.shape[1]) if classified.positive is None else [classified.positive]
    ):
        members = classified.codes == k
        if 0 < np.average(members, weights=classified.weights) < 1:
            points = roc_curve(members, classified.probabilities[:, k], sample_weight=classified.weights)
            curves[k] = pd.DataFrame(dict(zip(("fpr", "tpr", "threshold"), points, strict=True)))
    if not curves:
        raise InputError("roc_needs_both")
    return curves


def area_under(curve: pd.DataFrame) -> float:
    return float(np.trapezoid(curve["tpr"], curve["fpr"]))


def roc_table(classified: Classification) -> pd.DataFrame:
    names = classified.trace.classes or []
    return pd.concat(
        curve.assign(positive=names[k], auc=area_under(curve)) for k, curve in roc_curves(classified).items()
    )


def roc_chart(classified: Classification, words: Words) -> Json:
    names, curves = classified.trace.classes or [], roc_curves(classified)
    data = [marks.line([0, 1], [0, 1], MUTED, width=1, dash="dot")]  # what tossing a coin achieves
    for place, (k, curve) in enumerate(curves.items()):
        # Thinned by distance along the curve, so that the line moves by less than a pixel or two.
        _, kept = np.unique(((curve["fpr"] + curve["tpr"]) * MOST_ROC_POINTS).astype(int), return_index=True)
        shown = curve.iloc[np.union1d(kept, np.maximum(kept - 1, 0))]
        name = f"{label(names[k], 20)}: AUC {numeral(area_under(curve))}"
        colour = class_colour(classified.trace, k)
        data.append(marks.line(shown["fpr"], shown["tpr"], colour, name, 2, dash(place), hoverinfo="all"))
    if classified.positive is not None:
        name = words("results.at_threshold", threshold=numeral(classified.threshold))
        recall = classified.recall
        data.append(marks.dots([1 - recall[0]], [recall[1]], MODEL, name, 12, "diamond", hoverinfo="all"))
    x, y = (axis(words(f"results.{name}"), [-0.03, 1.03]) for name in ("fpr", "tpr"))
    legend = {"x": 0.98, "xanchor": "right", "y": 0.04, "yanchor": "bottom", "bgcolor": "rgba(0,0,0,0)"}
    return figure(data, x, y, legend=legend)
