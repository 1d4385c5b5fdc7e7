"""The Data page: clicked points and edited cells."""

import numpy as np
import pandas as pd
import pytest

from tests.app.driving import open_tab, page_text, run_of
from xgb_app.runs.source import Source
from xgb_app.state.cell_edits import editable_cells, edited_source, whole_table
from xgb_app.state.drawn_points import MOST_POINTS, Plane


def add(app, *points):
    for x, y in points:
        app.number_input(key="point_x").set_value(x)
        app.number_input(key="point_y").set_value(y)
        app.button(key="add_point").click().run()
    return app


def root_of(app):
    return run_of(app).trace.rounds[0].trees[0].root


def test_points_of_two_and_three_classes_grow_trees(open_page, sound):
    app = add(open_tab(open_page, "points"), (1, 5), (2, 5))
    assert (run_of(app).source.name, "choose another class" in page_text(app)) == ("dosage", True)
    sound(add(app.button_group(key="data.brush").set_value("C").run(), (8, 5)))
    assert (root_of(app).split.feature, root_of(app).split.threshold) == ("x1", 5)
    app.select_slider(key="set_n_estimators").set_value(3).run()
    sound(add(app.button_group(key="data.brush").set_value("B").run(), (5, 9)))
    assert (run_of(app).trace.classes, len(run_of(app).trace.rounds)) == (["A", "B", "C"], 3)
    app.button(key="clear").click().run()
    app.button(key="undo").click().run()
    assert run_of(sound(app.button(key="undo").click().run())).trace.classes == ["A", "C"]


def test_two_heights_are_still_a_regression(open_page, sound):
    app = open_tab(open_page, "points").button_group(key="plane_task").set_value("regression").run()
    sound(add(app, (1, 2), (3, 8)))
    # g = ±3 and λ = 1, so each side scores 9 / 2.
    assert (root_of(app).split.threshold, root_of(app).split.gain) == (2, pytest.approx(9))


def test_a_full_plane_takes_no_more_points():
    plane = Plane("regression")
    for n in range(MOST_POINTS + 1):
        plane = plane.with_point(n % 10, n / 100, "A")
    assert (len(plane.points), len(plane.history)) == (MOST_POINTS, 50)


@pytest.mark.parametrize("name", ["dosage", "dosage_classes", "ten_points", "penguins"])
def test_unchanged_cells_give_the_same_table(name):
    source = Source.bundled(name)
    same, _ = edited_source(source, editable_cells(whole_table(source)))
    pd.testing.assert_frame_equal(whole_table(same), whole_table(source), check_dtype=False)
    assert (same.task, same.held_out, same.name) == (source.task, source.held_out, None)


def test_an_edited_upload_keeps_its_positive_class_and_stays_out_of_links():
    y = pd.Series(pd.Categorical(["b", "a", "b"], ["b", "a"], ordered=True), name="x")
    source = Source(pd.DataFrame({"x": [1, 2, 3], "ok": [True, False, True]}), y, uploaded=True)
    cells = editable_cells(whole_table(source))
    cells.loc[0, "x"] = 1.5
    cells = cells.reindex(range(4))  # a new row, not yet filled in
    edited, notices = edited_source(source, cells)
    np.testing.assert_array_equal(edited.X["x"], [1.5, 2, 3])
    assert (list(edited.y.cat.categories), edited.uploaded, "row 4" in str(notices[0])) == (
        ["b", "a"],
        True,
        True,
    )


def test_a_large_table_is_not_edited_in_place(open_page):
    app = open_tab(open_page, "edit", data="bike_sharing", n_estimators=1)
    assert ("up to 1,000 rows" in page_text(app), len(app.dataframe)) == (True, 0)
