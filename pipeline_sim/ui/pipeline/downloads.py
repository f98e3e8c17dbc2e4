"""A run as files to keep: the player, the scenario and the trace."""

import json
from collections.abc import Mapping
from typing import Any

import streamlit as st

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.scenario import BaseScenario
from pipeline_sim.core.words import t
from pipeline_sim.formats import jsonfile
from pipeline_sim.libraries.registry import LIBRARIES
from pipeline_sim.scenario.file import from_json, to_json
from pipeline_sim.stage.staging import Stage, check_fits
from pipeline_sim.stage.trace_csv import trace_csv
from pipeline_sim.ui.downloads import offer, offer_page
from pipeline_sim.ui.form import Form, keep_edits
from pipeline_sim.ui.server import uploads
from pipeline_sim.web import offline
from pipeline_sim.web.stage import VIEW


def draw(scenario: BaseScenario, run: Stage, on_screen: Mapping[str, Any]) -> None:
    if scenario.data == "own":
        st.warning(t("Your own files are not in the link or the scenario. They are in the offline page."))
    with st.container(horizontal=True):
        offer_page("run.html", lambda: offline.page(VIEW, run, t("From files to batches"), **on_screen))
        offer(t("Scenario (JSON)"), "scenario.json", lambda: json.dumps(to_json(scenario), indent=2))
        offer(t("Trace (CSV)"), "trace.csv", lambda: trace_csv(run))


def scenario_upload(form: Form) -> None:
    def load() -> None:
        for upload in uploads.listed("scenario-upload"):
            try:
                scenario = from_json(jsonfile.parse(upload.content, upload.name))
                check_fits(scenario)
            except InputError as error:
                uploads.refuse("scenario-upload", upload, error.args)
            else:
                library = LIBRARIES[scenario.library]
                idle = library.unused(vars(scenario))
                form.go(
                    library.settings.write({name: value for name, value in vars(scenario).items() if name not in idle})
                )

    fold = st.expander(t("Open a saved scenario"), key="fold-scenario", on_change=keep_edits)
    if not fold.open:
        return
    with fold:
        uploads.uploader(t("Scenario (JSON)"), "scenario-upload", many=False, most_mb=1, on_change=load)
        uploads.show_refusals("scenario-upload")
