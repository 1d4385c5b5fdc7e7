"""The settings of a run, under xgboost's names. inputs/parameters.py says which values each may take."""

from dataclasses import dataclass

from xgb_core.loss import Loss, SquaredError
from xgb_core.objectives import LOSSES, metrics_of


@dataclass(frozen=True)
class Params:
    """Every setting of a run, checked and filled in. docs/python.md says which defaults are ours."""

    algorithm: str = "xgboost"
    objective: str = SquaredError.name
    booster: str = "gbtree"
    n_estimators: int = 100  # the number of rounds
    max_depth: int = 6
    eta: float = 0.3  # η
    reg_lambda: float = 1.0  # λ
    gamma: float = 0.0  # γ
    reg_alpha: float = 0.0  # α
    min_child_weight: float = 1.0  # the least H on each side of a split
    max_delta_step: float = 0.0
    base_score: float | tuple[float, ...] | None = None

    # The rest can wait for a second reading. These belong to particular losses:
    scale_pos_weight: float = 1.0
    quantile_alpha: float = 0.5
    huber_slope: float = 1.0
    tweedie_variance_power: float = 1.5

    # Bins, and the order of growth:
    tree_method: str = "exact"
    max_bin: int = 256
    grow_policy: str = "depthwise"
    max_leaves: int = 0

    # Categories and constraints:
    enable_categorical: bool = False
    max_cat_to_onehot: int = 4
    max_cat_threshold: int = 64
    monotone_constraints: str = ""  # such as "age:1,bmi:-1"
    interaction_constraints: str = ""  # such as "age:bmi,bp:s1"

    # Sampling:
    subsample: float = 1.0
    colsample_bytree: float = 1.0
    colsample_bylevel: float = 1.0
    colsample_bynode: float = 1.0
    seed: int = 0

    # GBDT's limits, under scikit-learn's names:
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    min_impurity_decrease: float = 0.0

    # Measuring, and stopping early:
    eval_metric: tuple[str, ...] = ("rmse",)
    early_stopping_rounds: int = 0

    @property
    def loss_type(self) -> type[Loss]:
        return LOSSES[self.objective]

    @property
    def task(self) -> str:
        return self.loss_type.task

    @property
    def metrics(self) -> tuple[str, ...]:
        """The metrics that make sense for this run."""
        return metrics_of(self.loss_type)

    @property
    def linear(self) -> bool:
        return self.booster == "gblinear"

    @property
    def prunes(self) -> bool:
        """Exact grows first and prunes afterwards. Hist and approx refuse a weak split at once."""
        return self.gamma > 0 and self.tree_method == "exact"

    @property
    def samples(self) -> bool:
        return min(self.subsample, self.colsample_bytree, self.colsample_bylevel, self.colsample_bynode) < 1
