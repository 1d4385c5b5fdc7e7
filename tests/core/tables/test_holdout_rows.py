"""Links and saved runs depend on which rows are held out, so those stay scikit-learn's."""

from math import ceil

import numpy as np
from sklearn.model_selection import train_test_split

from xgb_core.inputs.holdout import held_out_rows


def test_the_rows_are_those_of_train_test_split():
    chance, stratified = np.random.default_rng(0), 0
    for _ in range(400):
        count, share = int(chance.integers(2, 150)), chance.choice([0.05, 0.2, 0.25, 0.5, 0.9])
        classes = chance.integers(chance.integers(1, 12), size=count)
        size, counts = min(ceil(share * count), count - 1), np.unique_counts(classes).counts
        options = {"test_size": size, "random_state": 0}
        assert list(held_out_rows(None, count, share)) == sorted(train_test_split(range(count), **options)[1])
        even = counts.min() > 1 and len(counts) <= min(size, count - size)
        kept, held = train_test_split(range(count), stratify=classes if even else None, **options)
        expected = sorted(row for row in held if classes[row] in classes[kept])
        assert list(held_out_rows(classes, count, share)) == expected
        stratified += even
    assert 100 < stratified < 350
