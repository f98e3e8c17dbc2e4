"""The answer first: a card for each set-up that says in plain words how well it mixes."""

import streamlit as st

from pipeline_sim.core.findings.mixing import SMALLEST_JUDGED, WELL_MIXED
from pipeline_sim.core.loader import Loader
from pipeline_sim.core.words import t
from pipeline_sim.libraries.queues.loader import Queue
from pipeline_sim.libraries.tf_data.chain_loader import TfChain
from pipeline_sim.shuffle import Dataset
from pipeline_sim.shuffle.measures import Measures
from pipeline_sim.shuffle.settings import SIDES
from pipeline_sim.ui.form import Form
from pipeline_sim.ui.markdown import plain
from pipeline_sim.ui.shuffle import stage_link
from pipeline_sim.web.shuffle.lab import Entry, Lab
from pipeline_sim.web.shuffle.verdicts import heading, reasons, set_up, verdict

_LOOKS = {  # an icon as well as a colour
    "well": ("green", "check_circle"),
    "partly": ("orange", "contrast"),
    "poorly": ("red", "warning"),
    "unknown": ("gray", "help"),
    "too_little": ("gray", "help"),
    "in_order": ("gray", "sort"),
    "faulty": ("red", "error"),
}


def cards(form: Form, lab: Lab) -> None:
    for side, column in zip(SIDES, st.columns(len(SIDES)), strict=True):
        with column.container(border=True, height="stretch", gap="xxsmall", key=f"verdict-{side}"):
            if side in lab.entries:
                _card(lab.data, lab.entries[side])
                stage_link.draw(lab.data, lab.entries[side].loader)
            else:
                _refusal(form, lab.data, side, lab.refusals[side])


def _card(data: Dataset, entry: Entry) -> None:
    measures, loader = entry.summary.measures, entry.loader
    colour, icon = _LOOKS[verdict(entry)]
    st.subheader(f":{colour}[:material/{icon}: {heading(entry)}]", anchor=False)
    st.markdown(f"{plain(reasons(entry))}  \n{set_up(data, loader, measures)}")
    st.caption(plain(" ".join([*_pool(data, loader), str(loader.fidelity)])))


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
