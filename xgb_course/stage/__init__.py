"""Serving the scenes of Step through to a browser, from a page, a notebook or a plain route."""
