"""The pictures, under the names that lesson files call them by."""

from xgb_course.lessons.picture import Picture
from xgb_course.lessons.pictures import (
    bins,
    blanks,
    cover,
    folds,
    growth,
    importance,
    leaf,
    linear,
    losses,
    probability,
    pruning,
    residuals,
    reweighting,
    scan,
    steps,
    stopping,
    taylor,
)

PICTURES: dict[str, Picture] = {
    "reweighting": reweighting.PICTURE,
    "residuals": residuals.PICTURE,
    "steps": steps.PICTURE,
    "losses": losses.PICTURE,
    "taylor": taylor.PICTURE,
    "leaf": leaf.PICTURE,
    "scan": scan.PICTURE,
    "importance": importance.PICTURE,
    "pruning": pruning.PICTURE,
    "sigmoid": probability.SIGMOID,
    "softmax": probability.SOFTMAX,
    "cover": cover.PICTURE,
    "blanks": blanks.PICTURE,
    "bins": bins.PICTURE,
    "weighted_bins": bins.WEIGHTED,
    "growth": growth.PICTURE,
    "stopping": stopping.PICTURE,
    "folds": folds.PICTURE,
    "linear": linear.PICTURE,
}
