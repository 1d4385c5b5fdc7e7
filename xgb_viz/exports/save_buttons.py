"""What a page needs for the buttons that save its pictures and copy its formulas."""

from xgb_viz.text.words import Words

SAVE_SCRIPTS = ("save_buttons.css", "clipboard.js", "picture_files.js", "save_buttons.js")
LABELS = ("save_svg", "save_png", "copy_latex", "copy_done", "copy_refused")


def save_labels(words: Words) -> dict[str, str]:
    """The argument of the script's `offerSaving`."""
    return {f"control.{name}": words(f"control.{name}") for name in LABELS}
