"""Links."""

import streamlit as st

from xgb_app.runs import use_dataset
from xgb_app.visit import FIRST_DATASET, visit
from xgb_core.inputs.settings import NAMES


def link_query() -> str:
    return ""


def arrive() -> None:
    if visit().arrived:
        return
    visit().arrived = True
    fields = st.query_params.to_dict()
    visit().language = fields.get("lang", visit().language)
    use_dataset(fields.get("data", FIRST_DATASET), {name: fields[name] for name in fields if name in NAMES})
