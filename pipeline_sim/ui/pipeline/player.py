"""The stage, inside a page that has a form of its own."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from pipeline_sim.core.datafile import DataFile
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.scenario import BaseScenario
from pipeline_sim.libraries.registry import LIBRARIES
from pipeline_sim.stage.staging import Stage
from pipeline_sim.ui import component
from pipeline_sim.ui.form import Form
from pipeline_sim.web.pages.forms import parsed
from pipeline_sim.web.stage import VIEW, followed, staged


def play(
    form: Form, scenario: BaseScenario, run: Stage, files: Sequence[DataFile] = (), follow: int | None = None
) -> None:
    """Draw a run. Its fixes, its edits and the learner's choices change the form's settings, if they work."""
    settings = LIBRARIES[scenario.library].settings

    def heard(message: Mapping[str, Any]) -> None:
        try:
            changes = {name: settings[name].default for name in form.settings.fleeting if hasattr(scenario, name)}
            changes |= parsed(settings, message["change"])
            changed = replace(scenario, **{name: value for name, value in changes.items() if hasattr(scenario, name)})
            staged(changed, files)
        except InputError as error:
            st.session_state["refused"] = str(error)  # the stage stays, and so does full screen
        else:
            form.change(changes)

    notice = st.session_state.pop("refused", "")
    longest = sum(len(each["steps"]) - 1 for each in (run, run.get("pinned")) if each)
    memory = {"follow": followed(form, scenario, follow)}
    data = run | {"notice": notice, "locked": form.hidden}
    component.show(VIEW, data, key="player", step=form.step(longest), memory=memory, on_message=heard)
