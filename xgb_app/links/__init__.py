"""Links: everything about a visit that another server can rebuild. docs/links.md lists the fields."""
