"""The catalogue of mistakes, as questions that can be searched."""

import streamlit as st

from pipeline_sim.core.words import t
from pipeline_sim.ui import host
from pipeline_sim.ui.page import frame
from pipeline_sim.web.pages import questions

host.answer(questions.payload)
with frame(t("Questions"), questions.SETTINGS, hosted=True) as page, st.container(key="stage"):
    host.show(page.form, questions.VIEW, questions.payload)
