"""The Follow a row page."""
