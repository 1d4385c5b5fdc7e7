"""Losses that only opened models have. They say how a margin becomes a probability."""

from xgb_core.link import IDENTITY
from xgb_core.loss import Logistic, SquaredError
from xgb_core.support.arrays import Floats


class ForestVote(SquaredError):
    """A random forest averages the shares of a class in its leaves, so its margin is the probability."""

    name = "forest:binary"
    task = "binary"
    link = IDENTITY
    metric = "error"
    algorithms = ()
    g_in_label_units = False


class ForestVotes(ForestVote):
    name = "forest:multiclass"
    task = "multiclass"
    metric = "merror"

    def value(self, y: Floats, margin: Floats) -> Floats:
        return super().value(y, margin).sum(axis=1, keepdims=True)


class OneVsRest(Logistic):
    """Each class has its own logistic model, so the probabilities need not add up to 1."""

    name = "multi:onevsrest"
    task = "multiclass"
    metric = "merror"
    algorithms = ()

    def value(self, y: Floats, margin: Floats) -> Floats:
        return super().value(y, margin).sum(axis=1, keepdims=True)
