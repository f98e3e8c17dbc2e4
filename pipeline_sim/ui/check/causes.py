"""Entries of the catalogue of mistakes, as the answer to an error, a description or a symptom."""

import streamlit as st

from pipeline_sim.core.mistakes import ANY, SYMPTOMS, with_symptom
from pipeline_sim.core.words import t
from pipeline_sim.libraries.registry import LIBRARY
from pipeline_sim.pasted.messages.diagnosis import Answer, Diagnosis, answer
from pipeline_sim.ui.markdown import plain
from pipeline_sim.ui.page import link_to


def diagnosis(found: Diagnosis) -> None:
    if found.answer:
        _card(found.answer)
    if found.unrelated:
        st.info(found.lead_in, icon=":material/help:")
    elif found.lead_in:
        st.markdown(found.lead_in)
    for name in found.others:
        _card(answer(name, found.library))


def symptom(name: str) -> None:
    st.markdown(f"##### {plain(SYMPTOMS[name].title)}", anchors=False)
    for mistake in with_symptom(name):
        _card(answer(mistake.name, "queues" if name == "closed" else ANY))


def _card(entry: Answer) -> None:
    lines = [plain(entry.cause)]
    for fix in entry.fixes:
        lines.append(f":green-badge[{plain(LIBRARY.options.get(fix.library, t('Fix')))}] {plain(str(fix))}")
    with st.container(border=True, gap=None):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{plain(entry.title)}**", width="stretch")
            if entry.example:
                link_to(entry.example.page, t("See it run"), entry.example.query)
        st.markdown("  \n".join(lines))
