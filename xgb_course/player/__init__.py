"""What the lesson player in the browser is fed with, in the app and in the static site alike.

Python works out every position of every picture, and every answer. `assets/browser/course/` only shows them.
"""
