"""A step asked as a question, inside the stage."""

import json
from typing import NamedTuple

from markupsafe import Markup

from xgb_course.questions import Question
from xgb_viz.steps import Answer
from xgb_viz.text.words import Words


class Attempt(NamedTuple):
    number: int  # of the question, among those of its step
    typed: str | None
    gave_up: bool
    node: int | None = None  # these two say what the questions are about, whatever is clicked meanwhile
    row: int | None = None


class Quiz(NamedTuple):
    form: Markup
    hidden: frozenset[Answer]  # what the scene must still hide
    is_over: bool


def quiz_form(questions: list[Question], attempt: Attempt, words: Words) -> Quiz:
    """The answer can be asked for only after a real try."""
    question, later = questions[attempt.number], questions[attempt.number + 1 :]
    marking = None if attempt.typed is None else question.mark(attempt.typed)
    solved = bool(marking and (marking.right or (marking.tried and attempt.gave_up)))
    button = Markup('<button type="button" data-open="{}" {}>{}</button>')
    if solved and later:
        following = attempt._replace(number=attempt.number + 1, typed=None, gave_up=False)
        inputs = button.format(json.dumps({"mode": following}), "autofocus", words("quiz.next_question"))
    elif solved:
        inputs = Markup('<button type="button" data-do="forward" autofocus>{}</button>').format(
            words("quiz.next_step")
        )
    else:
        inputs = answer_inputs(question, attempt, words)
        if marking and marking.tried:
            inputs += button.format(
                json.dumps({"mode": attempt._replace(gave_up=True)}), "", words("quiz.show")
            )
    verdicts = [marking.worded(words)] if marking and (marking.right or not solved) else []
    status = Markup('<p role="status" class="{}">{}</p>').format(
        "right" if marking and marking.right else "", "\n".join(verdicts + [question.solution] * solved)
    )
    # Until the last question is solved, the stage's sentence asks it and its table holds the `tabled` lines.
    elsewhere = [question.headline] * (not solved or bool(later)) + [*question.tabled] * (not solved)
    givens = [line for line in question.prompt.splitlines() if line not in elsewhere]
    form = Markup('<form class="bl-quiz" aria-label="{}"><p><b>{}</b> {}</p>{}<div>{}</div></form>').format(
        question.headline,
        words("quiz.title", number=attempt.number + 1),  # how many follow can depend on the answer
        "\n".join(givens),
        status if marking else "",
        inputs,
    )
    hidden = question.hides if not solved else later[0].hides if later else frozenset()
    return Quiz(form, hidden, solved and not later)


def no_question(words: Words) -> Markup:
    """For a step whose working the trace cannot know."""
    return Markup('<p class="bl-quiz">{}</p>').format(words("quiz.none"))


def answer_inputs(question: Question, attempt: Attempt, words: Words) -> Markup:
    if question.choices:
        return Markup().join(
            Markup('<button value="{0}">{0}</button>').format(choice) for choice in question.choices
        )
    box = Markup(
        '<input type="text" name="answer" value="{0}" aria-label="{1}" placeholder="{1}" maxlength="60"'
        ' autocomplete="off" autofocus><button>{2}</button>'
    )
    return box.format(attempt.typed or "", words("quiz.answer"), words("quiz.check"))
