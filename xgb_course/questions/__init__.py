"""Any step of any run, asked as questions that can be worked by hand."""

from collections.abc import Callable, Iterator

from xgb_core.trace import Trace
from xgb_course.questions import (
    adaboost_questions,
    cuts,
    gains,
    gradients,
    leaves,
    prediction_questions,
    samples,
)
from xgb_course.questions.categories_and_constraints import allowed_or_refused, end_of_the_line
from xgb_course.questions.examiner import Examiner
from xgb_course.questions.question import Question
from xgb_viz.formulas.textbooks import GBDT, AdaBoost, ModelOnly, OtherLibrary, Recomputed, Textbook
from xgb_viz.steps import Display, Selection, Stage, Step

__all__ = ["Question", "questions_at"]

Asked = dict[Stage, tuple[Callable[[Examiner], Iterator[Question]], ...]]
ASKED_AT: Asked = {
    Stage.BASE: (prediction_questions.start,),
    Stage.GRADIENTS: (gradients.of_a_row,),
    Stage.SAMPLE: (samples.of_a_sample,),
    Stage.SPLIT: (
        cuts.best_cut,
        end_of_the_line,
        allowed_or_refused,
        gains.structure_gain,
        gains.made_or_refused,
    ),
    Stage.PRUNE: (gains.kept_or_pruned,),
    Stage.LEAVES: (leaves.of_a_leaf,),
    Stage.COORDINATE: (leaves.of_a_coordinate,),
    Stage.UPDATE: (prediction_questions.new_margin, prediction_questions.through_the_link),
}
OF_PREDICTIONS: Asked = dict.fromkeys(Stage, ()) | {
    Stage.BASE: (prediction_questions.start,),
    Stage.UPDATE: (prediction_questions.value_added, prediction_questions.through_the_link),
}
OWN_QUESTIONS: dict[type[Textbook], Asked] = {
    GBDT: {Stage.SPLIT: (cuts.best_cut, gains.fall_in_error, gains.made_or_refused)},
    AdaBoost: {
        Stage.BASE: (adaboost_questions.first_weight,),
        Stage.GRADIENTS: (adaboost_questions.row_weight,),
        Stage.SPLIT: (cuts.best_cut, adaboost_questions.weighted_error, gains.made_or_refused),
        Stage.LEAVES: (adaboost_questions.leaf_vote, adaboost_questions.alpha),
        Stage.UPDATE: (adaboost_questions.new_vote, adaboost_questions.predicted_class),
    },
    ModelOnly: OF_PREDICTIONS,
    Recomputed: OF_PREDICTIONS,
    OtherLibrary: OF_PREDICTIONS | {Stage.BASE: ()},
}


def questions_at(trace: Trace, step: Step, selection: Selection, display: Display) -> list[Question]:
    """In the order to ask them: a later prompt may state an earlier answer, and never hides more.

    There are none where the trace cannot know the working: g and h of a user's own loss, and all but the
    predictions of a model without a record of training.
    """
    if not trace.has_labels:
        return []
    examiner = Examiner(trace, step, selection, display)
    asked = (ASKED_AT | OWN_QUESTIONS.get(type(examiner.textbook), {}))[step.stage]
    return [question for ask in asked for question in ask(examiner)]
