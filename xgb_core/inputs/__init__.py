"""From what a user passes to `fit` to a checked, numeric problem."""
