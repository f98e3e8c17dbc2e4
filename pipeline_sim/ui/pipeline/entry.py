"""Hosts the stage, and adds what needs a server: uploads and Share."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from pipeline_sim.core.link import PRESET
from pipeline_sim.ui import host, own_data
from pipeline_sim.ui.page import Page
from pipeline_sim.ui.pipeline import downloads
from pipeline_sim.web.pages import pipeline
from pipeline_sim.web.stage import scenario_of


def draw(page: Page) -> None:
    form = page.form
    if form["data"] == "own":
        with st.sidebar:
            own_data.picker()
    with st.container(key="stage"):
        shown = host.show(form, pipeline.VIEW, payload)
    form.offered |= shown["hideable"]
    if run := shown["run"]:
        scenario, _ = scenario_of(form.values, own_data.loaded())
        page.downloads.append(lambda: downloads.draw(scenario, run, page.on_screen))
    if form.visible(PRESET):
        downloads.scenario_upload(form)


def payload(query: Mapping[str, str]) -> dict[str, Any]:
    return pipeline.payload(query, own_data.loaded())
