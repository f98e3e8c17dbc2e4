"""The home page's settings: the few that matter, and the rest folded away."""

import streamlit as st

from pipeline_sim.formats.datafile import DataFile
from pipeline_sim.scenario.queues_file import unused
from pipeline_sim.ui import own_data
from pipeline_sim.ui.form import Form
from pipeline_sim.words import t

_SESSION = ("start_queue_runners", "local_variables_initializer", "coordinator", "join", "should_stop")


def draw(form: Form) -> tuple[DataFile, ...]:
    """Draw the settings, and return the viewer's own files if the run is on those."""

    def show(*names: str) -> None:
        form.show(*(name for name in names if name not in unused(form["batching"])))

    def fold(title: str, *names: str) -> None:
        if form.visible(*(name for name in names if name not in unused(form["batching"]))):
            with st.expander(title, key=f"fold-{names[0]}"):
                show(*names)

    own = form["data"] == "own"
    show("preset", "data")
    files = own_data.picker() if own else ()
    show("batching", "batch_size", "capacity", "min_after_dequeue", "schedule")
    defaults = form.settings.defaults(form["preset"])
    if idle := [name for name in unused(form["batching"]) if form[name] != defaults[name]]:
        st.caption(
            t("No effect here, as {kind} doesn't take it: {names}.", kind=form["batching"], names=", ".join(idle))
        )
    if form["schedule"] == "random":
        show("schedule_seed")
    epochs = ("num_epochs", "shuffle", "producer_seed", "producer", "producer_capacity")
    fold(t("Files and epochs"), *(epochs if own else ("files", *epochs)))
    fold(t("Threads and batches"), "num_threads", "num_readers", "seed", "allow_smaller_final_batch", "max_batches")
    if form.visible(*_SESSION, "fetch", "damaged_record", "empty_file_list"):
        with st.expander(t("Make a mistake"), key="fold-mistakes"):
            show(*_SESSION, "fetch")
            if form["producer"] == "string_input_producer":
                show("empty_file_list", "damaged_record")
                if form.visible("files") and form["files"] and not own:
                    _file_mistakes(form)
    return files


def _file_mistakes(form: Form) -> None:
    files = form["files"]
    lost = min(1, len(files) - 1)
    missing = tuple(None if index == lost else count for index, count in enumerate(files))
    st.button(t("Let a file go missing"), on_click=form.change, args=({"files": missing},), width="stretch")
    st.button(t("Empty every file"), on_click=form.change, args=({"files": (0,) * len(files)},), width="stretch")
