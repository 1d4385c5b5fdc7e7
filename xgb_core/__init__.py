"""Boosting from scratch, with a record of everything that it does.

The files at this level are the algorithm. Read them in this order:

    boost.py            the loop: gradients, a tree, an update
    loss.py             what is minimised, and its derivatives g and h
    gain.py             the best weight for a leaf, and what a split gains
    split.py            the search for a node's best split, among the cuts that lineup.py offers
    grow.py             growing one tree and pruning it
    algorithms/xgb.py   how XGBoost hands those formulas to the loop and the grower

Then, as you need them:

    tree.py, link.py, params.py   a tree's nodes; from a margin to a prediction; the settings
    algorithms/                   what GBDT and AdaBoost do differently
    objectives/                   more losses
    extensions/                   missing values, bins, sampling, categories, constraints, the linear booster

The rest is not the algorithm: inputs/ checks a table and its settings, trace/ records a run, io/ reads and
writes files, and api/ holds what programs call.

The short names are those of Chen and Guestrin, "XGBoost: A Scalable Tree Boosting System" (2016):

    y       a row's label
    margin  the model's raw output for a row: the base margin plus one leaf of every tree
    g, h    the first and second derivative of a row's loss at its margin
    G, H    the sums of g and h over a node's rows
    w       a leaf's weight; the leaf adds η·w to the margin
    η       eta, the share of each step that is taken
    λ, α    reg_lambda and reg_alpha, the L2 and L1 penalties on w
    γ       gamma, the least gain that a split must bring

Why float32? Two splits often part the rows in the same way, and then rounding picks the winner. To grow
the library's trees we round where it does: features, margins, g, h, weights and gains are float32, while
the sums G and H are float64. The ancestors have no library to match, and keep their margins in float64.
"""

from typing import TYPE_CHECKING

from xgb_core.support.errors import InputError, Notice
from xgb_core.support.lazy_names import lazy_names

if TYPE_CHECKING:
    from xgb_core.api.estimators import BoostingClassifier, BoostingRegressor
    from xgb_core.api.fit_and_cv import cv, fit
    from xgb_core.api.other_models import from_xgboost, load_model
    from xgb_core.api.public_trace import Trace, load
    from xgb_core.io.tables.datasets import load_dataset
    from xgb_core.io.tables.reader import read_table

__all__ = [
    "BoostingClassifier",
    "BoostingRegressor",
    "InputError",
    "Notice",
    "Trace",
    "cv",
    "fit",
    "from_xgboost",
    "load",
    "load_dataset",
    "load_model",
    "read_table",
]

__getattr__, __dir__ = lazy_names(
    __name__,
    {
        "api.estimators": ["BoostingClassifier", "BoostingRegressor"],
        "api.fit_and_cv": ["cv", "fit"],
        "api.other_models": ["from_xgboost", "load_model"],
        "api.public_trace": ["Trace", "load"],
        "io.tables.datasets": ["load_dataset"],
        "io.tables.reader": ["read_table"],
    },
)
