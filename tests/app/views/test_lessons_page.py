"""The Lessons page, as a student uses it."""

import json
import shutil

import numpy as np
import pytest

from tests.course.lessons import ANSWERS, lesson
from xgb_app.widgets.notices import escaped
from xgb_core.inputs.parameters import PARAMETERS
from xgb_course.lessons import files
from xgb_viz.text.words import Words

LANGUAGES = pytest.mark.parametrize("language", ["en", "zh"])


def text_on(app):
    return "\n".join(element.value for element in app.markdown)


def markup_on(app):
    pictures = (json.loads(element.proto.json) for element in app.get("bidi_component"))
    return "".join(picture.get("markup", "") for picture in pictures)


def answer(app, number, given):
    if app.text_input:
        app.text_input(key=f"answer_{number}").set_value(given)
    elif isinstance(given, int):
        app.select_slider(key="move_stopping_rounds").set_value(given).run()
    else:
        return app.button(key=f"choose_{given}").click().run()
    return app.button(key="check").click().run()


@LANGUAGES
@pytest.mark.parametrize("number", ANSWERS)
def test_a_lesson_is_answered_wrongly_then_rightly(open_page, sound, number, language):
    (right, wrong, slip), words, shown = ANSWERS[number], Words(language), lesson(number, language)
    waiting = [shown.prediction.explanation, shown.more, *(mistake.fact for mistake in shown.mistakes)]
    app = open_page("lessons", language, lesson=number)
    assert shown.prediction.ask in text_on(app)
    assert not any(text in text_on(app) for text in waiting)

    sound(answer(app, number, wrong))
    assert escaped(words(f"slip.{slip}" if slip else "marking.wrong")) in app.warning[0].value
    assert not app.success
    assert all(text in text_on(app) for text in waiting)

    app.button(key="again").click().run()
    assert not any(text in text_on(app) for text in waiting)
    sound(answer(app, number, right))
    assert escaped(words("marking.right")) in app.success[0].value
    assert not app.warning
    assert app.button(key=f"lesson_{number}").label.endswith("✓")


@pytest.mark.parametrize("number", ANSWERS)
def test_each_picture_opens_its_own_run_in_step_through(open_page, sound, number):
    for index, shown in enumerate(lesson(number).pictures):
        app = open_page("lessons", lesson=number)
        if index:
            app.button(key="show").click().run()
            sound(app.segmented_control(key=f"picture_{number}").set_value(index).run())
        sound(app.button(key="open_run").click().run())
        view, visitor = shown.view(shown.start, Words(), False), app.session_state["visitor"]
        assert (visitor.page_shows_run, visitor.place.step) == (True, view.step)
        rounds = len(view.run.trace.rounds)
        np.testing.assert_array_equal(visitor.run.trace.margins(rounds), view.run.trace.margins(rounds))


def test_text_that_is_no_number_gives_nothing_away(open_page):
    app = answer(open_page("lessons", lesson=7), 7, "**dunno**")
    assert "cannot be read" in app.warning[0].value
    assert lesson(7).prediction.explanation not in text_on(app)
    assert "✓" not in app.button(key="lesson_7").label


def test_the_scan_goes_back_at_once_but_on_only_after_the_prediction(open_page):
    app = open_page("lessons", lesson=7)
    app.select_slider(key="move_scan_cut").set_value(2.5).run()
    assert escaped("Gain: 27.") in text_on(app)
    app.select_slider(key="move_scan_cut").set_value(5.5).run()
    assert app.select_slider(key="move_scan_cut").value == 3.5
    assert "prediction first" in app.toast[0].value
    answer(app, 7, "54").select_slider(key="move_scan_cut").set_value(5.5).run()
    assert escaped("Gain: 19.2.") in text_on(app)


def test_the_derivation_comes_a_line_at_a_time_and_keeps_the_answer_back(open_page):
    app = open_page("lessons", lesson=6)
    counts = [markup_on(app).count("<tr><td>")]
    for key in ("next_line", "next_line", "line_back", "all_lines"):
        counts.append(markup_on(app.button(key=key).click().run()).count("<tr><td>"))
    assert counts == [1, 2, 3, 2, 7]
    assert "−1.5" not in markup_on(app)
    assert "−1.5" in markup_on(answer(app, 6, "0"))


def test_progress_outlasts_a_change_of_lesson(open_page):
    app = answer(open_page("lessons", lesson=3), 3, "58")
    app.select_slider(key="move_steps_eta").set_value(0.5).run()
    assert "squared" in app.button(key="next_lesson").click().run().subheader[0].value
    app.button(key="previous_lesson").click().run()
    assert app.success
    assert app.select_slider(key="move_steps_eta").value == 0.5


def test_a_link_to_no_lesson_gives_a_notice_and_the_first(open_page):
    app = open_page("lessons", lesson=99)
    assert "99" in app.info[0].value
    assert lesson(1).text in text_on(app)


@LANGUAGES
def test_the_tables_for_reference(open_page, language):
    def table(name):
        return markup_on(open_page("lessons", language, lesson=name))

    assert "LightGBM" in table("comparison")
    assert any(
        all(part in line for part in ("leaf weight", "叶子权重", "<td>w</td>"))
        for line in table("glossary").split("<tr>")
    )
    parameters = table("parameters")
    assert all(f"<code>{name}</code>" in parameters for name in PARAMETERS)
    assert "reg:linear" in parameters


def test_a_broken_or_untranslated_lesson_says_so(open_page, sound, tmp_path, monkeypatch):
    folder = shutil.copytree(files.FOLDER, tmp_path / "lessons")
    monkeypatch.setattr(files, "FOLDER", folder)
    shutil.copy(folder / "en" / "07-split.toml", folder / "en" / "15-copy.toml")
    (folder / "zh" / "16-broken.toml").write_text("question = ")
    app = open_page("lessons", "zh", errors=True, lesson=16)
    assert escaped("zh/16-broken.toml") in app.error[0].value
    sound(app.button(key="lesson_15").click().run())
    assert "英文" in app.info[0].value
    assert answer(app, 15, "54").success
