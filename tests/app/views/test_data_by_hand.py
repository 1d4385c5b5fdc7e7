"""The Data page: clicked points and edited cells."""

from unittest import mock

import numpy as np
import pandas as pd
import pytest

from tests.app.driving import open_tab, page_text, run_of, upload
from xgb_app.runs.source import Source
from xgb_app.state.cell_edits import as_typed, edited_source, typed_table, whole_table
from xgb_app.state.drawn_points import MOST_POINTS, Plane
from xgb_app.views.data import edit_tab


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
    table = whole_table(source)
    same, _ = edited_source(source, typed_table(as_typed(table), table))
    pd.testing.assert_frame_equal(whole_table(same), whole_table(source), check_dtype=False)
    assert (same.task, same.held_out, same.name) == (source.task, source.held_out, None)


def test_an_edited_upload_keeps_its_positive_class_and_stays_out_of_links():
    y = pd.Series(pd.Categorical(["b", "a", "b"], ["b", "a"], ordered=True), name="x")
    source = Source(pd.DataFrame({"x": [1, 2, 3], "ok": [True, False, True]}), y, uploaded=True)
    rows = [["1.5", "true", "b"], ["2", "False", " a "], ["3", "", "b"], ["4", "", ""]]
    edited, notices = edited_source(source, typed_table(rows, whole_table(source)))
    np.testing.assert_array_equal(edited.X["x"], [1.5, 2, 3])
    assert (list(edited.y.cat.categories), edited.uploaded, "row 4" in str(notices[0])) == (
        ["b", "a"],
        True,
        True,
    )


def test_a_large_table_is_not_edited_in_place(open_page):
    app = open_tab(open_page, "edit", data="bike_sharing", n_estimators=1)
    assert ("up to 1,000 rows" in page_text(app), len(app.dataframe)) == (True, 0)


def show(app, tab):
    return app.button_group(key="data.tab").set_value(tab).run()


def edit(app, row, column, text):
    """AppTest cannot type into a component, so this stands in for the editor's report."""
    edits = show(app, "edit").session_state["visitor"].data.edits
    rows = [list(each) for each in edits.rows]
    rows[row][column] = text

    def report(on_cells_change, **_):
        on_cells_change()

    with (
        mock.patch.object(edit_tab, "component", return_value=report),
        mock.patch.object(
            edit_tab, "widget_value", return_value={"cells": {"serial": edits.serial, "rows": rows}}
        ),
    ):
        app.run()
    return app.run()


ANSWERS = "dose,age,cured\n" + "".join(f"{n % 17},{n % 5},{'yes' if n % 2 else 'no'}\n" for n in range(60))


def test_an_edit_and_lambda_outlast_the_held_out_share_the_features_and_undo(open_page, sound):
    app = edit(upload(open_tab(open_page, "file"), "file", "mine.csv", ANSWERS), 0, 0, "99.5")
    app.number_input(key="set_reg_lambda").set_value(5).run()
    show(app, "file").select_slider(key="file_held_out").set_value(0.4).run()
    sound(app.multiselect(key="file_features").set_value(["dose"]).run())
    source, params = run_of(app).source, run_of(app).trace.params
    assert (source.X.iloc[0].tolist(), source.held_out, params.reg_lambda) == ([99.5], 0.4, 5)
    sound(show(app, "edit").button(key="undo_edits").click().run())
    assert (run_of(app).source.X.iloc[0].tolist(), run_of(app).trace.params.reg_lambda) == ([0], 5)


def test_spaces_around_a_class_make_no_new_class(open_page, sound):
    app = sound(edit(upload(open_tab(open_page, "file"), "file", "mine.csv", ANSWERS), 0, 2, "yes "))
    assert (run_of(app).trace.classes, run_of(app).source.y.iloc[0]) == (["no", "yes"], "yes")


def test_a_word_among_numbers_is_refused_and_stays_in_its_cell(open_page):
    app = edit(open_page("data"), 1, 0, "ten")
    assert ("Row 2 of “dosage” holds “ten”" in page_text(app), run_of(app).source.name) == (True, "dosage")
    assert run_of(edit(app, 1, 0, "12")).source.X["dosage"].tolist() == [10, 12, 25, 35]


def test_editing_a_bundled_set_spares_the_visitor_s_own_table(open_page, sound):
    app = upload(open_tab(open_page, "file"), "file", "mine.csv", ANSWERS)
    edit(app.selectbox(key="set_data").set_value("iris").run(), 0, 0, "9.9")
    show(app, "bundled").select_slider(key="bundled_held_out").set_value(0.4).run()
    assert app.selectbox(key="set_data").options[:2] == ["mine.csv", "Iris, edited"]
    assert run_of(app.selectbox(key="set_data").set_value("own").run()).source.title == "mine.csv"
    source = run_of(app.selectbox(key="set_data").set_value("edited").run()).source
    assert (source.X.iloc[0, 0], source.held_out) == (9.9, 0.4)
    sound(show(app, "edit").button(key="undo_edits").click().run())
    assert (run_of(app).source.name, run_of(app).source.X.iloc[0, 0]) == ("iris", 5.1)
    assert app.selectbox(key="set_data").options[:2] == ["mine.csv", "Dosage (4 rows)"]


def test_clicked_points_and_an_upload_both_stay_in_the_list_of_data_sets(open_page, sound):
    app = show(upload(open_tab(open_page, "file"), "file", "mine.csv", ANSWERS), "points")
    add(app.button_group(key="plane_task").set_value("regression").run(), (1, 2), (3, 8))
    sound(edit(app, 0, 0, "2"))
    app.selectbox(key="set_data").set_value("iris").run()
    assert app.selectbox(key="set_data").options[:2] == ["mine.csv", "Your clicked points"]
    assert run_of(app.selectbox(key="set_data").set_value("own").run()).source.title == "mine.csv"
    assert run_of(app.selectbox(key="set_data").set_value("drawn").run()).source.X["x"].tolist() == [2, 3]


def test_edits_to_clicked_points_reach_the_plane(open_page, sound):
    app = add(open_tab(open_page, "points"), (1, 5))
    add(app.button_group(key="data.brush").set_value("B").run(), (8, 5))

    def points():
        return app.session_state["visitor"].data.planes["classification"].points

    sound(edit(app, 0, 0, "3.25"))
    assert (points(), root_of(app).split.threshold) == (((3.25, 5, "A"), (8, 5, "B")), 5.625)
    assert "Row 2 is not on the plane" in page_text(edit(app, 1, 1, "11"))
    sound(app.button(key="undo_edits").click().run())
    assert points() == ((1, 5, "A"), (8, 5, "B"))
