"""The link from the stage to the shuffle lab: the same pipeline, on data of a real size."""

import streamlit as st

from pipeline_sim.core.scenario import BaseScenario
from pipeline_sim.core.words import t
from pipeline_sim.shuffle.links import to_lab
from pipeline_sim.ui.form import Form
from pipeline_sim.ui.markdown import plain
from pipeline_sim.ui.page import link_to


def draw(form: Form, scenario: BaseScenario) -> None:
    if not form.hidden and (link := to_lab(scenario)):
        with st.container(horizontal=True, vertical_alignment="center"):
            count = link.scaled.scenario.total
            link_to("shuffle", t("Try it on {count:,} records in the shuffle lab", count=count), link.query)
            st.caption(plain(link.scaled.sentence))
