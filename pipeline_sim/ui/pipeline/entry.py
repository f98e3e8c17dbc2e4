"""Puts the home page together."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from pipeline_sim.errors import ImpossibleSettings, InputError
from pipeline_sim.fields import Whole
from pipeline_sim.formats.datafile import DataFile
from pipeline_sim.scenario.queues import QueueScenario
from pipeline_sim.story.queues.presets import MAX_FILES
from pipeline_sim.story.records import own_settings
from pipeline_sim.story.stage import scenario_of
from pipeline_sim.ui import component
from pipeline_sim.ui.form import Form
from pipeline_sim.ui.markdown import plain
from pipeline_sim.ui.page import Page
from pipeline_sim.ui.pipeline import diagnosis, keepsakes, sidebar
from pipeline_sim.ui.pipeline.player import PANELS, VIEW, staged
from pipeline_sim.words import Text, t


def draw(page: Page) -> None:
    form = page.form
    with st.sidebar:
        files = sidebar.draw(form)
        if form.visible("preset"):
            keepsakes.scenario_upload(form)
    with page.tools:
        diagnosis.button(form)
    if form["symptom"] != "none":
        with st.container(border=True):
            diagnosis.draw(form)
    if form["data"] == "own" and not files:
        st.warning(t("This run is on your own files, and files are never part of a link. Add them in the sidebar."))
        return
    if len(files) > MAX_FILES:
        words = {"count": len(files), "limit": MAX_FILES}
        raise InputError(
            t(
                "You have {count} files, and the stage draws at most {limit}. Remove some, or use the shuffle lab.",
                **words,
            )
        )
    values = form.values | (own_settings(files) if files else {})
    try:
        scenario = scenario_of(values)
        play(form, scenario, files)
    except ImpossibleSettings as error:
        offer_way_out(form, error)
        return
    page.keepsakes.append(lambda: keepsakes.downloads(scenario, staged(scenario, files), page.shared_step))


def play(
    form: Form,
    scenario: QueueScenario,
    files: Sequence[DataFile] = (),
    panels: Sequence[str] = PANELS,
    follow: int | None = None,
) -> None:
    """Draw the stage. Its fixes and the learner's choices change the form's settings."""
    run = staged(scenario, files, panels)

    def heard(message: dict[str, Any]) -> None:
        if "choices" not in message:
            form.change(message["change"] | {"choices": ""})
            return
        try:
            last = len(staged(replace(scenario, choices=message["choices"]), files)["steps"]) - 1
        except InputError:
            last = 0  # the next run reports it
        form.change({"choices": message["choices"]}, step=last)

    step = form.step(len(run["steps"]) - 1)
    followed = form.view(Whole("follow", follow, 0, max(0, scenario.total - 1), Text("no record")))
    component.show(VIEW, run, key="player", step=step, memory={"follow": followed}, on_message=heard)


def offer_way_out(form: Form, error: ImpossibleSettings) -> None:
    form.report(error)
    changes = ", ".join(f"{name} = {form.settings[name].to_text(value)}" for name, value in error.way_out.items())
    st.button(plain(t("Use {changes}", changes=changes)), type="primary", on_click=form.change, args=(error.way_out,))
