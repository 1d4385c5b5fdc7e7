"""What surrounds every page: the top bar, the sidebar and the Share button."""
