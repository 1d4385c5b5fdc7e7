"""A run as files to take away: many trees at once, frames for slides, tables and text."""
