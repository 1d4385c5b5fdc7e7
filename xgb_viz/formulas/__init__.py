"""How each formula is written: its rule in symbols, and its worked form with places for numbers.

The core computes every figure. Scenes, questions, lessons and worksheets take the writing from here. Each
loss, link, metric and algorithm has one entry, and a name without an entry raises `KeyError`.
"""
