"""The colours. Each is a mid-tone that reads on a light page and on a dark one."""

# One pair means negative and positive everywhere. They differ in lightness too, for a grey printout.
NEGATIVE, POSITIVE = "#2b6cc4", "#f29a2e"
GAIN = "#8a4fd6"
TRAIN, HELD_OUT = "#7d8796", "#12a08a"
MODEL = "#d6407f"  # what the model predicts, and whatever is selected
MUTED = "#8b93a1"
INK, SOFT_INK = "#1f2430", "#596170"  # text on white; the style sheets turn these to suit a dark page
CLASSES = ("#2b6cc4", "#f29a2e", "#12a08a", "#d6407f", "#8a4fd6", "#a8762a", "#56b4e9", "#7d8796")
SYMBOLS = ("circle", "triangle-up", "square", "diamond", "cross", "star", "triangle-down", "x")


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity:.2f})"


def signed_colour(value: float) -> str:
    return POSITIVE if value > 0 else NEGATIVE if value < 0 else MUTED


def signed_scale(opacity: float = 1) -> list[list[float | str]]:
    """It fades to the page's own colour in the middle, whichever the theme."""
    stops = ((0, NEGATIVE, opacity), (0.5, NEGATIVE, 0), (0.5, POSITIVE, 0), (1, POSITIVE, opacity))
    return [[place, faded(colour, strength)] for place, colour, strength in stops]


GAIN_SCALE = [[0, faded(GAIN, 0.1)], [1, faded(GAIN, 0.9)]]
# A feature's low and high values, which are not signs.
VALUE_SCALE = [[0, "#a5cf3c"], [0.45, "#1fa59a"], [1, "#9a2bb5"]]
