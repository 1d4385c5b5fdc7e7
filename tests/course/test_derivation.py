"""The formulas that the lessons show, read back from the screen and checked with sympy."""

import pytest
from sympy import Symbol, diff, exp, simplify, solve, symbols

from tests.course.algebra import equations, logistic_loss
from tests.course.lessons import lesson
from xgb_course.player.frames import Parts, reels_of
from xgb_viz.text.words import Words

LEAVES = ((1, 4), (2,), (3, 5))  # the rows of each leaf of some tree
y, margin, p, g, h, f, w, G, H, LAMBDA = symbols("y ŷ p g h f w G H λ")


def shown(number, step, box=0, position=None, leaves=LEAVES):
    """The sides of each equation. Box 0 is in symbols, and box 1 has numbers."""
    reel, parts = reels_of(lesson(number).steps[step - 1], Words())["open"], Parts()
    at = reel.picture.start if position is None else reel.picture.position(position)
    return equations(parts.values[reel.frame(at, parts)["formulas"][box]], leaves)


def formula(number, step, line=0):
    return shown(number, step)[line][-1]


def same(left, right):
    return simplify(left - right) == 0


def test_the_gradient_of_the_squared_loss():
    assert same(diff(formula(4, 2), margin), formula(4, 2, 1))


def test_g_and_h_of_the_log_loss():
    sigmoid = formula(9, 2)
    assert same(sigmoid, exp(margin) / (1 + exp(margin)))
    for order, written in ((1, formula(9, 3)), (2, formula(5, 2))):
        assert same(written.subs(p, sigmoid), diff(logistic_loss(y, margin), margin, order))


def test_the_parabola_is_taylors_and_the_newton_step_reaches_its_bottom():
    ((true, parabola),) = shown(5, 3)
    derivatives = {name: diff(logistic_loss(y, margin), margin, order) for order, name in ((1, g), (2, h))}
    for order in range(3):
        assert same(*(diff(side, f, order).subs(f, 0) for side in (true, parabola.subs(derivatives))))
    assert solve(diff(parabola, f), f) == [formula(5, 4)]


def test_a_leaf_needs_only_the_two_sums():
    rows = range(1, 6)
    ((by_row, by_sums),) = shown(6, 2)
    assert same(formula(5, 5).subs({Symbol(f"f_{i}"): w for i in rows}), by_row)
    sums = {Symbol(term.upper()): sum(Symbol(f"{term}_{i}") for i in rows) for term in "gh"}
    assert same(by_row, by_sums.subs(sums))


def test_the_best_weight_and_the_depth_of_its_bowl():
    objective = formula(6, 4)
    assert same(objective, formula(6, 2) + LAMBDA * w**2 / 2)
    assert solve(diff(objective, w), w) == [formula(6, 5)]
    assert same(objective.subs(w, formula(6, 5)), formula(6, 7))


def test_the_gain_is_twice_the_fall_in_the_structure_score():
    def lowest(side):
        return formula(6, 7).subs({G: Symbol(f"G{side}"), H: Symbol(f"H{side}")})

    assert same(formula(7, 2), -2 * lowest(""))
    assert same(formula(7, 3), 2 * (lowest("") - lowest("_L") - lowest("_R")))


def test_g_and_h_of_the_poisson_loss():
    for line in (0, 1):
        written = formula(20, 5, line).subs(Symbol("μ"), exp(margin))
        assert same(written, diff(exp(margin) - y * margin, margin, line + 1))


def test_adaboosts_alpha_is_the_line_search_of_the_exponential_loss():
    e, alpha = symbols("e α")
    slope = diff(e * exp(alpha) + (1 - e) * exp(-alpha), alpha).subs(alpha, formula(1, 3))
    assert [abs(slope.subs(e, each).evalf()) < 1e-12 for each in (0.125, 0.4)] == [True, True]


@pytest.mark.parametrize(("number", "step"), [(9, 3), (5, 2), (5, 4), (6, 2), (6, 7), (7, 3), (1, 3)])
def test_the_numbers_add_up_at_every_position_of_the_controls(number, step):
    results = set()
    positions = range(lesson(number).steps[step - 1].picture.position_count)
    for position in positions:
        for *_, working, result in shown(number, step, 1, position):
            assert float(working) == pytest.approx(float(result), rel=1e-3)
            results.add(result)
    assert len(results) > len(positions) / 3


@pytest.mark.parametrize("number", [4, 9, 5, 6, 8])
def test_chinese_shows_the_same_formulas(number):
    english, chinese = ([(s.formula, s.numbers) for s in lesson(number, each).steps] for each in ("en", "zh"))
    assert english == chinese
