"""`xgb_viz.show` in a real JupyterLab. The dosage figures are StatQuest's."""

import pytest
from nbformat import v4, write
from playwright.sync_api import expect

from tests.browser.jupyter_driver import command, jupyter_lab, open_notebook, reload_with_widgets
from tests.browser.stage_driver import formula, node, reached, sentence
from xgb_course.lab.notebooks import METADATA

CELLS = [
    """import xgboost, xgb_core, xgb_viz
X, y = xgb_core.load_dataset("dosage")
settings = {"n_estimators": 2, "max_depth": 2, "base_score": 0.5, "reg_lambda": 0}
xgb_viz.show(xgb_core.fit(X, y, **settings))""",
    """model = xgb_core.load_model(xgboost.XGBRegressor(**settings).fit(X, y))
xgb_viz.show(model, language="zh")""",
    "model",
]


@pytest.fixture
def lab(new_page, tmp_path):
    write(
        v4.new_notebook(cells=list(map(v4.new_code_cell, CELLS)), metadata=METADATA), tmp_path / "two.ipynb"
    )
    with jupyter_lab(tmp_path) as address:
        page = new_page(viewport={"width": 1366, "height": 2000})
        open_notebook(page, address("two.ipynb"))
        yield page
        page.goto("about:blank")


def active_cell(page):
    return page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex")


def test_two_widgets_step_apart_and_leave_the_notebook_its_keys(lab):
    """One test, since JupyterLab is slow to start."""
    first, second = (lab.locator(".jp-OutputArea iframe").nth(i).content_frame for i in (0, 1))
    lab.locator(".jp-Cell .cm-content").first.click()
    lab.keyboard.press("Shift+Enter")
    reached(first, 0)

    # After a click the arrows are the stage's, and Shift+Enter still runs the next cell.
    sentence(first).click()
    for _ in range(2):
        lab.keyboard.press("ArrowRight")
    reached(first, 2)
    expect(formula(first)).to_contain_text("120.3")
    assert active_cell(lab) == 1
    lab.keyboard.press("Shift+Enter")
    reached(second, 0)
    expect(second.locator(".bl-round")).to_contain_text("轮")

    # Now they are the notebook's again.
    assert active_cell(lab) == 2
    lab.keyboard.press("ArrowRight")
    lab.keyboard.press("Shift+Enter")
    expect(lab.locator(".jp-OutputArea img")).to_have_js_property("naturalWidth", 400)
    second.locator("[data-do=forward]").click()
    reached(second, 1)
    expect(node(second, 0)).to_contain_text("增益 120.3")
    reached(first, 2)

    # A number opens, the tree is saved, and a question is asked.
    before = formula(first).inner_text()
    formula(first).locator("[data-open]").first.click()
    expect(first.locator("[data-do=close]")).to_be_visible()
    assert formula(first).inner_text() != before
    first.locator("[data-do=close]").click()
    first.locator(".bl-main summary").click()
    with lab.expect_download() as saved:
        first.locator("[data-save=svg]").click()
    assert "<svg" in saved.value.path().read_text("utf-8")
    first.locator("[data-do=ask]").click()
    expect(first.locator(".bl-quiz")).to_be_visible()
    first.locator("[data-do=ask]").click()

    command(lab, "apputils:change-theme", theme="JupyterLab Dark")
    for stage in (first, second):
        expect(stage.locator(".bl-formula")).to_have_css("background-color", "rgb(17, 17, 17)")

    # The kernel remembers the place, for a page that is loaded again.
    sentence(first).click()
    lab.keyboard.press("Control+s")
    lab.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")
    reload_with_widgets(lab, 2)
    reached(first, 2)
    reached(second, 1)
