import streamlit as st

from pipeline_sim.core.words import t
from pipeline_sim.ui.feeding import entry
from pipeline_sim.ui.page import frame
from pipeline_sim.web.feeding.settings import SETTINGS, setup_of

title = t("Keeping the trainer fed")
with frame(title, SETTINGS) as page:
    with st.sidebar:
        entry.controls(page.form)
    setup = setup_of(page.form.values)
    entry.comparison(page, setup, title)
    entry.queue_size(page.form, setup)
