from xgb_core.support.errors import InputError, Notice
from xgb_core.tables.datasets import load_dataset
from xgb_core.tables.reader import read_table

__all__ = ["InputError", "Notice", "load_dataset", "read_table"]
