"""The course. A lesson is a file in `assets/lessons/` that puts words to one of the pictures here."""
