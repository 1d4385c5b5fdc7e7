"""The chart toolkit, and the charts that several pages share."""
