"""The stage, inside a page or as a file."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from threading import Condition
from typing import Any

import streamlit as st
from cachetools import LRUCache, cached

from pipeline_sim.errors import InputError
from pipeline_sim.fields import Whole
from pipeline_sim.formats.datafile import DataFile
from pipeline_sim.scenario import AnyScenario, QueueScenario
from pipeline_sim.story.landing import landings
from pipeline_sim.story.libraries import LIBRARIES
from pipeline_sim.story.records import records_of
from pipeline_sim.story.stage import Stage, stage
from pipeline_sim.ui import component
from pipeline_sim.ui.form import Form
from pipeline_sim.ui.pipeline.view import PANELS, VIEW, dressed
from pipeline_sim.words import Text, language


# A step takes about 0.8 kB, and the pictures and program about as much as 100 steps, so this is some 60 MB:
# two of the largest runs, or 250 of the usual size. Viewers who ask together wait while one of them makes it.
@cached(LRUCache(70_000, lambda run: len(run["steps"]) + 100), condition=Condition())
def _shared_run(scenario: AnyScenario, language_code: str) -> Stage:
    return stage(scenario)


@cached(LRUCache(32), condition=Condition())
def _shared_landings(scenario: AnyScenario, language_code: str) -> dict[str, Any]:
    return _landings(scenario, ())


def staged(scenario: AnyScenario, own_files: Sequence[DataFile] = (), panels: Sequence[str] = PANELS) -> Stage:
    """Return the player's data. Runs on samples are shared between viewers, and runs on uploads never are."""
    run = _own(stage, scenario, tuple(own_files)) if own_files else _shared_run(scenario, language.get())
    return dressed(run, panels)


def over_many_seeds(scenario: AnyScenario, own_files: Sequence[DataFile]) -> dict[str, Any]:
    return _own(_landings, scenario, tuple(own_files)) if own_files else _shared_landings(scenario, language.get())


def _landings(scenario: AnyScenario, own_files: Sequence[DataFile]) -> dict[str, Any]:
    run = staged(scenario, own_files)
    return landings(scenario, records_of(scenario, own_files), run["records"], len(run["steps"]))


def _own(
    make: Callable[[AnyScenario, Sequence[DataFile]], dict[str, Any]],
    scenario: AnyScenario,
    files: tuple[DataFile, ...],
) -> dict[str, Any]:
    """Keep the latest few results on a viewer's files in that viewer's session."""
    state = st.session_state
    if state.get("own_staged", (None,))[0] != files:
        state["own_staged"] = files, LRUCache(3)
    results, key = state["own_staged"][1], (make, scenario, language.get())
    if key not in results:
        results[key] = make(scenario, files)
    result: dict[str, Any] = results[key]
    return result


def play(
    form: Form, scenario: AnyScenario, run: Stage, files: Sequence[DataFile] = (), follow: int | None = None
) -> None:
    """Draw a run. Its fixes, its edits and the learner's choices change the form's settings, if they work."""
    settings = LIBRARIES[scenario.library].settings

    def heard(message: Mapping[str, Any]) -> None:
        texts = {"choices": message["choices"]} if "choices" in message else message["change"]
        try:
            changes = {name: settings[name].parse(text) for name, text in texts.items()}
            if isinstance(scenario, QueueScenario):
                changes = {"choices": ""} | changes
            changed = replace(scenario, **{name: value for name, value in changes.items() if hasattr(scenario, name)})
            last = len(staged(changed, files)["steps"]) - 1
        except InputError as error:
            st.session_state["refused"] = str(error)  # the stage stays, and so does full screen
        else:
            form.change(changes, step=last if "choices" in message else None)

    notice = st.session_state.pop("refused", "")
    longest = sum(len(each["steps"]) - 1 for each in (run, run.get("pinned")) if each)
    memory = {"follow": followed(form, scenario, follow)}
    data = run | {"notice": notice, "locked": form.hidden}
    component.show(VIEW, data, key="player", step=form.step(longest), memory=memory, on_message=heard)


def followed(form: Form, scenario: AnyScenario, default: int | None = None) -> int | None:
    number: int | None = form.view(Whole("follow", default, 0, max(0, scenario.total - 1), Text("no record")))
    return number
