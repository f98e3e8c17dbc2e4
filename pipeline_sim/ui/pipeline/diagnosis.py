"""The way in by symptom."""

import streamlit as st

from pipeline_sim.story.queues.symptoms import SYMPTOMS, mentions, recognise
from pipeline_sim.ui.form import Form
from pipeline_sim.ui.markdown import plain
from pipeline_sim.ui.page import link_to
from pipeline_sim.words import t

_LONGEST_PASTE = 20_000


def button(form: Form) -> None:
    if "symptom" in form.values and form.visible("symptom"):
        toggled = {"symptom": "closed" if form["symptom"] == "none" else "none"}
        label = t("Diagnose an error") if form["symptom"] == "none" else t("Close the diagnosis")
        st.button(label, icon=":material/stethoscope:", type="tertiary", on_click=form.change, args=(toggled,))


def draw(form: Form) -> None:
    def pasted() -> None:
        name, _ = recognise(st.session_state["pasted"])
        form.change({"symptom": name or form["symptom"]})

    picked, typed = st.columns(2)
    with picked:
        form.show("symptom")
    text = typed.text_area(t("Or paste the error"), key="pasted", height=68, max_chars=_LONGEST_PASTE, on_change=pasted)
    name, named = recognise(text)
    if text.strip() and name is None:
        st.warning(t("That text matches no failure known here. Pick the nearest symptom instead."))
    symptom = SYMPTOMS[form["symptom"]]
    if named and name == form["symptom"] and not mentions(text, symptom.pattern):
        st.markdown(t("Your text names its cause, which comes first below."))
    else:
        st.markdown(plain(symptom.advice))
    for cause in sorted(symptom.causes, key=lambda cause: cause not in named):
        with st.container(horizontal=True, vertical_alignment="center"):
            mark = f":orange-badge[{t('named in your text')}] " if cause in named else ""
            st.markdown(f"{mark}**{plain(cause.title)}**  \n{plain(cause.sign)}", width="stretch")
            link_to(cause.page, t("See it run"), cause.query)
