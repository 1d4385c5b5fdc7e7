"""Upload a table. The opening sends every file here, so a model or a saved run moves on to its own tab."""

import streamlit as st

from xgb_app.state.table_draft import Document, Draft
from xgb_app.state.visitor import message, visitor
from xgb_app.views.data.model_tab import receive_model
from xgb_app.views.data.saved_run_tab import open_run
from xgb_app.views.data.table_tabs import draft_panel, uploader, use_draft
from xgb_core.io.any_model import is_model_file
from xgb_core.io.saved_runs import SUFFIX
from xgb_core.support import limits


def upload_table() -> None:
    stated = message("data.limits", rows=limits.MAX_ROWS, columns=limits.MAX_COLUMNS, cells=limits.MAX_CELLS)
    left, right = st.columns([3, 2], gap="medium")
    with left:
        uploader(message("data.file.label"), "file", receive_file)
        if "file" not in visitor().data.drafts:
            private = message("data.file.private", megabytes=limits.MAX_STORED_BYTES // 2**20)
            st.caption(f"{message('data.file.also')}\n\n{private} {stated}")
    draft_panel("file", left, right)


def receive_file(name: str, content: bytes) -> None:
    if is_model_file(content):
        visitor().data.tab = "model"
        receive_model(name, content)
    elif name.lower().endswith(SUFFIX):
        visitor().data.tab = "saved"
        open_run(name, content)
    else:
        use_draft("file", Draft(Document(name, content)))
