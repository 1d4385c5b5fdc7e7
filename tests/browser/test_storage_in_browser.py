"""A visitor's work outlasts a reload, a lost connection and a restart, until they forget it."""

import re
from contextlib import ExitStack
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.browser.conftest import wait_until_drawn
from tests.browser.stage_driver import reached
from tests.server import serving
from xgb_app.links.table_field import packed
from xgb_app.runs.source import Source

FILE = {"name": "mine.csv", "mimeType": "text/csv", "buffer": b"height,y\n1,2\n2,4\n3,9\n4,8\n5,1\n"}
RECORDS = "Object.values(localStorage).join()"
COUNT_PARTS = """async () => {
  const result = (request) => new Promise((done) => (request.onsuccess = () => done(request.result)));
  const database = await result(indexedDB.open("boostlab"));
  const count = await result(database.transaction("parts").objectStore("parts").count());
  database.close();
  return count;
}"""


def upload(page):
    page.get_by_role("link", name="Data", exact=True).click()
    page.get_by_text("Upload a table").click()
    page.locator("input[type=file]").set_input_files(FILE)
    wait_until_kept(page, "mine.csv")


def wait_until_kept(page, text):
    page.wait_for_function(f"(text) => {RECORDS}.includes(text)", arg=text)


def data_set(page):
    return page.locator(".st-key-set_data input")


def test_a_reload_a_link_and_forgetting(open_app, server):
    page = open_app("/data?data=iris&n_estimators=2")
    upload(page)
    page.get_by_role("link", name="Compare").click()
    page.get_by_role("button", name="Pin the current run").click()
    wait_until_kept(page, "compare.pinned")
    page.get_by_role("link", name="Lessons").click()
    expect(page).to_have_url(re.compile("lesson=15"))
    page.reload()
    wait_until_drawn(page)
    page.get_by_role("link", name="Compare").click()
    expect(page.get_by_text("Pinned. Now change")).to_be_visible()
    expect(data_set(page)).to_have_value("mine.csv")

    # Another tab opens a link to a typed table. Each tab keeps its run, and the upload stays on offer.
    dosage = Source.bundled("dosage")
    other = page.context.new_page()
    other.goto(f"{server}/data?table={packed(Source(dosage.X, dosage.y))}")
    wait_until_drawn(other)
    expect(data_set(other)).to_have_value("Table from a link")
    wait_until_kept(other, "borrowed")
    data_set(other).click()
    expect(other.get_by_role("option", name="mine.csv")).to_be_visible()
    page.reload()
    wait_until_drawn(page)
    expect(data_set(page)).to_have_value("mine.csv")
    expect(page.get_by_test_id("stAlert")).to_have_count(0)

    assert page.evaluate(COUNT_PARTS) > 0
    page.get_by_role("button", name="Forget my work").click()
    page.get_by_role("button", name="Forget everything").click()
    for tab in (page, other):
        expect(data_set(tab)).to_have_value(re.compile("Dosage"))
    assert "mine.csv" not in page.evaluate(RECORDS)
    wait_until_kept(page, "language")
    assert page.evaluate(COUNT_PARTS) == 0


def test_a_lost_connection_and_a_restart_leave_the_visitor_where_they_were(new_page):
    page, sockets = new_page(), []
    page.route_web_socket(re.compile("stream"), lambda ws: sockets.append((ws, ws.connect_to_server())))

    def is_back(after):
        page.locator(".bl-stage").evaluate("(stage) => (stage.dataset.old = 1)")
        after()
        expect(page.locator(".bl-stage[data-old]")).to_have_count(0, timeout=60_000)
        reached(page, index)
        expect(page.locator("[data-do=hide]")).to_have_attribute("aria-pressed", "true")
        expect(data_set(page)).to_have_value("mine.csv")
        expect(page.get_by_test_id("stAlert")).to_have_count(0)

    def drop():
        for end in sockets[-1]:
            end.close()

    # The server gives up a visit as soon as its connection is lost, as it otherwise does after two minutes.
    with ExitStack() as running:
        server = running.enter_context(serving(STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL="0"))
        page.goto(f"{server.url}/?data=iris&n_estimators=2&round=2")
        upload(page)
        page.get_by_role("link", name="Step through").click()
        page.locator("[data-do=next_round]").click()
        expect(page).to_have_url(re.compile("round=2"))
        page.locator("[data-do=hide]").click()
        wait_until_kept(page, "place.answers")
        index = page.locator(".bl-stage").get_attribute("data-index")
        is_back(drop)

        def restart():
            nonlocal index
            page.keyboard.press("ArrowRight")
            expect(page).not_to_have_url(re.compile("answers="))  # the answer is on show
            running.close()
            expect(page.get_by_test_id("stApp")).not_to_have_attribute(
                "data-test-connection-state", "CONNECTED"
            )
            for _ in range(3):  # with no server to hear of it
                page.keyboard.press("ArrowLeft")
            index = int(index) - 3
            running.enter_context(serving(port=urlsplit(server.url).port))

        is_back(restart)
