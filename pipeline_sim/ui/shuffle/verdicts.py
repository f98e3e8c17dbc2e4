"""The answer first: a card for each set-up that says in plain words how well it mixes."""

import streamlit as st

from pipeline_sim.core import findings
from pipeline_sim.core.findings.mixing import GRADES, SMALLEST_JUDGED, WELL_MIXED
from pipeline_sim.core.link import Values
from pipeline_sim.core.words import Text, t
from pipeline_sim.shuffle import Dataset, Loader, Measures, Queue, TfChain, Torch
from pipeline_sim.ui.form import Form
from pipeline_sim.ui.markdown import plain
from pipeline_sim.ui.shuffle import stage_link
from pipeline_sim.ui.shuffle.lab import Entry, Lab
from pipeline_sim.ui.shuffle.settings import SIDES
from pipeline_sim.web.units import memory

_LOOKS = {  # an icon as well as a colour
    "well": ("green", "check_circle"),
    "partly": ("orange", "contrast"),
    "poorly": ("red", "warning"),
    "unknown": ("gray", "help"),
    "too_little": ("gray", "help"),
    "in_order": ("gray", "sort"),
    "faulty": ("red", "error"),
}
_VERDICTS = GRADES | {
    "too_little": Text("Too little to judge"),
    "in_order": Text("Not shuffled"),
    "faulty": Text("Has a fault"),
}
_ON_DISK = {
    "mixed": Text("already mixed"),
    "sorted": Text("sorted by class"),
    "per_file": Text("one class per file"),
    "own": Text("as in your files"),
}


def about(values: Values, data: Dataset, files_are_classes: bool = False) -> str:
    arrangement = values["arrangement"] if values["data"] == "described" else "sorted" if values["sort_own"] else "own"
    return t(
        "Records: **{records:,}** · Files: **{files:,}** · Classes: **{classes:,}**, **{on_disk}** · "
        "Batch size: **{batch_size:,}**",
        records=data.records,
        files=len(data.files),
        classes=data.classes,
        on_disk=_ON_DISK["mixed" if values["shuffle_once"] else "per_file" if files_are_classes else arrangement],
        batch_size=values["batch_size"],
    )


def cards(form: Form, lab: Lab) -> None:
    for side, column in zip(SIDES, st.columns(len(SIDES)), strict=True):
        with column.container(border=True, height="stretch", gap="xxsmall", key=f"verdict-{side}"):
            if side in lab.entries:
                _card(lab.data, lab.entries[side])
                stage_link.draw(lab.data, lab.entries[side].loader)
            else:
                _refusal(form, lab.data, side, lab.refusals[side])


def verdict(entry: Entry) -> str:
    measures = entry.summary.measures
    grade = "too_little" if measures.too_little else measures.grade
    if isinstance(entry.loader, Queue) and not entry.loader.shuffle:
        return "in_order"
    faults = {finding.kind for finding in entry.summary.findings if not finding.slight}
    # An order that isn't mixed is the same in every epoch as a matter of course.
    return "faulty" if faults - ({findings.Kind.FROZEN_ORDER} if grade != "well" else set()) else grade


def heading(entry: Entry) -> str:
    return t("{title}: {grade}", title=entry.title, grade=_VERDICTS[verdict(entry)])


def reasons(entry: Entry) -> str:
    grave, slight = ([each for each in entry.summary.findings if each.slight is wanted] for wanted in (False, True))
    reason = str(entry.summary.measures.reason)
    return " ".join([*map(findings.describe, grave), reason, *map(findings.describe, slight)])


def _card(data: Dataset, entry: Entry) -> None:
    measures, loader = entry.summary.measures, entry.loader
    colour, icon = _LOOKS[verdict(entry)]
    st.subheader(f":{colour}[:material/{icon}: {heading(entry)}]", anchor=False)
    st.markdown(f"{plain(reasons(entry))}  \n{set_up(data, loader, measures)}")
    st.caption(plain(" ".join([*_pool(data, loader), str(loader.fidelity)])))


def set_up(data: Dataset, loader: Loader, measures: Measures) -> str:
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


def allowance(measures: Measures) -> list[str]:
    """Say that a low figure may pass, if it may."""
    if measures.well_from == WELL_MIXED:
        return []
    return [t("On so little data even a perfect shuffle varies by luck, so a lower figure may pass.")]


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
