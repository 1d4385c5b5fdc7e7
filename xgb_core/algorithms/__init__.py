"""What each algorithm supplies to the one loop and the one grower.

                 a tree is fitted to    a split is scored by    a leaf holds       a tree counts
    XGBoost      g and h                the structure score     −G / (H + λ)       η
    GBDT         the negative gradient  squared error           a line search      η
    AdaBoost     the reweighted labels  weighted error          a vote, ±1         α

The residual boosting tree is GBDT with squared error, started from 0.
"""

from xgb_core.algorithms.adaboost import AdaBoost
from xgb_core.algorithms.common import Algorithm
from xgb_core.algorithms.gbdt import GBDT
from xgb_core.algorithms.xgb import XGBoost
from xgb_core.inputs.problem import Problem

__all__ = ["AdaBoost", "Algorithm", "algorithm_for"]


def algorithm_for(problem: Problem) -> Algorithm:
    kinds = {"xgboost": XGBoost, "gbdt": GBDT, "residual": GBDT, "adaboost": AdaBoost}
    return kinds[problem.params.algorithm](problem)
