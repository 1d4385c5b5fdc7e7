"""Words, numerals, HTML and MathML."""
