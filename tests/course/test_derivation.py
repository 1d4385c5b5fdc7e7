"""The lines that lessons 5 to 7 show, checked with sympy. Each line must follow from those before it."""

from functools import cache

import pytest
from sympy import Rational, Symbol, diff, exp, expand, simplify, solve, symbols

from tests.course.algebra import equations, logistic_loss
from tests.course.lessons import lesson

LEAVES = ((1, 4), (2,), (3, 5))  # the rows of each leaf of some tree
ROWS = {row: j for j, leaf in enumerate(LEAVES, 1) for row in leaf}
OMEGA, LAMBDA, GAMMA, T = symbols("Ω λ γ T")


@cache
def lines(number):
    return [equations(line.formula, LEAVES) for line in lesson(number).derivation]


def sides(number, line, equation=0):
    return lines(number)[line - 1][equation]


def same(left, right):
    return simplify(left - right) == 0


def test_the_objective_is_the_loss_of_the_additive_model_plus_the_papers_penalty():
    after, additive = sides(5, 1)
    assert (after, additive) == (Symbol("ŷ_1(t)"), Symbol("ŷ_1(t−1)") + Symbol("f_1"))
    name, omega = sides(5, 2)
    assert name == OMEGA
    assert same(omega, GAMMA * T + LAMBDA * sum(w**2 for w in symbols("w_1:4")) / 2)
    margins = {i: Symbol(f"ŷ_{i}(t−1)") + Symbol(f"f_{i}") for i in ROWS}
    assert sides(5, 3)[1] == sum(logistic_loss(Symbol(f"y_{i}"), margins[i]) for i in ROWS) + OMEGA


def test_g_and_h_are_the_derivatives_and_the_parabola_is_taylors():
    y, p, f = symbols("y_1 p_1 f_1")
    margin = Symbol("ŷ_1(t−1)")
    derivatives = {}
    for order, written in ((1, "∂l/∂ŷ"), (2, "∂2l/∂ŷ2")):
        name, definition, formula = sides(5, 4, order - 1)
        derivatives[name] = formula.subs(p, 1 / (1 + exp(-margin)))
        assert definition == Symbol(written)
        assert same(derivatives[name], diff(logistic_loss(y, margin), margin, order))
    true, parabola = sides(5, 5)
    for order in range(3):
        assert same(*(diff(side, f, order).subs(f, 0) for side in (true, parabola.subs(derivatives))))
    assert diff(parabola, f, 3) == 0
    assert solve(diff(parabola, f), f) == [sides(5, 7)[1]]


def test_q_is_the_sum_of_the_parabolas_without_their_constants():
    parabolas = sum(equations(lesson(5).derivation[4].formula, LEAVES, row)[0][1] for row in ROWS)
    constant = parabolas.subs({Symbol(f"f_{i}"): 0 for i in ROWS})
    assert expand(sides(5, 6)[1] - (parabolas - constant + OMEGA)) == 0


def test_grouping_by_leaf_changes_nothing():
    shared = {Symbol(f"f_{i}"): Symbol(f"w_{j}") for i, j in ROWS.items()}
    by_row, by_leaf = sides(6, 1)
    assert same(by_row.subs(shared), by_leaf)
    sums = {
        Symbol(f"{term.upper()}_{j}"): sum(Symbol(f"{term}_{i}") for i in leaf)
        for j, leaf in enumerate(LEAVES, 1)
        for term in "gh"
    }
    assert [sums[name] for name, _ in lines(6)[1]] == [total for _, total in lines(6)[1]]
    assert same(sides(5, 6)[1].subs(OMEGA, sides(5, 2)[1]).subs(shared), sides(6, 3)[1].subs(sums))


def test_the_best_weights_give_the_structure_score():
    q, weights = sides(6, 3)[1], symbols("w_1:4")
    best = solve([diff(q, w) for w in weights], weights)
    assert sides(6, 4)[0] == Symbol("∂Q/∂wj")
    assert same(sides(6, 4)[1], diff(q, weights[0]))
    star, formula = sides(6, 5)
    assert same(formula, best[weights[0]])
    own_parabola, lowest = sides(6, 6)
    assert same(own_parabola.subs(star, weights[0]), q - q.subs(weights[0], 0))
    assert same(own_parabola.subs(star, formula), lowest)
    assert same(sides(6, 7)[1], q.subs(best))


def test_the_gain_is_the_fall_in_the_structure_score():
    def structure_score(*suffixes):
        (score,) = equations(lesson(6).derivation[6].formula, [()] * len(suffixes))
        names = {f"{sum_}_{j}": sum_ + suffix for j, suffix in enumerate(suffixes, 1) for sum_ in "GH"}
        return score[1].subs({Symbol(old): Symbol(new) for old, new in names.items()} | {T: len(suffixes)})

    assert lines(7)[0] == [[Symbol(name), Symbol(f"{name}_L") + Symbol(f"{name}_R")] for name in "GH"]
    assert same(sides(7, 2)[1], structure_score(""))
    assert same(sides(7, 3)[1], structure_score("_L", "_R"))
    defined = dict(sides(7, line) for line in (2, 3, 5))
    for line in (4, 6):
        assert same(*(side.subs(defined) for side in sides(7, line)))


def values(**by_name):
    """A list gives name_1, name_2 and so on."""
    found = {}
    for name, value in by_name.items():
        many = isinstance(value, list)
        found |= {f"{name}_{i}": each for i, each in enumerate(value, 1)} if many else {name: value}
    return {Symbol(name): value for name, value in found.items()}


# Worked by hand. Lesson 5 has y = 0, 0, 1, 1 at p = ½, so its leaves are ∓1/(½ + 1).
# Lessons 6 and 7 have y = 2, 4, 3, 9, 8, 10 at their mean.
W = Rational(2, 3)
EXAMPLES = {
    5: (
        ((1, 2), (3, 4)),
        values(y=[0, 0, 1, 1], p=[0.5] * 4, g=[0.5, 0.5, -0.5, -0.5], h=[0.25] * 4, f=[-W, -W, W, W])
        | {Symbol(f"ŷ_{i}(t−1)"): 0 for i in range(1, 5)}
        | values(w=[-W, W], T=2, γ=0, λ=1, Ω=W**2),
    ),
    6: (
        ((1, 2, 3), (4, 5, 6)),
        values(g=[4, 2, 3, -3, -2, -4], h=[1] * 6, G=[9, -9], H=[3, 3], T=2, γ=0, λ=3),
    ),
    7: (
        ((1, 2, 3), (4, 5, 6)),
        values(G=0, H=6, G_L=9, H_L=3, G_R=-9, H_R=3, γ=0, λ=0) | {Symbol("Q_1∗"): 0, Symbol("Q_2∗"): -27},
    ),
}


@pytest.mark.parametrize("number", EXAMPLES)
def test_the_numbers_beside_each_line_are_that_line_for_the_example(number):
    leaves, example = EXAMPLES[number]
    for line in lesson(number).derivation:
        general, filled = (equations(markup, leaves, row=3) for markup in (line.formula, line.numbers))
        for formula, numbers in zip(general, filled, strict=True):
            for side in numbers[numbers[0].is_Symbol :]:
                miss = (formula[-1].subs(example) - side).evalf().expand()
                assert max(map(abs, miss.as_coefficients_dict().values())) < 1e-3, line.says


@pytest.mark.parametrize("number", EXAMPLES)
def test_chinese_shows_the_same_formulas(number):
    english, chinese = ([line[1:] for line in lesson(number, each).derivation] for each in ("en", "zh"))
    assert english == chinese
