"""What a page needs for the buttons that save its pictures and copy its formulas."""

SAVE_SCRIPTS = ("save_buttons.css", "clipboard.js", "picture_files.js", "save_buttons.js")
SAVE_WORDS = "control.saving."  # the catalogue's entries that the script's `offerSaving` takes
