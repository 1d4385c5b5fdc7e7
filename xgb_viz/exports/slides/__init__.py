"""A run as a PowerPoint deck, in which everything can be edited. deck.py puts the other modules together."""
