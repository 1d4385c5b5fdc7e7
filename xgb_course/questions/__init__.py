"""Any step of any run, asked as questions that can be worked by hand."""

from collections.abc import Callable, Iterator

from xgb_core.trace import Trace
from xgb_course.questions import cuts, gains, gradients, leaves, predictions
from xgb_course.questions.question import Examiner, Question
from xgb_viz.steps import Display, Selection, Stage, Step

__all__ = ["Question", "questions_at"]

Asking = Callable[[Examiner], Iterator[Question]]
ASKED_AT: dict[Stage, tuple[Asking, ...]] = {
    Stage.BASE: (predictions.start,),
    Stage.GRADIENTS: (gradients.of_a_row,),
    Stage.SAMPLE: (gradients.of_a_sample,),
    Stage.SPLIT: (cuts.best_cut, gains.of_the_cut, gains.made_or_refused),
    Stage.PRUNE: (gains.kept_or_pruned,),
    Stage.LEAVES: (leaves.of_a_leaf,),
    Stage.COORDINATE: (leaves.of_a_coordinate,),
    Stage.UPDATE: (predictions.update,),
}


def questions_at(trace: Trace, step: Step, selection: Selection, display: Display) -> list[Question]:
    """In the order to ask them: a later prompt may state an earlier answer, and never hides more.

    There are none where the trace cannot know the working: g and h of a user's own loss, and all but the
    predictions of a model that its table does not reproduce.
    """
    if not trace.replayed and step.stage not in (Stage.BASE, Stage.UPDATE):
        return []
    examiner = Examiner(trace, step, selection, display)
    return [question for ask in ASKED_AT[step.stage] for question in ask(examiner)]
