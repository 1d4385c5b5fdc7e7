"""The pictures, under the names that lesson files call them by."""

from xgb_course.lessons.picture import Picture
from xgb_course.lessons.pictures import (
    bins_picture,
    blanks_picture,
    cover_picture,
    folds_picture,
    growth_picture,
    importance_picture,
    leaf_picture,
    linear_picture,
    losses_picture,
    probability_picture,
    pruning_picture,
    residuals_picture,
    reweighting_picture,
    scan_picture,
    steps_picture,
    stopping_picture,
    taylor_picture,
)

PICTURES: dict[str, Picture] = {
    "reweighting": reweighting_picture.PICTURE,
    "residuals": residuals_picture.PICTURE,
    "steps": steps_picture.PICTURE,
    "losses": losses_picture.PICTURE,
    "taylor": taylor_picture.PICTURE,
    "leaf": leaf_picture.PICTURE,
    "scan": scan_picture.PICTURE,
    "importance": importance_picture.PICTURE,
    "pruning": pruning_picture.PICTURE,
    "sigmoid": probability_picture.SIGMOID,
    "softmax": probability_picture.SOFTMAX,
    "cover": cover_picture.PICTURE,
    "blanks": blanks_picture.PICTURE,
    "bins": bins_picture.PICTURE,
    "weighted_bins": bins_picture.WEIGHTED,
    "growth": growth_picture.PICTURE,
    "stopping": stopping_picture.PICTURE,
    "folds": folds_picture.PICTURE,
    "linear": linear_picture.PICTURE,
}
