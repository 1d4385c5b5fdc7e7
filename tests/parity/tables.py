import numpy as np
import pandas as pd

ODD_NAMES = [
    "floor area",
    'size 15"',
    "age [yr]",
    "age (yr)",
    "x<5",
    "R&D <b>",
    r"a\N",
    "a\tb\x08",
    "面积（㎡）",
]
ODD_VALUES = ["NA", "007", '"""', "a\\", "line\nbreak\r", "[是]", " x, y", None]


def odd_table(rows=120):
    """Names and values that break quoting, with blanks in every column."""
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.normal(size=(rows, len(ODD_NAMES))), columns=ODD_NAMES)
    y = X.sum(axis=1)
    X = X.mask(random.random(X.shape) < 0.1)
    codes = random.integers(len(ODD_VALUES), size=rows)
    X.insert(2, "kind <1>", np.array(ODD_VALUES, dtype=object)[codes])
    X["ok"] = random.random(rows) < 0.5
    return X, np.where(y + 3 * (codes % 2) + X["ok"] > 2, "是", "否")
