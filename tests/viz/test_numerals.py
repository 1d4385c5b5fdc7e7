from decimal import Decimal

import numpy as np
import pytest

from xgb_viz.text.numerals import (
    addends,
    cell_numeral,
    cut_numeral,
    distinct_numerals,
    inequality,
    numeral,
    read,
)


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


def test_each_figure_of_a_sum_is_only_rounded_and_the_sign_says_whether_they_add_up():
    random, signs = np.random.default_rng(0), set()
    for _ in range(500):
        terms = random.normal(size=random.integers(2, 9)) * 10.0 ** random.integers(-14, 6)
        shown, total, sign = addends(terms.tolist())
        exact = [Decimal(each.replace("−", "-")) for each in (*shown, total)]
        assert (sum(exact[:-1]) == exact[-1]) == (sign == "=")
        half_a_unit = 0.5001 * 10.0 ** min(each.as_tuple().exponent for each in exact if each)
        assert list(map(float, exact)) == pytest.approx([*terms, terms.sum()], abs=half_a_unit, rel=0)
        assert half_a_unit < 1e-3 * max(*abs(terms), abs(terms.sum()))
        signs.add(sign)
    assert signs == {"=", "≈"}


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
    assert distinct_numerals(1.00001, 1.00002) == ("1.00001", "1.00002")
    assert distinct_numerals(1 / 3, 1 / 3) == ("0.3333", "0.3333")


def test_equal_terms_stay_equal():
    assert addends([2 / 3, 2 / 3]) == (["0.6667", "0.6667"], "1.3333", "≈")


def test_a_threshold_a_rounding_above_a_value_takes_that_value_in():
    column = np.float32([0.81, 0.82, 0.83])
    assert inequality(float(np.nextafter(column[1], 1)), column) == "≤ 0.82"
    assert inequality(float(column[1]), column) == "< 0.82"
