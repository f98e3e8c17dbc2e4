"""A run as files to keep: the player, the scenario and the trace."""

import json
from dataclasses import asdict

import streamlit as st

from pipeline_sim.errors import InputError
from pipeline_sim.formats import jsonfile
from pipeline_sim.scenario import queues_file
from pipeline_sim.scenario.queues import QueueScenario
from pipeline_sim.story.stage import Stage, check_fits
from pipeline_sim.story.trace_csv import trace_csv
from pipeline_sim.ui import offline
from pipeline_sim.ui.downloads import offer, offer_page
from pipeline_sim.ui.form import Form
from pipeline_sim.ui.markdown import plain
from pipeline_sim.ui.pipeline.player import VIEW
from pipeline_sim.words import t


def downloads(scenario: QueueScenario, run: Stage, step: int) -> None:
    if scenario.data == "own":
        st.warning(t("Your own files are not in the link or the scenario. They are in the offline page."))
    with st.container(horizontal=True):
        offer_page("run.html", lambda: offline.page(VIEW, run, t("From files to batches"), step))
        offer(t("Scenario (JSON)"), "scenario.json", lambda: json.dumps(queues_file.to_json(scenario), indent=2))
        offer(t("Trace (CSV)"), "trace.csv", lambda: trace_csv(run))


def scenario_upload(form: Form) -> None:
    def load() -> None:
        st.session_state["scenario-problem"] = None
        if upload := st.session_state["scenario-upload"]:
            try:
                scenario = queues_file.from_json(jsonfile.parse(upload.getvalue(), upload.name))
                check_fits(scenario)
            except InputError as error:
                st.session_state["scenario-problem"] = str(error)
            else:
                idle = queues_file.unused(scenario.batching)
                form.replace({name: value for name, value in asdict(scenario).items() if name not in idle})

    with st.expander(t("Open a saved scenario"), key="fold-scenario"):
        st.file_uploader(t("Scenario (JSON)"), key="scenario-upload", max_upload_size=1, on_change=load)
        if st.session_state["scenario-upload"] and st.session_state.get("scenario-problem"):
            st.error(plain(st.session_state["scenario-problem"]))
