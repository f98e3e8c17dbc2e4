"""The pictures: one kind at a time, drawn for both set-ups and the two baselines."""

from collections.abc import Callable
from functools import partial
from html import escape

import streamlit as st

from pipeline_sim.core.link import Values
from pipeline_sim.core.words import t
from pipeline_sim.shuffle.chart_data import COLOURS, group_names
from pipeline_sim.ui import component, downloads
from pipeline_sim.ui.form import Form
from pipeline_sim.ui.shuffle import verdicts
from pipeline_sim.ui.shuffle.lab import Lab
from pipeline_sim.ui.shuffle.settings import SIDES
from pipeline_sim.web.palette import PALETTE
from pipeline_sim.web.shuffle import poster
from pipeline_sim.web.shuffle.picture import Figure
from pipeline_sim.web.shuffle.plot import plots

COLOURED = ("batches", "stream")


def picture_of(values: Values, lab: Lab) -> Figure:
    kind, by_file = values["picture"], values["colour"] == "file"
    grouped = kind in COLOURED and (len(lab.data.files) if by_file else lab.data.classes) > COLOURS
    legend_title, names = "", []
    if kind == "epochs":
        passes = max(int(entry.summary.tables[kind]["group"].max()) + 1 for entry in lab.entries.values())
        legend_title, names = t("Epoch"), group_names(max(passes, values["epochs"]), first=1)
    elif kind in COLOURED and by_file:
        legend_title, names = t("File"), group_names(len(lab.data.files), first=1)
    elif kind in COLOURED:
        legend_title, names = t("Class"), group_names(lab.data.classes, names=lab.data.names)
    # A few classes out of a thousand are enough to fill a bar with every colour.
    shown = "variety" if grouped and kind == "batches" else kind
    table = f"{shown} {values['colour']}" if kind in COLOURED else kind
    entries = sorted(lab.entries.values(), key=lambda entry: entry.key not in SIDES)
    panels = [
        (verdicts.heading(entry) if entry.key in SIDES else entry.title, entry.summary.tables[table])
        for entry in entries
    ]
    remark = t("Colours are shared here, which can hide poor mixing.") if grouped and kind == "stream" else ""
    return Figure(shown, panels, lab.data.records, legend_title, names, by_file, remark)


def show(form: Form, lab: Lab) -> None:
    picture, about = picture_of(form.values, lab), verdicts.about(form.values, lab.data).replace("**", "")

    def tools() -> None:
        if form["picture"] in COLOURED:
            form.show("colour", label_visibility="collapsed", width=120)
        make = partial(poster.svg, picture, t("Is my data really shuffled?"), about)
        downloads.offer(t("Save picture"), "shuffle.svg", make, mime="image/svg+xml", type="tertiary", key="save")

    draw(picture, beside_legend=tools)


def draw(picture: Figure, key: str = "panels", beside_legend: Callable[[], None] = lambda: None) -> None:
    with st.container(gap="xxsmall"):
        st.markdown(picture.explanation)
        with st.container(horizontal=True, vertical_alignment="center"):
            if picture.legend:
                legend(picture.legend_title, picture.legend)
            beside_legend()
    component.show("shuffle/plots.js", {"id": key, "plots": plots(picture)}, key=key)


def legend(title: str, names: list[str]) -> None:
    """One legend for all the charts. It lists the colours in the order in which they are stacked."""
    swatches = (
        f'<span><i style="background: {colour}"></i>{escape(name)}</span>'
        for name, colour in zip(names, PALETTE, strict=False)
    )
    st.html(f'<div class="shuffle-legend"><b>{escape(title)}</b>{"".join(swatches)}</div>')
