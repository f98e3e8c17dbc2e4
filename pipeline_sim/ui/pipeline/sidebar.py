"""The home page's settings: the few that matter, and the rest folded away."""

from uuid import uuid4

import streamlit as st

from pipeline_sim.fields import declared
from pipeline_sim.formats.datafile import DataFile
from pipeline_sim.link import PRESET
from pipeline_sim.scenario import ops
from pipeline_sim.scenario.tf_data import CHAINS
from pipeline_sim.story.libraries import Library
from pipeline_sim.story.tf_data.branching import rebranched
from pipeline_sim.ui import own_data
from pipeline_sim.ui.form import Form
from pipeline_sim.words import language, t

_SESSION = ("start_queue_runners", "local_variables_initializer", "coordinator", "join", "should_stop")


class Sidebar:
    """Draws only the settings that have a meaning, given the others."""

    def __init__(self, form: Form, library: Library) -> None:
        self.form = form
        self.unused = library.unused(form.values) + ("files",) * (form["data"] == "own")

    def show(self, *names: str) -> None:
        self.form.show(*(name for name in names if name not in self.unused))

    def fold(self, title: str, *names: str) -> None:
        if fold := self.form.fold(title, names[0], *(name for name in names if name not in self.unused)):
            with fold:
                self.show(*names)


def draw(form: Form, library: Library) -> tuple[DataFile, ...]:
    """Draw the settings, and return the viewer's own files if the run is on those."""
    _presets(form, library)
    form.show("data")
    files = own_data.picker() if form["data"] == "own" else ()
    {"queues": _queues, "tf.data": _tf_data, "torch": _torch}[library.kind.library](Sidebar(form, library))
    return files


def _presets(form: Form, library: Library) -> None:
    """Two menus share one setting. Once something has been changed, neither claims the run."""
    form.offered[PRESET] = t("Start from")
    if not form.visible(PRESET):
        return
    defaults, titles = form.settings.defaults(form[PRESET]), vars(form.settings[PRESET])["options"]
    edited = any(form[name] != defaults[name] for name in declared(library.kind) if name != "choices")
    state = st.session_state
    menus = (
        (t("Start from"), t("Your own settings") if edited else t("Pick an example")),
        (t("Common mistakes"), t("Pick a mistake")),
    )
    for is_mistake, (label, placeholder) in enumerate(menus):
        labels = {name: str(title) for name, title in titles.items() if (name in library.mistakes) == is_mistake}
        showing = form[PRESET] if form[PRESET] in labels and not edited else None
        menu = f"preset-{is_mistake}-{library.kind.library}-{language.get()}"
        # A browser that hasn't drawn an edit yet still sends the preset, as if the viewer had picked it again.
        # So a menu whose value changes by any other means gives way to a new one, and is no longer heard.
        key = state.get(menu)
        if not key or state.get(key, showing) != showing:
            key = state[menu] = f"{menu}-{uuid4().hex}"
        state[key] = showing
        st.selectbox(
            label,
            labels,
            None,
            labels.__getitem__,
            key,
            placeholder=placeholder,
            on_change=_start_from,
            args=(form, menu, key),
        )


def _start_from(form: Form, menu: str, key: str) -> None:
    if key == st.session_state[menu]:
        own = {"data": "own"} if form["data"] == "own" else {}
        form.replace({PRESET: st.session_state[key] or form[PRESET]} | own)


def _queues(sidebar: Sidebar) -> None:
    form = sidebar.form
    sidebar.show("batching", "batch_size", "capacity", "min_after_dequeue", "seed", "schedule")
    defaults = form.settings.defaults(form[PRESET])
    if idle := [name for name in sidebar.unused if form[name] != defaults[name] and name != "files"]:
        st.caption(
            t("No effect here, as {kind} doesn't take it: {names}.", kind=form["batching"], names=", ".join(idle))
        )
    if form["schedule"] == "random":
        sidebar.show("schedule_seed")
    sidebar.fold(
        t("Files and epochs"), "files", "num_epochs", "shuffle", "producer_seed", "producer", "producer_capacity"
    )
    sidebar.fold(t("Threads and batches"), "num_threads", "num_readers", "allow_smaller_final_batch", "max_batches")
    if fold := form.fold(t("Make a mistake"), "mistakes", *_SESSION, "fetch", "empty_file_list", "damaged_record"):
        with fold:
            sidebar.show(*_SESSION, "fetch")
            if form["producer"] == "string_input_producer":
                sidebar.show("empty_file_list", "damaged_record")
                if form.visible("files") and form["files"] and form["data"] != "own":
                    _file_mistakes(form)


def _file_mistakes(form: Form) -> None:
    files = form["files"]
    lost = min(1, len(files) - 1)
    missing = tuple(None if index == lost else count for index, count in enumerate(files))
    st.button(t("Let a file go missing"), on_click=form.change, args=({"files": missing},), width="stretch")
    st.button(t("Empty every file"), on_click=form.change, args=({"files": (0,) * len(files)},), width="stretch")


def _tf_data(sidebar: Sidebar) -> None:
    form = sidebar.form
    sidebar.show("files", "epochs")
    if form.visible("ops"):
        _branches(form)
    sidebar.fold(t("Seed and loop"), "global_seed", "steps_per_epoch", "max_batches")
    # The stage edits the chain. These boxes mend one that can't be staged, and take a pasted one.
    used = [name for name in CHAINS if form[name] is not None and (name != "labels" or ops.Zip() in form["ops"])]
    if form.visible("ops"):
        sidebar.fold(t("The chain as text"), *used)


def _branches(form: Form) -> None:
    labels = {"one": t("One loop"), "split": t("Train and validation"), "workers": t("Two workers")}
    key = f"branches-{language.get()}"
    st.session_state[key] = (
        "workers" if form["worker0"] is not None else "one" if form["validation"] is None else "split"
    )
    st.selectbox(
        t("Branches"),
        labels,
        format_func=labels.__getitem__,
        key=key,
        on_change=lambda: form.change(rebranched(form.values, st.session_state[key])),
    )


def _torch(sidebar: Sidebar) -> None:
    sidebar.show("dataset", "sampler", "split", "set_epoch", "batch_size", "num_workers", "world_size")
    sidebar.fold(t("Files and epochs"), "files", "epochs", "validation", "split_seed", "pad_validation", "crop")
    sidebar.fold(
        t("Order and seed"), "seed", "seeded_by", "reseed", "shuffle", "indices", "sampler_drop_last", "equal_shares"
    )
    sidebar.fold(t("Workers and batches"), "drop_last", "prefetch_factor", "persistent_workers", "slow_worker")
