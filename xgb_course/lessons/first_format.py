"""Lesson files of format 1, which have no `version`, laid out as a chain of steps."""

from xgb_course.lessons.picture_settings import picture_named
from xgb_course.toml_tables import Holds, Table, checked
from xgb_viz.text.words import Words

KEYS = dict.fromkeys(("question", "text", "topic", "more"), Holds.TEXT)
KEYS |= dict.fromkeys(("pictures", "derivation", "mistake"), Holds.LIST)
KEYS |= dict.fromkeys(("prediction", "example", "start"), Holds.TABLE)
PREDICTION = {"ask": Holds.TEXT, "answer": Holds.NAME, "explanation": Holds.TEXT}
LINE = dict.fromkeys(("says", "formula", "numbers"), Holds.TEXT)


def as_steps(table: Table, words: Words) -> Table:
    """The text and the prediction come first, since all else was held back until the answer."""
    old = checked(table, "", KEYS, "question pictures text prediction", words.language)
    for name in old["pictures"]:
        picture_named(name)
    first, *others = old["pictures"]
    question = checked(old["prediction"], "prediction.", PREDICTION, " ".join(PREDICTION), words.language)
    steps = [{"picture": first, "at": old.get("start", {}), "text": old["text"], "question": question}]
    for number, entry in enumerate(old.get("derivation", ())):
        line = checked(entry, "derivation.", LINE, "says formula", words.language)
        heading = {} if number else {"heading": words("lesson.derivation")}
        steps.append({"text": line.pop("says"), **line, **heading})
    if old.get("more"):
        steps.append({"heading": words("lesson.more"), "text": old["more"]})
    steps += [{"mistake": entry} for entry in old.get("mistake", ())]
    steps += [{"picture": name, "heading": words(f"picture.{name}.name")} for name in others]
    return {
        "version": 1,
        "title": old["question"],
        "topic": old.get("topic", ""),
        "example": {first: old.get("example", {})},
        "step": steps,
    }
