"""The pictures: one kind at a time, drawn for both set-ups and the two baselines."""

from collections.abc import Callable
from functools import partial
from html import escape

import streamlit as st

from pipeline_sim.core.words import t
from pipeline_sim.ui import component, downloads
from pipeline_sim.ui.form import Form
from pipeline_sim.web.palette import PALETTE
from pipeline_sim.web.shuffle import poster, verdicts
from pipeline_sim.web.shuffle.gallery import COLOURED, picture_of
from pipeline_sim.web.shuffle.lab import Lab
from pipeline_sim.web.shuffle.picture import Figure
from pipeline_sim.web.shuffle.plot import plots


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
