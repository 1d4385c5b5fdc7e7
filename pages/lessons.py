"""The course: its lessons and its tables for reference, in the player that the static site also uses."""

from xgb_app.views.lessons.live_player import player

player()
