"""The answer first: a card for each set-up that says in plain words how well it mixes."""

import streamlit as st

from pipeline_sim.core.errors import ImpossibleSettings
from pipeline_sim.core.findings.mixing import SMALLEST_JUDGED, WELL_MIXED
from pipeline_sim.core.loader import Loader
from pipeline_sim.core.words import t
from pipeline_sim.shuffle import Dataset
from pipeline_sim.shuffle.links import to_stage
from pipeline_sim.shuffle.measures import Measures
from pipeline_sim.shuffle.settings import SIDES
from pipeline_sim.ui.form import Form
from pipeline_sim.ui.markdown import plain
from pipeline_sim.ui.page import link_to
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
                _stage_link(form, side, lab.data, lab.entries[side].loader)
            else:
                _refusal(form, lab.data, side, lab.refusals[side])


def _card(data: Dataset, entry: Entry) -> None:
    measures, loader = entry.summary.measures, entry.loader
    colour, icon = _LOOKS[verdict(entry)]
    st.subheader(f":{colour}[:material/{icon}: {heading(entry)}]", anchor=False)
    st.markdown("  \n".join([*map(plain, reasons(entry)), set_up(data, loader, measures)]))
    st.caption("  \n".join(plain(each) for each in (loader.remark(data.records), loader.fidelity) if each))


def _stage_link(form: Form, side: str, data: Dataset, loader: Loader) -> None:
    if not (link := to_stage(form.values, data, loader)):
        return
    if not link.scaled.changes:
        link_to("pipeline", t("Watch it record by record"), link.query)
        return
    with st.popover(t("Watch it scaled down, record by record"), type="tertiary", key=f"watch-{side}"):
        st.markdown(
            "\n".join([t("To fit the stage, this changes:"), *(f"- {plain(each)}" for each in link.scaled.changes)])
        )
        link_to("pipeline", t("Watch it record by record"), link.query)


def allowance(measures: Measures) -> list[str]:
    """Say that a low figure may pass, if it may."""
    if measures.well_from == WELL_MIXED:
        return []
    return [t("On so little data, even a perfect shuffle can score lower by luck. The grade allows for that.")]


def _refusal(form: Form, data: Dataset, side: str, error: Exception) -> None:
    st.subheader(":material/error: " + t("Set-up {letter} can't run", letter=side.upper()), anchor=False)
    st.markdown(plain(error))
    if isinstance(error, ImpossibleSettings) and all(f"{side}.{name}" in form.values for name in error.way_out):
        changes = {f"{side}.{name}": value for name, value in error.way_out.items()}
        told = ", ".join(
            f"{name} = {form.settings[f'{side}.{name}'].to_text(value)}" for name, value in error.way_out.items()
        )
        st.button(plain(t("Use {changes}", changes=told)), key=f"raise-{side}", on_click=form.change, args=(changes,))
    elif form["batch_size"] > data.records:
        size = max(min(SMALLEST_JUDGED, data.records), data.records // 4)  # several batches, if the data has them
        label = t("Lower the batch size to {size:,}, for A and B", size=size)
        st.button(label, key=f"lower-{side}", on_click=form.change, args=({"batch_size": size},))
