from xgb_core.support.errors import InputError, Notice

__all__ = ["InputError", "Notice"]
