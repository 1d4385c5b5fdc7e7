"""The floor that stepping.py measures against: a Streamlit fragment that changes one line of text."""

import streamlit as st


@st.fragment
def counter() -> None:
    presses = st.session_state.get("presses", 0) + st.button("Forward", shortcut="Right")
    st.session_state["presses"] = presses
    st.text(str(presses))


counter()
