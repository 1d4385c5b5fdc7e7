"""Plotly's colour scales, worked out here, since PowerPoint has none."""

import io
from collections.abc import Sequence
from typing import Any

import numpy as np
from PIL import Image

from xgb_core.support.arrays import Floats
from xgb_viz.charts.figure import Json
from xgb_viz.exports.slides.drawing_ml import channels

PIXELS_IN_A_CELL = 8  # so that a slide, which blurs what it enlarges, keeps the edges sharp


def colours_on(scale: Sequence[Any], values: Any, low: float, high: float) -> Floats:
    """The channels are the last axis."""
    shares = (np.nan_to_num(np.asarray(values, dtype=float)) - low) / ((high - low) or 1)
    places, colours = [place for place, _ in scale], np.array([channels(colour) for _, colour in scale])
    return np.stack([np.interp(shares, places, channel) for channel in colours.T], axis=-1)


def colour_on(scale: Sequence[Any], value: float, low: float, high: float) -> str:
    return "rgba({:.0f},{:.0f},{:.0f},{:.2f})".format(*colours_on(scale, value, low, high))


def surface_image(grid: Json) -> io.BytesIO:
    """A heatmap as a PNG, with its first row at the bottom."""
    colours = colours_on(grid["colorscale"], grid["z"], grid["zmin"], grid["zmax"])[::-1] * (1, 1, 1, 255)
    pixels = colours.round().astype(np.uint8).repeat(PIXELS_IN_A_CELL, 0).repeat(PIXELS_IN_A_CELL, 1)
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "png")
    return file
