"""The answer first: a card for each set-up that says in plain words how well it mixes."""

from contextlib import suppress
from dataclasses import asdict

import streamlit as st

from pipeline_sim.errors import InputError
from pipeline_sim.shuffle import Dataset, Loader, Measures, Queue
from pipeline_sim.shuffle.measures import WELL_MIXED
from pipeline_sim.story import presets, stage
from pipeline_sim.ui.form import Form
from pipeline_sim.ui.markdown import plain
from pipeline_sim.ui.page import link_to
from pipeline_sim.ui.shuffle.lab import Entry, Lab
from pipeline_sim.ui.shuffle.settings import SIDES
from pipeline_sim.ui.units import memory
from pipeline_sim.words import Text, t

_GRADES = {
    "well": (Text("Well mixed"), ":material/check_circle:"),
    "partly": (Text("Partly mixed"), ":material/contrast:"),
    "poorly": (Text("Poorly mixed"), ":material/warning:"),
}
_IN_ORDER = Text("Not shuffled"), ":material/sort:"
_ON_DISK = {
    "mixed": Text("already mixed"),
    "sorted": Text("sorted by class"),
    "per_file": Text("one class per file"),
    "own": Text("as in your files"),
}


def describe(form: Form, data: Dataset) -> None:
    arrangement = form["arrangement"] if form["data"] == "described" else "sorted" if form["sort_own"] else "own"
    st.markdown(
        t(
            "Records: **{records:,}** · Files: **{files:,}** · Classes: **{classes:,}**, **{on_disk}** · "
            "Batch size: **{batch_size:,}**",
            records=data.records,
            files=len(data.files),
            classes=data.classes,
            on_disk=_ON_DISK[arrangement],
            batch_size=form["batch_size"],
        )
    )


def cards(form: Form, lab: Lab) -> None:
    for side, column in zip(SIDES, st.columns(len(SIDES)), strict=True):
        with column.container(border=True, height="stretch", gap="xxsmall", key=f"verdict-{side}"):
            if side in lab.entries:
                _card(lab.data, lab.entries[side])
                _link_home(lab.data, lab.entries[side].loader)
            else:
                _refusal(form, side, lab.refusals[side])


def _card(data: Dataset, entry: Entry) -> None:
    measures = entry.summary.measures
    loader = entry.loader
    grade, icon = _IN_ORDER if isinstance(loader, Queue) and not loader.shuffle else _GRADES[measures.grade]
    st.subheader(f"{icon} " + t("{title}: {grade}", title=entry.title, grade=grade), anchor=False)
    sentences = [_reason(measures), t("It needs {memory} of memory.", memory=memory(measures.memory))]
    if loader.readers_setting and (readers := min(getattr(loader, loader.readers_setting), len(data.files))) > 1:
        sentences.append(t("It reads {count:,} files side by side.", count=readers))
    if entry.summary.same_every_epoch:
        sentences.append(t("Every epoch has the same order."))
    st.markdown(plain(" ".join(sentences)))
    st.caption(plain(" ".join([*_pool(data, loader), str(loader.fidelity)])))


def _reason(measures: Measures) -> str:
    if measures.grade == "well":
        return t("Batches are about as varied as after a perfect shuffle.")
    if measures.class_variety < WELL_MIXED:
        return t("A batch has {share} of a perfect shuffle's variety of classes.", share=share(measures.class_variety))
    return t("The classes are mixed, but records that are neighbours on disk keep landing in the same batch.")


def _pool(data: Dataset, loader: Loader) -> list[str]:
    """Say which of a queue's two sizes is doing the mixing."""
    if not isinstance(loader, Queue):
        return []
    if not loader.shuffle:
        return [t("This queue is first in, first out, which is right for evaluation.")]
    if data.records * loader.epochs <= (loader.min_after_dequeue if loader.trainer == "eager" else loader.capacity):
        return [t("All the data is in the queue before any leaves, so a larger queue changes nothing.")]
    if loader.trainer == "eager":
        return [t("The eager trainer keeps the queue low, so min_after_dequeue sets the mixing.")]
    if loader.batch_size > loader.capacity - loader.min_after_dequeue:
        return [t("Each batch draws a full queue down to min_after_dequeue, so both sizes matter.")]
    return [t("The slow trainer always finds the queue full, so capacity sets the mixing.")]


def _link_home(data: Dataset, loader: Loader) -> None:
    """Offer to play a queue record by record, if the home page's stage can hold it."""
    if not isinstance(loader, Queue) or data.records > stage.MAX_PICTURES:
        return
    with suppress(InputError):
        scenario = loader.scenario(data.files)
        stage.check_fits(scenario)
        link_to("pipeline", t("Watch it record by record"), presets.SETTINGS.write(asdict(scenario)))


def _refusal(form: Form, side: str, error: Exception) -> None:
    st.subheader(":material/error: " + t("Set-up {letter} can't run", letter=side.upper()), anchor=False)
    st.markdown(plain(error))
    level = form[f"{side}.min_after_dequeue"]
    if form[side] == Queue.name and form[f"{side}.shuffle"] and level >= form[f"{side}.capacity"]:
        roomy = Queue(batch_size=form["batch_size"]).with_buffer(level)
        changes = {f"{side}.capacity": roomy.capacity}
        label = t("Raise capacity to {capacity:,}", capacity=roomy.capacity)
        st.button(label, key=f"raise-{side}", on_click=form.change, args=(changes,))


def share(value: float) -> str:
    """Round down, so that 89.6% is not shown as the 90% that it failed to reach."""
    return f"{int(value * 100 + 1e-9)}%"
