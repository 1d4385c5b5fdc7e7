"""Models that other libraries trained. None of those libraries is imported, and no pickle is ever loaded.

    opened_model.py   what every reader makes, and how a user's table is matched with its features
    file_trees.py     from a library's nodes to ours, with the checks that every reader needs
    model_rows.py     an opened model as a trace, with any rows or with none
    lightgbm_reader.py, sklearn_trees.py, sklearn_histograms.py   one reader for each layout

xgboost's reader is in io/xgboost/, beside its replay, and io/any_model.py chooses among them all.
"""
