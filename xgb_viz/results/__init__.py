"""What a finished run shows: its results, one row's way through it, and how it differs from another run.

`rounds` counts the rounds that are used, so 0 is the base score alone. `row_set` is 0 for the training rows
and 1 for the first held-out set. A view that does not apply raises an `InputError` that says why.
"""
