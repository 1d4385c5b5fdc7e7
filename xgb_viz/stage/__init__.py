"""Scenes made ready for the browser."""
