from decimal import Decimal

import numpy as np
import pytest

from xgb_viz.text.numerals import addends, apart, cell_numeral, cut_numeral, inequality, numeral, read


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (120.3333, "120.3"),
        (-0.30000001, "−0.3"),
        (-0.0, "0"),
        (423405.2, "423405"),
        (1.5e-7, "1.5e−7"),
        (100, "100"),
    ],
)
def test_few_digits(value, shown):
    assert numeral(value) == shown


def test_a_shown_sum_adds_up_and_each_term_is_near_its_value():
    random = np.random.default_rng(0)
    for _ in range(500):
        terms = random.normal(size=random.integers(2, 9)) * 10.0 ** random.integers(-4, 6)
        shown, total = addends(terms.tolist())
        exact = [Decimal(each.replace("−", "-")) for each in (*shown, total)]
        assert sum(exact[:-1]) == exact[-1]
        assert list(map(read, shown)) == pytest.approx(terms, abs=1e-3 * max(*abs(terms), abs(terms.sum())))


def test_a_shown_threshold_parts_the_shown_values_as_the_real_one_does():
    random = np.random.default_rng(0)
    for _ in range(500):
        column = np.unique(
            np.float32(random.normal() * 100 + random.normal(size=6) * 10.0 ** random.integers(-5, 3))
        )
        for threshold in (*(column[1:] + column[:-1]) / 2, *column):
            cut = read(cut_numeral(threshold, column))
            assert [read(cell_numeral(value)) < cut for value in column] == (column < threshold).tolist()


def test_numbers_that_differ_look_different():
    assert apart(1.00001, 1.00002) == ("1.00001", "1.00002")
    assert apart(1 / 3, 1 / 3) == ("0.3333", "0.3333")


def test_equal_terms_stay_equal():
    assert addends([2 / 3, 2 / 3]) == (["0.6667", "0.6667"], "1.3334")


def test_a_threshold_a_rounding_above_a_value_takes_that_value_in():
    column = np.float32([0.81, 0.82, 0.83])
    assert inequality(float(np.nextafter(column[1], 1)), column) == "≤ 0.82"
    assert inequality(float(column[1]), column) == "< 0.82"
