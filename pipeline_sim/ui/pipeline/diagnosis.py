"""The causes of a symptom that a link to the home page names."""

import streamlit as st

from pipeline_sim.core.words import t
from pipeline_sim.ui.check import causes
from pipeline_sim.ui.form import Form
from pipeline_sim.ui.page import link_to


def draw(form: Form) -> None:
    causes.symptom(form["symptom"])
    with st.container(horizontal=True, vertical_alignment="center"):
        link_to("check", t("Paste your own error"), {})
        st.button(t("Close"), type="tertiary", on_click=form.change, args=({"symptom": "none"},))
