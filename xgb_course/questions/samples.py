"""Questions on the rows and features that are drawn for a tree."""

from collections.abc import Iterator

from xgb_course.marking import RIGHT, WRONG
from xgb_course.questions.examiner import Examiner
from xgb_course.questions.question import Givens, Question, choice_question, number_question
from xgb_viz.steps import Answer, Selection
from xgb_viz.text.numerals import distinct_numerals, numeral


def of_a_sample(examiner: Examiner) -> Iterator[Question]:
    """What a draw means for a row that it left out, or for a feature."""
    sample, features = examiner.tree.sample, examiner.trace.problem.features
    if sample is not None and not sample.all():
        row = examiner.row if not sample[examiner.row] else int(sample.argmin())
        labels = [examiner.say(f"left_out.{key}") for key in ("nothing", "moved", "both")]
        markings = dict(zip(labels, (WRONG, RIGHT, WRONG), strict=True))
        lines = (examiner.say("left_out.ask", row=examiner.trace.row_number(row)),)
        yield choice_question(lines, markings, examiner.say("left_out.solution"), (), Selection(row=row))
        return
    params, count = examiner.params, len(features)
    shares = {name: getattr(params, f"colsample_by{name}") for name in ("tree", "level", "node")}
    shares = {f"colsample_by{name}": share for name, share in shares.items() if share < 1}
    if not shares:  # a draw that happened to take every row
        givens = Givens(lambda n, share: n * share, n=len(examiner.tree.g), share=params.subsample)
        lines = (examiner.say("expected_rows", **givens.shown),)
        yield number_question(lines, givens, "{n} × {share}", (Answer.SPLIT,), Selection())
        return
    working = str(count)
    for share in shares.values():
        working = f"max(1, ⌊{numeral(share, 6)} × {working}⌋)"
    drawn = next(node.features for node in examiner.tree.grown if node.features is not None)
    settings = ", ".join(f"{name} = {distinct_numerals(share, 1)[0]}" for name, share in shares.items())
    lines = (examiner.say("features_drawn", count=count, settings=settings),)
    yield number_question(lines, Givens(drawn.sum), working, (Answer.SPLIT,), Selection())
