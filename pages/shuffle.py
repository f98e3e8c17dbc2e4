"""The shuffle lab: how well two loaders mix the same data."""

import streamlit as st

from pipeline_sim.core.words import t
from pipeline_sim.shuffle.settings import settings_for
from pipeline_sim.ui.page import frame
from pipeline_sim.ui.shuffle import entry

with frame(t("Is my data really shuffled?"), settings_for(st.query_params)) as page:
    entry.draw(page)
