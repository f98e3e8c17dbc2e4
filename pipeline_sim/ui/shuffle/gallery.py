"""The pictures: one kind at a time, drawn for both set-ups between the two yardsticks."""

from html import escape
from typing import Any

import altair as alt
import streamlit as st

from pipeline_sim.shuffle.chart_data import COLOURS, group_names
from pipeline_sim.ui import charts
from pipeline_sim.ui.form import Form
from pipeline_sim.ui.palette import PALETTE
from pipeline_sim.ui.shuffle.lab import Entry, Lab
from pipeline_sim.words import Text, t

HEIGHT = 235
_INK = "#2b8fd9"  # stands out on both themes, even when faint
_PADDING = {"top": 2, "right": 6, "bottom": 0, "left": 1}
_SHORT_NUMBERS = {"labelExpr": "format(datum.value, '~s')", "tickMinStep": 1}
_OUTPUT = Text("Place in the output")
# The axes' titles, and how to read the picture.
_WORDS = {
    "batches": (
        Text("Batch"),
        Text("Share of the batch"),
        Text("Each bar is one batch of the first epoch. In a well-mixed order, every bar holds every colour."),
    ),
    "variety": (
        Text("Batch"),
        Text("Different classes"),
        Text(
            "Each bar is one batch. Colours are shared here, so go by height: "
            "well-mixed bars are as tall as a perfect shuffle's."
        ),
    ),
    "stream": (
        _OUTPUT,
        Text("Records in a row"),
        Text("Each square is one record, and each column is a run of the output. Bands of colour mean poor mixing."),
    ),
    "positions": (
        _OUTPUT,
        Text("Place in the files"),
        Text(
            "A line means that records come out as they lie on disk. An even haze means that any can come at any time."
        ),
    ),
    "distances": (
        Text("Places later than on disk"),
        Text("Share of records"),
        Text("A buffer can delay a record for long, but advance it only by its own size. Shuffled files go further."),
    ),
    "epochs": (
        _OUTPUT,
        Text("Share of records"),
        Text("A slanted border means that some records come again before others have come once."),
    ),
}


def show(form: Form, lab: Lab) -> None:
    picture = form["picture"]
    coloured = picture in ("batches", "stream")
    with st.container(horizontal=True, horizontal_alignment="distribute", key="picture-buttons"):
        form.buttons("picture", small=True)
        if coloured:
            form.buttons("colour", small=True)
    grouped = coloured and (lab.data.classes if form["colour"] == "class" else len(lab.data.files)) > COLOURS
    if grouped and picture == "batches":
        picture = "variety"  # a few classes out of a thousand are enough to fill a bar with every colour
    explanation = str(_WORDS[picture][2])
    if grouped and picture == "stream":
        explanation += " " + t("Colours are shared here, which can hide poor mixing.")
    st.markdown(explanation)
    table = f"{picture} {form['colour']}" if coloured else picture
    top = max(float(entry.summary.tables[table]["y2"].max()) for entry in lab.entries.values())
    with st.container(key="panels"):
        for entry, column in zip(lab.entries.values(), st.columns(len(lab.entries)), strict=True):
            with column:
                st.markdown(f"**{entry.title}**")
                charts.show(panel(entry, picture, table, lab.data.records, top))
    if picture == "epochs":
        legend(t("Epoch"), group_names(form["epochs"], first=1))
    elif coloured and form["colour"] == "file":
        legend(t("File"), group_names(len(lab.data.files), first=1))
    elif coloured:
        legend(t("Class"), group_names(lab.data.classes, names=lab.data.names))


def panel(entry: Entry, picture: str, table: str, records: int, top: float = 0) -> Any:
    """Draw one order. `top` is the tallest bar among the panels, for counts that need one scale."""
    x_title, y_title, explanation = map(str, _WORDS[picture])
    cells = entry.summary.tables[table]
    x_domain, y_domain = [0, int(cells["x2"].max())], [0, float(cells["y2"].max())]
    y_axis: dict[str, Any] = {"format": "%"}
    colour: dict[str, Any] = {"value": _INK}
    if "group" in cells:
        scale = {"domain": list(range(COLOURS)), "range": list(PALETTE)}
        colour = {"field": "group", "type": "nominal", "scale": scale, "legend": None}
    more: dict[str, Any] = {}
    if picture == "stream":
        y_domain, y_axis = y_domain[::-1], {"labels": False, "ticks": False}
    elif picture == "variety":
        y_domain, y_axis = [0, max(top, y_domain[1])], _SHORT_NUMBERS
        if table == "variety file":
            y_title = t("Different files")
    elif picture == "positions":
        y_domain, y_axis = [0, records], _SHORT_NUMBERS
        # One colour at varying strength reads the same on a light page and on a dark one.
        scale = {"type": "sqrt", "domain": [0, 0.25], "range": [0, 1], "clamp": True}
        more = {"opacity": {"field": "share", "type": "quantitative", "scale": scale, "legend": None}}
    elif picture == "distances":
        x_domain = [-records, records]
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
    return alt.Chart(cells, height=HEIGHT, padding=_PADDING, description=f"{entry.title}. {explanation}", **drawing)


def _axis(field: str, title: str, domain: list[Any], look: dict[str, Any]) -> dict[str, Any]:
    axis = {"title": title, "tickCount": 3, "grid": False, "titlePadding": 4, "labelPadding": 4, **look}
    return {"field": field, "type": "quantitative", "scale": {"domain": domain, "nice": False}, "axis": axis}


def legend(title: str, names: list[str]) -> None:
    """One legend for all four charts. It lists the colours in the order in which they are stacked."""
    swatches = (
        f'<span><i style="background: {colour}"></i>{escape(name)}</span>'
        for name, colour in zip(names, PALETTE, strict=False)
    )
    st.html(f'<div class="shuffle-legend"><b>{escape(title)}</b>{"".join(swatches)}</div>')
