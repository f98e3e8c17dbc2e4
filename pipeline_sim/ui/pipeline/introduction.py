"""What the home page says first: what it is for, the way into the course, and which library is on the stage."""

import streamlit as st

from pipeline_sim.core.library import Library
from pipeline_sim.core.words import t
from pipeline_sim.libraries.registry import LIBRARIES, LIBRARY
from pipeline_sim.ui.form import Form
from pipeline_sim.ui.page import link_to
from pipeline_sim.ui.pipeline import pinning


def draw(form: Form, library: Library) -> None:
    if not pinning.is_pinned(form):  # two stages need the room
        with st.container(horizontal=True, vertical_alignment="center", key="purpose"):
            st.markdown(
                t("Watch training data travel from files into batches, in the real library's order."), width="content"
            )
            link_to("lessons", t("Start the course"), {})
    with st.container(horizontal=True, vertical_alignment="center", key="libraries"):
        form.choose(
            LIBRARY.name,
            st.segmented_control,
            LIBRARY.options,
            lambda name: _switch(form, name),
            required=True,
            label_visibility="collapsed",
        )
        st.caption(str(library.introduction) if form.visible(LIBRARY.name) else "", width="stretch")
        pinning.button(form)


def _switch(form: Form, name: str) -> None:
    """Each library keeps its settings for the learner's return."""
    kept = st.session_state.setdefault("settings-by-library", {})
    kept[form[LIBRARY.name]] = form.values
    own = {"data": "own"} if form["data"] == "own" else {}
    form.go(LIBRARIES[name].settings.write(kept.get(name, {}) | own))
