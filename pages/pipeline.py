"""The home page: the front door at the bare address, and the stage for any other link."""

import streamlit as st

from pipeline_sim.libraries.registry import library_in
from pipeline_sim.ui import door, host
from pipeline_sim.ui.page import PRODUCT, frame
from pipeline_sim.ui.pipeline import entry

host.answer(entry.payload)
if door.is_wanted():
    door.draw()
else:
    with frame(PRODUCT, library_in(st.query_params.to_dict()).settings, hosted=True) as page:
        entry.draw(page)
