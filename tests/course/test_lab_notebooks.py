"""`boostlab lab` writes notebooks that run in a real Jupyter kernel."""

import nbformat
import pytest
from nbclient import NotebookClient

from xgb_app.cli import main
from xgb_core.support.catalogues import LANGUAGES
from xgb_course.lab.notebooks import NOTEBOOKS, notebook


def written(folder, name, *options):
    assert main(["lab", "-o", str(folder), *options]) == 0
    return nbformat.read(folder / name, as_version=4)


def printed(book):
    NotebookClient(book, timeout=300).execute()
    outputs = [output for cell in book.cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    return [output.text.strip() for output in outputs if "text" in output]


def test_the_solution_ends_with_the_predictions_of_the_library(tmp_path):
    texts = printed(book := written(tmp_path, "1-build-xgboost-key.ipynb", "--key"))
    shown = [output.get("data", {}) for cell in book.cells for output in cell.get("outputs", [])]
    assert sum("application/vnd.jupyter.widget-view+json" in formats for formats in shown) == 2
    assert sum(text.startswith("✓") for text in texts) == 8
    assert float(texts[-3]) < 1e-3  # regression, in the units of the label
    assert float(texts[-1]) < 1e-6  # probabilities


def test_the_second_solution_runs_in_chinese(tmp_path):
    texts = printed(written(tmp_path, "2-tune-and-explain-key.ipynb", "--key", "--lang", "zh"))
    assert "✓ tuned_settings 达到了目标。" in texts


def test_an_unfilled_notebook_and_a_wrong_answer_stop_with_sentences(tmp_path):
    book = written(tmp_path, "1-build-xgboost.ipynb")
    del book.cells[8:]  # after the second task
    book.cells[-1].source = book.cells[-1].source.replace("raise NotImplementedError", "return -G / H")
    NotebookClient(book, timeout=300, allow_errors=True).execute()
    unfilled, wrong = (output.traceback for cell in book.cells[5::2] for output in cell.outputs)
    assert len(unfilled) == 1
    assert unfilled[0].startswith("✗ You have not written squared_error_gradients yet.")
    assert wrong[0].startswith("✗ leaf_weight is not right yet.")
    assert wrong[-1].startswith("You left out λ.")


@pytest.mark.parametrize("script", NOTEBOOKS)
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_notebook_is_valid_and_holds_no_solution(script, language):
    book, key = notebook(script, language, False), notebook(script, language, True)
    nbformat.validate(book)
    for cell, solved in zip(book["cells"], key["cells"], strict=True):
        assert "# solution" not in cell["source"] + solved["source"]
        is_task = cell["cell_type"] == "code" and "\ncheck(" in cell["source"]
        assert (cell != solved) == is_task
        assert not is_task or "return" not in cell["source"]


def test_a_notebook_with_work_in_it_is_not_overwritten(tmp_path, capsys):
    work = tmp_path / "2-tune-and-explain.ipynb"
    work.write_text("mine")
    assert main(["lab", "-o", str(tmp_path)]) == 2
    assert "may hold someone's work" in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
