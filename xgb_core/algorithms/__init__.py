"""What each algorithm supplies to the one loop and the one grower.

                 a tree is fitted to    a split is scored by    a leaf holds       a tree counts
    XGBoost      g and h                the structure score     −G / (H + λ)       η
    GBDT         the negative gradient  squared error           a line search      η
    AdaBoost     the reweighted labels  weighted error          +1 or −1           η times its vote α

The residual boosting tree is GBDT with squared error, started from 0.
"""

from xgb_core.algorithms.adaboost import AdaBoost
from xgb_core.algorithms.algorithm import Algorithm
from xgb_core.algorithms.gbdt import GBDT, ResidualTrees
from xgb_core.algorithms.xgb import XGBoost

__all__ = ["ALGORITHMS", "GBDT", "AdaBoost", "Algorithm", "ResidualTrees", "XGBoost"]

ALGORITHMS: dict[str, type[Algorithm]] = {
    each.name: each for each in (XGBoost, GBDT, ResidualTrees, AdaBoost)
}
