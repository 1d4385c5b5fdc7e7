"""The bundled data sets, as `assets/datasets/index.toml` describes them."""

import tomllib
from dataclasses import dataclass
from typing import Any

import pandas as pd

from xgb_core.support.assets import asset
from xgb_core.support.errors import InputError


@dataclass(frozen=True)
class Dataset:
    name: str
    file: str  # its last column is the target
    params: dict[str, Any]  # for `fit`: settings that make a good first picture
    held_out: float  # the share of rows to keep for validation
    credit: str
    licence: str
    algorithm: str = "xgboost"  # what its textbook teaches with it; `params` suit XGBoost too


DATASETS: dict[str, Dataset] = {
    name: Dataset(name, **entry)
    for name, entry in tomllib.loads(asset("datasets", "index.toml").read_text("utf-8")).items()
}


def load_dataset(name: str) -> tuple[pd.DataFrame, pd.Series]:
    """The features and the target of a bundled data set, such as "penguins"."""
    if not isinstance(name, str) or name not in DATASETS:
        raise InputError("unknown_dataset", name=str(name), names=", ".join(DATASETS))
    table = pd.read_csv(asset("datasets", DATASETS[name].file))
    target = table.pop(table.columns[-1])
    return table, target
