"""What an opened model is called."""

from xgb_core.trace.model import Origin
from xgb_viz.text.words import Words


def origin_text(origin: Origin, words: Words) -> str:
    return words(f"opened.{origin.family}", library=origin.library, objective=origin.objective)
