"""Links: everything about a visit that another server can rebuild. docs/links.md lists the fields."""

from xgb_app.links.read_link import arrive, check_place
from xgb_app.links.write_link import link_fields, link_query

__all__ = ["arrive", "check_place", "link_fields", "link_query"]
