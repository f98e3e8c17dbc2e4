"""Puts the home page together."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from pipeline_sim.core.datafile import DataFile
from pipeline_sim.core.errors import ImpossibleSettings, InputError
from pipeline_sim.core.library import Library
from pipeline_sim.core.link import PRESET
from pipeline_sim.core.presets import MANY_SEEDS, MAX_FILES
from pipeline_sim.core.scenario import BaseScenario
from pipeline_sim.core.words import t
from pipeline_sim.libraries.registry import LIBRARIES, LIBRARY
from pipeline_sim.stage.records import own_settings, plain_name
from pipeline_sim.stage.staging import Stage
from pipeline_sim.ui.form import Form
from pipeline_sim.ui.markdown import plain
from pipeline_sim.ui.page import Page
from pipeline_sim.ui.pipeline import diagnosis, downloads, introduction, lab_link, pinning, sidebar
from pipeline_sim.ui.pipeline.player import play
from pipeline_sim.web.stage import over_many_seeds, staged


def draw(page: Page, library: Library) -> None:
    form = page.form
    with st.sidebar:
        files = sidebar.draw(form, library)
        if form.visible(PRESET):
            downloads.scenario_upload(form)
    introduction.draw(form, library)
    if form.values.get("symptom", "none") != "none":
        with st.container(border=True):
            diagnosis.draw(form)
    if form["data"] == "own" and not files:
        st.warning(t("This run is on your own files, and files are never part of a link. Add them in the sidebar."))
        return
    try:
        scenario, used = _scenario(library, form.values, files)
        run = _show(form, library, scenario, used)
    except InputError as error:
        offer_way_out(form, error)
        return
    play(form, scenario, run, used)
    lab_link.draw(form, scenario)
    page.downloads.append(lambda: downloads.draw(scenario, run, page.on_screen))


def _scenario(
    library: Library, values: Mapping[str, Any], files: Sequence[DataFile]
) -> tuple[BaseScenario, Sequence[DataFile]]:
    if values["data"] != "own":
        return library.scenario(values), ()
    if len(files) > MAX_FILES:
        words = {"count": len(files), "limit": MAX_FILES}
        raise InputError(
            t(
                "You have {count} files, and the stage draws at most {limit}. Remove some, or use the shuffle lab.",
                **words,
            )
        )
    if library.kind.sorts_files:
        files = sorted(files, key=plain_name)
    return library.scenario({**values, **own_settings(files, library.kind)}), files


def _show(form: Form, library: Library, scenario: BaseScenario, files: Sequence[DataFile]) -> Stage:
    run = staged(scenario, files)
    run |= {
        "family": f"{scenario.library} {form[PRESET]}",
        "main": [name for name in library.main if form.visible(name)],
    }
    if scenario.damaged_record is None and any(file.damaged for file in files):
        run["remarks"] = [*run["remarks"], t("A file is damaged. A real reader would fail there; here it just ends.")]
    if form[MANY_SEEDS.name]:
        run["positions"] = over_many_seeds(scenario, files)
    if values := pinning.pinned_values(form):
        try:
            if values["data"] == "own" and not files:
                raise InputError(t("It is on your own files, so B must be too."))
            pinned = staged(*_scenario(LIBRARIES[values[LIBRARY.name]], values, files))
        except InputError as error:
            form.report(t("Run A can't be shown. {problem}", problem=error))
        else:
            run |= {"pinned": pinned, "id": run["id"] + pinned["id"]}
    return run


def offer_way_out(form: Form, error: InputError) -> None:
    form.report(error)
    if isinstance(error, ImpossibleSettings):
        changes = ", ".join(f"{name} = {form.settings[name].to_text(value)}" for name, value in error.way_out.items())
        st.button(
            plain(t("Use {changes}", changes=changes)), type="primary", on_click=form.change, args=(error.way_out,)
        )
    elif form.visible(PRESET) and form["data"] != "own":
        st.button(t("Go back to the example"), type="primary", on_click=form.replace, args=({PRESET: form[PRESET]},))
