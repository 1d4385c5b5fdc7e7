"""The Lectures page."""
