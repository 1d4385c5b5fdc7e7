"""The bundled lessons, and answers to them that do not come from the app."""

from xgb_course.lessons.files import lesson_files
from xgb_course.marking import Slip
from xgb_viz.text.words import Words

# The right answer, a wrong one, and the slip that it shows.
ANSWERS = {
    1: ("1/2", "1/6", Slip.UNCHANGED),
    2: ("0,75", "9", Slip.MEAN_OF_Y),
    3: ("58", "0", None),
    4: ("squared", "absolute", None),
    5: ("+2", "0.5", Slip.ROWS_FOR_H),
    6: ("－１．５", "-3", Slip.NO_LAMBDA),
    7: ("54", "27", Slip.HALF),
    8: ("3", "1", Slip.WEAK_ABOVE_STRONG),
    9: ("0.550", "0.7", Slip.ADDED_TO_PROBABILITY),
    10: ("0.5", "2", Slip.ROWS_FOR_H),
    11: ("left", "right", None),
    12: ("91.1", "45.6", Slip.HALF),
    13: (10, 50, None),  # test_pictures.py finds this round with xgboost
    14: ("linear", "trees", None),
}


def lesson(number, language="en"):
    return lesson_files(language)[str(number)].read(Words(language))
