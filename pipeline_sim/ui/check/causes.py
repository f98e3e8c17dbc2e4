"""Causes of an error or of a symptom, each with its fix and a run to watch."""

from collections.abc import Sequence

import streamlit as st

from pipeline_sim.core.words import t
from pipeline_sim.libraries.registry import LIBRARY
from pipeline_sim.pasted.messages.causes import ANY, CAUSES, SYMPTOMS
from pipeline_sim.pasted.messages.diagnosis import Diagnosis
from pipeline_sim.ui.markdown import plain
from pipeline_sim.ui.page import link_to


def diagnosis(found: Diagnosis) -> None:
    if found.cause:
        _cause(found.cause, found.library, found.figures)
    elif found.unrelated:
        st.info(t("This is not an input-pipeline error that I know."), icon=":material/help:")
    if found.others:
        st.markdown(
            t("It may also be one of these:") if found.cause or found.unrelated else t("It may be one of these:")
        )
        _causes(found.others, found.library)


def symptom(name: str) -> None:
    st.markdown(f"##### {plain(SYMPTOMS[name].title)}", anchors=False)
    _causes(SYMPTOMS[name].causes, "queues" if name == "closed" else ANY)


def _causes(names: Sequence[str], library: str) -> None:
    for name in names:
        _cause(name, library)


def _cause(name: str, library: str, figures: str = "") -> None:
    cause = CAUSES[name]
    lines = [plain(f"{figures} {cause.sign}".strip())]
    for own, fix in cause.fixes_in(library).items():
        lines.append(f":green-badge[{plain(LIBRARY.options.get(own, t('Fix')))}] {plain(fix)}")
    with st.container(border=True, gap=None):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{plain(cause.title)}**", width="stretch")
            if example := cause.example_in(library):
                link_to(example.page, t("See it run"), example.query)
        st.markdown("  \n".join(lines))
