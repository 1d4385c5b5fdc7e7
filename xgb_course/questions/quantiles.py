"""The question for absolute, Huber and quantile loss, whose best constant is a quantile and not a mean."""

from collections.abc import Iterable

import numpy as np

from xgb_core.objectives import Quantile
from xgb_core.support.arrays import Floats
from xgb_course.marking import RIGHT, WRONG
from xgb_course.questions.question import Examiner, Question
from xgb_viz.steps import Answer, Selection
from xgb_viz.text.numerals import numeral


def quantile_question(
    ex: Examiner,
    subject: str,
    values: Floats,
    right: float,
    ask: str,
    hides: Iterable[Answer],
    selection: Selection,
) -> Question:
    """Textbooks and libraries interpolate quantiles in different ways, so it asks which one, by name."""
    level = round(ex.params.quantile_alpha, 6) if ex.params.objective == Quantile.name else 0.5

    def named(share: float) -> str:
        return (
            ex.say("statistic.median") if share == 0.5 else ex.say("statistic.quantile", level=numeral(share))
        )

    markings = {ex.say("statistic.mean"): WRONG}
    markings |= {named(share): WRONG for share in sorted({0.5, level, round(1 - level, 6)})}
    markings |= {named(level): RIGHT, ex.say("statistic.midrange"): WRONG}
    kind = {Quantile.name: "quantile", "reg:huber": "huber"}.get(ex.params.objective, "absolute")
    lines = (
        ex.say(f"loss.{kind}"),
        f"τ = {numeral(level)}" * (kind == "quantile"),
        ex.say("spread", subject=subject, low=numeral(np.min(values)), high=numeral(np.max(values))),
        ex.say(ask),
    )
    solution = ex.say("statistic.solution", statistic=named(level), value=numeral(right))
    return ex.choice(lines, markings, solution, hides, selection)
