"""The bundled lessons, and answers to them that were worked by hand from the kiosk's table."""

from xgb_course.lessons.files import lesson_files
from xgb_viz.text.words import Words

# By lesson and step: the right answer, a wrong one, and words of its diagnosis.
TYPED = {
    (15, 3): ("23", "54", "That is the smallest error"),
    (15, 5): ("12", "15", "the stump's answer"),
    (2, 3): ("+3", "18", "the mean of y"),
    (2, 5): ("13", "3", "only what is added"),
    (3, 4): ("10,5", "15", "the whole step"),
    (4, 4): ("1", "21.5", "That is the residual"),
    (9, 4): ("0.646", "1.1", "added the leaf to a probability"),
    (5, 3): ("2", "0.5", "the gradient step"),
    (6, 4): ("－４", "-5", "left out λ"),
    (7, 4): ("135", "67.5", "half of it"),
    (8, 5): ("3", "1", "pruning works from the"),
    (10, 2): ("3/4", "3", "counted rows"),
    (17, 6): ("2", "4", "left out η"),
    (11, 4): ("200", "132", "left out days 5 and 8"),
    (18, 5): ("144.5", "289", "four days"),
    (12, 3): ("135", "172.8", "left out λ"),
    (19, 3): ("2", "6", "Judge by the validation"),
    (20, 5): ("0.74", "1", "added the leaf to the prediction"),
    (21, 4): ("5.5", "5", "when it comes first"),
    (1, 4): ("½", "1/8", "before this round"),
    (14, 2): ("0.354", "1.18", "the whole Newton step"),
}
# How the right option begins.
CHOSEN = {
    (15, 6): "Not necessarily",
    (2, 7): "How far off",
    (3, 6): "What many trees agree on",
    (16, 5): "No, because they all",
    (16, 7): "Boosting",
    (13, 6): "It is a little too hopeful",
    (4, 6): "Its gradient stops",
    (9, 5): "The day at 0.5",
    (5, 6): "An h that is the same",
    (6, 5): "It shrinks most",
    (7, 5): "It parts the days",
    (8, 3): "It stays the same",
    (10, 5): "Ten rows",
    (17, 5): "Lines 1 and 3",
    (11, 6): "Left, because those days",
    (18, 6): "It will find a large gain that is useless",
    (12, 7): "Summing and scanning",
    (19, 1): "A simpler model",
    (19, 6): "It won partly",
    (20, 3): "It raises the training error",
    (21, 7): "Knowing the flipper",
    (1, 6): "AdaBoost",
    (14, 1): "The same as for 30",
    (14, 5): "No, because a sum",
}
SLID = {
    (13, 2): (7, 40)
}  # the right round, which test_course_statements.py finds with xgboost, and a wrong one


def lesson(number, language="en"):
    return lesson_files(language)[str(number)].read(Words(language))
