"""A visitor's state is one object, whose fields say where they belong."""

import re
from dataclasses import dataclass, field
from typing import Any

import pytest

from xgb_app.links.write_link import link_query
from xgb_app.state.homes import Home, InLink, state_fields
from xgb_app.state.visitor import Visitor
from xgb_core.support.assets import app_folder

SOURCES = {
    path.relative_to(app_folder()).as_posix(): path.read_text("utf-8")
    for folder in ("xgb_app", "pages")
    for path in (app_folder() / folder).rglob("*.py")
}


def fields_of(visitor):
    return {each.path: each for each in state_fields(visitor)}


def test_every_field_has_a_home_and_those_that_are_kept_have_a_type():
    fields = fields_of(Visitor())
    assert (fields["results.threshold"].home, fields["results.threshold"].kind) == (Home.LINK, float)
    assert fields["lecture.order"].home is fields["data.planes"].home is Home.BROWSER
    assert fields["fits"].home is Home.VISIT
    loose = (Any, object, dict, dict[str, Any])
    assert [path for path, each in fields.items() if each.home is not Home.VISIT and each.kind in loose] == []


@pytest.mark.parametrize(("kind", "empty"), [(int, int), (dict[str, int], dict)])
def test_a_field_with_no_home_is_refused(kind, empty):
    @dataclass
    class Choices:
        tab: InLink[str] = "curves"
        stray: kind = field(default_factory=empty)

    with pytest.raises(TypeError, match="stray"):
        list(state_fields(Choices()))


def test_nothing_undeclared_can_be_kept():
    for each in fields_of(Visitor()).values():
        with pytest.raises(AttributeError):
            each.group.stray = 1


def test_a_link_is_made_of_the_fields_that_belong_in_it_and_of_no_others():
    def is_written(path, page, mode):
        visitor = Visitor(page=page)
        visitor.lessons.current, visitor.compare.mode = "7", mode
        before, spoilt = link_query(visitor), fields_of(visitor)[path]
        setattr(spoilt.group, spoilt.name, ["other"])
        try:
            return link_query(visitor) != before
        except (AttributeError, TypeError, ValueError):  # the link looked inside the value
            return True

    fields = fields_of(Visitor())
    del fields["page"]  # the link's path says which page it is
    views = [(page, "pin") for page in ("step", "lessons", "results", "row", "compare", "check")]
    views.append(("compare", "sweep"))
    written = {path for path in fields if any(is_written(path, *view) for view in views)}
    assert written == {path for path, each in fields.items() if each.home is Home.LINK}


def test_every_path_that_a_widget_names_is_a_field():
    call = r'\b(?:bound_field|state_field|select|switch|tabs|whole_number)\(\s*"([\w.]+)"'
    named = {path for source in SOURCES.values() for path in re.findall(call, source)}
    assert len(named) > 30
    assert named - fields_of(Visitor()).keys() == {"data.model.rows"}  # a part of the field data.model


def test_two_modules_touch_streamlits_own_state_and_no_widget_keeps_a_choice():
    users = {name for name, source in SOURCES.items() if re.search(r"\bsession_state|persist_state", source)}
    assert users == {"xgb_app/state/visitor.py", "xgb_app/widgets/binding.py"}


def test_beside_the_visitor_streamlit_keeps_only_the_keys_of_widgets(open_page, sound):
    app, widgets = open_page(data="iris", n_estimators=2), set()
    of_the_run = ("step", "results", "row", "compare", "data", "check", "export")
    for page in (*of_the_run, "lessons", "lectures", "homework"):
        sound(app.switch_page(f"{page}.py").run())
        ids = (getattr(getattr(element, "proto", None), "id", "") for element in app)
        widgets |= {each.split("-", 2)[-1] for each in ids}
        assert set(app.session_state) - widgets == {"visitor"}, page


def test_export_choices_outlive_a_change_of_page_and_language(open_page, sound):
    app = open_page("export", data="iris", n_estimators=4, gamma=1)
    app.number_input(key="export_round").set_value(3)
    app.selectbox(key="export_class").set_value(2)
    app.slider(key="export_rounds").set_value((2, 3))
    app.toggle(key="export.pruned").set_value(False)
    app.number_input(key="export.depth").set_value(1).run()
    before = [widget.value for kind in ("number_input", "slider", "toggle") for widget in app.main.get(kind)]
    assert before == [3, 1, 1, 1, 4, (2, 3), False]
    app.switch_page("results.py").run().button_group(key="language").set_value("zh").run()
    sound(app.switch_page("export.py").run())
    after = [widget.value for kind in ("number_input", "slider", "toggle") for widget in app.main.get(kind)]
    assert (after, app.selectbox(key="export_class").value) == (before, 2)
