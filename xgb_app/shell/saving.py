"""The buttons that save any page's pictures and copy its formulas."""

from xgb_app.state.visitor import visitor
from xgb_app.widgets.components import component
from xgb_core.support.catalogues import catalogue_part
from xgb_viz.exports.save_buttons import SAVE_SCRIPTS, SAVE_WORDS


def offer_saving() -> None:
    words = catalogue_part(visitor().language, SAVE_WORDS)
    component("saving", *SAVE_SCRIPTS, "save_buttons_component.js")(data=words, key="saving")
