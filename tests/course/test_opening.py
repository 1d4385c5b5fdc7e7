"""The opening's picture is a real run, and its sentences are true of it."""

import re

import numpy as np
import xgboost

from xgb_course.opening import MOST_BIKES, frames, opening_html, opening_run
from xgb_viz.text.words import Words


def test_each_frame_is_what_xgboost_predicts():
    rows = opening_run().problem.train
    table = xgboost.DMatrix(rows.X, rows.y)
    settings = {"tree_method": "exact", "max_depth": 2, "eta": 0.7, "reg_lambda": 0}
    booster = xgboost.train(settings, table, 12)
    for count, frame in enumerate(frames(opening_run(), Words())[1:], 1):
        predicted = booster.predict(table, iteration_range=(0, count))
        np.testing.assert_allclose((100 - np.array(frame["fit"])) * MOST_BIKES / 100, predicted, atol=0.05)
        assert int(re.findall(r"\d+", frame["says"])[-1]) == round(np.abs(rows.y[:, 0] - predicted).mean())


def test_everything_drawn_is_inside_the_chart():
    assert all(0 <= height <= 100 for frame in frames(opening_run(), Words()) for height in frame["fit"])
    assert opening_run().problem.train.y.max() <= MOST_BIKES


def test_a_static_page_gets_links_and_only_the_ways_that_it_has():
    html = opening_html(Words("zh"), {"learn": "lesson-15.html", "step": "replay.html"})
    assert re.findall(r'data-way="(\w+)" href="(.*?)"', html) == [
        ("learn", "lesson-15.html"),
        ("step", "replay.html"),
    ]
    assert "own" not in re.findall(r'data-way="(\w+)"', html)
