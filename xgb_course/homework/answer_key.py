"""All the boxes of one worksheet, and their right answers."""

from functools import lru_cache

from xgb_course.homework.adaboost_boxes import AdaBoostBoxes
from xgb_course.homework.boxes import Box, Place, Values, worked
from xgb_course.homework.xgboost_boxes import XGBoostBoxes
from xgb_course.worksheets.exercise import Exercise


@lru_cache(maxsize=8)
def boxes_of(table: Exercise) -> tuple[Box, ...]:
    """Every box of the sheet, in the order in which a student works them out."""
    return tuple((AdaBoostBoxes if table.kind == "adaboost" else XGBoostBoxes)(table).all())


def right_answers(table: Exercise, decimals: int | None = None) -> Values:
    """With `decimals`, those of a student who rounds each answer and works on from that."""
    values: dict[Place, float] = {}
    for box in boxes_of(table):
        value = worked(box.rule, values)
        values[box.place] = value if decimals is None else round(value, decimals)
    return values
