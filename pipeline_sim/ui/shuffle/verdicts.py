"""The answer first: a card for each set-up that says in plain words how well it mixes."""

import streamlit as st

from pipeline_sim import findings
from pipeline_sim.shuffle import Dataset, Loader, Measures, Queue, TfChain, Torch
from pipeline_sim.shuffle.measures import FEWEST_BATCHES, SMALLEST_JUDGED, WELL_MIXED
from pipeline_sim.ui.form import Form
from pipeline_sim.ui.markdown import plain
from pipeline_sim.ui.shuffle import stage_link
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
_FAULTY = Text("Has a fault"), ":material/error:"
_TOO_LITTLE = Text("Too little to judge"), ":material/help:"
_ON_DISK = {
    "mixed": Text("already mixed"),
    "sorted": Text("sorted by class"),
    "per_file": Text("one class per file"),
    "own": Text("as in your files"),
}


def describe(form: Form, data: Dataset, why_files_are_classes: str) -> None:
    arrangement = form["arrangement"] if form["data"] == "described" else "sorted" if form["sort_own"] else "own"
    if why_files_are_classes:
        arrangement = "per_file"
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
    if why_files_are_classes:
        st.markdown(plain(why_files_are_classes))


def cards(form: Form, lab: Lab) -> None:
    for side, column in zip(SIDES, st.columns(len(SIDES)), strict=True):
        with column.container(border=True, height="stretch", gap="xxsmall", key=f"verdict-{side}"):
            if side in lab.entries:
                _card(lab.data, lab.entries[side])
                stage_link.draw(lab.data, lab.entries[side].loader)
            else:
                _refusal(form, lab.data, side, lab.refusals[side])


def _card(data: Dataset, entry: Entry) -> None:
    measures = entry.summary.measures
    loader = entry.loader
    grade, icon = _TOO_LITTLE if measures.too_little else _GRADES[measures.grade]
    faults = [finding for finding in entry.summary.findings if not finding.slight]
    if isinstance(loader, Queue) and not loader.shuffle:
        grade, icon = _IN_ORDER
    elif any(fault.kind is not findings.Kind.FROZEN_ORDER for fault in faults) or (
        faults and (grade, icon) == _GRADES["well"]
    ):
        grade, icon = _FAULTY
    st.subheader(f"{icon} " + t("{title}: {grade}", title=entry.title, grade=grade), anchor=False)
    slight = [finding for finding in entry.summary.findings if finding.slight]
    sentences = [*map(findings.describe, faults), _reason(measures), *map(findings.describe, slight)]
    st.markdown(f"{_set_up(data, loader, measures)}  \n{plain(' '.join(sentences))}")
    st.caption(plain(" ".join([*_pool(data, loader), str(loader.fidelity)])))


def _set_up(data: Dataset, loader: Loader, measures: Measures) -> str:
    """Give the settings that decide the grade, in the same words for all, so that the library isn't blamed."""
    size = memory(measures.memory)
    if isinstance(loader, TfChain):
        return t("Its shuffles and caches hold up to **{memory}**", memory=size)
    if isinstance(loader, Torch):
        if not loader.shuffles_indices:
            return t("Nothing shuffles the records.")
        return t("No buffer: it shuffles all the record numbers, in **{memory}**", memory=size)
    room = loader.capacity if isinstance(loader, Queue) else getattr(loader, loader.buffer_setting)
    return t(
        "Buffer: **{records:,}** records, **{memory}** · Readers: **{readers:,}** · Files **{order}**",
        records=min(room, measures.memory // data.record_bytes),  # the data may not fill it
        memory=size,
        readers=min(getattr(loader, loader.readers_setting), len(data.files)) if loader.readers_setting else 1,
        order=t("shuffled") if loader.shuffles_files else t("not shuffled"),
    )


def too_little() -> str:
    return t(
        "Judging an order takes at least {batches} batches of {size} or more records. "
        "Add records, or lower the batch size.",
        batches=FEWEST_BATCHES,
        size=SMALLEST_JUDGED,
    )


def allowance(measures: Measures) -> list[str]:
    """Say why the pass mark is lower than usual, if it is."""
    if measures.well_from == WELL_MIXED:
        return []
    words = {"mark": share(measures.well_from), "usual": share(WELL_MIXED)}
    return [t("On so little data even a perfect shuffle varies by luck, so the mark is {mark}, not {usual}.", **words)]


def _reason(measures: Measures) -> str:
    if measures.too_little:
        return too_little()
    if measures.grade == "well" and measures.mixing < WELL_MIXED:
        return t(
            "It scores {share}, but on so little data a perfect shuffle can score that by luck.",
            share=share(measures.mixing),
        )
    if measures.grade == "well":
        return t("Batches are about as varied as after a perfect shuffle.")
    if measures.class_variety < measures.well_from:
        return t("A batch has {share} of a perfect shuffle's variety of classes.", share=share(measures.class_variety))
    return t("The classes are mixed, but records that are neighbours on disk keep landing in the same batch.")


def _pool(data: Dataset, loader: Loader) -> list[str]:
    """Say which of a queue's two sizes is doing the mixing."""
    if isinstance(loader, TfChain):
        return [t("A chain has its own seeds and batch size.")]
    if not isinstance(loader, Queue):
        return []
    if not loader.shuffle:
        return [t("This queue is first in, first out, which is right for evaluation.")]
    if loader.is_full_shuffle(data.records):
        return [t("All the data is in the queue before any leaves, so a larger queue changes nothing.")]
    if loader.trainer == "eager":
        return [t("The fast trainer keeps the queue low, so min_after_dequeue sets the mixing.")]
    if loader.batch_size > loader.capacity - loader.min_after_dequeue:
        return [t("Each batch draws a full queue down to min_after_dequeue, so both sizes matter.")]
    return [t("The slow trainer always finds the queue full, so capacity sets the mixing.")]


def _refusal(form: Form, data: Dataset, side: str, error: Exception) -> None:
    st.subheader(":material/error: " + t("Set-up {letter} can't run", letter=side.upper()), anchor=False)
    st.markdown(plain(error))
    level = form[f"{side}.min_after_dequeue"]
    if form[side] == Queue.name and form[f"{side}.shuffle"] and level >= form[f"{side}.capacity"]:
        roomy = Queue(batch_size=form["batch_size"]).with_buffer(level)
        changes = {f"{side}.capacity": roomy.capacity}
        label = t("Raise capacity to {capacity:,}", capacity=roomy.capacity)
        st.button(label, key=f"raise-{side}", on_click=form.change, args=(changes,))
    elif form["batch_size"] > data.records:
        size = max(min(SMALLEST_JUDGED, data.records), data.records // 4)  # several batches, if the data has them
        label = t("Lower the batch size to {size:,}, for A and B", size=size)
        st.button(label, key=f"lower-{side}", on_click=form.change, args=({"batch_size": size},))


def share(value: float) -> str:
    """Round down, so that 89.6% is not shown as the 90% that it failed to reach."""
    return f"{int(value * 100 + 1e-9)}%"
