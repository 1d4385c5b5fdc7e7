"""The trace as programs get it. Writing files belongs here, since the records know nothing of formats."""

import warnings
from dataclasses import fields, replace
from typing import Self

import pandas as pd

from xgb_core import trace
from xgb_core.api.drawable_trees import drawable_trees
from xgb_core.api.trees_frame import trees_frame
from xgb_core.inputs.problem import Problem
from xgb_core.io.saved_runs import read_run, run_bytes
from xgb_core.io.xgboost import model_notices, save_xgboost
from xgb_core.support.user_files import FilePath, write_whole


class Trace(trace.Trace):
    """The record of a run: its model, its rows and everything that training worked out."""

    @classmethod
    def of(cls, recorded: trace.Trace) -> Self:
        parts = {field.name: getattr(recorded, field.name) for field in fields(recorded)}
        parts["model"] = replace(recorded.model, trees=drawable_trees(recorded.model, recorded))
        return cls(**parts)

    def to_frame(self) -> pd.DataFrame:
        """One line for each node, as `Booster.trees_to_dataframe`, followed by our own columns."""
        return trees_frame(self.trees)

    def save(self, path: FilePath) -> None:
        """Write the table, the settings and the trees as one file, which `xgb_core.load` opens."""
        write_whole(path, run_bytes(self))

    def save_xgboost(self, path: FilePath) -> None:
        """Write a model that xgboost loads and predicts the same from: JSON, or UBJ for a .ubj name."""
        save_xgboost(self, path)
        for notice in model_notices(self):
            warnings.warn(notice, stacklevel=2)


def load(source: FilePath | bytes) -> Trace:
    """Open a run that `trace.save`, the app or `boostlab train` saved, from its path or its bytes."""
    return Trace.of(read_run(source))


def warn_of(problem: Problem) -> None:
    """Call it from a public function, so that the warning points at that function's caller."""
    for notice in problem.notices:
        warnings.warn(notice, stacklevel=3)
