"""The pictures: one kind at a time, drawn for both set-ups and the two yardsticks."""

from collections.abc import Callable
from functools import partial
from html import escape
from typing import Any

import altair as alt
import pandas as pd
import streamlit as st

from pipeline_sim.link import Values
from pipeline_sim.shuffle.chart_data import COLOURS, group_names
from pipeline_sim.ui import charts, downloads
from pipeline_sim.ui.form import Form
from pipeline_sim.ui.palette import PALETTE
from pipeline_sim.ui.shuffle import poster, verdicts
from pipeline_sim.ui.shuffle.lab import Lab
from pipeline_sim.ui.shuffle.picture import DENSEST, INK, Picture
from pipeline_sim.ui.shuffle.settings import SIDES
from pipeline_sim.words import t

HEIGHT = 240
COLOURED = ("batches", "stream")
_PADDING = {"top": 2, "right": 6, "bottom": 0, "left": 1}
_SHORT_NUMBERS = {"labelExpr": "format(datum.value, '~s')", "tickMinStep": 1}


def picture_of(values: Values, lab: Lab) -> Picture:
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
    return Picture(shown, panels, lab.data.records, legend_title, names, by_file, remark)


def show(form: Form, lab: Lab) -> None:
    picture, about = picture_of(form.values, lab), verdicts.about(form.values, lab.data).replace("**", "")

    def tools() -> None:
        if form["picture"] in COLOURED:
            form.show("colour", label_visibility="collapsed", width=120)
        make = partial(poster.svg, picture, t("Is my data really shuffled?"), about)
        downloads.offer(t("Save picture"), "shuffle.svg", make, mime="image/svg+xml", type="tertiary", key="save")

    draw(picture, beside_legend=tools)


def draw(picture: Picture, key: str = "panels", beside_legend: Callable[[], None] = lambda: None) -> None:
    with st.container(gap="xxsmall"):
        st.markdown(picture.explanation)
        with st.container(horizontal=True, vertical_alignment="center"):
            if picture.legend:
                legend(picture.legend_title, picture.legend)
            beside_legend()
    with st.container(key=key):
        for (title, cells), column in zip(picture.panels, st.columns(len(picture.panels)), strict=True):
            with column:
                st.markdown(f"**{title}**")
                charts.show(panel(picture, title, cells))


def panel(picture: Picture, title: str, cells: pd.DataFrame) -> Any:
    """Draw one order."""
    (x_title, y_title), (x_domain, y_domain) = picture.axis_titles, picture.domains(cells)
    y_axis: dict[str, Any] = {"format": "%"} if picture.in_percent else _SHORT_NUMBERS
    colour: dict[str, Any] = {"value": INK}
    if "group" in cells:
        scale: dict[str, Any] = {"domain": list(range(COLOURS)), "range": list(PALETTE)}
        colour = {"field": "group", "type": "nominal", "scale": scale, "legend": None}
    more: dict[str, Any] = {}
    if picture.kind == "stream":
        y_axis = {"labels": False, "ticks": False}
    elif picture.kind == "positions":
        # One colour at varying strength reads the same on a light page and on a dark one.
        scale = {"type": "sqrt", "domain": [0, DENSEST], "range": [0, 1], "clamp": True}
        more = {"opacity": {"field": "share", "type": "quantitative", "scale": scale, "legend": None}}
    # Plain dictionaries, because Altair's own classes check themselves as they are built, at a cost that shows.
    drawing: dict[str, Any] = {
        "mark": {"type": "rect", "aria": False, "clip": True},
        "encoding": {
            "x": _axis("x", x_title, x_domain, _SHORT_NUMBERS),
            "y": _axis("y", y_title, y_domain, y_axis),
            "x2": {"field": "x2"},
            "y2": {"field": "y2"},
            "color": colour,
            **more,
        },
    }
    return alt.Chart(cells, height=HEIGHT, padding=_PADDING, description=f"{title}. {picture.explanation}", **drawing)


def _axis(field: str, title: str, domain: list[Any], look: dict[str, Any]) -> dict[str, Any]:
    axis = {"title": title, "tickCount": 3, "grid": False, "titlePadding": 4, "labelPadding": 4, **look}
    return {"field": field, "type": "quantitative", "scale": {"domain": domain, "nice": False}, "axis": axis}


def legend(title: str, names: list[str]) -> None:
    """One legend for all the charts. It lists the colours in the order in which they are stacked."""
    swatches = (
        f'<span><i style="background: {colour}"></i>{escape(name)}</span>'
        for name, colour in zip(names, PALETTE, strict=False)
    )
    st.html(f'<div class="shuffle-legend"><b>{escape(title)}</b>{"".join(swatches)}</div>')
