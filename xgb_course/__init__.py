"""Lessons, questions with their marking, and worksheets."""
