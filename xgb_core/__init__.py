from xgb_core.support.errors import InputError, Notice
from xgb_core.tables.datasets import load_dataset

__all__ = ["InputError", "Notice", "load_dataset"]
