"""The Data page: bundled sets, uploaded and pasted tables."""

import io

import numpy as np
import pandas as pd
import pytest

from tests.app.driving import open_tab, page_text, run_of, shown_table, upload
from tests.shared import shared_table
from xgb_app.runs.fits import BUNDLED_FITS
from xgb_app.widgets.notices import escaped
from xgb_core.io.tables.datasets import DATASETS

FLATS = "area,region,price\n50,NA,100\n80,EU,150\n-200,AS,170\n120,EU,260\n"
TABS = ["bundled", "file", "paste", "edit", "points", "model", "saved"]


@pytest.fixture
def uploaded(open_page):
    return lambda content, name="flats.csv": upload(open_tab(open_page, "file"), "file", name, content)


def test_every_tab_is_drawn_in_chinese(open_page, sound):
    app = open_tab(open_page, "bundled", language="zh", data="penguins")
    for tab in TABS:
        sound(app.button_group(key="data.tab").set_value(tab).run())
        assert "当前训练" in page_text(app)


def test_a_bundled_set_is_credited_and_can_be_chosen(open_page, sound):
    app = open_tab(open_page, "bundled")
    assert all(
        escaped(dataset.credit) in "".join(c.value for c in app.caption) for dataset in DATASETS.values()
    )
    sound(app.button(key="dataset_iris").click().run())
    app.select_slider(key="set_max_depth").set_value(1).run()
    sound(app.select_slider(key="bundled_held_out").set_value(0.5).run())
    trace = run_of(app).trace
    assert ([len(rows.X) for rows in trace.problem.row_sets], trace.params.max_depth) == ([75, 75], 1)


def test_an_upload_is_previewed_and_becomes_the_run(uploaded, sound):
    app = sound(uploaded(FLATS))
    assert shown_table(app)[0] == [50, 80, -200, 120]
    assert run_of(app).trace.base_score == pytest.approx([170])
    assert "NA was read as missing" in page_text(app)


def test_a_summary_row_can_be_kept(uploaded, sound):
    app = uploaded("who,x,y\nA,1,2\nB,2,5\nC,6,8\nAverage,3,5\n")
    assert (len(shown_table(app)[0]), "keep all rows" in page_text(app)) == (3, True)
    assert len(shown_table(sound(app.checkbox(key="file_keep_rows").check().run()))[0]) == 4


def test_a_guessed_target_and_task_name_their_controls(uploaded):
    app = uploaded("x,kind\n5,1\n6,2\n7,3\n8,1\n")
    assert "under Target" in page_text(app) and "under Task" in page_text(app)
    app.button_group(key="file_task").set_value("classification").run()
    assert (run_of(app).trace.classes, "under Task" in page_text(app)) == ([1, 2, 3], False)


@pytest.mark.parametrize(
    "content",
    [
        "@relation r\n@attribute c {1,2}\n@attribute y {no,yes}\n@data\n1,no\n2,yes\n?,no\n2,yes\n",
        pd.DataFrame({"c": ["1", "2", None, "2"], "y": ["no", "yes", "no", "yes"]}).to_parquet(),
    ],
    ids=["arff", "parquet"],
)
def test_arff_and_parquet_become_the_run(uploaded, sound, content):
    app = sound(uploaded(content))
    trace = run_of(app).trace
    assert (trace.problem.features, trace.classes) == (("c=1", "c=2"), ["no", "yes"])
    for tab in ("edit", "saved"):
        sound(app.button_group(key="data.tab").set_value(tab).run())


def test_marks_for_missing_can_be_added_and_taken_away(uploaded, sound):
    app = uploaded(FLATS)
    app.select_slider(key="set_n_estimators").set_value(3).run()
    app.multiselect(key="file_missing").set_value(["-200"])
    source = run_of(sound(app.run())).source
    assert (source.X["region"][0], source.X["area"].isna().tolist()) == ("NA", [False, False, True, False])
    assert len(run_of(app).trace.rounds) == 3


@pytest.mark.parametrize(
    ("content", "control", "value", "column", "cells"),
    [
        ("цена,y\n1,5\n2,6\n3,8\n".encode("cp1251"), "encoding", "cp1251", "цена", [1, 2, 3]),
        ("a,b;y\n1,5;5\n2,5;6\n3,5;8\n", "separator", ";", "a,b", [1.5, 2.5, 3.5]),
        ("2023,2024\n1,5\n2,6\n3,8\n", "header_line", 1, "2023", [1, 2, 3]),
        ("a,b\nc,e\nd,e\n", "header_line", 0, "x1", ["a", "c", "d"]),
        ("a\ty\n1,234\t5\n2\t6\n3\t8\n", "decimal", ",", "a", [1.234, 2, 3]),
    ],
)
def test_the_reading_can_be_corrected(uploaded, sound, content, control, value, column, cells):
    app = sound(uploaded(content).selectbox(key=f"file_{control}").set_value(value).run())
    assert run_of(app).source.X[column].tolist() == cells


def test_another_sheet_can_be_chosen_even_when_the_first_has_a_fault(uploaded, sound):
    with pd.ExcelWriter(book := io.BytesIO()) as writer:
        pd.DataFrame({"a": [1, "inf"], "y": [1, 2]}).to_excel(writer, sheet_name="bad", index=False)
        pd.DataFrame({"b": [1, 2, 3], "y": [4, 5, 7]}).to_excel(writer, sheet_name="good", index=False)
    app = uploaded(book.getvalue(), "book.xlsx")
    assert "infinite" in app.error[0].value
    assert list(run_of(sound(app.selectbox(key="file_sheet").set_value("good").run())).source.X) == ["b"]


def test_what_is_learnt_can_be_chosen(uploaded, sound):
    app = uploaded(
        "size,rooms,sold,price\n" + "".join(f"{n},{n % 3},{'ny'[n % 2]},{n % 7}\n" for n in range(10))
    )
    sound(app.selectbox(key="file_target").set_value("rooms").run())
    assert run_of(app).trace.classes is None
    sound(app.button_group(key="file_task").set_value("classification").run())
    assert run_of(app).trace.classes == [0, 1, 2]
    app.selectbox(key="file_target").set_value("sold").run()
    app.selectbox(key="file_positive").set_value("n").run()
    app.multiselect(key="file_features").set_value(["price"]).run()
    trace = run_of(sound(app.select_slider(key="file_held_out").set_value(0.2).run())).trace
    assert (trace.classes, trace.problem.features, len(trace.problem.train.X)) == (["y", "n"], ("price",), 8)
    assert "whether “sold” is “n”" in page_text(app)


def test_unfit_columns_are_pointed_out_and_left_out(uploaded, sound):
    rows = np.arange(60)
    columns = {"id": rows * 7 % 61, "remark": [f"note {row}" for row in rows], "day": "2024-01-0", "site": 1}
    table = pd.DataFrame(columns | {"age": rows * 5 % 13, "ward": rows % 2 * 9, "sick": rows % 2})
    table["day"] += (rows % 9 + 1).astype(str)
    app = sound(uploaded(table.to_csv(index=False)))
    assert run_of(app).trace.problem.features == ("age", "ward")
    for advice in ("“id” looks like an ID", "“remark” is text", "“day” holds dates", "“site” is the same"):
        assert advice in page_text(app)
    assert "“ward” alone gives the target away" in page_text(app)


@pytest.mark.parametrize(
    ("file", "rows"),
    [("watermelon3_gbk.csv", 17), ("readxl_datasets.xlsx", 150), ("agaricus.txt.test", 1611)],
)
def test_real_files_of_each_format(uploaded, sound, file, rows):
    trace = run_of(sound(uploaded(shared_table(file).read_bytes(), file))).trace
    assert sum(len(part.X) for part in trace.problem.row_sets) == rows


def test_a_bad_file_names_its_fault_and_leaves_the_run(uploaded):
    app = uploaded(FLATS)
    trace = run_of(app).trace
    many_values = "a,b,c,d,e,f,g,h,i,y\n" + "".join(f"v{n % 240}," * 9 + f"{n % 7}\n" for n in range(12_000))
    for content, fault in [
        (b"", "is empty"),
        (b"%PDF-1.7", "PDF"),
        (b"PK\x03\x04 cut short", "damaged"),
        ("x,y\n1,2\n3,inf\n", "Line 3, column “y”"),
        ("x,y\n1,a\n2,a\n", "No feature is left"),
        ("x,y\n1e39,1\n2,2\n3,4\n", "“x”"),
        (many_values, "20,000,000"),
    ]:
        upload(app, "file", "bad.csv", content)
        assert (len(app.error), fault in page_text(app), run_of(app).trace) == (1, True, trace), page_text(
            app
        )


def test_an_upload_survives_sliders_pages_and_languages(uploaded, sound):
    app = uploaded(FLATS).selectbox(key="file_target").set_value("area").run()
    source = run_of(app).source
    app.select_slider(key="set_max_depth").set_value(1).run()
    app.switch_page("results.py").run()
    app.button_group(key="language").set_value("zh").run()
    sound(app.switch_page("data.py").run())
    assert (run_of(app).source, run_of(app).trace.params.max_depth) == (source, 1)
    assert (app.selectbox(key="file_target").value, shown_table(app)[2]) == ("area", [100, 150, 170, 260])
    app.selectbox(key="set_data").set_value("iris").run()
    assert run_of(sound(app.button(key="use").click().run())).source is source


def test_one_visitor_never_sees_the_table_of_another(uploaded, open_page):
    first = uploaded("secret,y\n1,5\n2,6\n3,8\n", "twin.csv")
    assert "secret" in str(first.main) + str(first.dataframe[0].proto)
    second = open_tab(open_page, "bundled")
    for tab in TABS:
        second.button_group(key="data.tab").set_value(tab).run()
        page = "".join(str(getattr(element, "proto", "")) for element in second)
        assert "Dosage" in page and "secret" not in page and "twin" not in page
    upload(
        second.button_group(key="data.tab").set_value("file").run(),
        "file",
        "twin.csv",
        "own,y\n1,5\n2,6\n3,8\n",
    )
    assert (run_of(first.run()).trace.problem.features, run_of(second).trace.problem.features) == (
        ("secret",),
        ("own",),
    )
    assert all(key[0] in DATASETS for key, _ in BUNDLED_FITS.kept)


def test_a_table_pasted_sideways_from_a_book(open_page, sound):
    app = open_tab(open_page, "paste")
    sound(app.text_area(key="paste").set_value("x 0 1 2 3 4 5 6 7 8 9\ny 1 1 1 −1 −1 −1 1 1 1 −1").run())
    assert run_of(app).trace.rounds[0].trees[0].root.split.threshold == 2.5  # Li Hang's first stump
    app.checkbox(key="paste_sideways").uncheck().run()
    assert shown_table(app)[0] == ["x", "y"]


def test_changing_pasted_cells_keeps_the_choices(open_page, sound):
    app = open_tab(open_page, "paste").text_area(key="paste").set_value("a\tb\n1\t5\n2\t6\n3\t8").run()
    app.selectbox(key="paste_target").set_value("a").run()
    app.select_slider(key="set_n_estimators").set_value(2).run()
    trace = run_of(sound(app.text_area(key="paste").set_value("a\tb\n1\t5\n2\t6\n9\t8").run())).trace
    assert (trace.problem.train.labels.tolist(), len(trace.rounds)) == ([1, 2, 9], 2)
    assert run_of(sound(app.text_area(key="paste").set_value("").run())).trace is trace
