"""The Check against xgboost page."""
