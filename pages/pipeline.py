"""The home page: records travelling from files to batches."""

import streamlit as st

from pipeline_sim.libraries.registry import library_in
from pipeline_sim.ui import host
from pipeline_sim.ui.page import PRODUCT, frame
from pipeline_sim.ui.pipeline import entry

host.answer(entry.payload)
with frame(PRODUCT, library_in(st.query_params.to_dict()).settings, hosted=True) as page:
    entry.draw(page)
