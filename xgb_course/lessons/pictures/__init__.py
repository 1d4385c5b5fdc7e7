"""The pictures, under the names that lesson files call them by."""

from dataclasses import replace

from xgb_course.lessons.column_words import translated
from xgb_course.lessons.example import Example
from xgb_course.lessons.picture import Picture, Position, View
from xgb_course.lessons.pictures import (
    algorithm_picture,
    bins_picture,
    blanks_picture,
    categories_picture,
    contributions_picture,
    counts_picture,
    cover_picture,
    ensembles_picture,
    folds_picture,
    growth_picture,
    importance_picture,
    leaf_picture,
    linear_picture,
    losses_picture,
    monotone_picture,
    one_tree_picture,
    probability_picture,
    pruning_picture,
    residuals_picture,
    reweighting_picture,
    scan_picture,
    shapley_picture,
    steps_picture,
    stopping_picture,
    taylor_picture,
    tuning_picture,
)
from xgb_viz.text.words import Words


def with_translated_run(picture: Picture) -> Picture:
    """Step through then names the columns as the lesson did."""

    def show(example: Example, at: Position, words: Words, hidden: bool) -> View:
        view = picture.show(example, at, words, hidden)
        return replace(view, run=translated(view.run, words))

    return replace(picture, show=show)


BY_NAME = {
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
    "one_tree": one_tree_picture.PICTURE,
    "ensembles": ensembles_picture.PICTURE,
    "algorithm": algorithm_picture.PICTURE,
    "categories": categories_picture.PICTURE,
    "tuning": tuning_picture.PICTURE,
    "monotone": monotone_picture.PICTURE,
    "counts": counts_picture.PICTURE,
    "shapley": shapley_picture.PICTURE,
    "contributions": contributions_picture.PICTURE,
}
PICTURES = {name: with_translated_run(picture) for name, picture in BY_NAME.items()}
