"""Files and other libraries: tables, saved runs and xgboost's models. Each format has one reader."""
