"""Runs before every page: the navigation, the sidebar, then the page itself."""

import streamlit as st

from xgb_app.links.read_link import open_link, read_frame
from xgb_app.shell.first_visit import is_first_visit
from xgb_app.shell.keeper import ask_for_work, forget_button, keep_work, opening_link
from xgb_app.shell.lecture_bar import lecture_bar
from xgb_app.shell.saving import offer_saving
from xgb_app.shell.share import keep_address
from xgb_app.shell.sidebar import sidebar
from xgb_app.shell.top_bar import header_tools, run_status, style
from xgb_app.state.current_run import return_to_comparison
from xgb_app.state.visitor import message, place, visitor
from xgb_app.widgets.buttons import send_downloads
from xgb_app.widgets.notices import show_notices, show_pending_notices
from xgb_core import InputError
from xgb_viz.steps import Selection, Stage, Step

PAGES = ("step", "lessons", "results", "row", "compare", "data", "check", "export")
TEACHING_PAGES = ("lectures", "homework")  # they share one menu

link = None if visitor().link_is_read else opening_link()
is_waiting = link is None and not visitor().link_is_read
if link is not None:
    read_frame(link)
pages, teaching = (
    [
        st.Page(f"{name}.py", title=message(f"page.{name}"), url_path=name, default=name == "step")
        for name in names
    ]
    for names in (PAGES, TEACHING_PAGES)
)
opening = st.Page("welcome.py", title=message("page.welcome"), url_path="welcome", visibility="hidden")
menus = {"": [*pages, opening], message("page.teach"): teaching}
page = st.navigation(menus, position="hidden" if place().presenting or is_waiting else "top")
st.set_page_config(f"{page.title} · Boostlab", "🌳", layout="wide", initial_sidebar_state=250)
if is_waiting:
    ask_for_work()
    st.stop()
if wanted := visitor().next_page:
    visitor().next_page = None
    st.switch_page(wanted)

visitor().page = page.url_path or "step"
if link is not None:
    open_link(link)
    visitor().link_is_read = True
    if is_first_visit(link):
        place().move(Step(stage=Stage.BASE), Selection())
        st.switch_page(opening)
if visitor().page == "compare":
    return_to_comparison()

page_shows_run = visitor().page_shows_run
style()
header_tools()
if page_shows_run and not place().presenting:
    sidebar()

# These two are always there, so that a message never makes the browser build the page anew.
status, body = st.container(key="status"), st.container(key="page")
try:
    with status:
        if page_shows_run:
            run_status()
        show_pending_notices()
    with body:
        page.run()
except InputError as error:
    with body:
        show_notices([error])
if page_shows_run and not place().presenting and visitor().controls != ():
    forget_button()
lecture_bar()
keep_work()
with status:
    show_pending_notices()
offer_saving()
send_downloads()
keep_address()
