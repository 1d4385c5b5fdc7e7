"""A sum drawn as bars, each starting where the last one ended."""

import numpy as np

from xgb_core.support.arrays import Floats
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, figure, lanes_axis
from xgb_viz.charts.palette import MODEL, TRAIN, signed_colour
from xgb_viz.text.numerals import clean_numeral


def waterfall(totals: Floats, names: list[str], lanes: int, extent: list[float], title: str) -> Json:
    """`totals` are the running sums, and the first is the starting value. `lanes` may leave room for more."""
    starts, steps = np.append(0, totals[:-1]), np.diff(totals, prepend=0)
    colours = [TRAIN, *map(signed_colour, steps[1:])]
    data = [marks.bars(steps, range(len(steps)), colours, base=starts.tolist(), orientation="h", width=0.75)]
    notes = []
    for lane, (start, step, total) in enumerate(zip(starts, steps, totals, strict=True)):
        low, high = sorted((start, total))
        side, end = ("right", high) if low + high > 2 * totals[-1] else ("left", low)  # clear of the total
        side, end = (side, end) if lane else ("right", high)
        notes.append(
            marks.note(end, lane, clean_numeral(step, 3, signed=lane > 0), size=12, **marks.beside(side, 3))
        )
    shapes = [marks.vertical_rule(totals[-1], MODEL, "dot")]
    return figure(data, axis(title, extent), lanes_axis(names, lanes), notes, shapes=shapes)
