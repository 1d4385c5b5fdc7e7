"""The style sheet that sets formulas in the bundled maths font."""

import base64
import re

from xgb_core.support.assets import asset


def math_style(font_folder: str | None = None) -> str:
    """The fonts are fetched from the address `font_folder`. Without one they are inside the style sheet."""

    def source(found: re.Match[str]) -> str:
        if font_folder:
            return f"{font_folder}/{found[1]}"
        return "data:font/woff2;base64," + base64.b64encode(asset("fonts", found[1]).read_bytes()).decode()

    return re.sub(r"\.\./fonts/([\w.-]+)", source, asset("browser", "math.css").read_text("utf-8"))
