"""Tables: the bundled data sets, reading a user's file, and choosing what to learn from it."""
