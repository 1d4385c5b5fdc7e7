"""The question for absolute, Huber and quantile loss, whose best constant is a quantile and not a mean."""

from collections.abc import Iterable

import numpy as np

from xgb_core.support.arrays import Floats
from xgb_course.marking import RIGHT, WRONG
from xgb_course.questions.examiner import Examiner
from xgb_course.questions.question import Question, choice_question
from xgb_viz.steps import Answer, Selection
from xgb_viz.text.numerals import numeral, without_noise


def quantile_question(
    examiner: Examiner,
    subject: str,
    values: Floats,
    right: float,
    ask: str,
    hides: Iterable[Answer],
    selection: Selection,
) -> Question:
    """Textbooks and libraries interpolate quantiles in different ways, so it asks which one, by name."""
    loss = examiner.textbook.loss
    level = without_noise(examiner.params.quantile_alpha) if loss.base_score == "quantile" else 0.5

    def named(share: float) -> str:
        return (
            examiner.say("statistic.median")
            if share == 0.5
            else examiner.say("statistic.quantile", level=numeral(share))
        )

    markings = {examiner.say("statistic.mean"): WRONG}
    markings |= {named(share): WRONG for share in sorted({0.5, level, without_noise(1 - level)})}
    markings |= {named(level): RIGHT, examiner.say("statistic.midrange"): WRONG}
    lines = (
        examiner.say(f"loss.{loss.key}"),
        f"τ = {numeral(level)}" * (loss.base_score == "quantile"),
        examiner.say("spread", subject=subject, low=numeral(np.min(values)), high=numeral(np.max(values))),
        examiner.say(ask),
    )
    solution = examiner.say("statistic.solution", statistic=named(level), value=numeral(right))
    return choice_question(lines, markings, solution, hides, selection)
