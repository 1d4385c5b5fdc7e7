"""The Data page in a real browser: what AppTest cannot click, type or download."""

from playwright.sync_api import expect

import xgb_core

ODD_NAMES = ["![x](y)", "R&D <b>", "_index", "$a_b$ :red[c] www.example.org"]


def choose(page, tab):
    page.locator(".st-key-data-tab").get_by_text(tab, exact=True).click()


def tree(page):
    return page.locator(".st-key-data_tree_picture")


def upload(page, key, name, text):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    page.locator(f".st-key-{key} input[type=file]").set_input_files(file)


def test_an_upload_stays_text_survives_a_change_of_page_and_language_and_is_saved(open_app):
    page = open_app("/data")
    choose(page, "Upload a table")
    rows = "".join(f"{n},1,{n % 2},{'<i>no</i>' if n < 3 else '[yes](z)'}\n" for n in range(6))
    upload(page, "file", "**mine**.csv", ",".join(ODD_NAMES) + "\n" + rows)
    body = page.locator(".st-key-page")
    expect(tree(page)).to_contain_text("![x](y) < 2.5")
    expect(body).to_contain_text("Current run: **mine**.csv. It predicts whether")
    expect(body).to_contain_text("“R&D <b>” is the same in every row")
    assert " ".join([ODD_NAMES[-1].join("“”"), "is “[yes](z)”"]) in body.inner_text().replace("\u2060", "")
    assert body.locator("[data-testid=stMarkdownContainer] :is(a, img, b, i, .katex)").count() == 0

    page.get_by_role("link", name="Results").click()
    expect(page.locator(".st-key-data-tab")).to_have_count(0)
    page.locator(".st-key-language").get_by_text("中文").click()
    page.get_by_role("link", name="数据", exact=True).click()
    expect(body).to_contain_text("共 6 行、4 列")
    choose(page, "保存或打开训练记录")
    with page.expect_download() as download:
        page.get_by_role("button", name="下载训练记录").click()
    saved = xgb_core.load(download.value.path())
    assert (saved.problem.features, saved.classes) == (("![x](y)", "_index"), ["<i>no</i>", "[yes](z)"])


def test_pasted_cells_can_be_edited_in_place(open_app):
    page = open_app("/data")
    choose(page, "Paste")
    page.locator(".st-key-paste textarea").fill("dose\teffect\n1\t0\n2\t1\n3\t50\n4\t51")
    page.get_by_role("button", name="Read the cells").click()
    expect(tree(page)).to_contain_text("dose < 2.5")

    choose(page, "Edit cells")
    grid = page.locator(".bl-editor")
    grid.locator("td").nth(2).click()  # the second row's dose
    page.keyboard.type("2.6")
    page.keyboard.press("Enter")
    expect(tree(page)).to_contain_text("dose < 2.8")
    choose(page, "Bundled sets")
    expect(grid).to_have_count(0)
    choose(page, "Edit cells")
    expect(grid).to_contain_text("2.6")
    expect(tree(page)).to_contain_text("dose < 2.8")
    page.get_by_role("button", name="Undo all changes").click()
    expect(tree(page)).to_contain_text("dose < 2.5")


def test_fast_typing_in_a_slow_browser_drops_no_value(open_app):
    page = open_app("/data?data=dosage")
    choose(page, "Edit cells")
    page.locator(".bl-editor button").first.click()
    page.locator(".bl-editor td").first.click()
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 6})
    rows = [[str(10 * n + 1), f"{n}.5"] for n in range(1, 9)]
    for index, cell in enumerate(cell for row in rows for cell in row):
        if index:
            page.keyboard.press("Tab")
        page.keyboard.type(cell)
    choose(page, "Save or open a run")  # with no Enter after the last value
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the table as CSV").click()
    assert [line.split(",") for line in download.value.path().read_text("utf-8").splitlines()[1:]] == rows


def test_clicked_points_grow_trees(open_app):
    page = open_app("/data")
    choose(page, "Click points")
    plane = page.locator(".st-key-plane")

    def click(x, y, count=None):
        box = plane.locator(".nsewdrag").bounding_box()
        across, up = ((value + 0.05) / 10.1 for value in (x, y))
        page.mouse.click(box["x"] + box["width"] * across, box["y"] + box["height"] * (1 - up))
        if count:
            expect(plane.locator(".scatterlayer .point")).to_have_count(count)

    click(2, 5, 1)
    brush = page.locator(".st-key-data-brush button", has_text="B")
    brush.click()
    click(8, 5, 2)
    expect(tree(page)).to_contain_text("x1 < 5")
    click(4, 5, 3)
    expect(tree(page)).to_contain_text("x1 < 3")
    click(4, 5, 2)  # on the point itself
    expect(tree(page)).to_contain_text("x1 < 5")
    for y in range(1, 10):  # faster than the server answers
        click(9, y)
    click(10, 10, 12)


def test_the_picker_speaks_chinese_and_the_task_control_fits_a_narrow_window(open_app):
    page = open_app("/data?lang=zh", viewport={"width": 1024, "height": 768})
    choose(page, "上传表格")
    picker = page.get_by_test_id("stFileUploaderDropzone")
    expect(picker.get_by_role("button", name="选择文件")).to_be_visible()
    expect(picker.get_by_text("Upload", exact=True)).to_have_css("font-size", "0px")
    upload(page, "file", "mine.csv", "x,y\n1,2\n2,3\n3,5\n")
    page.locator(".st-key-language").get_by_text("EN").click()
    control = page.locator(".st-key-file_task")
    expect(control).to_contain_text("Classes")
    cut_off = (
        "box => [...box.querySelectorAll('button, p')].some(each => each.scrollWidth > each.clientWidth + 1"
    )
    assert not control.evaluate(
        f"{cut_off} || each.getBoundingClientRect().right > box.getBoundingClientRect().right + 1)"
    )
