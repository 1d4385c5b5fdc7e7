"""Keys are read back from their HTML, and checked from nothing but what the sheet prints."""

import hashlib
import json
import math
import re
from fractions import Fraction
from functools import cache
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
import pytest

from xgb_core import InputError
from xgb_course.worksheets import KINDS, LARGEST_SEED, worksheet_html
from xgb_course.worksheets.exercise import exercise

SEEDS = 200
PRINTED = 6e-4  # half a unit in the third decimal, and float32


class Key(NamedTuple):
    text: str
    X: np.ndarray
    y: np.ndarray
    rows: list  # for each round, the columns of the table of rows
    cuts: list  # for each round, the figures by (column, threshold)
    stumps: list  # for each round, the best cut and the four figures of the leaves
    new: np.ndarray
    outcome: list
    trees: list  # for each round, the text of its diagram


def pages(html):
    return list(ElementTree.fromstring(html[html.index("<body") : html.index("</html>")].replace("<br>", "")))


def text_of(element):
    return "".join(element.itertext())


def figure(element):
    return Fraction(text_of(element).replace("−", "-"))


def cut_of(element):
    name, threshold = text_of(element).split(" < ")
    return "ab".index(name), float(threshold)


def read_key(page, worked):
    lines = [[figure(cell) for cell in line] for line in page.find("table")[2:]]
    table, width = np.array(lines, dtype=object), (len(lines[0]) - 4) // 2
    rounds, last = page.findall("div[@class='round']"), page[-1]
    blanks = [part.findall(".//span[@class='blank answer']") for part in (*rounds, last)]
    return Key(
        text_of(page),
        table[:, 1:3].astype(float),
        table[:, 3],
        [table[:, 4 : 4 + width].T, table[:, 4 + width :].T],
        [{cut_of(line[0]): [*map(figure, line[1:])] for line in part[0][1:]} for part in rounds],
        [(cut_of(found[0]), [*map(figure, found[1:])]) for found in blanks[:2]],
        np.array([re.search(r"a = (\d), b = (\d)", last.text).groups()], dtype=float),
        [*map(figure, blanks[2])],
        [text_of(tree) for tree in worked.findall("figure")],
    )


@cache
def keys(kind):
    found = pages(worksheet_html(kind, 0, key=True, students=SEEDS))
    return [read_key(page, worked) for page, worked in zip(found[::2], found[1::2], strict=True)]


def assert_printed(printed, true):
    np.testing.assert_allclose(np.array(printed, dtype=float), true, rtol=1e-5, atol=PRINTED)


@pytest.mark.parametrize("kind", ["regression", "classification"])
def test_keys_agree_with_xgboost(kind):
    xgboost = pytest.importorskip("xgboost")
    for key in keys(kind):
        eta, lam = map(float, re.search(r"η = ([\d.]+), λ = (\d+(?:\.\d+)?)", key.text).groups())
        params = {"eta": eta, "lambda": lam, "max_depth": 1, "min_child_weight": 0, "tree_method": "exact"}
        if kind == "classification":
            params |= {"objective": "binary:logistic", "base_score": 0.5}
        y = key.y.astype(float)
        matrix = xgboost.DMatrix(key.X, y, nthread=1)
        booster = xgboost.train(params | {"nthread": 1}, matrix, 2)
        before = np.full(len(y), y.mean() if kind == "regression" else 0.5)
        for i, dump in enumerate(booster.get_dump(with_stats=True, dump_format="json")):
            tree, (best, leaves) = json.loads(dump), key.stumps[i]
            assert best == (int(tree["split"][1:]), tree["split_condition"])
            assert "{} < {}".format("ab"[best[0]], best[1]) in key.trees[i]
            assert_printed(key.cuts[i][best][-1], tree["gain"])
            assert_printed(leaves, [leaf["leaf"] / share for leaf in tree["children"] for share in (eta, 1)])
            g, h = before - y, np.ones(len(y)) if kind == "regression" else before * (1 - before)
            margin, before = (booster[: i + 1].predict(matrix, output_margin=raw) for raw in (True, False))
            assert_printed(key.rows[i], [g, h, margin, before][: len(key.rows[i])])
            for (column, threshold), printed in key.cuts[i].items():
                left = key.X[:, column] < threshold
                GL, HL, GR, HR = g[left].sum(), h[left].sum(), g[~left].sum(), h[~left].sum()
                gain = GL**2 / (HL + lam) + GR**2 / (HR + lam) - (GL + GR) ** 2 / (HL + HR + lam)
                assert_printed(printed, [GL, HL, GR, HR, gain])
        new = [booster.predict(xgboost.DMatrix(key.new), output_margin=raw)[0] for raw in (True, False)]
        assert_printed(key.outcome, new[: len(key.outcome)])


def test_adaboost_keys_agree_with_a_search_in_exact_fractions():
    for key in keys("adaboost"):
        weights, total = np.full(len(key.y), Fraction(1, len(key.y))), np.zeros(len(key.y) + 1)
        points = np.vstack([key.X, key.new])
        for i in range(2):
            stumps = {
                (column, low + 0.5, sign): np.where(points[:, column] < low + 0.5, sign, -sign)
                for column in (0, 1)
                for low in range(5)  # the ends give the stumps that vote alike for every row
                for sign in (1, -1)
            }
            errors = {stump: sum(weights[votes[:-1] != key.y]) for stump, votes in stumps.items()}
            best, second = sorted(errors, key=errors.get)[:2]
            e, votes = errors[best], stumps[best]
            assert 0 < e < errors[second]
            alpha = math.log((1 - e) / e) / 2
            total += alpha * votes
            assert key.stumps[i][0] == best[:2]
            assert key.cuts[i][best[:2]][-1] == e
            assert_printed(key.stumps[i][1], np.array([1, alpha, -1, -alpha]) * best[2])
            assert key.rows[i][:2].tolist() == [weights.tolist(), votes[:-1].tolist()]
            assert_printed(key.rows[i][2], total[:-1])
            for (column, threshold), printed in key.cuts[i].items():
                left = key.X[:, column] < threshold
                sums = [sum(weights[side & (key.y == label)]) for side in (left, ~left) for label in (1, -1)]
                assert printed == [*sums, min(sums[:2]) + min(sums[2:])]
            weights = np.where(votes[:-1] == key.y, weights / (2 * (1 - e)), weights / (2 * e))
        assert_printed(key.outcome, [total[-1], np.sign(total[-1])])


@pytest.mark.parametrize("kind", KINDS)
def test_tables_are_small_friendly_distinct_and_without_ties(kind):
    assert {len(key.y) for key in keys(kind)} == {6, 7, 8}
    assert len({(key.X.tobytes(), *key.y) for key in keys(kind)}) == SEEDS
    for key in keys(kind):
        assert key.stumps[0][0] != key.stumps[1][0]
        for cuts in key.cuts:
            assert len(cuts) == sum(len(set(column)) - 1 for column in key.X.T)
            first, second = sorted((line[-1] for line in cuts.values()), reverse=kind != "adaboost")[:2]
            assert abs(first - second) > 0.035
        if kind != "adaboost":
            assert all((100 * leaf).denominator == 1 for leaf in key.stumps[0][1][1::2])


@pytest.mark.parametrize(
    ("kind", "y", "digest"),
    [
        ("regression", (4, 19, 18, 2, 3, 14), "36d86d5e9853"),
        ("classification", (0, 0, 0, 1, 0, 0, 1, 1), "8c89aae73607"),
        ("adaboost", (-1, 1, 1, 1, -1, 1), "14cdbb4f1b9c"),
    ],
)
def test_a_seed_gives_the_same_table_for_ever(kind, y, digest):
    """Teachers keep seeds from year to year. If this fails, undo the change; do not update the figures."""
    assert exercise(kind, 7).y == y
    tables = repr([tuple(exercise(kind, seed)) for seed in range(30)])
    assert hashlib.sha256(tables.encode()).hexdigest()[:12] == digest


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_sheet_is_its_key_without_the_answers(kind, language):
    html, key_html = (worksheet_html(kind, 31415, language=language, key=key) for key in (False, True))
    (sheet,), (key, _) = pages(html), pages(key_html)
    given, answers = (
        [[text_of(cell) for cell in page.iter() if name in cell.get("class", "")] for page in (sheet, key)]
        for name in ("given", "answer")
    )
    assert given[0] == given[1]
    assert not any(answers[0])
    assert all(answers[1])
    assert 'class="best"' not in html
    assert "31415" in key_html
    assert "31415" not in html
    assert not re.search(r'<script|<link|<img|url\((?!"data:)|@import|href=', html + key_html)
    assert ("轮" in html) == (language == "zh")


def test_a_class_gets_the_sheets_of_the_following_seeds():
    tables = [text_of(page.find("table")) for page in pages(worksheet_html(seed=LARGEST_SEED, students=3))]
    alone = [text_of(pages(worksheet_html(seed=seed))[0].find("table")) for seed in (LARGEST_SEED, 0, 1)]
    assert tables == alone
    assert "Variant 200" in keys("adaboost")[-1].text


@pytest.mark.parametrize(
    "given",
    [{"kind": "poem"}, {"seed": -1}, {"seed": 1.5}, {"students": 0}, {"students": 10**9}, {"language": "fr"}],
)
def test_bad_requests_are_refused_by_name(given):
    with pytest.raises(InputError, match=next(iter(given))):
        worksheet_html(**given)
