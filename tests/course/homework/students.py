"""Students for the tests. They work a sheet by their own arithmetic, and share none with the marker."""

import json
import math
import zlib
from fractions import Fraction
from pathlib import Path

from xgb_course.homework.answer_file import read_handed_in

CUTS = [(0, 1.5), (0, 2.5), (0, 3.5), (1, 1.5), (1, 2.5)]


def work(table, slip=None, decimals=3, miswritten=None, carries=True):
    """The answers by box. `slip` is made throughout; `miswritten` gives some boxes another number.

    The student works on from what was written or, unless `carries`, from the calculator's own digits.
    """
    answers = {}

    def put(name, value):
        value = (miswritten or {}).get(name, value)
        answers[name] = str(value) if isinstance(value, Fraction) else f"{value:.{decimals}f}"
        return value if isinstance(value, Fraction) or not carries else float(answers[name])

    def choose(t, merits):
        best = (miswritten or {}).get(
            f"{t}.cut.1", merits.index((min if slip == "worst_cut" else max)(merits))
        )
        column, threshold = CUTS[best]
        answers[f"{t}.cut.1"] = f"{'ab'[column]} < {threshold}"
        return best, lambda point: int(point[column] >= threshold)

    (adaboost if table.kind == "adaboost" else xgboost)(table, slip, put, choose, answers)
    return answers


def sides(table, terms, cut):
    goes_right = [x[cut[0]] >= cut[1] for x in table.X]
    return [sum(term for term, side in zip(terms, goes_right, strict=True) if side == s) for s in (0, 1)]


def xgboost(table, slip, put, choose, _):
    y, logistic = table.y, table.kind == "classification"
    lam, eta = table.reg_lambda * (slip != "no_lambda"), 1 if slip == "no_eta" else table.eta
    new = put("0.m.1", 0 if logistic else sum(y) / len(y))
    m, p = [new] * len(y), [0.5 if logistic else new] * len(y)
    if slip == "own_start":
        p = [1 / (1 + math.exp(-new))] * len(y)
    curved = logistic and slip != "h_of_one"
    for t in (1, 2):
        g = [put(f"{t}.g.{i + 1}", (p[i] - y[i]) * (-1 if slip == "sign" else 1)) for i in range(len(y))]
        h = [put(f"{t}.h.{i + 1}", p[i] * (1 - p[i]) if curved else 1) for i in range(len(y))]
        sums, gains = [], []
        for c, cut in enumerate(CUTS, 1):
            G, H = (
                [
                    put(f"{t}.{name}{side}.{c}", each)
                    for side, each in zip("LR", sides(table, terms, cut), strict=True)
                ]
                for name, terms in (("G", g), ("H", h))
            )
            parent = sum(G) ** 2 / (sum(H) + lam) * (slip != "no_parent")
            gain = G[0] ** 2 / (H[0] + lam) + G[1] ** 2 / (H[1] + lam) - parent
            gains.append(put(f"{t}.gain.{c}", gain / (2 if slip == "half" else 1)))
            sums.append((G, H))
        best, side_of = choose(t, gains)
        w = [put(f"{t}.w.{s + 1}", -sums[best][0][s] / (sums[best][1][s] + lam)) for s in (0, 1)]
        leaf = [put(f"{t}.leaf.{s + 1}", eta * w[s]) for s in (0, 1)]
        m = p = [put(f"{t}.m.{i + 1}", m[i] + leaf[side_of(x)]) for i, x in enumerate(table.X)]
        if logistic:
            p = [put(f"{t}.p.{i + 1}", 1 / (1 + math.exp(-each))) for i, each in enumerate(m)]
        new += leaf[side_of(table.new)]
    new = put("3.m.1", new)
    if logistic:
        put("3.p.1", 1 / (1 + math.exp(-new)))


def adaboost(table, slip, put, choose, answers):
    y, signs = table.y, {1: "+1", -1: "−1"}
    new = put("0.m.1", 0)
    F, w = [new] * len(y), [Fraction(1, len(y))] * len(y)
    for t in (1, 2):
        w = [put(f"{t}.weight.{i + 1}", each) for i, each in enumerate(w)]
        sums, errors = [], []
        for c, cut in enumerate(CUTS, 1):
            plus, minus = (
                sides(table, [each * (label == sign) for each, label in zip(w, y, strict=True)], cut)
                for sign in (1, -1)
            )
            pairs = [
                (put(f"{t}.W{n}+.{c}", plus[s]), put(f"{t}.W{n}-.{c}", minus[s])) for s, n in enumerate("LR")
            ]
            errors.append(put(f"{t}.e.{c}", min(pairs[0]) + min(pairs[1])))
            sums.append(pairs)
        best, side_of = choose(t, [-e for e in errors])
        e, votes = errors[best], [1 if plus >= minus else -1 for plus, minus in sums[best]]
        alpha = (math.log10 if slip == "log_base" else math.log)((1 - e) / e) / (
            1 if slip == "alpha_doubled" else 2
        )
        leaf = [put(f"{t}.leaf.{s + 1}", alpha * votes[s]) for s in (0, 1)]
        answers |= {f"{t}.vote.{s + 1}": signs[votes[s]] for s in (0, 1)}
        answers |= {f"{t}.G.{i + 1}": signs[votes[side_of(x)]] for i, x in enumerate(table.X)}
        F = [put(f"{t}.m.{i + 1}", F[i] + leaf[side_of(x)]) for i, x in enumerate(table.X)]
        w = [w[i] * math.exp(-y[i] * leaf[side_of(x)]) for i, x in enumerate(table.X)]
        w = [each / (1 if slip == "not_normalised" else sum(w)) for each in w]
        new += leaf[side_of(table.new)]
    answers["3.sign.1"] = signs[1 if put("3.m.1", new) >= 0 else -1]


def answer_file(ticket, answers=None, student=None, saved="2026-03-02T10:00:00.000Z", language="en"):
    """As docs/exercises.md states the format. tests/browser/ holds the sheet's own script to it."""
    name, number = student or ticket.student
    answers = work(ticket.table) if answers is None else answers
    lines = [ticket.seal, name, number, saved, *(f"{box}={text}" for box, text in sorted(answers.items()))]
    record = {"format": "boostlab answers", "version": 1, "language": language, "sheet": ticket.fields()}
    record |= {"seal": ticket.seal, "name": name, "id": number, "saved": saved, "answers": answers}
    record["checksum"] = format(zlib.crc32("\n".join(lines).encode()), "08x")
    return json.dumps(record, ensure_ascii=False).encode()


def hand_in(key, folder, slips=(None, "no_lambda")):
    """The first students of the key's class each put a file in the folder, with these slips."""
    Path(folder).mkdir(exist_ok=True)
    for ticket, slip in zip(read_handed_in(Path(key).read_bytes()).tickets, slips, strict=False):
        Path(folder, f"{ticket.variant}.json").write_bytes(answer_file(ticket, work(ticket.table, slip)))
