"""The made-up ice-cream kiosk that runs through the course: eight days to work by hand, and whole summers."""

from functools import cache
from typing import Any

import numpy as np

from xgb_core.objectives import Logistic, SquaredError
from xgb_core.support.arrays import Floats
from xgb_course.lessons.example import BY_HAND, Example

# Sorted from cool to hot. The lessons quote these numbers, and what follows from them.
DAYS: dict[str, tuple[Any, ...]] = {
    "temperature": (16, 18, 20, 22, 24, 26, 28, 30),
    "weather": ("rain", "wind", "rain", "cloud", "sun", "wind", "cloud", "sun"),
    "warm": (0, 0, 0, 0, 1, 1, 1, 1),
    "weekend": (0, 0, 1, 1, 0, 0, 1, 1),
    "visitors": (100, 300, 200, 400, 700, 500, 600, 800),
    "sales": (3, 5, 4, 8, 13, 11, 17, 19),
    "queue": (0, 0, 0, 1, 1, 0, 1, 1),
    "cakes": (0, 0, 0, 2, 3, 2, 4, 5),
    "flavour": ("nut",) * 4 + ("mint",) * 2 + ("lime",) * 2,
}
YES_OR_NO = ("warm", "weekend")
UNCOUNTED = (5, 8)  # the days on which the visitors' counter jammed
NEW_SALES = (5, 3, 6, 6, 11, 14, 18, 17)  # on eight later days, with the same temperatures
COOLEST, HOTTEST = 12, 34


def eight_days(*columns: str, **params: Any) -> Example:
    """The last column is the target."""
    return Example(tuple((name, DAYS[name]) for name in columns)).with_params(**params)


SALES = eight_days("temperature", "sales", objective=SquaredError.name, n_estimators=5, **BY_HAND)
QUEUE = eight_days("temperature", "queue", objective=Logistic.name, n_estimators=5, **BY_HAND)


def usual_sales(temperature: Floats) -> Floats:
    """The true curve, around which a summer's sales are scattered."""
    return 3.5 + 15 / (1 + np.exp((24.5 - temperature) / 2.2))


@cache
def summer_days(count: int, seed: int) -> dict[str, Floats]:
    """`RandomState` gives the same numbers in every version of numpy, so the lessons' text stays true."""
    random = np.random.RandomState(seed)
    temperature = random.uniform(COOLEST, HOTTEST, count).round(1)
    weekend, rain = random.binomial(1, 2 / 7, count), random.binomial(1, 0.2, count)
    wind, date = random.uniform(0, 30, count).round(), random.randint(1, 31, count)
    effect = 1 + 0.25 * (weekend - 2 / 7) - 0.25 * (rain - 0.2) - 0.008 * (wind - 15)
    sales = np.maximum(usual_sales(temperature) * effect + random.normal(0, 1.7, count), 0).round(1)
    return {
        "temperature": temperature,
        "weekend": weekend,
        "rain": rain,
        "wind": wind,
        "date": date,
        "sales": sales,
    }


def summer(
    count: int, seed: int, features: tuple[str, ...] = ("temperature",), held_out: float = 0
) -> Example:
    days = summer_days(count, seed)
    columns = tuple((name, tuple(days[name].tolist())) for name in (*features, "sales"))
    return Example(columns, held_out=held_out).with_params(objective=SquaredError.name)


# Half of its days are kept out of training. Step through speaks of residuals, as the first lessons do.
SUMMER = summer(120, 24, held_out=0.5).with_params(algorithm="gbdt", max_depth=2)
