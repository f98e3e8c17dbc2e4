"""Hosts the front door."""

from pathlib import Path

import streamlit as st

from pipeline_sim.core.link import Settings, is_bare
from pipeline_sim.ui import host
from pipeline_sim.ui.page import PRODUCT, frame
from pipeline_sim.web.pages import door


def is_wanted() -> bool:
    """Streamlit takes embed=true out of the query, and such a link has always shown the stage."""
    return is_bare(st.query_params.to_dict()) and not st.context.is_embedded


def draw() -> None:
    with frame(PRODUCT, Settings(()), hosted=True) as page:
        st.html(Path(__file__).with_suffix(".css"))
        host.show(page.form, door.VIEW, door.payload)
