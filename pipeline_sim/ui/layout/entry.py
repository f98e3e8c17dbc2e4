"""Hosts Bytes to picture, and adds what needs a server: uploads, Share and the download."""

import time
from collections.abc import Mapping
from typing import Any

import streamlit as st

from pipeline_sim.core.words import t
from pipeline_sim.layout.packing import packed
from pipeline_sim.ui import component, host, own_data
from pipeline_sim.ui.layout import own_file
from pipeline_sim.ui.page import Page
from pipeline_sim.ui.server import uploads
from pipeline_sim.web.layout.views import packing_of
from pipeline_sim.web.pages import layout
from pipeline_sim.web.pages.reading import Reading


def draw(page: Page) -> None:
    form = page.form
    if form["data"] == "own":
        with st.sidebar:
            own_file.picker(page)
    shown = host.show(form, layout.VIEW, payload)
    form.offered |= shown["hideable"]
    if view := shown["view"]:
        page.offer_offline("bytes-to-picture.html", shown["title"], view["entry"], view["data"])
    if shown["saving"]:
        _save(Reading(form.settings, shown["link"]))


def payload(query: Mapping[str, str]) -> dict[str, Any]:
    return layout.payload(query, _uploads())


def _uploads() -> layout.Uploads:
    return layout.Uploads(own_file.with_pictures(own_data.loaded()), bool(own_data.refused()))


def _save(link: Reading) -> None:
    file, _, _ = layout.picture_of(link, _uploads())
    with st.spinner(t("Packing")):
        made = packed(file, packing_of(link.values), uploads.limit_mb())
    report = " ".join(map(str, made.report))
    if len(made.report) > 1:
        st.toast(report, icon=":material/warning:", duration="infinite")  # the view may fill the screen
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(report, width="content")
        st.download_button(
            t("Save it again"), made.content, "pictures.tfrecord", on_click="ignore", key="packed", type="tertiary"
        )
    component.show("layout/save.js", {"id": "save", "button": "packed", "made": time.time()}, key="save")
