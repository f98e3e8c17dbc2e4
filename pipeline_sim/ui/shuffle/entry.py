"""Puts the shuffle lab together."""

from functools import partial
from pathlib import Path

import streamlit as st

from pipeline_sim.core.file_format import FileFormat
from pipeline_sim.core.link import PRESET
from pipeline_sim.core.words import t
from pipeline_sim.shuffle.settings import OPENING
from pipeline_sim.ui import downloads
from pipeline_sim.ui.markdown import plain
from pipeline_sim.ui.page import Page
from pipeline_sim.ui.server.turns import progress_bar
from pipeline_sim.ui.shuffle import (
    advising,
    controls,
    gallery,
    logs,
    measures_table,
    sources,
    sweeping,
    training,
    verdicts,
)
from pipeline_sim.web.shuffle import offline, work
from pipeline_sim.web.shuffle.lab import ENTRIES, Lab, lab_of
from pipeline_sim.web.shuffle.verdicts import about

_STYLE = Path(__file__).with_name("page.css")


def draw(page: Page) -> None:
    form = page.form
    st.html(_STYLE)
    with page.tools:
        controls.full_screen(form)
    with st.sidebar:
        controls.sidebar(form)
    if form["view"] == "log":  # the samples' grades would stand above the user's own
        with st.container(horizontal=True, key="picture-buttons"):
            controls.views(form)
        logs.show()
        return
    data = sources.dataset(form)
    if data is None:
        st.warning(t("This run is on your own files, and files are never part of a link. Add them in the sidebar."))
        return
    with st.container(gap=None):
        why = sources.why_files_are_classes(form)
        st.markdown(about(form.values, data, files_are_classes=bool(why)))
        if remarks := [plain(each) for each in (why, *sources.remarks(form)) if each]:
            st.markdown("  \n".join(remarks))
        with progress_bar(t("Shuffling…"), len(ENTRIES)) as parts:
            lab = lab_of(form.values, data, parts)
    verdicts.cards(form, lab)
    if form[PRESET] == OPENING and form["view"] == "pictures" and not work.is_large(data, lab.entries["none"].loader):
        training.in_a_line(lab, sources.photos(data))
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="picture-buttons"):
        controls.views(form)
        controls.pictures(form)
    with st.container(key=f"showing-{form['view']}"):
        match form["view"]:
            case "pictures":
                gallery.show(form, lab)
                make = partial(offline.pictures_page, form.values, lab, files_are_classes=bool(why))
                page.downloads.append(partial(downloads.offer_page, "shuffle.html", make))
            case "measures":
                measures_table.show(lab)
            case "sweep" | "advice" if lab.baseline.too_little:
                st.markdown(str(lab.baseline.reason))
            case "sweep":
                sweeping.show(form, lab)
            case "advice":
                advising.show(form, lab)
            case "training":
                training.show(lab, sources.photos(data))
            case "code":
                _code(lab, sources.reader(form))


def _code(lab: Lab, reader: FileFormat) -> None:
    sentences = [t("`paths` lists your files, and `train` is your training step.")]
    if any("list_files" in entry.loader.code(lab.data.files) for entry in lab.setups):
        sentences.append(t("`list_files` sorts names as text, so shard-10 comes before shard-2."))
    st.markdown(" ".join(sentences))
    for entry, column in zip(lab.setups, st.columns(2), strict=False):
        column.markdown(f"**{plain(entry.title)}**")
        column.code(entry.loader.code(lab.data.files, reader), wrap_lines=True)
